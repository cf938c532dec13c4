! run: apply --passes induction
! expect: fired induction 3
! expect: refused nothing-to-do

subroutine twice(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r
  j = 0
  do i = 1, n
    j = j + 1
    a(j) = b(i)
    j = j + 1
    a(j) = c(i)
  end do
  r = j
end subroutine

subroutine nest(n, a, b, c, r)
  implicit none
  integer :: n, i, j, k
  real(8) :: a(80), b(80), c(80), r
  k = 0
  do i = 1, n / 4
    do j = 2, n / 4
      k = k + 1
      a(k) = b(i) * c(j)
    end do
  end do
  r = k
end subroutine

subroutine packs(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r
  j = 0
  do i = 1, n
    if (b(i) > 0) j = j + 1
    a(j + 1) = b(i)
  end do
end subroutine

program main
  external twice, nest, packs
  call check(twice)
  call check(nest)
  call check(packs)
end program

include '../../data/check.inc'

! run: apply --passes normalize
! expect: fired normalize 2
! expect: refused bounds-change

subroutine while_loop(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  i = 1
  do while (i <= n)
    a(i) = b(i)
    i = i + 1
  end do
  r = i
end subroutine

subroutine strided(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 1, -3
    a(i) = a(i) + a(i + 3)
  end do
  r = i
end subroutine

subroutine chases(n, a, b, c, r)
  implicit none
  integer :: n, i, m
  real(8) :: a(80), b(80), c(80), r
  i = 1
  m = n
  do while (i < m)
    m = m - 1
    i = i + 1
  end do
  r = i
end subroutine

program main
  external while_loop, strided, chases
  call check(while_loop)
  call check(strided)
  call check(chases)
end program

include '../../data/check.inc'

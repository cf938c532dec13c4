! run: apply --passes specialize
! expect: fired specialize 1
! expect: refused nothing-to-do

subroutine by_step(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  k = 1 + iand(n, 1)
  do i = 1, n, k
    a(i) = a(i) + b(i)
  end do
  r = i
end subroutine

subroutine plain(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(i)
  end do
end subroutine

program main
  external by_step, plain
  call check(by_step)
  call check(plain)
end program

include '../../data/check.inc'

! run: apply --passes recurrence
! expect: fired recurrence 1
! expect: refused nothing-to-do

subroutine forward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = b(i) - c(i) * a(i - 1)
  end do
  r = i
end subroutine

subroutine overwritten(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = a(i - 1) + 1
    a(4) = 0
  end do
end subroutine

program main
  external forward, overwritten
  call check(forward)
  call check(overwritten)
end program

include '../../data/check.inc'

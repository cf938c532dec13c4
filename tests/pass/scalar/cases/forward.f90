! run: apply --passes forward
! expect: fired forward 2
! expect: refused nothing-to-do

subroutine subscript(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    j = i + 1
    a(i) = a(j)
  end do
end subroutine

subroutine groups(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = b(i) - c(i)
    a(i) = a(i) - t
  end do
end subroutine

subroutine overwritten(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = a(i)
    a(i) = b(i)
    b(i) = t
  end do
end subroutine

program main
  external subscript, groups, overwritten
  call check(subscript)
  call check(groups)
  call check(overwritten)
end program

include '../../data/check.inc'

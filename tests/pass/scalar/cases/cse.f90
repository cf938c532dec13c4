! run: apply --passes cse
! expect: fired cse 1
! expect: refused nothing-to-do

subroutine across(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(i) * c(i) + 1
    b(i) = b(i) * c(i) - 1
  end do
end subroutine

subroutine changes(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    b(i) = b(i) * c(i)
    a(i) = b(i) * c(i)
  end do
end subroutine

program main
  external across, changes
  call check(across)
  call check(changes)
end program

include '../../data/check.inc'

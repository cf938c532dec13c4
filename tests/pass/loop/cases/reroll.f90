! run: apply --passes reroll
! expect: fired reroll 1
! expect: refused nothing-to-do

subroutine statements(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n, 3
    a(i) = a(i) + b(i)
    a(i + 1) = a(i + 1) + b(i + 1)
    a(i + 2) = a(i + 2) + b(i + 2)
  end do
  r = i
end subroutine

subroutine differs(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n, 2
    a(i) = b(i)
    a(i + 1) = b(i)
  end do
end subroutine

program main
  external statements, differs
  call check(statements)
  call check(differs)
end program

include '../../data/check.inc'

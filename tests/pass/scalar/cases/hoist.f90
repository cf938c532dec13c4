! run: apply --passes hoist
! expect: fired hoist 2
! expect: refused nothing-to-do

subroutine harmless(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  t = n + 4
  do i = 1, n
    a(i) = b(i) * sqrt(t)
  end do
end subroutine

subroutine divides(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = a(i) + 100 / n
  end do
  r = i
end subroutine

subroutine changes(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = a(2) * 3
  end do
end subroutine

program main
  external harmless, divides, changes
  call check(harmless)
  call check(divides)
  call check(changes)
end program

include '../../data/check.inc'

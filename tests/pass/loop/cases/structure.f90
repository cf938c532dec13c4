! run: apply --passes structure
! expect: fired structure 4
! expect: refused unstructured
! run: apply --passes 'structure,normalize'
! expect: fired normalize 2

subroutine if_else(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (b(i) < 0) go to 10
    a(i) = c(i)
    go to 20
10  c(i + 1) = a(i)
20  continue
  end do
end subroutine

subroutine cycles(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (b(i) < 0) cycle
    a(i) = 0
  end do
end subroutine

subroutine tests_last(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  i = 1
10 a(i) = a(i) + 1
  i = i + 1
  if (i <= n) go to 10
  r = i
end subroutine

subroutine tests_first(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  i = 1
10 if (i > n) go to 30
  if (b(i) < 0) go to 20
  a(i) = 0
20 i = i + 1
  go to 10
30 r = i
end subroutine

subroutine tangled(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  i = 1
  if (n > 4) go to 20
10 a(i) = a(i) + 1
20 i = i + 1
  if (i < n) go to 10
  r = i
end subroutine

program main
  external if_else, cycles, tests_last, tests_first, tangled
  call check(if_else)
  call check(cycles)
  call check(tests_last)
  call check(tests_first)
  call check(tangled)
end program

include '../../data/check.inc'

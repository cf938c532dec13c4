! run: apply --passes privatize
! expect: fired privatize 2
! expect: refused nothing-to-do

subroutine scalar(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = a(i) + 1
    b(i) = t * t
  end do
end subroutine

subroutine by_element(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  real(8) :: pair(2)
  do i = 1, n
    pair(1) = a(i)
    pair(2) = b(i)
    c(i) = pair(1) * pair(2)
  end do
end subroutine

subroutine sometimes(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  t = 0
  do i = 1, n
    if (a(i) > 0) t = a(i)
    b(i) = t
  end do
end subroutine

program main
  external scalar, by_element, sometimes
  call check(scalar)
  call check(by_element)
  call check(sometimes)
end program

include '../../data/check.inc'

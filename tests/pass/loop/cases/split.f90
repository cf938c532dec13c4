! run: apply --passes split
! expect: fired split 3
! expect: refused not-normal

subroutine at_a_test(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (i <= 4) then
      a(i) = b(i)
    else
      a(i) = c(i)
    end if
  end do
  r = i
end subroutine

subroutine over_an_element(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = a(4) + b(i)
  end do
end subroutine

subroutine crossing(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = a(n + 1 - i) + b(i)
  end do
end subroutine

subroutine downward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 1, -1
    if (i < 4) a(i) = 0
  end do
end subroutine

program main
  external at_a_test, over_an_element, crossing, downward
  call check(at_a_test)
  call check(over_an_element)
  call check(crossing)
  call check(downward)
end program

include '../../data/check.inc'

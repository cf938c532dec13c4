! run: apply --passes inline
! expect: fired inline 4

real(8) function scaled(x, k)
  real(8) :: x
  integer :: k
  scaled = x
  if (k < 3) return
  scaled = x * k
end function

subroutine add(to, from, k)
  real(8) :: to(80), from(80), half
  integer :: k
  half = from(k) / 2
  to(k) = to(k) + half
end subroutine

subroutine clear(x)
  real(8) :: x(2)
  x(2) = 0
end subroutine

subroutine trade(x, y)
  real(8) :: x, y, kept
  kept = x
  x = y
  y = kept
end subroutine

subroutine by_element(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    call trade(a(i), a(i + 1))
  end do
end subroutine

subroutine by_function(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  real(8), external :: scaled
  do i = 1, n
    a(i) = 1 + scaled(b(i), i)
  end do
end subroutine

subroutine by_subroutine(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    call add(a, b, i)
  end do
end subroutine

subroutine from_an_element(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    call clear(a(i))
  end do
end subroutine

program main
  external by_element, by_function, by_subroutine, from_an_element
  call check(by_element)
  call check(by_function)
  call check(by_subroutine)
  call check(from_an_element)
end program

include '../../data/check.inc'

! run: apply --passes 'peel(first=2,last=1)'
! expect: fired peel 3
! expect: refused jump

subroutine upward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = a(1) + b(i)
  end do
  r = i
end subroutine

subroutine downward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 2, -2
    a(i) = a(i) + a(i - 1)
  end do
  r = i
end subroutine

subroutine divides(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (i > 1) a(i) = 1d0 / (i - 1)
  end do
end subroutine

subroutine skips(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (b(i) < 0) cycle
    a(i) = 0
  end do
end subroutine

program main
  external upward, downward, divides, skips
  call check(upward)
  call check(downward)
  call check(divides)
  call check(skips)
end program

include '../../data/check.inc'

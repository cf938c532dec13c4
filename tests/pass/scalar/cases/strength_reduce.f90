! run: apply --passes strength-reduce
! expect: fired strength-reduce 1
! expect: refused nothing-to-do

subroutine strided(n, a, b, c, r)
  implicit none
  integer :: n, i, m
  real(8) :: a(80), b(80), c(80), r
  m = iand(n, 1) + 1
  do i = 1, n
    a(i * m) = i
  end do
end subroutine

subroutine square(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = i * i
  end do
end subroutine

program main
  external strided, square
  call check(strided)
  call check(square)
end program

include '../../data/check.inc'

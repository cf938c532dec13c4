! run: apply --passes reverse
! expect: fired reverse 2
! expect: refused dependence

subroutine upward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n, 2
    a(i) = b(i) + i
  end do
  r = i
end subroutine

subroutine downward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 1, -1
    a(i) = b(i) + i
  end do
end subroutine

subroutine recurs(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = a(i - 1) + b(i)
  end do
end subroutine

program main
  external upward, downward, recurs
  call check(upward)
  call check(downward)
  call check(recurs)
end program

include '../../data/check.inc'

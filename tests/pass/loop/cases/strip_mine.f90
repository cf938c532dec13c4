! run: apply --passes 'strip-mine(size=4)'
! expect: fired strip-mine 2
! expect: refused jump

subroutine upward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = a(i) + a(i - 1)
  end do
  r = i
end subroutine

subroutine downward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 1, -2
    a(i) = a(i) + a(i + 2)
  end do
  r = i
end subroutine

subroutine leaves(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (b(i) > 2) return
    a(i) = 0
  end do
end subroutine

program main
  external upward, downward, leaves
  call check(upward)
  call check(downward)
  call check(leaves)
end program

include '../../data/check.inc'

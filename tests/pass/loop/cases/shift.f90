! run: apply --passes 'shift(by=3)'
! expect: fired shift 1
! expect: refused jump

subroutine upward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i + 3) = a(i) + i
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
  external upward, leaves
  call check(upward)
  call check(leaves)
end program

include '../../data/check.inc'

! Tuned code from a module, a contained routine, an external routine and a main program.
! run: apply --marked --passes 'guard(work=8),unroll(factor=2)'
! expect: contains logical function smooth_tuned(a, total)
! expect: contains real(dp), parameter :: third = 1.0_dp/3
! expect: contains logical function ragged_tuned()
! expect: contains logical outer_tuned ! whet: added for outer_tuned
! expect: contains logical function inner_tuned(
! expect: contains logical function procedures_tuned()
! expect: remark the routine is pure
module fields
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  subroutine smooth(a, total)
    real(dp), intent(inout) :: a(0:, :)
    real(dp), intent(out) :: total
    real(dp), parameter :: third = 1.0_dp/3
    integer :: i, j
    total = 0
    do j = 1, size(a, 2)
      do i = 0, size(a, 1) - 1
        a(i, j) = third*a(i, j)  ! a comment of the user's
        total = total + a(i, j)
      end do
    end do
  end subroutine

  ! The bounds of a are those of the n that it was called with.
  subroutine ragged(n, a)
    integer :: n, i
    real(dp) :: a(n, n)
    n = n - 1
    do i = 1, n
      a(i, n) = a(i, n) + i
    end do
  end subroutine

  pure subroutine clear(n, x)
    integer, intent(in) :: n
    real(dp), intent(inout) :: x(n)
    integer :: i
    do i = 1, n
      x(i) = x(i) - 1
    end do
  end subroutine
end module

subroutine outer(n, x)
  use fields, only: dp
  implicit none
  integer :: n, i
  real(dp) :: x(n)
  do i = 1, n
    x(i) = x(i)*i
  end do
end subroutine

program procedures
  use fields
  implicit none
  real(dp) :: a(11, 11), total
  integer :: i, m, n
  do i = 1, 11
    a(i, 1:11) = i
  end do
  n = 11
  call smooth(a, total)
  call smooth(a(1:2, 1:3), total)
  m = n
  call ragged(m, a)
  call clear(n, a)
  call outer(n, a)
  call inner(3)
  call inner(n)
  print *, total, sum(a), a(3, 10), i
contains
  subroutine inner(last)
    integer :: last, k
    do k = 1, last
      a(k, 2) = a(k, 2) + total
    end do
  end subroutine
end program

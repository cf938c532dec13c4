! The new function stands under the same #if as the loop.
! run: apply --marked --passes 'guard(work=8),unroll(factor=2)'
! expect: contains logical function conditional_tuned()
! other-build: -DAT_ONCE
program conditional
  implicit none
  integer :: i, n
  real :: a(11)
  n = 11 - command_argument_count()
#ifdef AT_ONCE
  a = 1
#else
  do i = 1, n
    a(i) = i
  end do
#endif
  print *, a
end program

! The first iteration would take the logarithm of the constant 0.
! run: apply --passes peel
! expect: refused not-applicable
program main
  implicit none
  real(8) :: a(8) = 1.1d0, x
  integer :: i, n
  n = size(a) - command_argument_count()
  x = 0
  do i = 1, n
    if (a(i) > 2) a(i) = log(dble(i - 1))
  end do
  print *, a
end program

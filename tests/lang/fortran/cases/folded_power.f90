! run: apply --passes unroll
! expect: remark 1000 ** 4
program p
  implicit none
  integer :: i, digits, r(4)
  r = 0
  digits = 3 + command_argument_count()
  do i = 1, 4
    if (i <= digits) r(i) = 1000**i
  end do
  print *, r
end program

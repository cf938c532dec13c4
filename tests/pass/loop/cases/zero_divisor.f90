! The first iteration would divide by the constant 0.
! run: apply --passes peel
! expect: refused not-applicable
program p
  real :: a(0:9) = 0, w(0:9) = 1
  w(0) = 0
  do i = 0, 9
    if (w(i) > 0) a(i) = 1.0 / i
  end do
  print *, a(4)
end

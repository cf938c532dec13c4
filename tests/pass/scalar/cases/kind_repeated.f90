! A KIND argument stays a constant expression.
! run: apply --passes cse
! expect: unchanged
! run: apply --passes hoist
! expect: unchanged
! run: apply --passes three-address
! expect: fired three-address
program p
  real :: a(4) = 2, b(4), c(4)
  double precision d(4)
  do i = 1, 4
    d(i) = real(a(i), kind(1d0)) * a(i) + real(i, kind(1d0))
  end do
  print *, d(4)
end

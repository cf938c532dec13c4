! A KIND argument stays a constant expression.
! run: apply --passes scalarize
! expect: fired scalarize
program p
  real :: a(6) = 2, b(6)
  integer :: k(6) = 3
  a(2:6) = a(1:5) + size(a)
  where (k > 0) b = int(a, kind(k))
  print *, a(6), b(6)
end

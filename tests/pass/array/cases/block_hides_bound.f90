! A BLOCK gives the name in an array bound another meaning.
! run: apply --passes scalarize
! expect: fired scalarize
program p
  integer, parameter :: n = 5
  real :: a(n), b(n)
  a=1; b=2
  block
    integer :: n
    n = 2
    a = a + b
    print *, n
  end block
  print *, a
end

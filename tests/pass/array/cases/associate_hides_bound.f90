! An ASSOCIATE gives the name in an array bound another meaning.
! run: apply --passes scalarize
! expect: fired scalarize
program p
  integer, parameter :: n = 5
  real :: a(n), b(n)
  a=1; b=2
  associate (n => 2)
    a = a + b*n
  end associate
  print *, a
end

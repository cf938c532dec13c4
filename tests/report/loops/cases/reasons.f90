! A section has no subscript that could be called nonlinear, and a component is spelt as in Fortran.
! run: analyze
! expect: contains a section counts as any of the elements along it
! expect: lacks not linear
! expect: contains 'o%v(1)' is read here
program p
  implicit none
  type t
    real(8) :: v(100)
  end type
  type(t) :: o
  real(8) :: g(3, 100), e(3), push(3)
  integer :: i
  e = 2; g = 0; o%v = 0
  do i = 1, 100
    push(:) = i * e(:)
    g(:, i) = g(:, i) + push(:)
  end do
  do i = 1, 100
    o%v(i) = i + o%v(1)
  end do
  print *, sum(g), sum(o%v), push
end program

! SELECT TYPE declares the name of a dummy anew.
! run: apply --passes unroll
! expect: fired unroll
module m
contains
subroutine s(x,a,n)
  class(*) :: x
  integer :: n,i
  real :: a(n),f
  f=1
  select type (x)
  type is (real)
    f=x
  end select
  do i=1,n
    a(i)=a(i)*f
  end do
end subroutine
end module
program p
  use m
  real :: a(9)
  a=1
  call s(2.0,a,9)
  print *, a(9)
end

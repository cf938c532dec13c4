! The compiler's own macros choose the branch.
! run: apply --passes reverse
! expect: refused dependence
#ifdef __GNUC__
#define PREV(i) (i-1)
#else
#define PREV(i) (i)
#endif
program p
  real :: a(8)
  a=0
  do i=2,8
    a(i)=a(PREV(i))+1
  end do
  print *, a(8)
end

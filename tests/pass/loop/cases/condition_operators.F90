! Every operator of the preprocessor counts in choosing the branch.
! run: apply --passes reverse
! expect: refused dependence
#if (1 << 3) == 8 && (12 >> 2 ^ 1) == 2 && (~0 ? +1 : 0)
#define BACK 1
#else
#define BACK 0
#endif
program p
  real :: a(8)
  a = 0
  do i = 2, 8
    a(i) = a(i - BACK) + 1
  end do
  print *, a(8)
end

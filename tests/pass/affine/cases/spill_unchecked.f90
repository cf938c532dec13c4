! A matrix walked as A(I,1) by an index array.
! run: apply --passes distribute
! expect: refused dependence
! expect: unchanged
! flags: -fcheck=no-bounds
subroutine u(a,b,ix,n,m)
 real a(n,2),b(m)
 integer ix(m)
 do i=1,m
  a(ix(i),1)=3
  if (i<=4) b(i)=a(i,2)
 end do
end
program p
 real::a(4,2)=1,b(8)=0
 a=1; call u(a,b,[(i,i=1,8)],4,8); print *,b(1:4)
end

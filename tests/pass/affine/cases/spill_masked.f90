! Old Fortran walks a matrix as A(I,1), here under a mask.
! run: apply --passes distribute
! expect: fired distribute
! run: apply --passes scalar-replace
! expect: fired scalar-replace
! flags: -fcheck=no-bounds
subroutine s(a,b,w,n,m)
 real a(n,2),b(m),w(m)
 do i=1,m
  if (w(i)>0) a(i,1)=w(i)
  if (i<=n) b(i)=a(i,2)
 end do
end
subroutine t(a,w,n,m)
 real a(n,2),w(m)
 do i=1,m
  if (w(i)>0) a(i,1)=a(i,1)+w(i)
  a(1,2)=a(1,2)*2
 end do
end
program p
 real::a(4,2)=1,b(8)=0,w(8)=3
 call s(a,b,w,4,8); print *,b
 call t(a,w,4,8); print *,a
end

! Callees that run from an argument into the storage after it, or write a copy of it.
! flags: -std=legacy -fcheck=no-bounds -w
! run: apply --passes 'hoist,cse,scalar-replace,forward,dead-code'
! expect: fired scalar-replace
! run: apply --passes 'distribute'
! expect: refused call

! First of common as array.
subroutine s10(a,n)
  implicit real(8)(a-h,o-z)
  dimension a(n)
  do k=1,n
    a(k)=a(k)+1
  end do
end subroutine
subroutine t10(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c10/ x,y,z
  z=2
  do i=1,n
    v(i)=sqrt(abs(z)+1d0)
    call s10(x,3)
    u(i)=sqrt(abs(z)+1d0)
  end do
end subroutine

! Common array read on.
function f12(a,n)
  implicit real(8)(a-h,o-z)
  dimension a(n)
  f12=0
  do k=1,n
    f12=f12+a(k)
  end do
end function
subroutine t12(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c12/ x(3),y(3)
  do i=1,n
    y(2)=i
    v(i)=f12(x,6)
    y(2)=2*i
    u(i)=f12(x,6)
  end do
  y(2)=0
end subroutine

! Scalar passed through.
subroutine s13(x,n)
  implicit real(8)(a-h,o-z)
  call r13(x,n)
end subroutine
subroutine r13(a,n)
  implicit real(8)(a-h,o-z)
  dimension a(n)
  do k=1,n
    a(k)=a(k)+1
  end do
end subroutine
subroutine t13(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  real(8) w(4)
  w=2
  do i=1,n
    v(i)=sqrt(abs(w(3))+1d0)
    call s13(w(1),3)
    u(i)=sqrt(abs(w(3))+1d0)
  end do
end subroutine

! Scalar passed through, read.
function f15(x)
  implicit real(8)(a-h,o-z)
  f15=g15(x)
end function
function g15(a)
  implicit real(8)(a-h,o-z)
  dimension a(*)
  g15=a(1)+a(2)
end function
subroutine t15(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  real(8) w(4)
  w=1
  do i=1,n
    w(2)=i
    v(i)=f15(w(1))
    w(2)=2*i
    u(i)=f15(w(1))
  end do
  w(2)=0
end subroutine

! Sequence member as array.
subroutine s16(a)
  implicit real(8)(a-h,o-z)
  dimension a(2)
  a(2)=a(2)+1
end subroutine
subroutine t16(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  type q
    sequence
    real(8) x,y
  end type
  type(q) r
  r%x=1
  r%y=2
  do i=1,n
    v(i)=sqrt(abs(r%y)+1d0)
    call s16(r%x)
    u(i)=sqrt(abs(r%y)+1d0)
  end do
end subroutine

! Real pair read as complex.
function f18(z)
  implicit real(8)(a-h,o-z)
  complex(8) z
  f18=aimag(z)
end function
subroutine t18(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  real(8) w(2)
  w=2
  do i=1,n
    w(2)=i
    v(i)=f18(w(1))
    w(2)=2*i
    u(i)=f18(w(1))
  end do
  w(2)=0
end subroutine

! Common pair as complex.
subroutine s19(z)
  implicit real(8)(a-h,o-z)
  complex(8) z
  z=z+(1,1)
end subroutine
subroutine t19(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c19/ x,y
  y=2
  do i=1,n
    v(i)=sqrt(abs(y)+1d0)
    call s19(x)
    u(i)=sqrt(abs(y)+1d0)
  end do
end subroutine

! Protected actual.
subroutine s30(x,y)
  implicit real(8)(a-h,o-z)
  x=5
  y=x
end subroutine
subroutine t30(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  do i=1,n
    call s30((t),q)
    v(i)=t+q
    t=i
  end do
end subroutine

! Protected actual 2.
subroutine s31(x,y)
  implicit real(8)(a-h,o-z)
  x=5
  y=x
end subroutine
subroutine t31(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  do i=1,n
    t=v(i)+i
    call s31((t),q)
    u(i)=t+q
  end do
end subroutine

program main
  real(8) v(8), u(8)
  v = 1.5
  u = 2.5
  call t10(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t12(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t13(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t15(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t16(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t18(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t19(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t30(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t31(6, v, u)
  print *, v, u
end program

! Callees for which another build, or the compiler, has another body.
! flags: -std=legacy -fcheck=no-bounds -w
! other-build: -DB
! run: apply --passes 'hoist,inline'
! expect: unchanged

! Swapped routine.
#ifdef B
subroutine s178(x)
  implicit real(8)(a-h,o-z)
  x=x+1
end subroutine
#else
subroutine s178(x)
  implicit real(8)(a-h,o-z)
  y=x
end subroutine
#endif
subroutine t178(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  do i=1,n
    v(i)=sqrt(abs(t)+1d0)
    call s178(t)
    u(i)=sqrt(abs(t)+1d0)
  end do
end subroutine

! Swapped module function.
module m179
  implicit real(8)(a-h,o-z)
  real(8) :: c=0
contains
#ifdef B
  function f179(x)
    implicit real(8)(a-h,o-z)
    c=c+1
    f179=c
  end function
#else
  function f179(x)
    implicit real(8)(a-h,o-z)
    f179=x
  end function
#endif
end module
subroutine t179(n,v,u)
  use m179
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    v(i)=sqrt(abs(f179(2d0))+1d0)
    u(i)=sqrt(abs(f179(2d0))+1d0)
  end do
end subroutine

! Swapped by macro.
module m180
  implicit real(8)(a-h,o-z)
#ifdef B
#define N180 r180
#else
#define N180 s180
#endif
end module
subroutine r180(x)
  implicit real(8)(a-h,o-z)
  x=x+1
end subroutine
subroutine s180(x)
  implicit real(8)(a-h,o-z)
  y=x
end subroutine
subroutine t180(n,v,u)
  use m180
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  do i=1,n
    v(i)=sqrt(abs(t)+1d0)
    call N180(t)
    u(i)=sqrt(abs(t)+1d0)
  end do
end subroutine

! Swapped by use.
module m181
  implicit real(8)(a-h,o-z)
contains
  subroutine r181(x)
    implicit real(8)(a-h,o-z)
    x=x+1
  end subroutine
  subroutine s181(x)
    implicit real(8)(a-h,o-z)
    y=x
  end subroutine
end module
subroutine t181(n,v,u)
#ifdef B
  use m181, only: s181=>r181
#else
  use m181, only: s181
#endif
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  do i=1,n
    v(i)=sqrt(abs(t)+1d0)
    call s181(t)
    u(i)=sqrt(abs(t)+1d0)
  end do
end subroutine

! Common under if.
subroutine s182
  implicit real(8)(a-h,o-z)
#ifdef B
  common /c182/ y
#endif
  real(8) z
  y=5
end subroutine
subroutine t182(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c182/ t
  t=1
  do i=1,n
    v(i)=sqrt(abs(t)+1d0)
    call s182
    u(i)=sqrt(abs(t)+1d0)
  end do
end subroutine

! Inner routine under if.
subroutine s184(x)
  implicit real(8)(a-h,o-z)
  y=x
end subroutine
subroutine t184(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  do i=1,n
    v(i)=sqrt(abs(t)+1d0)
    call s184(t)
    u(i)=sqrt(abs(t)+1d0)
  end do
contains
#ifdef B
  subroutine s184(x)
    x=x+1
  end subroutine
#endif
end subroutine

! Swapped header.
#ifdef B
subroutine s186(x,y)
#else
  subroutine s186(y,x)
#endif
    implicit real(8)(a-h,o-z)
    x=x+1
  end subroutine
subroutine t186(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  t=1
  q=1
  do i=1,n
    v(i)=sqrt(abs(t)+1d0)
    call s186(t,q)
    u(i)=sqrt(abs(t)+1d0)
  end do
end subroutine

! Intrinsic wins over external.
function irand()
  irand=4
end function
subroutine t188(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    v(i)=sqrt(abs(dble(irand()))+1d0)
    u(i)=sqrt(abs(dble(irand()))+1d0)
  end do
end subroutine

program main
  real(8) v(8), u(8)
  v = 1.5
  u = 2.5
  call t178(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t179(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t180(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t181(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t182(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t184(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t186(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t188(6, v, u)
  print *, v, u
end program

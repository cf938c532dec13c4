! Dummies that share storage through other types, EQUIVALENCE, counters and statement functions.
! flags: -std=legacy -fcheck=no-bounds -w
! run: apply --passes 'reverse'
! expect: fired reverse
! run: apply --passes 'inline,hoist'
! expect: fired inline

! Real and integer view.
subroutine s159(n,x,k)
  implicit real(8)(a-h,o-z)
  real(8) x(*)
  integer k(*)
  do i=1,n
    x(i)=sqrt(abs(dble(k(4))))
  end do
end subroutine
subroutine t159(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  call s159(n,v,v)
end subroutine

! Dummy as counter.
subroutine s161(n,x,k,m)
  implicit real(8)(a-h,o-z)
  real(8) x(*)
  do k=1,n
    x(k)=sqrt(dble(m))
  end do
end subroutine
subroutine t161(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  k=0
  call s161(n,v,k,k)
end subroutine

! Dummy is equivalenced to common.
subroutine s163(n,x)
  implicit real(8)(a-h,o-z)
  real(8) x(*)
  common /c163/ y(9)
  do i=2,n
    x(i)=y(i-1)/2+i
  end do
end subroutine
subroutine t163(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c163/ w(9)
  real(8) e(9)
  equivalence (e,w)
  w=1
  call s163(n,e)
  print *,w
end subroutine

! Callee equivalence to common.
subroutine s164(n,x)
  implicit real(8)(a-h,o-z)
  real(8) x(*),y(9)
  common /c164/ z(9)
  equivalence (y,z)
  do i=2,n
    x(i)=y(i-1)/2+i
  end do
end subroutine
subroutine t164(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c164/ w(9)
  w=1
  call s164(n,w)
  print *,w
end subroutine

! Same names, other lengths.
subroutine s165(n,x)
  implicit real(8)(a-h,o-z)
  real(8) x(*)
  common /c165/ w(11),e(1)
  do i=2,n
    x(i)=w(i+1)/2+i
  end do
end subroutine
subroutine t165(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c165/ w(2),e(10)
  w=1
  e=1
  call s165(n,e)
  print *,e
end subroutine

! Written by inner routine.
subroutine s168(n,x,y)
  implicit real(8)(a-h,o-z)
  real(8) x(*)
  do i=1,n
    call b(i,sqrt(y))
  end do
contains
  subroutine b(k,q)
    x(k)=x(k)+q
  end subroutine
end subroutine
subroutine t168(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  call s168(n,v,v(2))
end subroutine

! Statement function reads.
subroutine s173(n,x,y)
  implicit real(8)(a-h,o-z)
  real(8) x(*)
  g(z)=sqrt(y+z)
  do i=1,n
    x(i)=x(i)/g(2d0)
  end do
end subroutine
subroutine t173(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  call s173(n,v,v(2))
end subroutine

program main
  real(8) v(8), u(8)
  v = 1.5
  u = 2.5
  call t159(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t161(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t163(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t164(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t165(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t168(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t173(6, v, u)
  print *, v, u
end program

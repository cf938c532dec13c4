! What a call does outside its statements: it evaluates declarations, and finalizes.
! flags: -std=legacy -fcheck=no-bounds -w
! run: apply --passes 'hoist,cse'
! expect: unchanged
! run: apply --passes 'inline'
! expect: refused argument

! Automatic bound from common.
function f37()
  implicit real(8)(a-h,o-z)
  common /c37/ m
  dimension w(m)
  f37=size(w)
end function
subroutine t37(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c37/ k
  do i=1,n
    k=i
    v(i)=f37()
    k=2*i
    u(i)=f37()
  end do
  k=0
end subroutine

! Length from common.
function f38()
  implicit real(8)(a-h,o-z)
  common /c38/ m
  character(len=m) w
  f38=len(w)
end function
subroutine t38(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c38/ k
  do i=1,n
    k=i
    v(i)=f38()
    k=2*i
    u(i)=f38()
  end do
  k=0
end subroutine

! Leading dimension from common.
function f39(a)
  implicit real(8)(a-h,o-z)
  common /c39/ m
  dimension a(m,*)
  f39=a(1,2)
end function
subroutine t39(n,v,u)
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  common /c39/ k
  real(8) w(64)
  w=[(j,j=1,64)]
  do i=1,n
    k=i
    v(i)=f39(w)
    k=2*i
    u(i)=f39(w)
  end do
  k=0
end subroutine

! Lower bound from module.
module m40
  implicit real(8)(a-h,o-z)
  integer k
contains
  function f40(a)
    implicit real(8)(a-h,o-z)
    dimension a(k:*)
    f40=a(20)
  end function
end module
subroutine t40(n,v,u)
  use m40
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  real(8) w(64)
  w=[(j,j=1,64)]
  do i=1,n
    k=i
    v(i)=f40(w)
    k=2*i
    u(i)=f40(w)
  end do
  k=0
end subroutine

! Finalized local.
module m41
  implicit real(8)(a-h,o-z)
  real(8) :: c=0
  type q
    integer k
  contains
    final :: fin41
  end type
contains
  subroutine fin41(r)
    type(q) r
    c=c+1
  end subroutine
  subroutine s41
    implicit real(8)(a-h,o-z)
    type(q) r
    r%k=1
  end subroutine
end module
subroutine t41(n,v,u)
  use m41
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    v(i)=sqrt(abs(c)+1d0)
    call s41
    u(i)=sqrt(abs(c)+1d0)
  end do
end subroutine

! Finalized local in function.
module m43
  implicit real(8)(a-h,o-z)
  real(8) :: c=0
  type q
    integer k
  contains
    final :: fin43
  end type
contains
  subroutine fin43(r)
    type(q) r
    c=c+1
  end subroutine
  function f43(x)
    implicit real(8)(a-h,o-z)
    type(q) r
    r%k=1
    f43=x
  end function
end module
subroutine t43(n,v,u)
  use m43
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    v(i)=sqrt(abs(f43(2d0)+c)+1d0)
    u(i)=sqrt(abs(f43(2d0)+c)+1d0)
  end do
end subroutine

! Finalized intent out.
module m44
  implicit real(8)(a-h,o-z)
  real(8) :: c=0
  type q
    integer k
  contains
    final :: fin44
  end type
contains
  subroutine fin44(r)
    type(q) r
    c=c+1
  end subroutine
  subroutine s44(r)
    implicit real(8)(a-h,o-z)
    type(q),intent(out) :: r
    r%k=1
  end subroutine
end module
subroutine t44(n,v,u)
  use m44
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  type(q) r
  do i=1,n
    v(i)=sqrt(abs(c)+1d0)
    call s44(r)
    u(i)=sqrt(abs(c)+1d0)
  end do
end subroutine

! Finalized component.
module m45
  implicit real(8)(a-h,o-z)
  real(8) :: c=0
  type q
    integer k
  contains
    final :: fin45
  end type
  type o
    type(q) p
  end type
contains
  subroutine fin45(r)
    type(q) r
    c=c+1
  end subroutine
  subroutine s45
    implicit real(8)(a-h,o-z)
    type(o) r
    r%p%k=1
  end subroutine
end module
subroutine t45(n,v,u)
  use m45
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    v(i)=sqrt(abs(c)+1d0)
    call s45
    u(i)=sqrt(abs(c)+1d0)
  end do
end subroutine

! Intent out deallocates.
module m71
  implicit real(8)(a-h,o-z)
contains
  subroutine s71(c)
    implicit real(8)(a-h,o-z)
    real(8),allocatable,intent(out) :: c(:)
  end subroutine
end module
subroutine t71(n,v,u)
  use m71
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  real(8),allocatable :: c(:)
  c=[1d0]
  do i=1,n
    v(i)=sqrt(abs(merge(1d0,2d0,allocated(c)))+1d0)
    call s71(c)
    u(i)=sqrt(abs(merge(1d0,2d0,allocated(c)))+1d0)
  end do
end subroutine

! Bound by pure function.
module m88
  implicit real(8)(a-h,o-z)
  integer k
contains
  pure function m88x()
    implicit real(8)(a-h,o-z)
    m88x=k
  end function
  function f88()
    implicit real(8)(a-h,o-z)
    dimension w(m88x())
    f88=size(w)
  end function
end module
subroutine t88(n,v,u)
  use m88
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    k=i
    v(i)=f88()
    k=2*i
    u(i)=f88()
  end do
  k=0
end subroutine

! Result shape from module.
module m89
  implicit real(8)(a-h,o-z)
  integer k
contains
  function f89()
    implicit real(8)(a-h,o-z)
    dimension f89(k)
    f89=1
  end function
end module
subroutine t89(n,v,u)
  use m89
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    k=i
    v(i)=sum(f89())
    k=2*i
    u(i)=sum(f89())
  end do
  k=0
end subroutine

! Result length from module.
module m90
  implicit real(8)(a-h,o-z)
  integer k
contains
  function f90()
    implicit real(8)(a-h,o-z)
    character(len=k) f90
    f90='a'
  end function
end module
subroutine t90(n,v,u)
  use m90
  implicit real(8)(a-h,o-z)
  real(8) v(8),u(8)
  do i=1,n
    k=i
    v(i)=len(f90())
    k=2*i
    u(i)=len(f90())
  end do
  k=0
end subroutine

program main
  real(8) v(8), u(8)
  v = 1.5
  u = 2.5
  call t37(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t38(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t39(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t40(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t41(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t43(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t44(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t45(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t71(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t88(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t89(6, v, u)
  print *, v, u
  v = 1.5
  u = 2.5
  call t90(6, v, u)
  print *, v, u
end program

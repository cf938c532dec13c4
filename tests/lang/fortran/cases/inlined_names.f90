! Inlined code keeps the meaning of its names, under a new name if need be, or is not inlined.
! run: apply --passes inline
! expect: fired inline
! expect: contains use six, only: s2 => s
! expect: refused output-name
! expect: refused output-type
! run: apply --passes inline,distribute
! expect: fired inline
! run: apply --passes inline,hoist,cse,scalar-replace
! expect: fired inline
module hidden_state
  real, private :: gain = 3
  real, protected :: bias = 1
  real, parameter, private :: third = 1.0/3
  real(8), parameter :: tenth = 0.1
  integer, parameter, private :: wp = 8
contains
  subroutine amplify(x)
    x = gain*x
  end subroutine
  subroutine shift(x)
    x = x + bias + third
  end subroutine
  subroutine widen(x)
    real(8) :: x
    x = x*0.1_wp + real(3, wp)/7 + tenth
  end subroutine
end module
subroutine private_of_module
  use hidden_state, only: amplify
  real :: a(3) = 1
  gain = 9
  do i = 1, 3
    call amplify(a(i))
  end do
  print *, a, gain
end subroutine

subroutine protected_of_module
  use hidden_state, only: shift
  real :: a(3) = 1
  bias = 9
  third = 4
  do i = 1, 3
    call shift(a(i))
    a(i) = a(i)*bias + third
  end do
  print *, a
end subroutine

subroutine private_kind
  use hidden_state, only: widen
  integer, parameter :: wp = 4
  real(8) :: a(3) = 1
  do i = 1, 3
    call widen(a(i))
  end do
  print *, a
end subroutine

subroutine next(k)
  integer :: last = 0
  last = last + 1
  k = last
end subroutine
subroutine saved_in_callee
  integer :: a(3)
  last = 10
  do i = 1, 3
    call next(a(i))
  end do
  print *, a, last
end subroutine

subroutine add_first(x)
  common /pair/ p, q
  x = x + p
end subroutine
subroutine common_in_callee
  common /pair/ q, p
  real :: a(3) = 0
  p = 1
  q = 2
  do i = 1, 3
    call add_first(a(i))
  end do
  print *, a
end subroutine

subroutine look_up(k, x)
  real, parameter :: table(3) = [1, 2, 3]
  x = table(k)
end subroutine
subroutine table_in_callee
  real, parameter :: table(3) = [7, 8, 9]
  real :: a(3)
  do i = 1, 3
    call look_up(i, a(i))
  end do
  print *, a, table
end subroutine

subroutine scaled(x)
  real(8) :: x
  real(8), parameter :: c = 0.1, d = 1/3.0d0
  integer, parameter :: big = 2**30 - 1, minus = -2
  x = (x*c + d)**minus + big/7
end subroutine
subroutine constant_in_callee
  real(8) :: a(3) = 1
  do i = 1, 3
    call scaled(a(i))
  end do
  print *, a
end subroutine

subroutine curve(x)
  f(t) = t*t + 1
  x = f(x) + f(2.0)
end subroutine
subroutine statement_function_in_callee
  real :: a(3) = 3
  f(t) = t - 1
  do i = 1, 3
    call curve(a(i))
    a(i) = f(a(i))
  end do
  print *, a
end subroutine

subroutine sibling_shadows_host
  real :: s
  s = 2
  call work
contains
  subroutine work
    real :: s, a(3)
    s = 5
    a = 1
    do i = 1, 3
      call grow(a(i))
      a(i) = a(i) + s
    end do
    print *, a
  end subroutine
  subroutine grow(x)
    x = x*s
  end subroutine
end subroutine

module five
  real :: s = 5
end module
subroutine use_in_contained
  real :: s, a(3)
  s = 2
  a = 1
  do i = 1, 3
    call grow(a(i))
    a(i) = a(i) + s
  end do
  print *, a
contains
  subroutine grow(x)
    use five
    x = x*s
    s = s + 1
  end subroutine
end subroutine

module six
  real :: s = 6
contains
  subroutine sixfold(x)
    x = x*s
  end subroutine
end module
subroutine two_modules
  use five
  use six, only: sixfold
  real :: a(3) = 1
  do i = 1, 3
    call sixfold(a(i))
    a(i) = a(i) + s
  end do
  print *, a
end subroutine

subroutine raise(x)
  use six, only: t => s
  t = t + 1
  x = t
end subroutine
subroutine same_variable_twice
  use six, only: s
  real :: a(3), b(3)
  do i = 1, 3
    call raise(a(i))
    b(i) = s*s
  end do
  print *, a, b
end subroutine

module shared_block
  common /both/ u
contains
  subroutine step_up(x)
    u = u + 1
    x = u
  end subroutine
end module
subroutine same_common_twice
  use shared_block, only: step_up
  common /both/ v
  real :: a(3), b(3)
  v = 0
  do i = 1, 3
    call step_up(a(i))
    b(i) = v*v
  end do
  print *, a, b
end subroutine

subroutine associate_hides_host
  real :: s, a(3), b
  s = 2
  b = 7
  a = 1
  associate (s => b)
    do i = 1, 3
      call grow(a(i))
      a(i) = a(i) + s
    end do
  end associate
  print *, a
contains
  subroutine grow(x)
    x = x*s
  end subroutine
end subroutine

module settings
  type options
    real :: rate = 2
  end type
  type(options) :: o
  real, allocatable :: w(:)
contains
  real function rated(k)
    rated = o%rate*w(k)
  end function
end module
subroutine component_of_module
  use settings, only: rated, weights => w
  real :: a(3), o
  weights = [1.0, 2.0, 3.0]
  o = 1
  do i = 1, 3
    a(i) = rated(i) + o
    weights(mod(i, 3) + 1) = a(i)
  end do
  print *, a
end subroutine

subroutine excess(k, j)
  j = dim(k, 2)
end subroutine
subroutine label_and_block
  integer :: r(4), dim(2, 2)
  r = 0
  do 20 i = 1, 4
    if (i == 3) go to 10
    r(i) = 5
10  call excess(i, k)
    r(i) = r(i) + k
20 continue
  dim = 1
  print *, r, dim
end subroutine

program cases
  call private_of_module
  call protected_of_module
  call private_kind
  call saved_in_callee
  call common_in_callee
  call table_in_callee
  call constant_in_callee
  call statement_function_in_callee
  call sibling_shadows_host
  call use_in_contained
  call two_modules
  call same_variable_twice
  call same_common_twice
  call associate_hides_host
  call component_of_module
  call label_and_block
end program

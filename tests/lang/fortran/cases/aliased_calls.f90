! Each way to pass one array as two arguments. Every kernel has one caller.
! run: apply --passes interchange
! expect: fired interchange 16
! expect: refused alias
! expect: contains loc(
! run: apply --passes scalar-replace
! expect: fired scalar-replace
! run: apply --passes fuse
! expect: fired fuse
! run: apply --passes reverse
! expect: fired reverse
! run: apply --passes hoist,induction,distribute
! expect: refused nothing-to-do
subroutine start(a, n)
  real :: a(n)
  a = [(mod(7*i, 11), i=1, n)]
end subroutine
subroutine k_twice(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine twice
  real :: a(6, 6)
  call start(a, size(a))
  call k_twice(6, a, a)
  print *, sum(a*a)
end subroutine

subroutine k_chain(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine relay(p, q)
  real :: p(*), q(*)
  call k_chain(6, p, q)
end subroutine
subroutine first(p, q)
  real :: p(*), q(*)
  if (.true.) call relay(q, p)
end subroutine
subroutine chain
  real :: a(6, 6)
  call start(a, size(a))
  call first(a, a)
  print *, sum(a*a)
end subroutine

subroutine k_elements(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine elements
  real :: a(6, 7)
  call start(a, size(a))
  call k_elements(6, a(1, 1), a(1, 2))
  print *, sum(a*a)
end subroutine

subroutine k_sections(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine sections
  real :: a(6, 7)
  call start(a, size(a))
  call k_sections(6, a(:, 1:6), a(:, 2:7))
  print *, sum(a*a)
end subroutine

subroutine k_equivalenced(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine equivalenced
  real :: a(6, 6), b(36)
  equivalence (a, b)
  call start(a, size(a))
  call k_equivalenced(6, a, b)
  print *, sum(a*a)
end subroutine

subroutine k_common(n, x)
  common /grid/ y
  real :: x(n, n), y(6, 6)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine in_common
  common /grid/ a(6, 6)
  call start(a, size(a))
  call k_common(6, a)
  print *, sum(a*a)
end subroutine

module state
  real :: y(6, 6)
contains
  subroutine k_module(n, x)
    real :: x(n, n)
    do i = 2, n - 1
      do j = 2, n - 1
        y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
      end do
    end do
  end subroutine
end module
subroutine pass_on(p)
  use state, only: k_module
  real :: p(6, 6)
  call k_module(6, p)
end subroutine
subroutine in_module
  use state, a => y
  call start(a, size(a))
  call pass_on(a)
  print *, sum(a*a)
end subroutine

subroutine in_host
  real :: a(6, 6)
  call start(a, size(a))
  call k_host(6, a)
  print *, sum(a*a)
contains
  subroutine k_host(n, x)
    real :: x(n, n)
    do i = 2, n - 1
      do j = 2, n - 1
        a(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
      end do
    end do
  end subroutine
end subroutine

module by_keyword
contains
  subroutine k_keywords(n, x, y)
    real :: x(n, n), y(n, n)
    do i = 2, n - 1
      do j = 2, n - 1
        y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
      end do
    end do
  end subroutine
end module
subroutine keywords
  use by_keyword
  real :: a(6, 6)
  call start(a, size(a))
  call k_keywords(y=a, x=a, n=6)
  print *, sum(a*a)
end subroutine

module by_generic
  interface smooth
    module procedure k_generic
  end interface
contains
  subroutine k_generic(n, x, y)
    real :: x(n, n), y(n, n)
    do i = 2, n - 1
      do j = 2, n - 1
        y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
      end do
    end do
  end subroutine
end module
subroutine generic
  use by_generic
  real :: a(6, 6)
  call start(a, size(a))
  call smooth(6, a, a)
  print *, sum(a*a)
end subroutine

module by_renaming
contains
  subroutine k_renamed(n, x, y)
    real :: x(n, n), y(n, n)
    do i = 2, n - 1
      do j = 2, n - 1
        y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
      end do
    end do
  end subroutine
end module
subroutine renamed
  use by_renaming, other => k_renamed
  real :: a(6, 6)
  call start(a, size(a))
  call other(6, a, a)
  print *, sum(a*a)
end subroutine

module by_binding
  type solver
  contains
    procedure :: step => k_bound
  end type
contains
  subroutine k_bound(self, n, x, y)
    class(solver) :: self
    real :: x(n, n), y(n, n)
    do i = 2, n - 1
      do j = 2, n - 1
        y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
      end do
    end do
  end subroutine
end module
subroutine bound
  use by_binding
  type(solver) :: s
  real :: a(6, 6)
  call start(a, size(a))
  call s%step(6, a, a)
  print *, sum(a*a)
end subroutine

subroutine k_passed(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine drive(f, p)
  real :: p(*)
  external f
  call f(6, p, p)
end subroutine
subroutine passed_routine
  real :: a(6, 6)
  external k_passed
  call start(a, size(a))
  call drive(k_passed, a)
  print *, sum(a*a)
end subroutine

subroutine k_pointed(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine pointed
  real, target :: a(6, 6)
  real, pointer :: p(:, :)
  call start(a, size(a))
  p => a
  call k_pointed(6, p, a)
  print *, sum(a*a)
end subroutine

subroutine k_associated(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine associated_name
  real :: a(6, 6)
  call start(a, size(a))
  associate (b => a)
    call k_associated(6, b, a)
  end associate
  print *, sum(a*a)
end subroutine

function k_function(n, x, y)
  real :: x(n, n), y(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
  k_function = 1
end function
subroutine in_function
  real :: a(6, 6)
  call start(a, size(a))
  print *, k_function(6, a, a)
  print *, sum(a*a)
end subroutine

subroutine k_entry(n, x, y)
  real :: x(n, n), y(n, n)
  return
entry k_second(x, y, n)
  do i = 2, n - 1
    do j = 2, n - 1
      y(i, j) = x(i - 1, j + 1) + x(i + 1, j - 1)
    end do
  end do
end subroutine
subroutine by_entry
  real :: a(6, 6)
  call start(a, size(a))
  call k_second(a, a, 6)
  print *, sum(a*a)
end subroutine

subroutine divide(x, n, d)
  real :: x(n)
  do i = 1, n
    x(i) = x(i)/(d*d + 1)
  end do
end subroutine
subroutine scalar_in_array
  real :: a(6, 6)
  call start(a, size(a))
  call divide(a, 36, a(2, 1))
  print *, sum(a*a)
end subroutine

subroutine total(x, n, s)
  real :: x(n), s(1)
  do i = 1, n
    s(1) = s(1) + x(i)
  end do
end subroutine
subroutine sum_in_array
  real :: a(6, 6)
  call start(a, size(a))
  call total(a, 36, a(5, 1))
  print *, sum(a*a)
end subroutine

subroutine count_up(k, m, r)
  real :: r(4)
  do i = 1, 4
    k = k + 2
    r(i) = m*m
  end do
end subroutine
subroutine two_scalars
  real :: a(6, 6)
  call start(a, size(a))
  k = 1
  call count_up(k, k, a)
  print *, sum(a*a)
end subroutine

subroutine pair(x, y, n)
  real :: x(n), y(n)
  do i = 1, n
    y(i) = x(i) + 1
  end do
  do i = 1, n
    x(i) = 2*x(i)
  end do
end subroutine
subroutine array_syntax
  real :: a(6, 6)
  call start(a, size(a))
  call pair(a(2, 1), a, 35)
  print *, sum(a*a)
end subroutine

subroutine bump
  common /tally/ a(6, 6)
  a(1, 1) = a(1, 1) + 1
end subroutine
subroutine watch(x, r)
  real :: r(4)
  do i = 1, 4
    call bump
    r(i) = x*x + 1
  end do
end subroutine
subroutine watch_alone(x)
  real :: r(4)
  do i = 1, 4
    call bump
    r(i) = x*x + 1
  end do
  print *, r
end subroutine
subroutine written_by_callee
  common /tally/ a(6, 6)
  call start(a, size(a))
  call watch(a(1, 1), a(1, 2))
  call watch_alone(a(1, 1))
  print *, sum(a*a)
end subroutine

program cases
  call twice
  call chain
  call elements
  call sections
  call equivalenced
  call in_common
  call in_module
  call in_host
  call keywords
  call generic
  call renamed
  call bound
  call passed_routine
  call pointed
  call associated_name
  call in_function
  call by_entry
  call scalar_in_array
  call sum_in_array
  call two_scalars
  call array_syntax
  call written_by_callee
end program

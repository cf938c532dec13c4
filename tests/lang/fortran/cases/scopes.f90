! Host association, defined operators and assignment, and names that mean something else.
! flags: -fopenmp
! run: apply --passes forward
! expect: fired forward
! run: apply --passes induction
! expect: fired induction
! run: apply --passes reverse
! expect: fired reverse
! run: apply --passes unroll
! expect: fired unroll
! run: apply --passes do-concurrent
! expect: fired do-concurrent
! run: apply --passes propagate
! expect: fired propagate
! run: apply --passes cse
! expect: fired cse
! run: apply --passes inline
! expect: fired inline
! expect: contains intrinsic abs
! run: apply --passes vectorize
! expect: refused output-name
subroutine length_in_host
  integer :: u(9)
  u = 0
  k = 1
  do i = 1, 4
    u(k) = i
    k = k + 2
  end do
  call report
contains
  subroutine report
    character(len=k) :: text
    print *, len(text), u(7)
  end subroutine
end subroutine

subroutine star_length
  integer :: u(9)
  u = 0
  do i = 1, 4
    m = 2*i
    u(m) = i
  end do
  call report
contains
  subroutine report
    character text*(m)
    print *, len(text), u(8)
  end subroutine
end subroutine

subroutine result_length
  integer :: u(9)
  do i = 1, 4
    u(i) = i
  end do
  call report
contains
  subroutine report
    print *, len(blank()), u(4)
  end subroutine
  function blank()
    character(i) :: blank
    blank = ' '
  end function
end subroutine

subroutine lower_bound_in_host
  real :: u(9)
  do j = 1, 3
    u(j) = j
  end do
  call report
contains
  subroutine report
    dimension w(j:2*j)
    w = u(2)
    print *, lbound(w), sum(w)
  end subroutine
end subroutine

subroutine namelist_in_contained
  integer :: u(9)
  do i = 1, 4
    k = 2*i
    u(k) = i
  end do
  call report
contains
  subroutine report
    namelist /state/ k
    write (*, nml=state)
    print *, u(8)
  end subroutine
end subroutine

subroutine namelist_before_type
  call report
contains
  subroutine report
    namelist /state/ k
    integer :: k, u(9)
    do i = 1, 4
      k = 2*i
      u(k) = i
    end do
    write (*, nml=state)
    print *, u(8)
  end subroutine
end subroutine

subroutine bound_in_block
  integer :: u(9)
  do i = 1, 4
    k = 2*i
    u(k) = i
  end do
  block
    character(len=k) :: text
    real :: w(i)
    print *, len(text), size(w), u(8)
  end block
end subroutine

subroutine inquiry_in_bound
  integer :: u(9)
  do i = 1, 4
    k = 2*i
    u(k) = i
  end do
  call report
contains
  subroutine report
    real :: w(size([(0, l=1, k)]), max(i, 2))
    print *, shape(w), u(8)
  end subroutine
end subroutine

subroutine host_counter_in_function
  real :: a(4, 4)
  do i = 1, 4
    do j = 1, 4
      a(i, j) = place()
    end do
  end do
  print *, a
contains
  function place()
    place = i + 10*j
  end function
end subroutine

subroutine statement_function_of_host
  real :: a(4)
  shifted(x) = x + t
  do i = 1, 4
    t = 2*i
    a(i) = t
  end do
  call report
contains
  subroutine report
    print *, shifted(1.0), a
  end subroutine
end subroutine

module mixed
  implicit none
  integer :: calls = 0
  interface operator(+)
    module procedure either, add_rows
  end interface
  interface operator(==)
    module procedure never_equal
  end interface
  interface operator(<)
    module procedure smaller
  end interface
  interface operator(//)
    module procedure joined
  end interface
  interface operator(.eqv.)
    module procedure same_parity
  end interface
  interface operator(-)
    module procedure counted_minus
  end interface
  interface assignment(=)
    module procedure from_integer, from_text, from_array, from_flag
  end interface
contains
  integer function either(a, b)
    logical, intent(in) :: a, b
    either = merge(3, 0, a) + merge(4, 0, b)
  end function
  function add_rows(a, b)
    integer, intent(in) :: a(:, :), b(:)
    integer :: add_rows(size(a, 1), size(a, 2))
    add_rows = a + spread(b, 1, size(a, 1))
  end function
  logical function never_equal(a, b)
    logical, intent(in) :: a, b
    never_equal = a .and. .not. b
  end function
  logical function smaller(a, b)
    complex, intent(in) :: a, b
    calls = calls + 1
    smaller = abs(a) < abs(b)
  end function
  integer function joined(a, b)
    integer, intent(in) :: a, b
    calls = calls + 1
    joined = 10*a + b
  end function
  logical function same_parity(a, b)
    integer, intent(in) :: a, b
    same_parity = mod(a - b, 2) == 0
  end function
  integer function counted_minus(a)
    logical, intent(in) :: a
    calls = calls + 1
    counted_minus = merge(calls, 0, a)
  end function
  subroutine from_integer(l, k)
    logical, intent(out) :: l
    integer, intent(in) :: k
    l = k > 2
  end subroutine
  subroutine from_text(k, text)
    integer, intent(inout) :: k
    character(*), intent(in) :: text
    k = k + len(text)
  end subroutine
  subroutine from_array(x, v)
    real, intent(out) :: x
    real, intent(in) :: v(:)
    x = sum(v)
  end subroutine
  subroutine from_flag(x, l)
    real, intent(out) :: x
    logical, intent(in) :: l
    x = merge(0.5, -0.5, l)
  end subroutine
end module
subroutine defined_operators
  use mixed
  logical :: l(4) = [.true., .false., .true., .true.]
  integer :: r(3), i, t
  do i = 1, 3
    t = l(i) + l(i + 1)
    r(i) = t*t
  end do
  print *, r
end subroutine

subroutine defined_equality
  use mixed
  logical :: l(4) = [.true., .false., .true., .true.], r(3)
  do i = 1, 3
    r(i) = l(i) == l(i + 1)
  end do
  print *, r
end subroutine

subroutine defined_order
  use mixed
  complex :: y, z
  logical :: r(3)
  y = (1, 1)
  z = (2, 0)
  calls = 0
  do i = 1, 3
    r(i) = y < z
  end do
  print *, r, calls
end subroutine

subroutine defined_concatenation
  use mixed
  integer :: r(3)
  calls = 0
  do i = 1, 3
    r(i) = calls
    k = i//2
    r(i) = r(i) + k + k
  end do
  print *, r, calls
end subroutine

subroutine defined_equivalence
  use mixed
  logical :: r(4)
  do i = 1, 4
    r(i) = i .eqv. 2
  end do
  print *, r
end subroutine

subroutine defined_sign
  use mixed
  integer :: r(4)
  logical :: l
  l = .true.
  calls = 0
  do i = 1, 4
    r(i) = -l
  end do
  print *, r
end subroutine

subroutine defined_ranks
  use mixed
  integer :: a(2, 2), b(2), c(2, 2)
  a = 1
  b = [10, 20]
  c = a + b
  print *, c
end subroutine

subroutine assigned_from_integer
  use mixed
  logical :: l, r(4)
  do i = 1, 4
    l = i
    r(i) = l
  end do
  print *, r
end subroutine

subroutine assigned_from_text
  use mixed
  integer :: r(4)
  k = 0
  do i = 1, 4
    k = 'abc'
    r(i) = k
  end do
  print *, r
end subroutine

subroutine assigned_from_array
  use mixed
  real :: a(2, 3), r(3)
  a = 2
  do i = 1, 3
    x = a(:, i)
    r(i) = x*i
  end do
  print *, r
end subroutine

subroutine assigned_from_vague
  use mixed
  real :: r(3)
  do i = 1, 3
    x = logical(i > 1, 4)
    r(i) = x
  end do
  print *, r
end subroutine

subroutine larger(x, y)
  y = max(x, 2.0)
end subroutine
subroutine hidden_by_block
  real :: r(3)
  block
    integer :: max(9, 9)
    max = 7
    do i = 1, 3
      x = i
      call larger(x, r(i))
    end do
  end block
  print *, r
end subroutine

module own_abs
  interface abs
    module procedure twice
  end interface
contains
  real function twice(x)
    twice = 2*x
  end function
end module
subroutine magnitude(x, y)
  y = abs(x)
end subroutine
subroutine hidden_by_generic
  use own_abs
  real :: r(3), v(3) = [-1, 2, -3]
  do i = 1, 3
    call magnitude(v(i), r(i))
  end do
  print *, r
end subroutine

subroutine signed(x, y)
  y = sign(1.0, x)
end subroutine
subroutine hidden_by_contained
  real :: r(3), v(3) = [-1, 2, -3]
  do i = 1, 3
    call signed(v(i), r(i))
  end do
  print *, r
contains
  function sign(a, b)
    sign = a + b
  end function
end subroutine

subroutine remainder(x, y)
  y = modulo(x, 2.0)
end subroutine
subroutine hidden_and_used
  real :: r(3), modulo(3, 3)
  modulo = 5
  do i = 1, 3
    call remainder(modulo(i, 1), r(i))
  end do
  print *, r
end subroutine

subroutine min_in_associate
  integer :: a(40, 40), b(40, 40)
  b = 3
  n = 37 + command_argument_count()
  a = 0
  associate (min => b, max => b)
    do j = 1, n
      do i = 1, n
        a(j, i) = i + 2*j
      end do
    end do
  end associate
  print *, sum(a)
end subroutine

subroutine kind_in_block
  integer, parameter :: wp = 8
  real(wp) :: a(4), x
  x = 0.1d0 + command_argument_count()
  block
    integer, parameter :: wp = 4
    do i = 1, 4
      a(i) = x*x*i + (x*x + 1)
    end do
  end block
  print *, a
end subroutine

module weights
  real :: w = 2, v = 5
contains
  subroutine weigh(x, y)
    y = w*x
  end subroutine
end module
subroutine renamed_variable
  use weights, only: weigh, w => v
  real :: r(3)
  do i = 1, 3
    call weigh(real(i), r(i))
    r(i) = r(i) + w
  end do
  print *, r
end subroutine

subroutine unimported_variable
  use weights, only: weigh
  real :: r(3)
  do i = 1, 3
    call weigh(real(i), r(i))
  end do
  print *, r
end subroutine

subroutine tenth(x, y)
  integer, parameter :: wp = 8
  real(8) :: x, y
  y = 0.1_wp*x
end subroutine
subroutine other_kind
  integer, parameter :: wp = 4
  real(8) :: r(3), v(3) = [1, 2, 3]
  do i = 1, 3
    call tenth(v(i), r(i))
  end do
  print *, r
end subroutine

subroutine turn(z)
  real, parameter :: c = 0, s = 1
  complex :: z
  z = z*(c, s)
end subroutine
subroutine named_complex
  real, parameter :: c = 2, s = 3
  complex :: z(3) = (1, 2)
  do i = 1, 3
    call turn(z(i))
  end do
  print *, z
end subroutine

function third(k)
  implicit double precision (t)
  third = k/3d0
end function
subroutine add_third(k, x)
  implicit double precision (t, x)
  x = third(k)
end subroutine
subroutine implicit_function
  double precision :: r(3)
  do i = 1, 3
    call add_third(i, r(i))
  end do
  print *, r
end subroutine

subroutine implicit_letters
  implicit integer (a-h), complex (o-z), real (i-n)
  dimension z(6)
  x = (1, 2)
  do a = 1, 6
    i = a/4.0
    z(a) = x*x*i + conjg(x*x)
  end do
  print *, z
end subroutine

module limits
  integer :: max = 3
end module
subroutine reduction_name
  use limits
  integer :: v(50), top
  v = [(mod(7*i, 13), i=1, 50)]
  top = 0
  do i = 1, 50
    if (v(i) > top) top = v(i)
  end do
  print *, top
end subroutine

program cases
  call length_in_host
  call star_length
  call result_length
  call lower_bound_in_host
  call namelist_in_contained
  call namelist_before_type
  call bound_in_block
  call inquiry_in_bound
  call host_counter_in_function
  call statement_function_of_host
  call defined_operators
  call defined_equality
  call defined_order
  call defined_concatenation
  call defined_equivalence
  call defined_sign
  call defined_ranks
  call assigned_from_integer
  call assigned_from_text
  call assigned_from_array
  call assigned_from_vague
  call hidden_by_block
  call hidden_by_generic
  call hidden_by_contained
  call hidden_and_used
  call min_in_associate
  call kind_in_block
  call renamed_variable
  call unimported_variable
  call other_kind
  call named_complex
  call implicit_function
  call implicit_letters
  call reduction_name
end program

! Shapes that may not be asked for, PURE routines, and constants that the compiler rejects.
! flags: -fcheck=all
! run: apply --passes interchange
! expect: fired interchange
! run: apply --passes unroll
! expect: fired unroll
! expect: refused output-invalid
! run: apply --passes propagate
! expect: refused output-invalid
! run: apply --passes split
! expect: fired split
! run: apply --passes hoist
! expect: fired hoist
! run: apply --passes scalar-replace
! expect: fired scalar-replace
! expect: remark not allowed in a PURE routine
! run: apply --passes conform,scalarize
! expect: fired scalarize
subroutine null_pointer_size
  real, pointer :: v(:) => null()
  real :: a(9, 9)
  a = 1
  n = 9 - command_argument_count()
  do j = 1, n
    if (associated(v)) then
      do i = 1, size(v)
        a(j, i) = a(j, i) + i
      end do
    end if
  end do
  print *, sum(a)
end subroutine

subroutine flagged_size
  real, allocatable :: v(:)
  real :: a(9, 9)
  logical :: has
  a = 1
  has = command_argument_count() > 5
  if (has) allocate (v(3))
  do j = 1, 9
    if (.not. has) cycle
    do i = lbound(v, 1), ubound(v, 1)
      a(j, i) = a(j, i) + i
    end do
  end do
  print *, sum(a)
end subroutine

subroutine size_in_empty_loop
  real, allocatable :: v(:)
  real :: a(9, 9)
  a = 1
  n = command_argument_count()/9
  if (n > 0) allocate (v(3))
  do j = 1, n
    do i = 1, size(v)
      a(j, i) = a(j, i) + size(v)*2
    end do
  end do
  print *, sum(a)
end subroutine

subroutine size_in_else
  real, allocatable :: v(:)
  real :: a(9, 9)
  a = 1
  m = command_argument_count()/9
  if (m > 0) allocate (v(3))
  do j = 1, 9
    do i = 1, 9
      if (m > 0) then
        if (i <= size(v)) a(j, i) = 2
      else
        a(j, i) = 3
      end if
    end do
  end do
  print *, sum(a)
end subroutine

module optionals
contains
  subroutine add(a, n, w)
    real :: a(:, :)
    real, optional :: w(:)
    do j = 1, n
      if (present(w)) then
        do i = 1, size(w)
          a(j, i) = a(j, i) + w(i)
        end do
      else
        a(j, 1) = 0
      end if
    end do
  end subroutine
end module
subroutine absent_size
  use optionals
  real :: a(4, 4)
  a = 1
  call add(a, 4)
  call add(a, 3, [1.0, 2.0])
  print *, sum(a)
end subroutine

subroutine component_size
  type grid
    real, allocatable :: v(:)
  end type
  type(grid) :: g
  integer :: r(5)
  r = 0
  do i = 1, 5
    if (allocated(g%v)) r(i) = 2*size(g%v) + i
  end do
  print *, r
end subroutine

subroutine size_of_ragged_row
  type row
    real, allocatable :: v(:)
  end type
  type(row) :: g(3)
  allocate (g(2)%v(4), source=1.0)
  s = 0
  do j = 1, 3
    if (allocated(g(j)%v)) then
      do i = 1, size(g(j)%v)
        s = s + g(j)%v(i)
      end do
    end if
  end do
  print *, s
end subroutine

subroutine deferred_length
  character(:), allocatable :: text
  integer :: r(5)
  r = 0
  do i = 1, 5
    if (allocated(text)) r(i) = 2*len(text) + i
  end do
  print *, r
end subroutine

subroutine whole_size
  real, allocatable :: v(:, :)
  real :: r(5)
  r = 0
  do i = 1, 5
    if (allocated(v)) r(i) = real(size(v, kind=8)) + size(v)
  end do
  print *, r
end subroutine

subroutine unallocated_in_where
  real, allocatable :: u(:), v(:)
  real :: r(5)
  r = 1
  do i = 1, 3
    r = r + 1
    if (allocated(u)) u = u + v
    if (allocated(u)) v = 2*u
  end do
  print *, r
end subroutine

subroutine empty_allocatable
  real, allocatable :: u(:), v(:)
  allocate (u(5:4), v(3:0))
  u = 1
  v(:) = u + 2
  do i = lbound(u, 1), ubound(u, 1)
    u(i) = v(i)
  end do
  print *, lbound(u), ubound(v), i
end subroutine

subroutine bounds_of_empty
  real :: u(5:2)
  integer :: r(3)
  do i = 1, 3
    r(i) = i*lbound(u, 1) + ubound(u, 1) + size(u)
    do k = lbound(u, 1), ubound(u, 1) + 2
      r(i) = r(i) + k
    end do
  end do
  print *, r
end subroutine

subroutine pointer_moves
  real, target :: a(8)
  real, pointer :: p(:)
  a = 1
  p => a
  do i = 1, 4
    p(1) = p(1) + size(p)
    p => p(2:)
  end do
  print *, a
end subroutine

subroutine strided_pointers
  real, target :: a(6, 6)
  real, pointer :: p(:, :), q(:, :)
  a = reshape([(i, i=1, 36)], [6, 6])
  p => a(6:1:-1, :)
  q => a
  do i = 1, 6
    do j = 1, 5
      p(i, j) = q(i, j + 1) + 1
    end do
  end do
  print *, sum(a*a)
end subroutine

module pure_ones
  type field
    real, pointer :: u(:, :), v(:, :)
  end type
contains
  pure subroutine copy(f, n)
    type(field), intent(inout) :: f
    integer, intent(in) :: n
    do i = 1, n
      do j = 1, n
        f%u(i, j) = f%v(j, i) + 1
      end do
    end do
  end subroutine
  pure subroutine outer(p, q)
    real, target, intent(inout) :: p(:), q(:)
    call inner(p, q)
  contains
    pure subroutine inner(x, y)
      real, target, intent(inout) :: x(:), y(:)
      do i = 1, size(y)
        x(1) = x(1) + y(i)
      end do
    end subroutine
  end subroutine
  elemental function series(x) result(s)
    real, intent(in) :: x
    real :: t(8, 8)
    do i = 1, 8
      do j = 1, 8
        t(i, j) = x*i + j
      end do
    end do
    s = 0
    do i = 1, 8
      u = t(i, i)
      s = s + u*u
    end do
  end function
  pure function times(a, b, n) result(c)
    integer, intent(in) :: n
    real, intent(in) :: a(n, n), b(n, n)
    real :: c(n, n)
    c = 0
    do i = 1, n
      do j = 1, n
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k)*b(k, j)
        end do
      end do
    end do
  end function
end module
subroutine pure_pointers
  use pure_ones
  type(field) :: f
  allocate (f%u(4, 4), f%v(4, 4), source=1.0)
  call copy(f, 4)
  print *, sum(f%u)
  deallocate (f%u, f%v)
end subroutine

subroutine pure_targets
  use pure_ones
  real :: p(2) = 0, q(3) = 2
  call outer(p, q)
  print *, p
end subroutine

subroutine elemental_loops
  use pure_ones
  print *, series([1.0, 2.0])
end subroutine

subroutine pure_product
  use pure_ones
  real :: a(9, 9) = 2
  print *, sum(times(a, a, 9))
end subroutine

subroutine pointers_in_concurrent
  real, pointer :: p(:, :), q(:, :)
  allocate (p(4, 4), q(4, 4), source=1.0)
  do concurrent (j=1:4)
    do i = 1, 4
      p(1, j) = p(1, j) + q(i, j)
    end do
  end do
  print *, sum(p)
  deallocate (p, q)
end subroutine

subroutine own_loc
  real, pointer :: p(:), q(:)
  logical :: is_contiguous(1)
  allocate (p(1), q(4), source=1.0)
  is_contiguous = .true.
  do i = 1, 4
    p(1) = p(1) + q(i)
  end do
  print *, p, is_contiguous
  deallocate (p, q)
end subroutine

module gathering
contains
  subroutine gather(p, q, n)
    real, target :: p(*), q(*)
    do i = 1, n
      p(1) = p(1) + q(i)
    end do
  end subroutine
end module
subroutine assumed_size_targets
  use gathering
  real :: p(1) = 0, q(4) = 2
  call gather(p, q, 4)
  print *, p
end subroutine

subroutine complex_parts
  complex :: z(4, 4), w
  complex(8) :: total
  z = (1, 2)
  total = 0
  do i = 1, 4
    do j = 1, 4
      w = z(i, j)*0.1d0
      z(i, j)%re = w%im + abs(w)
      total = total + w*real(w)
    end do
  end do
  print *, sum(z), total
end subroutine

subroutine complex_narrowing
  complex(8) :: z(4)
  complex :: w
  real :: r(4)
  z = (0.1d0, 0.3d0)
  do i = 1, 4
    w = z(i)*i
    x = w
    k = w*10
    r(i) = x + k + aimag(w)
  end do
  print *, r
end subroutine

subroutine short_integers
  integer(1) :: i, b(100)
  integer(2) :: s
  s = 0
  do i = 1, 100
    b(i) = i/3_1
    s = s + ishft(b(i), 1) + iand(i, 3_1)
  end do
  print *, s, i
end subroutine

subroutine counter_kind
  integer(8) :: i, m
  integer(8) :: r(4)
  m = 3
  do i = 1, 4
    r(i) = ishft(i, 40) + mod(i, m) + sign(i, -m) + kind(i) + huge(i)/2**30
  end do
  print *, r
end subroutine

subroutine power_overflows
  real :: r(4)
  r = 0
  n = 3 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = 1e12**i
  end do
  print *, r
end subroutine

subroutine product_overflows
  integer :: r(4)
  r = 0
  n = 2 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = i*1000000000
  end do
  print *, r
end subroutine

subroutine narrowing_overflows
  integer(1) :: r(4)
  r = 0
  n = 2 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = 50*i
  end do
  print *, r
end subroutine

subroutine conversion_overflows
  integer :: r(4)
  r = 0
  n = 2 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = nint(1e9*i)
  end do
  print *, r
end subroutine

subroutine character_out_of_range
  character :: r(4)
  r = ' '
  n = 1 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = char(100*i)
  end do
  print *, r
end subroutine

subroutine substring_out_of_range
  character(3) :: text
  integer :: r(4)
  text = 'abc'
  r = 0
  n = 3 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = iachar(text(i:i))
  end do
  print *, r
end subroutine

subroutine constant_array_out_of_range
  integer, parameter :: table(3) = [4, 5, 6]
  integer :: r(4)
  r = 0
  n = 3 - command_argument_count()/9
  do i = 1, 4
    if (i <= n) r(i) = table(i)
  end do
  print *, r
end subroutine

subroutine zero_in_constant_array
  integer, parameter :: table(3) = [4, 0, 6]
  integer :: r(3)
  r = 0
  do i = 1, 3
    if (table(i) /= 0) r(i) = 24/table(i)
  end do
  print *, r
end subroutine

subroutine missing_dimension
  integer :: r(3), a(2, 5)
  r = 0
  n = 2 - command_argument_count()/9
  do i = 1, 3
    if (i <= n) r(i) = size(a, i)
  end do
  print *, r
end subroutine

subroutine zero_stride
  integer :: r(0:2), a(6) = 1
  r = 0
  do i = 0, 2
    if (i > 0) r(i) = sum(a(1:6:i))
  end do
  print *, r
end subroutine

subroutine unequal_sections
  integer :: a(6) = 1, b(2) = 5
  n = 2 - command_argument_count()/9
  do i = 1, 3
    if (i == n) a(1:i) = b
  end do
  print *, a
end subroutine

subroutine overflow_from_huge
  integer :: r(3)
  r = 0
  do i = -1, 1
    if (i <= 0) r(i + 2) = huge(1) + i
  end do
  print *, r
end subroutine

subroutine zero_step
  integer :: r(0:2)
  r = 0
  m = 0
  if (m > 0) then
    do i = 1, 6, m
      r(1) = r(1) + i
    end do
  end if
  print *, r
end subroutine

program cases
  call null_pointer_size
  call flagged_size
  call size_in_empty_loop
  call size_in_else
  call absent_size
  call component_size
  call size_of_ragged_row
  call deferred_length
  call whole_size
  call unallocated_in_where
  call empty_allocatable
  call bounds_of_empty
  call pointer_moves
  call strided_pointers
  call pure_pointers
  call pure_targets
  call elemental_loops
  call pure_product
  call pointers_in_concurrent
  call own_loc
  call assumed_size_targets
  call complex_parts
  call complex_narrowing
  call short_integers
  call counter_kind
  call power_overflows
  call product_overflows
  call narrowing_overflows
  call conversion_overflows
  call character_out_of_range
  call substring_out_of_range
  call constant_array_out_of_range
  call zero_in_constant_array
  call missing_dimension
  call zero_stride
  call unequal_sections
  call overflow_from_huge
  call zero_step
end program

! Arguments by reference, sequence association, module variables, COMMON and SAVE.
! flags: -fcheck=no-bounds
! run: apply --passes 'parallelize(least-work=0,routine=independent)'
! expect: fired parallelize 4
! expect: contains private(lo, hi)
! run: apply --passes 'parallelize(least-work=0,routine=dependent)'
! expect: unchanged
! run: apply --passes 'parallelize(least-work=0,routine=spills)'
! expect: fired parallelize
! expect: contains size(a, 1)
! run: apply --passes 'hoist(routine=hoists)'
! expect: fired hoist 2
! expect: contains = sqrt(scale)
! expect: contains = smooth(x)
! run: apply --passes 'hoist(routine=keeps)'
! expect: unchanged
module state
  implicit none
  real(8) :: scale = 2, rate = 2, total = 0
  type counter
    integer :: n = 0
  end type
contains
  subroutine add(x)
    real(8) :: x
    total = total + x
  end subroutine
  subroutine grow()
    rate = rate + 1
  end subroutine
  subroutine split(v, lo, hi)
    real(8) :: v, lo, hi
    lo = v / 4
    hi = v - lo
  end subroutine
  subroutine perhaps(v, last)
    real(8) :: v, last
    if (v > 3) last = v
  end subroutine
  subroutine fill(n, x)
    integer :: n, k
    real(8) :: x(0:*)
    do k = 0, n - 1
      x(k) = x(k) / 3 + k
    end do
  end subroutine
  subroutine halve(x)
    real(8) :: x(:)
    x = x / 2
  end subroutine
  subroutine cell(a, i, j)
    real(8) :: a(8, 8)
    integer :: i, j
    a(i, j) = a(i, j) + i
  end subroutine
  subroutine reshaped(a, j)
    real(8) :: a(4, 16)
    integer :: j
    a(1, j + 2) = a(1, j + 2) + a(1, j) + 1
  end subroutine
  subroutine remember(x)
    real(8) :: x
    real(8) :: last = 0
    x = x + last
    last = x
  end subroutine
  subroutine reset(c)
    type(counter), intent(out) :: c
  end subroutine
  real(8) function smooth(x)
    real(8) :: x
    smooth = x * x + 1
  end function
  real(8) function inverse(x)
    real(8) :: x
    inverse = 1 / x
  end function
end module

subroutine bump_block()
  real(8) :: theirs
  common /block/ theirs
  theirs = theirs + 1
end subroutine

subroutine independent(n, a, v)
  use state
  integer :: n, i, j
  real(8) :: a(8, 8), v(8), lo, hi
  do i = 1, n
    call split(v(i), lo, hi)
    v(i) = lo * hi + 1
  end do
  do j = 1, n
    call fill(n, a(1, j))
  end do
  do j = 1, n
    call halve(a(:, j))
  end do
  do j = 1, n
    call cell(a, 2, j)
  end do
end subroutine

subroutine spills(n, m, a)
  use state
  integer :: n, m, j
  real(8) :: a(m, *)
  do j = 1, 7
    call fill(n + m, a(1, j))
  end do
  call fill(m, a)
end subroutine

subroutine dependent(n, a, v)
  use state
  integer :: n, i, j
  real(8) :: a(8, 8), v(8), last
  last = 0
  do i = 1, n
    call perhaps(v(i), last)
    v(i) = v(i) + last
  end do
  do j = 1, n - 1
    call fill(9, a(1, j))
  end do
  do j = 1, n
    call reshaped(a, j)
  end do
  do i = 1, n
    call remember(v(i))
  end do
  do i = 1, n
    call add(v(i))
  end do
end subroutine

subroutine hoists(n, v, x)
  use state
  integer :: n, i
  real(8) :: v(8), x
  do i = 1, n
    call add(v(i))
    v(i) = v(i) + sqrt(scale)
  end do
  do i = 1, n
    if (v(i) > 0) v(i) = v(i) + smooth(x)
  end do
end subroutine

subroutine keeps(n, v, x)
  use state, renamed => rate
  integer :: n, i
  real(8) :: v(8), x, ours
  type(counter) :: c
  common /block/ ours
  do i = 1, n
    call grow()
    v(i) = v(i) + sqrt(renamed)
  end do
  ours = 1
  do i = 1, n
    call bump_block()
    v(i) = v(i) + sqrt(ours)
  end do
  c%n = 5
  do i = 1, n
    call reset(c)
    v(i) = v(i) + sqrt(dble(c%n))
  end do
  do i = 1, n
    if (x /= 0) v(i) = v(i) + inverse(x)
  end do
  do i = 1, n
    call inside()
    v(i) = v(i) + sqrt(x)
  end do
contains
  subroutine inside()
    x = x + 1
  end subroutine
end subroutine

program main
  use state
  real(8) :: a(8, 8) = 1, v(8) = 2, x = 0
  integer :: n
  do n = 0, 8, 4
    call independent(n, a, v)
    call spills(n, 8, a)
    call dependent(n, a, v)
    call hoists(n, v, x)
    call keeps(n, v, x)
    print *, a, v, total
  end do
end program

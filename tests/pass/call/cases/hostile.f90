! Calls whose meaning is easy to change. Whatever is inlined must print what the calls did.
! run: apply --passes inline
! expect: fired inline
! run: apply --passes inline,scalarize,adjoin,forward
! expect: fired inline
module traps
  implicit none
  integer :: width = 3, total = 0
  type cell
    real(8) :: x = 1, v(2) = 2
  end type
contains
  subroutine module_width(m)
    real(8) :: m(width, 2)
    m(1, 2) = m(1, 2) + 1
  end subroutine
  subroutine shrinks(v, n)
    integer :: n
    real(8) :: v(n)
    n = n - 1
    v = v + size(v)
  end subroutine
  subroutine copied(k)
    integer, value :: k
    total = total + 1
    k = k * 2
    total = total + k
  end subroutine
  subroutine twice(x, y)
    real(8), intent(inout) :: x
    real(8), intent(in) :: y
    x = x + y
    x = x + y
  end subroutine
  real(8) function same(x)
    real(8), intent(in) :: x
    same = x
  end function
  subroutine set_from(u, v)
    real(8), intent(out) :: u(:)
    real(8), intent(in) :: v(:)
    u(1) = 5
    u(2:) = v(:size(u) - 1)
  end subroutine
  subroutine bounds(v)
    real(8) :: v(-2:)
    total = total + lbound(v, 1) + 3 * ubound(v, 1) + size(v)
  end subroutine
  subroutine all_bounds(v)
    real(8) :: v(5:)
    total = total + sum(lbound(v))
  end subroutine
  subroutine keeps_bounds(v)
    real(8), allocatable :: v(:)
    v(lbound(v, 1)) = v(0) + 1
  end subroutine
  subroutine part(v)
    real(8) :: v(2)
    v = v * 2
    total = total + size(v) + maxloc(v, 1)
  end subroutine
  subroutine plane(m)
    real(8) :: m(0:, 2:)
    m(1, :) = m(0, :) + 1
    m(1:0:-1, 3) = m(0:1, 2)
  end subroutine
  subroutine counts(k)
    integer :: k
    do k = 1, 3
      total = total + k
    end do
  end subroutine
  subroutine saved(x)
    real(8) :: x
    integer :: calls = 0
    calls = calls + 1
    x = x + calls
  end subroutine
  subroutine defaults(x)
    real(8) :: x
    type(cell) :: own
    own%x = own%x + x
    x = own%x
  end subroutine
  elemental real(8) function doubled(x)
    real(8), intent(in) :: x
    doubled = x
    doubled = doubled * 2
  end function
  real function single(x)
    real(8), intent(in) :: x
    single = x / 3
  end function
  integer function next()
    total = total + 1
    next = mod(total, 3) + 1
  end function
  function reversed(v) result(w)
    real(8), intent(in) :: v(3)
    real(8) :: w(3)
    w(1) = v(3); w(2) = v(2); w(3) = v(1)
  end function
  subroutine maybe(x, by)
    real(8) :: x
    real(8), optional :: by
    if (present(by)) then
      x = x + by
    else
      x = -x
    end if
  end subroutine
  subroutine hands_on(x, by)
    real(8) :: x
    real(8), optional :: by
    call maybe(x, by)
  end subroutine
  subroutine chosen(k, x)
    integer :: k
    real(8) :: x
    select case (k)
    case (1)
      return
    case (2)
      x = x + 1
    end select
    x = x * 2
  end subroutine
  real(8) function power(x, k)
    real(8), intent(in) :: x
    integer, intent(in) :: k
    power = x**k
  end function
  real(8) function difference(x, y)
    real(8), intent(in) :: x, y
    difference = x - y
  end function
end module

program main
  use traps
  implicit none
  real(8) :: a(12), m(4, 4), s
  real(8), allocatable :: h(:), none
  type(cell) :: cells(3)
  integer :: i, n, k(2)
  allocate(h(-3:4))
  a = [(i / 7d0, i = 1, 12)]
  m = reshape([(i / 3d0, i = 1, 16)], [4, 4])
  h = a(:8)
  s = 1
  do i = 1, 3
    call module_width(m)
    n = 4
    call shrinks(a, n)
    call copied(total)
    call twice(s, (s))
    call twice(s, same(s))
    call twice(a(i), a(i) + 0)
    call set_from(a(1:4), (a(1:4)))
    call set_from(a(1:3), a([9, 7, 8]))
    call set_from(cells%x, a)
    call set_from(cells(i)%v, h(::-1 + 2 * i))
    call bounds(a(3:i))
    call bounds(h)
    call all_bounds(a)
    call keeps_bounds(h)
    call part(a)
    call part(m(i, :))
    call part(h(i))
    call plane(m(2:3, 1:4:2))
    call plane(m(4:1:-1, :))
    call counts(n)
    call counts(k(mod(i, 2) + 1))
    call saved(s)
    call defaults(s)
    a(1:3) = doubled(a(4:6)) + doubled(s)
    s = single(s) * 3d0
    a(next()) = s
    if (next() > 1 .and. i > 1) s = s + 1
    call twice(a(next()), 1d0)
    a(1:3) = reversed(a(1:3))
    a(4:6) = reversed(reversed(a(2:4)))
    call maybe(s, none)
    call hands_on(s)
    call hands_on(s, a(i))
    call chosen(i, s)
    a(7) = power(a(8), 7) + power(a(9), i)
    a(8) = -difference(-s, a(1) - a(2))**2
  end do
  print '(4es25.17)', a, m, s, h, cells
  print *, total, n, k
  deallocate(h)
end program

! Sections, other bounds, elements for arrays, local arrays, optional arguments and nested calls.
! run: apply --passes inline
! expect: fired inline 16
! expect: remark 'v' may run on into the next column of its argument
! expect: remark 'w' may have another shape than its argument
module helpers
  implicit none
  type box
    real(8) :: cells(0:9), weight
  end type
contains
  subroutine bump(v, n, k)
    integer, intent(in) :: n, k
    real(8), intent(inout) :: v(n)
    v(k) = v(k) + sum(v)
  end subroutine
  subroutine ends(v)
    real(8), intent(inout) :: v(-1:)
    if (size(v) > 0) v(ubound(v, 1)) = v(lbound(v, 1)) + size(v)
    v(:0) = v(:0) * 2
  end subroutine
  subroutine corner(w, m, n)
    integer, intent(in) :: m, n
    real(8) :: w(0:m - 1, n)
    w(m - 1, n) = w(0, 1) + w(1, 2)
  end subroutine
  function cross(u, v) result(w)
    real(8), intent(in) :: u(3), v(:)
    real(8) :: w(3), t(0:2)
    t = u * 2
    w(1) = t(1) * v(3) - t(2) * v(2)
    w(2) = t(2) * v(1) - t(0) * v(3)
    w(3) = t(0) * v(2) - t(1) * v(1)
  end function
  integer function first_above(v, x)
    real(8), intent(in) :: v(:), x
    integer :: k
    do k = 1, size(v)
      first_above = k
      if (v(k) > x) return
    end do
    first_above = 0
  end function
  subroutine scaled(b, by)
    type(box), intent(inout) :: b
    real(8), intent(in), optional :: by
    if (present(by)) b%weight = b%weight * by
    call ends(b%cells)
    call bump(b%cells(2), 3, 2)
  end subroutine
  subroutine step(k, v)
    integer, intent(inout) :: k
    real(8), intent(inout) :: v(:)
    k = mod(k, 3) + 1
    v(1) = v(2) + k
  end subroutine
end module

program main
  use helpers
  implicit none
  real(8) :: a(20), z(0:19), c(20, 3), e(3)
  real(8), allocatable :: h(:, :)
  type(box) :: boxes(2)
  integer :: i, k
  allocate(h(-2:5, 4))
  a = [(i / 7d0, i = 1, 20)]
  z = 3 - a
  c = reshape([(mod(i, 11) / 3d0, i = 1, 60)], [20, 3])
  h = c(1:8, [1, 2, 3, 1])
  boxes = box(a(:10), 2d0)
  k = 1
  do i = 1, 4
    call bump(z, 5, i)
    call bump(a(i + 2), 4, i)
    call bump(c(i, :), 3, 2)
    call bump(c(1, 2), 20, i)
    call ends(a)
    call ends(z(12:i:-2))
    call ends(h(:, i))
    call corner(c, 20, 3)
    call corner(a(i), 2, 3)
    e = cross(c(i, :), a(i:i + 2) / 2) + 1
    a(i) = first_above(h(i, :), a(i))
    if (i > 1 .and. first_above(z, 1d0) > 0) z(i) = 0
    call scaled(boxes(mod(i, 2) + 1))
    call scaled(boxes(1), a(i))
    call step(k, c(:, k))
    call bump(h, 1, 1)
    call bump(h(:, 2), 8, 8)
    call bump(c(i, 1), 20, 20)
    call corner(h, 4, 2)
  end do
  print '(4es25.17)', a, z, c, e, h, boxes
end program

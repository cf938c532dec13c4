! Routines and data that kernels reach in another file.
module far
  implicit none
  real(8) :: far_total
  real(8), parameter :: far_weights(4) = [4d0 / 9, 1d0 / 9, 0.5d0, 1d0]
  type grids
    real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  end type
contains
  pure real(8) function mixed(first, second)
    real(8), intent(in) :: first, second
    mixed = first * 0.3d0 - second
  end function

  pure subroutine halve(value, low, high)
    real(8), intent(in) :: value
    real(8), intent(out) :: low
    real(8), intent(inout) :: high
    low = value * 0.25d0
    high = high - value
  end subroutine

  pure subroutine scale_from(cells, count, by)
    integer, intent(in) :: count
    real(8), intent(inout) :: cells(count)
    real(8), intent(in) :: by
    cells = cells * by
  end subroutine

  subroutine far_add(value)
    real(8), intent(in) :: value
    far_total = far_total * 0.5d0 + value
  end subroutine

  real(8) function far_read()
    far_read = far_total
  end function

  pure real(8) function far_weighted(which, value)
    integer, intent(in) :: which
    real(8), intent(in) :: value
    far_weighted = far_weights(which) * mixed(value, 0.25d0)
  end function

  pure real(8) function far_ends(cells)
    real(8), intent(in) :: cells(0:)
    far_ends = lbound(cells, 1)
    if (size(cells) == 0) return
    far_ends = cells(0) - cells(ubound(cells, 1))
  end function

  pure subroutine far_shift(cells, by)
    real(8), intent(inout) :: cells(:)
    real(8), intent(in), optional :: by
    cells(2:) = cells(:size(cells) - 1) * 0.5d0
    if (present(by)) cells = cells + by
  end subroutine

  pure integer function far_find(cells, above)
    real(8), intent(in) :: cells(:), above
    do far_find = 1, size(cells)
      if (cells(far_find) > above) return
    end do
    far_find = 0
  end function

  pure function far_rotated(cells) result(turned)
    real(8), intent(in) :: cells(3)
    real(8) :: turned(3)
    turned(1:2) = cells(2:3)
    turned(3) = cells(1)
  end function

  pure subroutine fill(cells, count)
    integer, intent(in) :: count
    real(8), intent(out) :: cells(count)
    integer :: i
    do i = 1, count
      cells(i) = (mod(i * 37, 23) - 11) / 13d0
    end do
  end subroutine

  ! Copies up to 256 numbers to one of the last stretches of w, where they are compared.
  pure subroutine keep(w, stretch, cells, count)
    integer, intent(in) :: stretch, count
    real(8), intent(inout) :: w(18 * 18 * 18)
    real(8), intent(in) :: cells(count)
    w(size(w) - 256 * stretch + 1:size(w) - 256 * stretch + count) = cells
  end subroutine
end module

module sweeps
  use kinds, only: dp
  implicit none
  include 'side.inc'
  real(dp) :: grid(side, side) = 0
contains
  subroutine sweep(n)
    integer, intent(in) :: n
    integer :: i, j
    do i = 1, n
      do j = 1, n
        grid(i, j) = grid(i, j) + (i + j)
      end do
    end do
  end subroutine
end module

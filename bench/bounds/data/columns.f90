! planted: memory L3 scattered
program columns
  implicit none
  integer, parameter :: n = 1024
  real(8), allocatable :: a(:, :)
  integer :: step
  allocate(a(n, n))
  a = 1
  do step = 1, 100
    call scale_rows(a, n)
  end do
  print *, sum(a)
contains
  subroutine scale_rows(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n, n)
    integer :: i, j
    do i = 1, n
      do j = 1, n - mod(i + int(a(i, 1)), 2)
        a(i, j) = 0.5d0 * a(i, j) + 1
      end do
    end do
  end subroutine
end program

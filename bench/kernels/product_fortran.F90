! C = C + A B, as the definition reads.
program product_fortran
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: n, i, j
  integer(8) :: start, finish, rate
  real(dp), allocatable :: a(:, :), b(:, :), c(:, :)
  character(20) :: argument

  n = 1000
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) n
  allocate (a(n, n), b(n, n), c(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(31*i + 17*j, 101)/101.0_dp
      b(i, j) = mod(7*i + 43*j, 97)/97.0_dp
      c(i, j) = 0
    end do
  end do

  call system_clock(start, rate)
#ifdef WITH_BLAS
  call dgemm('N', 'N', n, n, n, 1d0, a, n, b, n, 1d0, c, n)
#else
  call multiply(n, a, b, c)
#endif
  call system_clock(finish)
  print '(a, es23.15)', 'checksum', sum(c*a)
  print '(a, f12.6)', 'seconds', real(finish - start, dp)/rate

contains

  subroutine multiply(n, a, b, c)
    integer, intent(in) :: n
    real(dp), intent(in) :: a(n, n), b(n, n)
    real(dp), intent(inout) :: c(n, n)
    integer :: i, j, k

    do i = 1, n
      do j = 1, n
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k)*b(k, j)
        end do
      end do
    end do
  end subroutine
end program

! Heat conduction in a block whose conductivity varies, on assumed-shape arrays in a module, with the
! loops in the order of the subscripts.
module conduction
  implicit none
  integer, parameter :: dp = selected_real_kind(12)
contains
  subroutine advance(heat, next, conductivity)
    real(dp), intent(in) :: heat(0:, 0:, 0:), conductivity(:, :, :)
    real(dp), intent(inout) :: next(0:, 0:, 0:)
    integer :: i, j, k

    do i = 1, size(conductivity, 1)
      do j = 1, size(conductivity, 2)
        do k = 1, size(conductivity, 3)
          next(i, j, k) = heat(i, j, k) + conductivity(i, j, k)*(heat(i - 1, j, k) &
                          + heat(i + 1, j, k) + heat(i, j - 1, k) + heat(i, j + 1, k) &
                          + heat(i, j, k - 1) + heat(i, j, k + 1) - 6*heat(i, j, k))
        end do
      end do
    end do
  end subroutine
end module

program conduction_fortran
  use conduction
  implicit none
  integer :: n, i, j, k, step
  integer(8) :: start, finish, rate
  real(dp), allocatable :: heat(:, :, :), next(:, :, :), conductivity(:, :, :)
  character(20) :: argument

  n = 150
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) n
  allocate (heat(0:n + 1, 0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1, 0:n + 1), conductivity(n, n, n))
  heat = 0
  next = 0
  do k = 1, n
    do j = 1, n
      do i = 1, n
        heat(i, j, k) = mod(31*i + 17*j + 5*k, 101)/101.0_dp
        conductivity(i, j, k) = (1 + mod(i + 3*j + 7*k, 13))/100.0_dp
      end do
    end do
  end do

  call system_clock(start, rate)
  do step = 1, 10
    call advance(heat, next, conductivity)
    call advance(next, heat, conductivity)
  end do
  call system_clock(finish)
  print '(a, es23.15)', 'checksum', sum(heat(1:n, 1:n, 1:n)*conductivity)
  print '(a, f12.6)', 'seconds', real(finish - start, dp)/rate
end program

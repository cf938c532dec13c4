! Nests over the kinds of arrays that Fortran has.
module fields
  implicit none
  private
  public :: grid, pool, assumed_shape, components, module_data
  integer, parameter :: dp = kind(1d0), edge = 1
  real(dp), parameter :: half = 0.5_dp
  type grid
    integer :: n
    real(dp), allocatable :: u(:, :)
  end type
  real(dp), allocatable :: pool(:, :)
contains
  subroutine assumed_shape(a)
    real(dp) :: a(0:, :)
    integer :: i, j
    do j = 1, size(a, 2)
      do i = edge, size(a, 1) - 1
        a(i, j) = a(i, j) + half * 3.0_dp
      end do
    end do
  end subroutine

  subroutine components(g)
    type(grid) :: g
    integer :: i, j
    do j = 1, g%n
      do i = 1, g%n
        g%u(i, j) = g%u(i, j) + real(i, dp)
      end do
    end do
  end subroutine

  subroutine module_data(total)
    real(dp) :: total
    integer :: i, j
    do j = -2, 2
      do i = 3, 8
        total = total + pool(i, j)
      end do
    end do
  end subroutine
end module

program storage
  use fields
  type(grid) :: g
  double precision :: total = 1
  g%n = 6
  allocate (g%u(6, 6), pool(3:8, -2:2))
  g%u = 1
  pool = 2
  call assumed_shape(pool)
  call components(g)
  call module_data(total)
  print *, total, g%u(2, 3)
end program

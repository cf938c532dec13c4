! flags: -fopenmp
! other-build: -fno-openmp
! run: apply --passes partition
! expect: fired partition 6
! expect: contains !$omp barrier
! expect: contains !$omp parallel private(window)
! run: apply --passes 'partition,interchange,tile(size=4),vectorize'
! expect: fired interchange
! expect: fired tile
! run: apply --passes 'partition,expand,distribute,unroll-jam(factor=4),scalar-replace'
! expect: fired unroll-jam
module kernels
  implicit none
contains
  subroutine combined(a, b, n, total)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n, n), b(n, n), total
    real(8) :: t, window(2)
    integer :: i, j, step
    do step = 1, 2
      !$omp parallel do default(shared) &
      !$omp& private(j, t)
      do i = 1, n
        do j = 1, n
          t = b(i, j) / 3
          a(i, j) = a(i, j) + t
        end do
      end do
      !$omp end parallel do
      !$OMP PARALLEL DO COLLAPSE(2) PRIVATE(T, window)
      do i = 2, n, 2
        do j = 1, n
          window(1) = a(i - 1, j)
          window(2) = a(i, j)
          t = window(1) * window(2)
          b(i, j) = b(i, j) + t / (1 + t)
        end do
      end do
    end do
    !$omp parallel do reduction(+:total)
    do j = 1, n
      do i = 1, n
        total = total + aint(a(i, j) * 70)
      end do
    end do
  end subroutine

  subroutine region(a, b, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n, n), b(n, n)
    real(8) :: t
    integer :: i, j
    !$omp parallel
    !$omp do private(t)
    do i = 1, n
      do j = 1, n
        t = b(j, i) / 5
        a(i, j) = a(i, j) + t
      end do
    end do
    !$omp end do
    !$omp do schedule(static)
    do i = 1, n
      do j = 1, n
        b(i, j) = a(j, i) / 2
      end do
    end do
    !$omp end do nowait
    !$omp do schedule(static)
    do i = 1, n
      do j = 1, n
        b(i, j) = b(i, j) + j
      end do
    end do
    !$omp end parallel
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: sizes(7) = [0, 1, 2, 3, 4, 5, 23]
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: total
  integer :: s, n, i
  do s = 1, 7
    n = sizes(s)
    a = reshape([(1d0 / (i + 2), i = 1, n * n)], [n, n])
    b = a * 3
    total = 0
    call combined(a, b, n, total)
    call region(a, b, n)
    print *, total, a, b
  end do
end program

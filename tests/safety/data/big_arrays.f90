! Arrays that are static in a serial build, and on the stack under -fopenmp.
program grid
  implicit none
  integer, parameter :: n = 1500
  real(8) :: a(n, n), b(n, n)
  integer :: i, j, t
  a = 1
  b = 2
  do t = 1, 5
    do i = 2, n
      do j = 2, n
        a(i, j) = 0.5d0 * (a(i, j) + b(i - 1, j))
      end do
    end do
  end do
  print *, sum(a)
end program

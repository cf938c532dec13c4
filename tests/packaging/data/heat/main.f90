program heat
  use plate
  implicit none
  integer, parameter :: n = 1024
  real(8), allocatable :: a(:, :), b(:, :)
  integer :: t
  allocate(a(n, n), b(n, n))
  a = 0
  a(1, :) = 100
  b = a
  do t = 1, 30
    call step(n, a, b)
    call step(n, b, a)
  end do
  print '(f20.6)', sum(a)
end program

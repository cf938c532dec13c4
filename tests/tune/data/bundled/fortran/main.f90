! The module kinds can be compiled with the rest, or beforehand.
program main
  use sweeps
  implicit none
  integer :: t
  do t = 1, 4000
    call sweep(side)
  end do
  print *, grid(side, 3)
end program

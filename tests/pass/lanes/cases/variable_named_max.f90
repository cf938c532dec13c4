! A variable hides the name of the reduction.
! run: apply --passes vectorize
! expect: refused output-name
program main
  implicit none
  integer :: a(4) = [3, 9, 2, 5], i, max
  max = 0
  do i = 1, 4
    if (a(i) > max) max = a(i)
  end do
  print *, max
end program

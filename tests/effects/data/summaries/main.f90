program main
  use physics, only: heat => energy, counted
  implicit none
  real(8), external :: square
  real(8) :: a(100)
  integer :: i
  do i = 1, 100
    a(i) = heat(dble(i)) ! parallel
  end do
  do i = 1, 100
    a(i) = square(a(i)) ! parallel
  end do
  do i = 1, 100
    a(i) = counted(a(i))
  end do
  print *, sum(a)
end program

subroutine apply(square, a)
  real(8), external :: square
  real(8) :: a(100)
  do i = 1, 100
    a(i) = square(a(i))
  end do
end subroutine

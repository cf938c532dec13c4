module physics
  implicit none
  integer :: calls = 0
contains
  real(8) function energy(x)
    real(8), external :: square
    real(8) :: x
    energy = square(x) / 2
  end function

  real(8) function counted(x)
    real(8) :: x
    calls = calls + 1
    counted = x + calls
  end function
end module

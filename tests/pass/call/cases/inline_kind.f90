! The name of a kind has another value in the caller.
! run: apply --passes inline
! expect: refused output-type
module m
  integer, parameter :: dp = kind(1d0)
contains
  subroutine g(x, y)
    real(dp) x, y
    y = y + 0.1_dp * sqrt(x)
  end subroutine
  real(dp) function sum2(x)
    real(dp) x
    sum2 = x + x
  end function
end module
program p
  use m, only: g
  integer, parameter :: dp = kind(1.0)
  double precision :: a(4) = 1, b(4) = 0
  real :: z = 1.0_dp
  do i = 1, 4
    call g(a(i), b(i))
  end do
  print *, b(1)
end

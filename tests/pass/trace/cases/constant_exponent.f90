! The compiler would expand a constant power, and round otherwise.
! run: apply --passes 'version-trips(trips=6)'
! expect: refused not-applicable
subroutine series(n, m, x, y)
  integer :: n, m, i, k
  real(8) :: x(n), y(n)
  do i = 1, n
    do k = 1, m
      y(i) = y(i) + x(i)**k
    end do
  end do
end subroutine

program main
  integer :: i
  integer, volatile :: m = 6
  real(8) :: x(20), y(20) = 0
  x = [(1 + 0.137d0 * i, i = 1, 20)]
  call series(20, m, x, y)
  print '(z16)', y
end program

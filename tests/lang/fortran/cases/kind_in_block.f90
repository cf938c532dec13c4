! A BLOCK hides the kind that a new variable would be declared with.
! run: apply --passes three-address
! expect: fired three-address
program p
  implicit none
  integer, parameter :: wp = 8
  real(wp) :: x(3)
  integer :: i, j
  x = 0.1d0
  do i = 1, 2
    block
      integer, parameter :: wp = 4
      do j = 1, 3
        x(j) = x(j) + x(j) * 0.3d0
      end do
    end block
  end do
  print *, x
end

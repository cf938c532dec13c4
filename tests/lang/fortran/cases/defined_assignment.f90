! run: apply --passes forward
! expect: refused nothing-to-do
module signs
  interface assignment(=)
    module procedure from_logical
  end interface
contains
  elemental subroutine from_logical(k, l)
    integer, intent(out) :: k
    logical, intent(in) :: l
    k = merge(1, -1, l)
  end subroutine
end module
program p
  use signs
  integer :: i, k, v(3)
  real :: c(3) = [1, -2, 3]
  do i = 1, 3
    k = c(i) > 0
    v(i) = k
  end do
  print *, v
end program

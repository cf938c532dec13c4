! run: apply --passes scalar-replace
! expect: refused alias
module m
contains
  pure subroutine add(p, q, n)
    real(8), pointer, intent(inout) :: p(:), q(:)
    integer, intent(in) :: n
    integer :: i
    do i = 1, n
      p(1) = p(1) + q(i)
    end do
  end subroutine
end module
program main
  use m
  real(8), pointer :: p(:), q(:)
  allocate(p(1), q(4))
  p = 0
  q = 2
  call add(p, q, 4)
  print *, p
end program

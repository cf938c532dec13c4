! run: apply --passes hoist
! expect: refused array-syntax
subroutine columns(a, n)
  integer :: n, j
  real :: a(n, n)
  do j = 1, n
    a(1:n, j) = 0
  end do
end subroutine

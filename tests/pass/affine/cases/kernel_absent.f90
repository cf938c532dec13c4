! The scale is absent, and never needed.
! run: apply --passes 'register-tile'
! expect: refused no-contraction
module m
contains
   subroutine kernel(n, a, b, c, alpha)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n,n), b(n,n)
    real(8), intent(inout) :: c(n,n)
    real(8), intent(in), optional :: alpha
    integer :: i, j, k
    real(8) :: t

    do j = 1, n
      do k = 1, n
        do i = 1, n
          t = a(i,k)
          if (present(alpha)) t = alpha * a(i,k)
          c(i,j) = c(i,j) + t * b(k,j)
        end do
      end do
    end do

  end subroutine
end module
program p
  use m
  integer, parameter :: n = 70
  real(8) :: a(n,n), b(n,n), c(n,n) = 0
  do j = 1, n
    do i = 1, n
      a(i,j) = mod(i * 7 + j * 3, 11)
      b(i,j) = mod(i * 5 + j, 13)
    end do
  end do
  call kernel(n, a, b, c)
  print *, sum(c)
end

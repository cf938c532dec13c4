! The test keeps zeroes from mod.
! run: apply --passes 'register-tile'
! expect: refused no-contraction
module m
contains
   subroutine kernel(n, a, b, c, alpha)
    integer, intent(in) :: n
    integer, intent(in) :: a(n,n), b(n,n)
    integer, intent(inout) :: c(n,n)
    integer, intent(in), optional :: alpha
    integer :: i, j, k, l

    do j = 1, n
      do k = 1, n
        do i = 1, n
          l = a(i,k)
          if (l /= 0) l = modulo(100, a(i,k))
          c(i,j) = c(i,j) + l * b(k,j)
        end do
      end do
    end do

  end subroutine
end module
program p
  use m
  integer, parameter :: n = 70
  integer :: a(n,n), b(n,n), c(n,n) = 0
  do j = 1, n
    do i = 1, n
      a(i,j) = mod(i * 7 + j * 3, 11)
      b(i,j) = mod(i * 5 + j, 13)
    end do
  end do
  call kernel(n, a, b, c)
  print *, sum(c)
end

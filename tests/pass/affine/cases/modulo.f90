! Lanes beyond the edge would take a remainder by zero.
! run: apply --passes register-tile
! expect: refused no-contraction
program main
  implicit none
  integer, parameter :: n = 37
  real(8) :: a(n,n), b(n,n), c(n,n), t, x
  integer :: p(n,n), q(n,n), r(n,n), i, j, k

  do j = 1, n
    do i = 1, n
      p(i,j) = mod(i*7 + j*3, 11) + 1
      q(i,j) = mod(i*5 + j, 13) + 1
    end do
  end do
  a = p; b = q; c = 0; r = 0
  do j = 1, n
    do k = 1, n
      do i = 1, n
        r(i,j) = r(i,j) + modulo(p(i,k), q(k,j))
      end do
    end do
  end do
  print *, sum(c*a), sum(r*p)
end program

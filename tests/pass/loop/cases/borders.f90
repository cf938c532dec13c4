! run: apply --passes 'borders, divide'
! expect: fired borders 2
! expect: fired divide
subroutine periodic(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(modulo(i - 2, n) + 1) + 2*b(mod(i, n) + 1) + mod(3 - i*i, n)
  end do
  r = i
end subroutine

subroutine clamped(n, a, b, c, r)
  implicit none
  integer :: n, i, k, up
  real(8) :: a(80), b(80), c(80), r
  up = 0
  do i = 1, n
    up = i + 1
    if (i == n) up = 1
    do k = -2, 2
      a(i) = a(i) + b(max(1, min(n, i + k)))*c(up)
    end do
  end do
  r = up
end subroutine

include '../../data/check.inc'

program main
  external periodic, clamped
  call check(periodic)
  call check(clamped)
end program

! run: apply --passes three-address
! expect: fired three-address 1
! expect: refused nothing-to-do

subroutine long_sum(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = (b(i) + 1) * c(i) - sqrt(c(i)) ** 3
  end do
end subroutine

subroutine short_sum(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(i) + c(i)
  end do
end subroutine

program main
  external long_sum, short_sum
  call check(long_sum)
  call check(short_sum)
end program

include '../../data/check.inc'

! run: apply --passes prefetch
! expect: refused not-expressible
! expect: unchanged

subroutine strided(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n / 4
    a(i) = b(i * n / 4)
  end do
end subroutine

program main
  external strided
  call check(strided)
end program

include '../../data/check.inc'

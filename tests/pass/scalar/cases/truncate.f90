! run: apply --passes truncate
! expect: fired truncate 2
subroutine generator(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    r = int(a(i))
    a(i) = r
    b(i) = b(i) - dble(int(3*b(i), 8))
    c(i) = real(int(c(i)*1d8))
  end do
end subroutine

include '../../data/check.inc'

program main
  external generator
  call check(generator)
end program

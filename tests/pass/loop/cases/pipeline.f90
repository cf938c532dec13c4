! run: apply --passes 'pipeline(size=4)'
! expect: fired pipeline 1
! expect: refused dependence

subroutine two_recurrences(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = a(i) + a(i - 1)
    b(i) = b(i - 1) * a(i)
  end do
  r = i
end subroutine

subroutine on_a_cycle(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = b(i - 1)
    b(i) = b(i) + a(i)
  end do
end subroutine

program main
  external two_recurrences, on_a_cycle
  call check(two_recurrences)
  call check(on_a_cycle)
end program

include '../../data/check.inc'

! run: apply --passes reorder
! expect: fired reorder 1
! expect: refused nothing-to-do

subroutine reads_behind(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = b(i - 1) + c(i)
    b(i) = b(i + 1) - c(i)
  end do
end subroutine

subroutine on_a_cycle(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = b(i - 1) + c(i)
    b(i) = a(i) * 2
  end do
end subroutine

program main
  external reads_behind, on_a_cycle
  call check(reads_behind)
  call check(on_a_cycle)
end program

include '../../data/check.inc'

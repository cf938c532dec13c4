! run: apply --passes split-nodes
! expect: fired split-nodes 2
! expect: refused nothing-to-do

subroutine reads_ahead(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(i) * c(i)
    b(i) = a(i) * a(i + 1)
  end do
end subroutine

subroutine stores_ahead(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(i) + c(i)
    b(i) = b(i) + c(i)
    a(i + 1) = a(i + 1) + b(i)
  end do
end subroutine

subroutine true_cycle(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = b(i - 1)
    b(i) = a(i) * 2
  end do
end subroutine

program main
  external reads_ahead, stores_ahead, true_cycle
  call check(reads_ahead)
  call check(stores_ahead)
  call check(true_cycle)
end program

include '../../data/check.inc'

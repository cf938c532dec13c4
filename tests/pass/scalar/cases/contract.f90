! run: apply --passes contract
! expect: fired contract 1
! expect: refused nothing-to-do

subroutine temporary(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  real(8) :: work(80)
  do i = 1, n
    work(i) = a(i) + b(i)
    c(i) = work(i) * work(i)
  end do
end subroutine

subroutine neighbour(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  real(8) :: work(80)
  work(1) = 0
  do i = 2, n
    work(i) = a(i)
    c(i) = work(i - 1)
  end do
end subroutine

program main
  external temporary, neighbour
  call check(temporary)
  call check(neighbour)
end program

include '../../data/check.inc'

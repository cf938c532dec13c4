! run: apply --passes propagate
! expect: fired propagate 1
! expect: contains b(i + k)

subroutine chain(n, a, b, c, r)
  implicit none
  integer :: n, i, k, m
  real(8) :: a(80), b(80), c(80), r
  m = 1
  k = m + 1
  do i = 1, n
    a(i) = a(i + k)
  end do
end subroutine

subroutine one_way(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  k = 1
  if (n > 3) k = 2
  do i = 1, n
    a(i) = b(i + k)
  end do
end subroutine

subroutine by_reference(n, a, b, c, r)
  implicit none
  integer :: n, k
  real(8) :: a(80), b(80), c(80), r
  k = 1
  call bump(k)
  r = k
end subroutine

subroutine bump(k)
  integer :: k
  k = k + 1
end subroutine

program main
  external chain, one_way, by_reference
  call check(chain)
  call check(one_way)
  call check(by_reference)
end program

include '../../data/check.inc'

! run: apply --passes wraparound
! expect: fired wraparound 2
! expect: refused nothing-to-do

subroutine indices(n, a, b, c, r)
  implicit none
  integer :: n, i, k, m
  real(8) :: a(80), b(80), c(80), r
  k = 40
  m = 41
  do i = 1, n
    a(i) = b(i) + b(k) + b(m)
    m = k
    k = i
  end do
end subroutine

subroutine carries(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, s, t
  t = 9
  do i = 1, n
    s = b(i) * c(i)
    a(i) = s + t
    t = s
  end do
  r = t
end subroutine

subroutine overwritten(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  t = 9
  do i = 1, n
    a(i) = t
    t = b(i)
    b(i) = 0
  end do
end subroutine

program main
  external indices, carries, overwritten
  call check(indices)
  call check(carries)
  call check(overwritten)
end program

include '../../data/check.inc'

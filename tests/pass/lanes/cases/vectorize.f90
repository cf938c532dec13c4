! run: apply --passes vectorize
! expect: fired vectorize 3
! expect: refused dependence
! expect: refused reassociation

subroutine with_private(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = b(i) + c(i)
    a(i) = t * t
  end do
  r = i
end subroutine

subroutine counts(n, a, b, c, r)
  implicit none
  integer :: n, i, k, m
  real(8) :: a(80), b(80), c(80), r
  k = 0
  m = 0
  do i = 1, n
    if (a(i) > 0) k = k + 1
    m = max(m, mod(i * 7, 11))
  end do
  r = k * 100 + m
end subroutine

subroutine largest(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  r = -5
  do i = 1, n
    if (a(i) > r) r = a(i)
  end do
end subroutine

subroutine recurs(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = a(i - 1) + b(i)
  end do
end subroutine

subroutine sums(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    r = r + a(i)
  end do
end subroutine

program main
  external with_private, counts, largest, recurs, sums
  call check(with_private)
  call check(counts)
  call check(largest)
  call check(recurs)
  call check(sums)
end program

include '../../data/check.inc'

! run: apply --passes 'parallelize(least-work=0)'
! expect: fired parallelize 3
! expect: refused dependence

subroutine triangle(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = 0
    do j = 1, i
      t = t + b(j)
    end do
    a(i) = t
  end do
  r = i
end subroutine

subroutine counts(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  k = 0
  do i = 1, n
    k = k + i * i
  end do
  r = k
end subroutine

subroutine residual(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(i) = b(i) * 2
    r = max(r, abs(a(i) - c(i)))
  end do
end subroutine

subroutine last_value(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    r = a(i)
    b(i) = r
  end do
end subroutine

program main
  external triangle, counts, residual, last_value
  call check(triangle)
  call check(counts)
  call check(residual)
  call check(last_value)
end program

include '../../data/check.inc'

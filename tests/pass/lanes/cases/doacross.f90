! run: apply --passes 'doacross(size=2)'
! expect: fired doacross 3
! expect: contains !$omp ordered depend(sink: i - 2)
! expect: contains !$omp ordered depend(sink: i + 3)
! expect: contains ordered(2)
! expect: refused dependence

subroutine two_back(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 3, n
    t = sqrt(abs(b(i)))
    a(i) = a(i - 2) + t
    c(i) = a(i) * t
  end do
  r = i
end subroutine

subroutine downward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 1, -3
    a(i) = b(i) * 2
    c(i) = a(i + 3)
  end do
end subroutine

subroutine sweep(n, a, b, c, r)
  implicit none
  integer :: n, i, j, m
  real(8) :: a(10, 8), b(80), c(80), r
  m = min(n, 7)
  do j = 2, m
    do i = 2, m
      a(i, j) = (a(i - 1, j) + a(i + 3, j - 1)) / 2
    end do
  end do
end subroutine

subroutine chain(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    a(i) = a(i) + a(i - 1)
  end do
end subroutine

program main
  external two_back, downward, sweep, chain
  call check(two_back)
  call check(downward)
  call check(sweep)
  call check(chain)
end program

include '../../data/check.inc'

! run: apply --passes collapse
! expect: fired collapse 1
! expect: refused not-rectangular

subroutine rectangle(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    do j = n, 1, -2
      a(i + j) = a(i + j) / 2 + b(j)
    end do
  end do
end subroutine

subroutine triangle(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    do j = 1, i
      a(i + j) = j
    end do
  end do
end subroutine

program main
  external rectangle, triangle
  call check(rectangle)
  call check(triangle)
end program

include '../../data/check.inc'

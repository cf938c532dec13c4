! run: apply --passes if-convert
! expect: fired if-convert 2
! expect: refused nothing-to-do

subroutine scalar(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  k = 0
  do i = 1, n
    if (b(i) < 0) k = i
  end do
  r = k
end subroutine

subroutine out_of_bounds(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (i > 1) then
      a(i) = b(i - 1)
    else
      a(i) = 0
    end if
  end do
end subroutine

subroutine one_store(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (b(i) < 0) a(i) = 0
  end do
end subroutine

program main
  external scalar, out_of_bounds, one_store
  call check(scalar)
  call check(out_of_bounds)
  call check(one_store)
end program

include '../../data/check.inc'

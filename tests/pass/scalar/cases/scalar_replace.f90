! run: apply --passes scalar-replace
! expect: fired scalar-replace 2
! expect: refused dependence

subroutine accumulates(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    do k = 1, n
      a(i) = a(i) + b(i + k) * c(k)
    end do
  end do
end subroutine

subroutine empty(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(n) = a(n) + b(i)
  end do
  r = i
end subroutine

subroutine meets_itself(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    a(3) = a(3) + a(i)
  end do
end subroutine

program main
  external accumulates, empty, meets_itself
  call check(accumulates)
  call check(empty)
  call check(meets_itself)
end program

include '../../data/check.inc'

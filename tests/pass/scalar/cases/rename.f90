! run: apply --passes rename
! expect: fired rename 1
! expect: refused nothing-to-do

subroutine reused(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 2, n
    t = a(i) + b(i)
    a(i) = t + c(i - 1)
    t = c(i) * b(i)
    c(i) = t
  end do
end subroutine

subroutine sometimes(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = a(i)
    if (b(i) > 0) t = 1
    c(i) = t
  end do
end subroutine

program main
  external reused, sometimes
  call check(reused)
  call check(sometimes)
end program

include '../../data/check.inc'

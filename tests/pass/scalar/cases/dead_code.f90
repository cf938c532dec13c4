! run: apply --passes dead-code
! expect: fired dead-code 1
! expect: lacks 12345

subroutine overwritten(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, s, t
  do i = 1, n
    s = a(i) * 12345
    t = s + 1
    t = b(i)
    c(i) = t
  end do
end subroutine

subroutine next_iteration(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  t = 0
  do i = 1, n
    a(i) = t
    t = b(i)
  end do
end subroutine

subroutine by_case(n, a, b, c, r)
  implicit none
  integer :: n
  real(8) :: a(80), b(80), c(80), r, t
  t = 1
  select case (n)
  case (1)
    t = 2
  case (2:4)
    t = 3
  end select
  r = t
end subroutine

subroutine by_exit(n, a, b, c, r)
  implicit none
  integer :: n, i, j
  real(8) :: a(80), b(80), c(80), r, t
  t = 0
  outer: do i = 1, n
    do j = 1, n
      t = b(j)
      if (t > 1) exit outer
    end do
    t = 3
  end do outer
  r = t
end subroutine

program main
  external overwritten, next_iteration, by_case, by_exit
  call check(overwritten)
  call check(next_iteration)
  call check(by_case)
  call check(by_exit)
end program

include '../../data/check.inc'

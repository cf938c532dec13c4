! run: apply --passes unswitch
! expect: fired unswitch 1
! expect: refused nothing-to-do

subroutine by_flag(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (n > 4) then
      a(i) = b(i)
    else
      a(i) = c(i)
    end if
  end do
  r = i
end subroutine

subroutine changes(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (a(2) < 1) a(i) = 2
  end do
end subroutine

program main
  external by_flag, changes
  call check(by_flag)
  call check(changes)
end program

include '../../data/check.inc'

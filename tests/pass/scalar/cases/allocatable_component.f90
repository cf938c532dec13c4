! The component is read only where it is allocated.
! run: apply --passes hoist
! expect: refused nothing-to-do
! expect: unchanged
! run: apply --passes mask
! expect: fired mask
module m
  implicit none
  type s
    real, allocatable :: r
    logical, allocatable :: on
  end type
contains
  subroutine a1(a, n, c)
    integer :: n, i
    real :: a(n)
    type(s) :: c
    do i = 1, n
      if (allocated(c%r)) a(i) = a(i) + c%r * 3
      if (allocated(c%on)) then
        if (c%on) a(i) = 0
      end if
    end do
  end subroutine
end module
program main
  use m
  real :: a(4) = 1
  type(s) :: c
  call a1(a, 4, c)
  print *, a
end program

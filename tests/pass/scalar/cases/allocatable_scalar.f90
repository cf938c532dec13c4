! The scalar is read only where it is allocated.
! run: apply --passes hoist
! expect: refused nothing-to-do
! expect: unchanged
! run: apply --passes mask
! expect: fired mask
module forcing
  implicit none
  type source
    real :: rate = 2
  end type
contains
  subroutine add(a, n, s)
    integer :: n, i
    real :: a(n)
    type(source), allocatable :: s
    do i = 1, n
      if (allocated(s)) a(i) = a(i) + s%rate * 3
    end do
  end subroutine
end module

program main
  use forcing
  real :: a(4) = 1
  type(source), allocatable :: s
  call add(a, 4, s)
  print *, a
end program

! run: apply --passes allocate-once
! expect: fired allocate-once 1
! expect: refused nothing-to-do
subroutine scratch(n, a, b, c, r)
  implicit none
  integer, parameter :: two = 2
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  real(8), allocatable :: row(:), pair(:, :)
  do i = 1, n
    ALLOCATE(row(0:n), &
             pair(two, size(b)/4))
    row(:) = b(i)
    pair = row(i)
    a(i) = sum(pair)
    deallocate(row)
    deallocate(pair)
  end do
  r = i
  if (allocated(row)) r = -1
end subroutine

subroutine left_alone(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  real(8), allocatable :: longer(:), reshaped(:), zeroed(:), asked(:)
  do i = 1, n
    if (allocated(asked)) r = r + 1
    allocate(asked(2))
    allocate(longer(i))
    allocate(reshaped(2))
    allocate(zeroed(2), source=0d0)
    zeroed(1) = zeroed(1) + size(longer) + size(reshaped)
    reshaped = b(1:i)
    a(i) = zeroed(1)
    deallocate(asked)
    deallocate(longer)
    deallocate(reshaped)
    deallocate(zeroed)
  end do
end subroutine

include '../../data/check.inc'

program main
  external scratch, left_alone
  call check(scratch)
  call check(left_alone)
end program

! run: apply --passes alternate
! expect: refused nothing-to-do
! expect: unchanged
! The loop's test reads the array without naming it.
subroutine by_call(count)
  integer :: count, i
  real(8) :: now(20), next(20)
  now = 1
  next = 1
  do while (peak() < 50)
    do i = 2, 19
      next(i) = now(i - 1) + now(i + 1)
    end do
    now = next
    count = count + 1
  end do
contains
  real(8) function peak()
    peak = now(9)
  end function
end subroutine

subroutine by_pointer(count)
  integer :: count, i
  real(8), target :: now(20)
  real(8) :: next(20)
  real(8), pointer :: seen(:)
  seen => now
  now = 1
  next = 1
  do while (seen(9) < 50)
    do i = 2, 19
      next(i) = now(i - 1) + now(i + 1)
    end do
    now = next
    count = count + 1
  end do
end subroutine

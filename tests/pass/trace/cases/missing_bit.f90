! The first iteration would name a bit below 0.
! run: apply --passes version-trips
! expect: refused not-applicable
subroutine flags(n, k, linked)
  integer :: n, i, k(n)
  logical :: linked(n)
  do i = 1, n
    if (linked(i)) k(i) = ibset(k(i), i - 2)
  end do
end subroutine

program main
  integer :: k(3) = 0
  call flags(3, k, [.false., .true., .true.])
  print *, k
end program

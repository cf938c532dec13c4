! Another build reads what this one does not: in the routine itself, and in one that it contains.
! run: apply --passes induction
! expect: fired induction 2
! expect: contains k = k + 4
! expect: contains m = m + 4
program p
  implicit none
  integer :: i, k, m, u(13)
  u = 0
  k = 1
  do i = 1, 4
    u(k) = i
    k = k + 2
  end do
#ifdef VERBOSE
  print *, K
#endif
  m = 1
  do i = 1, 4
    u(m) = u(m) + i
    m = m + 3
  end do
  call report
contains
  subroutine report
    print *, u
#ifdef VERBOSE
    print *, m
#endif
  end subroutine
end

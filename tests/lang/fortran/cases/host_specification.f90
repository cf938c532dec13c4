! run: apply --passes induction
! expect: fired induction
program p
  integer :: u(9)
  u = 0
  k = 1
  do i = 1, 4
    u(k) = i
    k = k + 2
  end do
  call report
contains
  subroutine report
    real :: work(k)
    work = 1
    print *, sum(work), u(7)
  end subroutine
end program

! Arguments are passed by reference, and still contradict a fact.
! run: apply --passes parallelize --threads 2
! expect: remark range(n, 1, 10) is rejected: the call on line 24 passes 500
! expect: remark disjoint(a, b) is rejected: the call on line 24 passes 'q' for both
module moves
  implicit none
contains
  subroutine move(a, b, n)
    real, pointer :: a(:), b(:)
    integer :: n, i
    !$whet disjoint(a, b)
    !$whet range(n, 1, 10)
    do i = 1, n
      a(i + 1) = b(i) + 1
    end do
  end subroutine
end module
program main
  use moves
  real, target :: a(1000)
  real, pointer :: q(:)
  a = 1
  q => a
  call move(q, q, 500)
  print *, sum(a)
end program

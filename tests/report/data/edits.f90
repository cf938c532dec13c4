! A routine for each kind of advice. A comment that starts with "advised:" is what the line becomes.
module edits
  implicit none
contains
  subroutine scattered(a, b)
    real, pointer :: a(:), b(:)
    integer :: i
    forall (i = 1:4) a(i) = b(i) + i ! advised: do concurrent (i = 1:4); a(i) = b(i) + i; end do
  end subroutine
  subroutine shifted(a, b)
    real, intent(inout) :: a(:)
    real, intent(in) :: b(:)
    ! advised: real :: t(size(b))
    ! advised: t = cshift(b, 1)
    a = a + cshift(b, 1) ! advised: a = a + t
  end subroutine
end module
program main
  use edits
  real, target :: a(4) = [1, 2, 3, 4], b(4) = [5, 6, 7, 8]
  real, pointer :: p(:), q(:)
  p => a
  q => b
  call scattered(p, q)
  call shifted(a, b)
  print *, a
end program

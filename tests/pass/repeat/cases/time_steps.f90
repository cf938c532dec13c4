! run: apply --passes 'clear-once, skip-sums, tabulate(routine=steps)'
! expect: fired clear-once 1
! expect: fired skip-sums 1
! expect: fired tabulate
subroutine steps(n, a, b, c, r)
  implicit none
  integer :: n, i, step
  real(8) :: a(80), b(80), c(80), r, weight
  do step = 1, n
    b(1:40) = 0
    r = 0
    do i = 2, n
      weight = sqrt(c(i)) / i
      b(i) = weight*a(i - 1)
      r = r + b(i)
    end do
    do i = 1, 40
      a(i) = a(i) + b(i)
    end do
  end do
end subroutine

include '../../data/check.inc'

program main
  external steps
  call check(steps)
end program

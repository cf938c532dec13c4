! run: apply --passes 'split-lanes(routine=mix,streams=3,width=8)'
! expect: fired split-lanes 1
! expect: contains part_lanes
program main
  implicit none
  real :: a(20, 6), total(20)
  integer :: i, n
  a = reshape([(mod(i * 5, 11) / 7.0 + 1, i = 1, 120)], [20, 6])
  total = 0
  do n = 0, 18, 3
    call mix(n, a, total)
    print '(20z9)', total
  end do
contains
  subroutine mix(n, a, total)
    integer, intent(in) :: n
    real, intent(in) :: a(20, 6)
    real, intent(inout) :: total(20)
    integer :: i
    do i = 1, n
      total(i) = total(i) + a(i, 1) * a(i + 1, 1) - a(i, 2) / a(i, 3) + (a(i, 4) - a(i, 5)) * a(i, 6)
    end do
  end subroutine
end program

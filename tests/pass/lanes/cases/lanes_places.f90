! An element that is passed for an array stands for those that follow it, so no scalar can take
! its place. With this flag the compiler does not object, as if the callee were in another file.
! flags: -fallow-argument-mismatch
! run: apply --passes split-scratch
! expect: unchanged
! expect: refused nothing-to-do
! run: apply --passes 'split-lanes(width=4)'
! expect: fired split-lanes
! expect: contains shared_c
real(8) function pair(x, i)
  real(8) :: x(*)
  pair = x(i)
  pair = pair + x(i + 1)
end function

program places
  implicit none
  real(8), external :: pair
  real(8) :: b(20), c(30), w(2), t
  integer :: i
  c = [(i / 7d0, i = 1, 30)]
  do i = 1, 20
    w(1) = c(i) / 3
    w(2) = c(i + 1)
    b(i) = pair(w(1), 1) / 7
  end do
  do i = 1, 20
    t = b(i) / 3
    if (t > 0.05d0) b(i) = pair(c(2), i) * c(2) + t / 7
  end do
  print *, b
end program

! run: apply --passes reduction
! expect: fired reduction 2
! expect: refused nothing-to-do

subroutine place_of_largest(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r, t
  t = 0.5d0
  k = 0
  do i = 1, n
    if (abs(a(i)) > t) then
      t = abs(a(i))
      k = i
    end if
  end do
  r = t + k * 100 + i * 10000
end subroutine

subroutine last_match(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  k = 0
  do i = 1, n
    if (b(i) > 1) k = i
  end do
  r = k
end subroutine

subroutine counts(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r
  k = 0
  do i = 1, n
    if (b(i) > 1) k = k + 1
  end do
  r = k
end subroutine

program main
  external place_of_largest, last_match, counts
  call check(place_of_largest)
  call check(last_match)
  call check(counts)
end program

include '../../data/check.inc'

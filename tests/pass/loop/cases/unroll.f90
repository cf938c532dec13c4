! run: apply --passes unroll
! expect: fired unroll 4
! expect: refused jump
! expect: refused bounds-change

subroutine plain(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r, t
  do i = 1, n
    t = b(i) * 2
    a(i) = a(i) + t
  end do
end subroutine

subroutine counter_is_read(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n, 3
    a(i) = a(i - 1) + i
  end do
  r = i
end subroutine

subroutine downward(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = n, 1, -1
    a(i) = a(i + 1) / 2
  end do
  r = i
end subroutine

subroutine short_loop(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, 3
    a(i) = a(i) + n
  end do
  r = i
end subroutine

subroutine leaves(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (b(i) > 2) exit
    a(i) = 0
  end do
end subroutine

subroutine shrinks(n, a, b, c, r)
  implicit none
  integer :: n, i, m
  real(8) :: a(80), b(80), c(80), r
  m = n
  do i = 1, m
    m = m - 1
    a(i) = m
  end do
end subroutine

program main
  external plain, counter_is_read, downward, short_loop, leaves, shrinks
  call check(plain)
  call check(counter_is_read)
  call check(downward)
  call check(short_loop)
  call check(leaves)
  call check(shrinks)
end program

include '../../data/check.inc'

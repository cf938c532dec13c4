! run: apply --passes 'mask(size=4)'
! expect: fired mask 1
! expect: refused dependence

subroutine one_way(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    if (i > 1) a(i) = a(i) + b(i - 1) * c(i)
  end do
  r = i
end subroutine

subroutine recurs(n, a, b, c, r)
  implicit none
  integer :: n, i
  real(8) :: a(80), b(80), c(80), r
  do i = 2, n
    if (b(i) > 0) a(i) = a(i - 1) * 2
  end do
end subroutine

program main
  external one_way, recurs
  call check(one_way)
  call check(recurs)
end program

include '../../data/check.inc'

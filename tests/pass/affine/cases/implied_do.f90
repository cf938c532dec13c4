! An implied DO has an index of its own, named like a temporary.
! run: apply --passes tile
! expect: refused opaque
program implied_do
  implicit none
  integer, parameter :: n = 9
  real(8) :: a(n, n), w(3)
  integer :: i, j, k
  a = 1
  w = [1, 2, 3]
  do j = 1, n
    k = j + 1
    do i = 1, n
      a(i, j) = a(i, j) + k + sum([(w(k), k = 1, 3)])
    end do
  end do
  print *, sum(a)
end program

! Under flags without -fopenmp, a directive keeps its loop and the nests below it are rewritten.
! The result is then built with threads, and must still be right.
! flags: -O1
! run: apply --passes 'interchange,tile(size=4),unroll-jam(factor=2),scalar-replace'
! expect: fired tile
! expect: refused directed
! expect: contains !$omp parallel do private(i, k) reduction(+:total)
! expect: contains block
program threaded
  implicit none
  integer, parameter :: m = 37
  integer(8) :: a(m, m), b(m, m), c(m, m), total
  integer :: n
  a = reshape([(mod(n, 7), n = 1, m * m)], [m, m])
  b = transpose(a) + 1
  c = 0
  do n = 1, m, 4
    call multiply(n, a, b, c, total)
    print *, total
  end do
  print *, c
contains
  subroutine multiply(n, a, b, c, total)
    integer :: n, i, j, k
    integer(8) :: a(m, m), b(m, m), c(m, m), total
    total = 0
    !$omp parallel do private(i, k) reduction(+:total)
    do j = 1, n
      do i = 1, n
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
      total = total + c(1, j)
    end do
    !$omp end parallel do
  end subroutine
end program

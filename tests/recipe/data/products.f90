! Products and labelled loops, for the recipes that C uses too.
program products
  implicit none
  integer, parameter :: most = 9
  double precision :: a(most + 1, most), b(most + 2, most), c(most + 3, most)
  integer :: n, cell
  a = reshape([(dble(mod(cell, 5)), cell = 1, size(a))], shape(a))
  b = reshape([(dble(mod(cell, 7) - 3), cell = 1, size(b))], shape(b))
  c = 0
  do n = 0, most
    call multiply(n, most - n, (n + 3) / 2, most, a, b, c)
    print '(2f12.0)', sum(c), sum(c(2, :))
  end do
end program products

subroutine multiply(m, n, depth, most, a, b, c)
  implicit none
  integer, intent(in) :: m, n, depth, most
  double precision, intent(in) :: a(most + 1, most), b(most + 2, most)
  double precision, intent(inout) :: c(most + 3, most)
  integer :: i, j, k
  columns: do j = 1, n
    do 20 k = 2, depth
      do i = 1, m
        c(i, j) = c(i, j) + a(i, k) * b(j, k)
      end do
20  continue
  end do columns
end subroutine multiply

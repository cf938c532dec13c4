subroutine sweep(n, a)
  implicit none
  integer :: n, i, j
  real(8) :: a(n, n)
  do j = 2, n
    do i = 2, n
      a(i, j) = a(i - 1, j) + a(i, j - 1)
    end do
  end do
end subroutine

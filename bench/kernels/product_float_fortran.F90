! C = C + A B in single precision. The values are small whole numbers, so every order of the sums
! gives the same checksum.
program product_float_fortran
  implicit none
  integer :: n, i, j, k
  integer(8) :: start, finish, rate
  real, allocatable :: a(:, :), b(:, :), c(:, :)
  character(20) :: argument

  call get_command_argument(1, argument)
  if (argument == '') argument = '1000'
  read (argument, *) n
  a = reshape([(mod(31*k, 11), k = 1, n*n)], [n, n])
  b = reshape([(mod(17*k, 13), k = 1, n*n)], [n, n])
  c = a

  call system_clock(start, rate)
#ifdef WITH_BLAS
  call sgemm('N', 'N', n, n, n, 1.0, a, n, b, n, 1.0, c, n)
#else
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
    end do
  end do
#endif
  call system_clock(finish)
  print '(a, es23.15)', 'checksum', sum(dble(c)*a)
  print '(a, f12.6)', 'seconds', dble(finish - start)/rate
end program

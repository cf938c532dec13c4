! run: apply --passes normalize
! expect: refused data-sharing
! flags: -fopenmp
program p
  implicit none
  integer :: k, c(5)
  c = 0
  k = 1
  !$omp parallel
  !$omp single
  do while (k <= 5)
    c(k) = k
    k = k + 1
  end do
  !$omp end single
  !$omp end parallel
  print *, k, c
end program

! gfortran -O crashes on a directed loop that has the same call twice in a bound.
! run: apply --passes vectorize
! expect: fired vectorize
! expect: contains limit = 2 * min(n, 5) - min(n, 5) / 2
! run: apply --passes parallelize --threads 2
! expect: fired parallelize
! run: apply --passes 'pipeline(size=1),mask(size=3)' --threads 2
! expect: fired mask
subroutine scale(a, n)
  real :: a(20)
  do j = 1, 2 * min(n, 5) - min(n, 5) / 2
    a(j) = 2 * a(j)
  end do
end

subroutine mirror(a, c, n)
  double precision :: a(0:8, 0:8), c(0:8, 0:8)
  do i = 0, n - 1
    do j = 1, n - 1
      a(i, j) = a(j, i)
      if (a(i, j) < 0.5d0) then
        a(j, i) = a(j, i) + c(i, j)
      else
        c(i, j) = c(i, j) - j
      end if
    end do
  end do
end

program repeated
  real :: x(20) = 1
  double precision :: a(81), c(81)
  a = [(sin(1d0 * k), k = 1, 81)]
  c = a / 3
  do n = 0, 9
    call scale(x, n)
    call mirror(a, c, n)
  end do
  print *, x, a, c
end

! The compiler goes on calling the scalar or the vector version of each function.
! flags: -O3 -fcheck=no-bounds
! run: apply --passes interchange
! expect: fired interchange 3
! expect: contains !GCC$ novector
! run: apply --passes distribute
! expect: fired distribute
! expect: contains !GCC$ novector
! run: apply --passes tile
! expect: refused vector-math
! run: apply --passes fuse
! expect: refused vector-math
! run: apply --passes scalarize
! expect: refused vector-math
! run: apply --passes vectorize
! expect: refused vector-math
subroutine fill(a, n)
  real(8) :: a(n)
  do i = 1, n
    a(i) = mod(37*i, 101)/67d0 + 0.01d0
  end do
end subroutine
subroutine show(a, n)
  real(8) :: a(n)
  print *, sum(iand(transfer(a, [0_8]), 1048575_8))
end subroutine
subroutine recurrence
  real(8) :: a(67, 67)
  call fill(a, size(a))
  do i = 1, 67
    do j = 2, 67
      a(i, j) = exp(-a(i, j - 1)) + a(i, j)
    end do
  end do
  call show(a, size(a))
end subroutine

subroutine beside_recurrence
  real(8) :: a(999), b(999), c(999)
  call fill(a, 999)
  call fill(c, 999)
  do i = 2, 999
    b(i) = sin(c(i))
    a(i) = a(i - 1)/2 + b(i)
  end do
  call show(b(2), 998)
  call show(a, 999)
end subroutine

subroutine already_vector
  real(8) :: a(61, 61), b(61, 61)
  call fill(a, size(a))
  do j = 1, 61
    do i = 1, 61
      b(i, j) = exp(a(i, j))
    end do
  end do
  call show(b, size(b))
end subroutine

subroutine under_branch
  real(8) :: a(999), b(999), t
  call fill(a, 999)
  do i = 1, 999
    t = a(i)
    if (i > 3) t = log(t)
    b(i) = t
  end do
  call show(b, 999)
end subroutine

subroutine fused
  real(8) :: a(999), b(999), c(999)
  call fill(a, 999)
  c(1) = 0
  do i = 2, 999
    b(i) = a(i)**1.7d0
  end do
  do i = 2, 999
    c(i) = c(i - 1)/2 + a(i)
  end do
  call show(b(2), 998)
  call show(c, 999)
end subroutine

subroutine in_arrays
  real(8) :: a(61, 61), b(61, 61), c(61, 61)
  call fill(a, size(a))
  b = cos(a)
  c = a + b
  where (a > 1) c = tanh(a)
  call show(c, size(c))
end subroutine

module shapes
contains
  pure real(8) function bell(x)
    real(8), intent(in) :: x
    bell = exp(-x*x)
  end function
end module
subroutine in_callee
  use shapes
  real(8) :: a(67, 67)
  call fill(a, size(a))
  do i = 1, 67
    do j = 2, 67
      a(i, j) = bell(a(i, j - 1)) + a(i, j)
    end do
  end do
  call show(a, size(a))
end subroutine

subroutine invariant_branch
  real(8) :: a(999), b(999)
  call fill(a, 999)
  k = command_argument_count()
  do i = 1, 999
    if (k > 7) print *, i
    b(i) = atan(a(i))
  end do
  call show(b, 999)
end subroutine

subroutine invariant_value
  real(8) :: a(67, 67), t
  call fill(a, size(a))
  t = a(1, 1)
  do i = 1, 67
    do j = 2, 67
      a(i, j) = a(i, j - 1)*exp(-t)
    end do
  end do
  call show(a, size(a))
end subroutine

program cases
  call recurrence
  call beside_recurrence
  call already_vector
  call under_branch
  call fused
  call in_arrays
  call in_callee
  call invariant_branch
  call invariant_value
end program

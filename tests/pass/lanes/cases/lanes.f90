! run: apply --passes 'outer-lanes(width=4),split-lanes(width=4, routine=stencil)'
! expect: fired split-lanes 1
! expect: fired outer-lanes 3
! expect: contains work_lanes(
! run: apply --passes 'outer-lanes(width=4, threads=true)' --threads 2
! expect: fired outer-lanes 3
! flags: -ffpe-trap=zero,invalid

subroutine solve(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r, work(0:n), pivot
  do i = 1, n
    work(0) = c(i)
    do k = 1, n
      pivot = 2 + work(k - 1)
      work(k) = c(i + k) / pivot
    end do
    do k = n, 1, -1
      a(i) = a(i) * 0.5d0 - work(k) * b(k)
    end do
  end do
  r = i
end subroutine

! An idle lane would divide by zero, or leave the array's bounds.
subroutine traps(n, a, b, c, r)
  implicit none
  integer :: n, i, k
  real(8) :: a(80), b(80), c(80), r, s
  logical :: is_wet
  do i = 1, n
    s = 0
    is_wet = b(i) > 0
    do k = 1, n
      if (is_wet) s = s + sqrt(b(i)) * c(k) / b(i)
      if (i <= k) cycle
      s = s * 0.5d0 + c(i - k)
    end do
    a(i) = s
  end do
end subroutine

! The limit is evaluated once, though the body changes it.
subroutine lengths(n, a, b, c, r)
  implicit none
  integer :: n, i, k, top
  real(8) :: a(80), b(80), c(80), r
  do i = 1, n
    top = mod(i, 5)
    r = c(i)
    do k = 1, top
      top = top - 1
      r = r * 0.5d0 + b(k) * top
      if (r < 0) exit
    end do
    do while (r > 0.1d0)
      r = r / 3
    end do
    a(i) = r
  end do
end subroutine

subroutine stencil(n, a, b, c, r)
  implicit none
  integer, parameter :: points = 3
  integer :: n, i, s
  real(8) :: a(80), b(80), c(80), r, near(points), mean
  do i = 1, n
    do s = 1, points
      near(s) = c(i + s)
    end do
    mean = (near(1) + near(2) + near(3)) / 3
    a(i) = gamma(mean) * b(i)
    r = r + a(i) / mean
  end do
end subroutine

program main
  external solve, traps, lengths, stencil
  call check(solve)
  call check(traps)
  call check(lengths)
  call check(stencil)
end program

include '../../data/check.inc'

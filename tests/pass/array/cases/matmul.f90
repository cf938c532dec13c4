! flags: -O1
! run: apply --passes 'matmul(routine=small), matmul(routine=any_size)'
! expect: fired matmul 13
! run: apply --passes 'matmul(routine=by_the_library)'
! expect: refused not-elemental
! expect: refused library-rounds
! expect: unchanged
module products
  implicit none
contains
  subroutine small(a, b, c, v, w, x)
    real(8) :: a(0:3, 4), b(4, -1:2), c(4, 4), v(4), w(4), x
    real :: single(4, 4)
    single = real(a)
    c = c + matmul(transpose(b), matmul(a, b))*c(2, 2)
    c = matmul(c, transpose(b)) - transpose(c)
    w = w - matmul(a, matmul(v + w, b))
    x = sqrt(abs(dot_product(v, w))) + dot_product(v, matmul(a, w)) + sum(v*w)
    c(1:2, :) = matmul(single(3:1:-2, :), b)
    a(:, 2) = matmul(a, a(:, 1))
    b = dot_product(b(:, 0), b(1, :))
    v = matmul(0*a, -abs(w))
  end subroutine

  subroutine any_size(a, b, c, x)
    real(8) :: a(:, :), b(:, :), x
    real(8), allocatable :: c(:, :)
    c = matmul(a, b)
    c = c + 2*matmul(a, b)
    c = matmul(transpose(a), a)
    x = dot_product(a(:, 1), a(:, 1))
    x = x + sum(b(1, :))
  end subroutine

  subroutine by_the_library(a, b, c, v, w)
    real(8) :: a(4, 4), b(4, 4), c(4, 4), v(4), w(4)
    c = matmul(transpose(a), transpose(b))
    w = matmul(transpose(a), v)
    associate (alias => a)
      b = matmul(alias, c)
    end associate
  end subroutine
end module

program main
  use products
  implicit none
  integer, parameter :: sizes(6) = [0, 1, 5, 30, 31, 40]
  real(8) :: m(40, 40), a(4, 4), b(4, 4), c(4, 4), v(4), w(4), x
  real(8), allocatable :: grown(:, :)
  integer :: i, j
  do j = 1, 40
    do i = 1, 40
      m(i, j) = (mod(i*37 + j*11, 23) - 9) / 7d0
    end do
  end do
  a = m(1:4, 1:4); b = m(5:8, 2:5); c = m(3:6, 7:10); v = m(1:4, 20); w = m(1:4, 21)
  call by_the_library(a, b, c, v, w)
  call small(a, b, c, v, w, x)
  print '(4z17)', a, b, c, v, w, x
  do i = 1, size(sizes)
    do j = 1, 2
      call any_size(m(1:sizes(i), 1:max(1, sizes(i))), m(1:max(1, sizes(i)), 1:sizes(i)), grown, x)
      print '(4z17)', x, grown
    end do
  end do
end program

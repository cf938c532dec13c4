! So many pointers need a long guard.
module blending
  implicit none
contains
  subroutine blend(n, total, other, third, a, b, c, d, e, f)
    integer, intent(in) :: n
    real, pointer, contiguous :: total(:), other(:), third(:), a(:), b(:), c(:), d(:), e(:), f(:)
    integer :: i
    do i = 1, n
      total(i) = a(i) * b(i) + c(i) * d(i)
      other(i) = e(i) * f(i) - a(i)
      third(i) = b(i) - e(i)
    end do
  end subroutine
end module

program main
  use blending
  implicit none
  real, target :: g(40, 9)
  real, pointer, contiguous :: p1(:), p2(:), p3(:), p4(:), p5(:), p6(:), p7(:), p8(:), p9(:)
  integer :: i, n
  g = reshape([(mod(i * 7, 17) / 8.0, i = 1, 360)], [40, 9])
  p1 => g(:, 1); p2 => g(:, 2); p3 => g(:, 3); p4 => g(:, 4); p5 => g(:, 5)
  p6 => g(:, 6); p7 => g(:, 7); p8 => g(:, 8); p9 => g(:, 9)
  do n = 0, 39, 13
    call blend(n, p1, p2, p3, p4, p5, p6, p7, p8, p9)
    call blend(n, p4, p2, p3, p4, p5, p1, p7, p8, p9)
    print *, sum(g)
  end do
end program

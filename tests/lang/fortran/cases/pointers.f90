! Pointers that are apart, overlap, run backward or have gaps.
! run: apply --passes interchange
! expect: fired interchange
! expect: contains is_contiguous(p)
program pointers
  implicit none
  real, target :: a(8, 8), b(8, 8)
  real, pointer :: p(:, :), q(:, :)
  integer :: k
  a = reshape([(k, k = 1, 64)], [8, 8])
  b = 2*a
  p => a; q => b; call shift(p, q, 8)
  q => a; call shift(p, q, 8)
  p => a(:, 8:1:-1); call shift(p, q, 8)
  p => a(1:8:2, 1:4); q => a(:, 2:); call shift(p, q, 4)
  call shift(p, q, 0)
  print *, a, b
contains
  subroutine shift(p, q, n)
    real, pointer :: p(:, :), q(:, :)
    integer :: n, i, j
    do i = 2, n
      do j = 1, n - 1
        p(i, j) = q(i - 1, j + 1) + 1
      end do
    end do
  end subroutine
end program

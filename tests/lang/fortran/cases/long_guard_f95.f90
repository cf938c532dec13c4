! Fortran 95 has no such attribute as a long guard gives its flag.
! flags: -std=f95
! run: apply --passes guard,interchange
! expect: fired guard 2
! expect: lacks checks_pass
program main
  implicit none
  integer :: a(9, 9, 9), n
  a = 0
  do n = 0, 9, 3
    call fill(a, 1, n, 2, n, 3, n)
    call fill_purely(a, 3, n, 1, n, 2, n)
    print *, sum(a), a(3, 3, 3)
  end do
contains
  subroutine fill(a, i0, i1, j0, j1, k0, k1)
    integer, intent(in) :: i0, i1, j0, j1, k0, k1
    integer, intent(inout) :: a(9, 9, 9)
    integer :: i, j, k
    do i = i0, i1
      do j = j0, j1
        do k = k0, k1
          a(i, j, k) = a(i, j, k) + i * j - k
        end do
      end do
    end do
  end subroutine fill

  pure subroutine fill_purely(a, i0, i1, j0, j1, k0, k1)
    integer, intent(in) :: i0, i1, j0, j1, k0, k1
    integer, intent(inout) :: a(9, 9, 9)
    integer :: i, j, k
    do i = i0, i1
      do j = j0, j1
        do k = k0, k1
          a(i, j, k) = a(i, j, k) + i - j * k
        end do
      end do
    end do
  end subroutine fill_purely
end program main

! A pointer array that is subscripted through an index array is checked as a whole.
! run: apply --passes 'vectorize(routine=gather)'
! expect: fired vectorize
! expect: contains size(x, 1)
module m
contains
  subroutine gather(n, y, x, index)
    integer :: n, index(n), i
    real(8), pointer :: x(:), y(:)
    do i = 1, n
      y(i) = x(index(i)) + 1
    end do
  end subroutine
end module

program main
  use m
  real(8), pointer :: pool(:), x(:), y(:)
  integer :: i, shift, index(16) = [(mod(i * 7, 16) + 1, i = 1, 16)]
  allocate(pool(60))
  pool = [(i / 3d0, i = 1, 60)]
  nullify(x, y)
  call gather(0, y, x, index)
  do shift = 0, 20, 5
    x => pool(1:16)
    y => pool(shift + 1:)
    call gather(16, y, x, index)
  end do
  print '(es25.17)', pool
  deallocate(pool)
end program

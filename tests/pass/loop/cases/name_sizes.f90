! run: apply --passes 'tile(size=4:2),name-sizes'
! expect: fired name-sizes 1
! expect: contains j_tile_size
program named
  implicit none
  integer :: n
  do n = 0, 9
    call show(n)
  end do
contains
  subroutine show(n)
    integer, intent(in) :: n
    integer :: a(n, n), i, j
    do j = 1, n
      do i = 1, n
        a(j, i) = i + 10 * j
      end do
    end do
    print *, a
  end subroutine
end program

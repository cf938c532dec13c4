! run: apply --passes interchange
! expect: fired interchange
! flags: -fcheck=all
subroutine scale(a, w, n)
  integer :: n, i, j
  real(8) :: a(9, 9)
  real(8), allocatable :: v(:)
  logical :: w
  if (w) allocate(v(9), source=2d0)
  do j = 1, n
    if (allocated(v)) then
      do i = 1, size(v)
        a(j, i) = a(j, i) * v(i)
      end do
    end if
  end do
end subroutine
program p
  real(8) :: a(9, 9) = 1
  call scale(a, .false., 9)
  print *, sum(a)
end program

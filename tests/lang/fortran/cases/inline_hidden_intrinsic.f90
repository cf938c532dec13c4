! run: apply --passes inline
! expect: fired inline
! expect: contains intrinsic dim
module mesh
  integer :: dim(3, 3) = 7
end module
subroutine excess(k, j)
  integer :: k, j
  j = dim(k, 2)
end subroutine
program p
  use mesh
  integer :: i, r(3)
  do i = 1, 3
    call excess(i, r(i))
  end do
  print *, r
end program

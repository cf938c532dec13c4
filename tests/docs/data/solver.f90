program solver
  use kinds
  real(dp), save :: a(500, 500)
  ! Padding: the manual asks for the loop on line 42.





































  do i = 1, 500
    do j = 2, 500
      a(i, j) = a(i, j - 1) + i
    end do
  end do
  print *, a(7, 400)
end

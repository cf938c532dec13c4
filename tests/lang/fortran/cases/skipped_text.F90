! Text that this build skips stays when the code around it is printed anew.
! run: apply --passes structure
! expect: fired structure
! expect: contains z(i) = z(i) + 7
program p
  integer :: i, z(3)
  z = 0
  i = 1
10 if (i > 3) goto 11
  z(i) = i
#ifdef EXTRA
  z(i) = z(i) + 7
#endif
  i = i + 1
  goto 10
11 continue
  print *, z
end

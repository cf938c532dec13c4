! A routine sees only as much of a string as it declares.
! run: apply --passes inline
! expect: refused argument
! expect: unchanged
program strings
  implicit none
  character(4) :: word = 'abcd'
  integer :: i, found = 0
  do i = 1, 2
    call compare(word, found)
  end do
  print *, found
contains
  subroutine compare(start, count)
    character(2) :: start
    integer :: count
    if (start == 'ab') count = count + 1
  end subroutine
end program

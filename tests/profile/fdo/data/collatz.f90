module steps
contains
  integer function length(start)
    integer, intent(in) :: start
    integer(8) :: n
    n = start
    length = 0
    do while (n /= 1)
      if (mod(n, 2_8) == 0) then
        n = n / 2
      else
        n = 3 * n + 1
      end if
      length = length + 1
    end do
  end function
end module

program collatz
  use steps
  integer :: i, longest = 0
  do i = 1, 100000
    longest = max(longest, length(i))
  end do
  print *, longest
end program

! MERGE keeps a division from a zero.
! run: apply --passes cse
! expect: refused nothing-to-do
! expect: unchanged
subroutine means(n, total, counts, low, high)
  integer :: n, i, total(n), counts(n), low(n), high(n)
  do i = 1, n
    low(i) = merge(total(i) / counts(i), 0, counts(i) > 0) + merge(total(i) / counts(i), 1, counts(i) > 0)
  end do
end subroutine

program main
  integer :: total(3) = [8, 0, 9], counts(3) = [2, 0, 3], low(3), high(3)
  call means(3, total, counts, low, high)
  print *, low
end program

! Subscripts that run past their column, in dummies of extent 1 and in allocatable arrays.
! flags: -fcheck=no-bounds
! run: apply --passes reverse
! expect: fired reverse
! run: apply --passes 'interchange(order=j:i)'
! expect: fired interchange
program past_the_column
  implicit none
  real(8), allocatable :: a(:, :)
  integer :: k, n, at(4) = [5, 2, 7, 4]
  allocate (a(4, 6))
  a = reshape([(dble(k), k = 1, 24)], [4, 6])
  do n = 4, 12, 8
    do k = 1, n
      a(k, 1) = a(k, 2) * 2
    end do
    call extent_one(a, n)
    call under_a_test(a, 4, min(n, 8))
    call through_a_table(a, 4, at)
    print *, a
  end do
end program

subroutine extent_one(a, n)
  integer :: n, k
  real(8) :: a(1, 1)
  do k = 1, n
    a(k, 1) = a(k, 2) + 1
  end do
end subroutine

subroutine under_a_test(a, ld, n)
  integer :: ld, n, i, j
  real(8) :: a(ld, *)
  do i = 1, 4
    do j = 1, n
      if (sin(dble(j)) < 2) a(j, i) = a(j, i) * 2 + i
    end do
  end do
end subroutine

subroutine through_a_table(a, ld, at)
  integer :: ld, at(4), i
  real(8) :: a(ld, *)
  do i = 1, 4
    a(at(i) + 1, i) = a(at(i) + 1, i) * 2 + a(2, i)
  end do
end subroutine

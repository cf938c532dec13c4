! run: apply --passes 'roll(least=4)'
! expect: fired roll 1
! expect: refused dependence
program blocks
  implicit none
  integer, parameter :: upper = 2
  double precision :: x(3, 3, 0:5), z(3, 3, 2, 5)
  integer :: n
  call random_init(.true., .true.)
  do n = 0, 5
    call random_number(x)
    call random_number(z)
    call odd_diagonal(n)
    call in_place(n)
    print '(*(es25.17))', x, z
  end do
contains
  subroutine odd_diagonal(n)
    integer :: n, i
    do i = 1, n
      z(1, 1, upper, i) = 2 * x(1, 1, i - 1) + n
      z(1, 2, upper, i) = 2 * x(1, 2, i - 1)
      z(1, 3, upper, i) = 2 * x(1, 3, i - 1)
      z(2, 1, upper, i) = 2 * x(2, 1, i - 1)
      z(2, 2, upper, i) = 2 * x(2, 2, i - 1) + n
      z(2, 3, upper, i) = 2 * x(2, 3, i - 1)
      z(3, 1, upper, i) = 2 * x(3, 1, i - 1)
      z(3, 2, upper, i) = 2 * x(3, 2, i - 1)
      z(3, 3, upper, i) = 2 * x(3, 3, i - 1) + n
    end do
  end subroutine

  subroutine in_place(n)
    integer :: n, i
    do i = 1, n
      x(1, 1, i) = x(1, 1, i) + 1
      x(1, 2, i) = x(2, 1, i) + 1
      x(1, 3, i) = x(3, 1, i) + 1
      x(2, 1, i) = x(1, 2, i) + 1
      x(2, 2, i) = x(2, 2, i) + 1
      x(2, 3, i) = x(3, 2, i) + 1
      x(3, 1, i) = x(1, 3, i) + 1
      x(3, 2, i) = x(2, 3, i) + 1
      x(3, 3, i) = x(3, 3, i) + 1
    end do
  end subroutine
end program

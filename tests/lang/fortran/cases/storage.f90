! Variables that something else can see, or that have another name.
! run: apply --passes interchange
! expect: fired interchange
! expect: refused alias
! run: apply --passes 'dead-code,unroll'
! expect: fired unroll
! run: apply --passes 'reverse'
! expect: fired reverse
module shared
  real :: whole(6, 6)
  common /block/ whole
end module
program storage
  use shared
  implicit none
  real :: again(6, 6)
  common /block/ again
  real, target :: a(6, 6)
  real, pointer :: p(:, :)
  integer :: i, j, k, m
  namelist /group/ m
  do k = 1, 6
    do j = 1, 6
      a(k, j) = k + 7*j
    end do
  end do
  call show
  whole = a
  do i = 2, 6
    do j = 1, 5
      whole(i, j) = again(i - 1, j + 1) + 1
    end do
  end do
  p => a
  do i = 2, 6
    do j = 1, 5
      a(i, j) = p(i - 1, j + 1) + 1
    end do
  end do
  associate (q => whole(:, 2))
    do i = 2, 6
      q(i) = whole(i - 1, 2)*2
    end do
  end associate
  do m = 1, 6
    a(m, 1) = a(m, 1) + 1
  end do
  write (*, nml=group)
  call counted
  call counted
  call shrunk(a, 6)
  print *, a, whole
contains
  subroutine show
    print *, k
  end subroutine
  subroutine counted
    integer :: n = 0, b(5)
    print *, n
    do n = 1, 5
      b(n) = n
    end do
    print *, b
  end subroutine
  subroutine shrunk(c, n)
    integer, value :: n
    real :: c(n, n)
    integer :: i, j
    n = 3
    do i = 1, n
      do j = 1, n
        c(i, j) = c(i + 3, j) + size(c, 1)
      end do
    end do
  end subroutine
end program

! Array assignments share their bounds behind one test, which other shapes and bounds must fail.
! run: apply --passes conform,scalarize,fuse,vectorize
! expect: fired conform 3
! expect: fired fuse
! expect: fired vectorize
! expect: refused reshapes
module fields
  implicit none
  type grid
    real, allocatable :: old(:), new(:), slope(:)
  end type
contains
  subroutine advance(u, p, f)
    real :: u(:,:), p(0:,:), f(:,:)
    f = 0.5 * u * u
    p(:,:) = p + f
    u(:,1) = u(:,1) - p(:,1) / sum(f)
    where (p > 10) p = 10
  end subroutine

  subroutine relax(g, n)
    type(grid) :: g
    integer :: n
    g%new = g%old * 2 + 1
    g%slope = g%new(2:n) - g%new(1:n-1)
    g%old = g%new / 3
  end subroutine

  subroutine repeat(a, b, rounds)
    real, allocatable :: a(:), b(:)
    integer :: rounds, k
    do k = 1, rounds
      b = a + k
      a = b / 2
    end do
  end subroutine

  subroutine shrink(a, b)
    real, allocatable :: a(:), b(:)
    integer :: k
    do k = 3, 1, -1
      b = a(1:k)
      a = a + b(1)
    end do
  end subroutine
end module

program shapes
  use fields
  implicit none
  real :: u(4,3), p(4,3), f(4,3)
  real, allocatable :: a(:), b(:)
  type(grid) :: g
  integer :: i, n
  u = reshape([(i, i = 1, 12)], [4, 3])
  p = 1
  do n = 0, 4
    call advance(u(1:n,:), p(1:n,:), f(1:n,:))
  end do
  print *, u, p
  g%old = [(i, i = 1, 6)]
  do n = 4, 13
    call relax(g, n / 2)
    print *, g%slope, g%old
  end do
  allocate(a(0:3), source=1.5)
  call repeat(a, b, 0)
  print *, allocated(b)
  do n = 1, 3
    call repeat(a, b, 2)
    print *, lbound(b), b
    if (n == 2) deallocate(b)
    if (n == 2) allocate(b(0:3))
  end do
  call shrink(a, b)
  print *, a, b
end program

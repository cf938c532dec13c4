! run: apply --passes alternate
! expect: fired alternate 3
! expect: refused dependence
! expect: refused jump
! run: apply --passes clear-once,alternate
! expect: fired alternate 3
module steps
  implicit none
contains
  subroutine smooth(n, count, now, next, total)
    integer :: n, count, t, i
    real(8) :: now(0:n + 1), next(0:n + 1), total
    do t = 1, count
      do i = 1, n
        next(i) = 0.3d0 * (now(i - 1) + now(i + 1)) + t
      end do
      total = total + maxval(abs(next - now))
      now = next
      total = total + now(0) + now(n)
    end do
  end subroutine

  ! The copy moves the elements if the bounds differ.
  subroutine shifted(n, count, first, total)
    integer :: n, count, first, t, i
    real(8) :: total
    real(8), allocatable :: now(:), next(:)
    allocate(now(0:n + 2), next(first:first + n + 2))
    now = 1
    next = 2
    t = 0
    do while (t < count)
      t = t + 1
      next = 0.5d0
      do i = 1, n
        next(i) = now(i - 1) + 2 * now(i + 1)
      end do
      now = next
      total = total + now(1)
    end do
    print *, now, next
  end subroutine

  subroutine cleared(n, count, now, next)
    integer :: n, count, t, i
    real(8) :: now(0:n + 1), next(0:n + 1)
    do t = 1, count
      next = 0
      do i = 1, n
        if (now(i) > t) next(i) = now(i - 1) + 3
      end do
      now = next
    end do
  end subroutine

  ! Each of these sees what the copy left.
  subroutine stale(n, count, now, next)
    integer :: n, count, t, i
    real(8) :: now(0:n + 1), next(0:n + 1)
    do t = 1, count
      do i = 1, n
        if (mod(i + t, 2) == 0) next(i) = now(i - 1) + 1
      end do
      now = next
    end do
    do t = 1, count
      do i = 1, min(n, 5 - t)
        next(i) = now(i + 1) * 0.5d0
      end do
      now = next
    end do
    do t = 1, count
      now(0) = next(n) + t
      do i = 1, n
        next(i) = now(i - 1) + 1
      end do
      now = next
    end do
    do t = 1, count
      do i = 1, n
        next(i) = next(i + 1) + now(i)
      end do
      now = next
    end do
    do t = 1, count
      do i = 1, n
        next(i) = now(i - 1) + 1
      end do
      if (t == 3) exit
      now = next
    end do
  end subroutine
end module

program main
  use steps
  implicit none
  integer :: n, count, i
  real(8) :: a(0:5), b(0:5), total
  do n = 0, 4, 2
    do count = 0, 4
      a = [(i * 1.5d0, i = 0, 5)]
      b = -a
      total = 0
      call smooth(n, count, a, b, total)
      print *, a, b
      call shifted(n, count, mod(count, 2), total)
      call shifted(n, count, 0, total)
      call stale(n, count, a, b)
      print *, a, b
      call cleared(n, count, a, b)
      print *, a, b, total
    end do
  end do
end program

! run: apply --passes 'guard,presume,snapshot,rename,expand,distribute,register-tile(rows=2,vectors=1,depth=8)'
! expect: fired presume 1
! expect: fired snapshot 1
! expect: fired rename 1
! expect: fired register-tile 3
! expect: refused no-fixed-test
! expect: refused no-old-values
module kernels
  implicit none
contains
  subroutine gram(n, keep, a, c)
    integer, intent(in) :: n
    double precision :: keep, a(n, n), c(n, n), t
    integer :: i, j, l
    do j = 1, n
      if (keep /= 1) then
        do i = j, n
          c(i, j) = keep * c(i, j)
        end do
      end if
      do l = 1, n
        if (a(j, l) /= 0) then
          t = 2 * a(j, l)
          do i = j, n
            c(i, j) = c(i, j) + t * a(i, l)
          end do
        end if
      end do
    end do
  end subroutine

  subroutine from_the_left(n, scales, a, c)
    integer, intent(in) :: n
    logical, intent(in) :: scales
    double precision :: a(n, n), c(n, n), t
    integer :: i, j, k
    do j = 1, n
      do k = 1, n
        t = c(k, j) / 4
        do i = 1, k - 1
          c(i, j) = c(i, j) + t * a(i, k)
        end do
        if (scales) t = t * a(k, k)
        c(k, j) = t
      end do
    end do
  end subroutine

  subroutine from_the_right(n, a, c)
    integer, intent(in) :: n
    double precision :: a(n, n), c(n, n)
    integer :: i, j, k
    do j = n, 1, -1
      do k = 1, j - 1
        do i = 1, n
          c(i, j) = c(i, j) + a(k, j) * c(i, k)
        end do
      end do
    end do
  end subroutine
end module

program triangles
  use kernels
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 7, 8, 9, 19]
  integer :: s, round
  do s = 1, size(sizes)
    do round = 1, 2
      call check(sizes(s), round == 2)
    end do
  end do
contains
  subroutine check(n, has_zero)
    integer, intent(in) :: n
    logical, intent(in) :: has_zero
    double precision :: a(n, n), c(n, n)
    call random_init(.true., .true.)
    call random_number(a)
    call random_number(c)
    ! Skipping the zero shows, since it would multiply an infinity.
    if (has_zero .and. n > 2) a(2, n) = 0
    if (has_zero .and. n > 2) a(n, n) = huge(a) * a(1, 1) * 1d9
    call gram(n, merge(1d0, 0.5d0, has_zero), a, c)
    print '(*(es25.17))', c
    call random_number(a)
    call random_number(c)
    call from_the_left(n, has_zero, a, c)
    call from_the_right(n, a, c)
    print '(*(es25.17))', c
  end subroutine
end program

! A value dies inside an ASSOCIATE construct as it does outside, and lives where later code reads it.
! run: apply --passes 'interchange(routine=plain)'
! expect: fired interchange
! run: apply --passes 'interchange(routine=read_after)'
! expect: contains j = n + 1
! run: apply --passes 'interchange(routine=read_by_selector)'
! expect: contains j = n + 1
! run: apply --passes 'interchange(routine=left_early)'
! expect: contains j = n + 1
module work
  implicit none
contains
  subroutine plain(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(5, 5)
    real(8) :: t
    integer :: i, j
    associate (levels => n)
      do i = 1, n
        do j = 1, levels
          t = a(i, j) * 0.5d0
          a(i, j) = t + i
        end do
      end do
    end associate
  end subroutine

  subroutine read_after(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(5, 5)
    integer :: i, j
    j = -1
    associate (levels => n - 2)
      do i = 1, levels
        do j = 1, n
          a(i, j) = a(i, j) + i
        end do
      end do
    end associate
    a(5, 5) = a(5, 5) + j
  end subroutine

  subroutine read_by_selector(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(5, 5)
    integer :: i, j, step
    j = -1
    do step = 1, 2
      associate (last => (j + 1))
        do i = 1, n - 2
          do j = 1, n
            a(i, j) = a(i, j) + last
          end do
        end do
      end associate
    end do
  end subroutine

  subroutine left_early(a, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(5, 5)
    integer :: i, j
    j = -1
    named: associate (levels => n - 2)
      do i = 1, levels
        do j = 1, n
          a(i, j) = a(i, j) + i
        end do
      end do
      if (n > 3) exit named
      j = 0
    end associate named
    a(3, 1) = j
  end subroutine
end module

program main
  use work
  real(8) :: a(5, 5)
  integer :: n
  a = 1
  do n = 0, 5
    call plain(a, n)
    call read_after(a, n)
    call read_by_selector(a, n)
    call left_early(a, n)
    print *, a
  end do
end program

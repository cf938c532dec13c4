! run: apply --passes 'version-trips(routine=masked,counter=k,trips=3),split-runs(routine=masked,block=4),unroll-trace(routine=patterned,pattern=tff),unroll-period(routine=periodic),split-phase(routine=latched),version-trips(routine=rows,trips=2)'
! expect: fired version-trips 2
! expect: fired split-runs 1
! expect: fired unroll-trace 2
! expect: fired unroll-period 1
! expect: fired split-phase 1
! run: apply --passes 'split-runs(routine=refused),split-phase(routine=refused),unroll-period(routine=refused),unroll-trace(routine=leaves),version-trips(routine=leaves)'
! expect: unchanged
! expect: refused dependence
! expect: refused no-phase
! expect: refused nothing-to-do
! expect: refused jump
module kernels
  implicit none
contains
  subroutine masked(n, r, mask, a, b)
    integer :: n, r, i, k
    logical :: mask(n)
    real(8) :: a(1 - r:n + r), b(n), total
    do i = 1, n
      if (mask(i)) then
        total = 0
        do k = -r, r
          total = total + a(i + k) * (k + 3)
        end do
        b(i) = total
      else
        b(i) = b(i) / 2
      end if
    end do
  end subroutine

  subroutine patterned(n, mask, b)
    integer :: n, i, phase
    logical :: mask(n)
    real(8) :: b(n)
    do i = n, 1, -1
      if (mask(i)) b(i) = b(i) + i
    end do
    phase = 0
    do i = 1, n
      if (phase == 0) then
        b(i) = b(i) * 0.75d0
        phase = 3
      end if
      phase = phase - 1
    end do
  end subroutine

  subroutine periodic(n, j, b)
    integer :: n, j, i
    real(8) :: b(n)
    do i = 1, n
      if (mod(i + j, 3) == 1) b(i) = b(i) - 1
    end do
  end subroutine

  integer function latched(n, mask, b)
    integer :: n, i
    logical :: mask(n), found
    real(8) :: b(n)
    found = .false.
    do i = 2, n
      if (found) then
        b(i) = b(i) + 0.25d0
      else
        found = mask(i)
      end if
    end do
    latched = i
  end function

  subroutine rows(n, a, b)
    integer :: n, i, k
    real(8) :: a(*), b(n)
    do i = 1, n
      do k = i, i + mod(i * i, 5) - 1
        b(i) = b(i) + a(k)
      end do
    end do
  end subroutine

  subroutine refused(n, b)
    integer :: n, i
    real(8) :: b(n)
    do i = 2, n
      if (b(i - 1) > 9) b(i) = b(i) - 4
    end do
  end subroutine

  subroutine leaves(n, b)
    integer :: n, i
    real(8) :: b(n)
    do i = 1, n
      if (b(i) > 20) exit
      b(i) = b(i) + 1
    end do
  end subroutine
end module

program passes
  use kernels
  implicit none
  integer :: n, run, i, last
  logical :: mask(30)
  real(8) :: a(40), b(30)
  a = [(0.3d0 * i, i = 1, 40)]
  do n = 0, 30
    do run = 1, 11, 2
      b = 1
      mask = [(mod(i / run, 3) == 0, i = 1, 30)]
      call masked(n, mod(run, 3), mask, a, b)
      call patterned(n, mask, b)
      call periodic(n, run - 8, b)
      last = latched(n, mask, b)
      call rows(n, a, b)
      call refused(n, b)
      call leaves(n, b)
      print *, last, dot_product(b, a(:30))
    end do
  end do
end program

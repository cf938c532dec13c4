module kinds
  implicit none
  integer, parameter :: wp = kind(1d0), order = 3
end module

module shapes
  use kinds
  implicit none
  private
  public :: node, shift, weigh, tally, calls, remembers, secret_table, grown
  real(wp), parameter, public :: weights(order) = [0.25_wp, 0.5_wp, 0.125_wp]
  real(wp), parameter :: third = 1.0_wp / 3, hidden(2) = [1, 2]
  integer :: calls = 0
  real(wp) :: memory = 0
  type node
    real(wp) :: x(order)
    real(wp), allocatable :: history(:)
  end type
contains
  pure real(wp) function squared(x)
    real(wp), intent(in) :: x
    squared = x * x * third
  end function
  subroutine shift(p, by)
    type(node), intent(inout) :: p
    real(wp), intent(in) :: by(:)
    real(wp) :: t(order)
    t = by * 0.1_wp
    p%x = p%x + t
    p%history(1) = squared(p%x(1))
  end subroutine
  real(wp) function weigh(v)
    real(wp), intent(in) :: v(order)
    integer, parameter :: first = 1
    integer :: k
    weigh = 0
    do k = first, order
      weigh = weigh + weights(k) * v(k)
    end do
  end function
  subroutine tally(k)
    integer, intent(in) :: k
    calls = calls + k
  end subroutine
  real(wp) function remembers(x)
    real(wp), intent(in) :: x
    memory = memory + x
    remembers = memory
  end function
  real(wp) function secret_table(k)
    integer, intent(in) :: k
    secret_table = hidden(k)
  end function
  real(wp) function grown(x)
    real(wp), intent(in) :: x
    grown = exp(x)
  end function
end module

subroutine scal(n, by, v)
  double precision by, v(*)
  do i = 1, n
    v(i) = by * v(i)
  end do
end subroutine

subroutine common_user(x)
  double precision x, kept
  common /store/ kept
  kept = x
end subroutine

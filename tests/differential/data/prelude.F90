#ifdef EXTRA
#define LAG 2
#else
#define LAG 1
#endif
module kit
  implicit none
  integer, parameter :: wp = kind(1d0)
  real(wp), parameter, private :: bias = 0.125_wp
  real(wp) :: shared_sum
  type pair
    real(wp) :: one, other
  end type
  interface operator(+)
    module procedure add_pairs
  end interface
  interface operator(.mix.)
    module procedure blend
  end interface
  interface assignment(=)
    module procedure from_logical
  end interface
  interface weight
    module procedure weight_single, weight_double
  end interface
contains
  elemental real(wp) function blend(first, second)
    real(wp), intent(in) :: first, second
    blend = 0.75d0 * first + 0.25d0 * second
  end function

  pure function damp(value, t) result(damped)
    real(wp), intent(in) :: value, t
    real(wp) :: damped
    damped = value * 0.5d0
    if (damped > t) damped = t
    damped = damped + t
  end function

  pure subroutine tick(clock, cell)
    real(wp), intent(inout) :: clock, cell
    clock = clock + 1
    cell = cell * 0.5d0 + clock
  end subroutine

  pure subroutine part(value, low, high)
    real(wp), value :: value
    real(wp), intent(out) :: low, high
    value = value + bias
    low = value * 0.25_wp
    high = value - low
  end subroutine

  pure subroutine excess(k, j)
    integer, intent(in) :: k
    integer, intent(out) :: j
    j = dim(k, 2) + min(k, 3) - sign(1, k)
    j = mod(j, 1009)
  end subroutine

  pure real(wp) function shifted(value, by)
    real(wp), intent(in) :: value
    real(wp), intent(in), optional :: by
    shifted = value + bias
    if (present(by)) shifted = value + by
  end function

  subroutine shared_add(value)
    real(wp), intent(in) :: value
    shared_sum = shared_sum * 0.5d0 + value
  end subroutine

  elemental type(pair) function add_pairs(first, second)
    type(pair), intent(in) :: first, second
    add_pairs = pair(first%one + second%other, first%other * 0.5d0 + second%one)
  end function

  elemental subroutine from_logical(k, truth)
    integer, intent(out) :: k
    logical, intent(in) :: truth
    k = merge(3, -2, truth)
  end subroutine

  pure real(wp) function weight_single(value)
    real, intent(in) :: value
    weight_single = value * 0.2d0
  end function

  pure real(wp) function weight_double(value)
    real(wp), intent(in) :: value
    weight_double = value * 0.7d0
  end function
end module

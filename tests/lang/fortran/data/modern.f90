! Free form, up to Fortran 2008.
module precision
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  private
  integer, parameter, public :: wp = selected_real_kind(p=12), side = 2**2 + 1, long = int64
end module

module fields
  use precision
  implicit none
  type :: grid
    integer :: n = 0
    real(wp) :: weight(side, side)
    real(wp), allocatable :: u(:, :)
    real(wp), pointer :: p(:) => null()
  contains
    procedure :: total
  end type
  real(wp) :: table(side, side), spare(side, side)
  interface operator(+)
    module procedure joined
  end interface
  enum, bind(c)
    enumerator :: red = 1, green
  end enum
contains
  function total(self) result(s)
    class(grid), intent(in) :: self
    real(wp) :: s
    integer :: i, j
    s = 0
    do j = lbound(self%u, 2), ubound(self%u, 2); do i = 1, size(self%u, dim=1)
      s = s + self%u(i, j)
    end do; end do
  end function
  type(grid) function joined(a, b)
    type(grid), intent(in) :: a, b
    joined%n = a%n + b%n
    joined%weight = a%weight
  end function
  pure real(wp) function norm(v, scale)
    real(wp), intent(in) :: v(:)
    real(wp), intent(in), optional :: scale
    integer(long) :: k
    norm = 0
    do k = 1, size(v)
      norm = norm + v(k)**2
      if (present(scale)) norm = norm*scale
    end do
  end function
  subroutine smooth(a, b)
    real(wp), intent(inout) :: a(:, :)
    real(wp), intent(in) :: b(0:, 0:)
    integer :: i, j, max
    max = 2
    do i = 1, size(a, 1)
      do j = 1, size(a, 2)
        a(i, j) = a(i, j) + (b(i - 1, j - 1) - max)*0.25_wp
      end do
    end do
  end subroutine
end module

program modern
  use fields, only: grid, t => table, table, spare, norm, smooth, green, operator(+)
  use precision, only: dp => wp
  implicit none
  type(grid) :: g, h
  real(dp), target :: line(5)
  character(len=12) :: word
  integer :: i, j, k, hits
  allocate (g%u(5, 0:4))
  do j = 0, 4
    do i = 1, 5
      g%u(i, j) = real(i, dp)/ &  ! a comment after the mark
        ! and one between
        & (j + 1)
      g%weight(i, j + 1) = -i**2 + real(j, kind=dp)
    end do
  end do
  do i = 1, 5; do j = 1, 5; t(i, j) = i - j; spare(i, j) = 1; enddo; enddo; hits = 0
  do i = 2, 5
    do j = 1, 4
      t(i, j) = table(i - 1, j + 1) + 1
    end do
  end do
  call smooth(spare, g%u)
  word = 'abc&
    &def!' // "g'h"
  rows: do i = 1, 5
    columns: do j = 1, 5
      if (j > i) cycle rows
      if (i*j == 12) exit rows
      check: if (j == 2) then
        if (i == 3) exit check
        hits = hits + 10
      end if check
      select case (j)
      case (:1)
        hits = hits + 1
      case (green, 4:5)
        cycle
      case default
        word(j:j) = word(i + 1:i + 1)
      end select
    end do columns
  end do rows
  line = [(1.0_dp*k, k = 1, 5)]
  g%p => line
  associate (w => g%weight, q => line(5:1:-1), n => size(line))
    do k = 1, n
      w(k, 1) = q(k) + g%p(k)
      line(k) = w(k, 1)
    end do
  end associate
  block
    integer, parameter :: sp = kind(1.0)
    real(sp) :: i(5, 5)
    integer :: m
    do k = 1, 5
      do m = 1, 5
        i(k, m) = k/3.0_sp + m
      end do
    end do
    print *, i
  end block
  do concurrent (i = 1:5, j = 1:5, i /= j)
    spare(i, j) = spare(i, j) + 1
    do k = 1, 3
      spare(i, j) = spare(i, j)*k
    end do
  end do
  do k = 1, 2
    where (line > 7) line = line - k
    forall (j = 1:5) spare(j, k) = line(j)
  end do
  !$omp parallel default(none) shared(t, spare) private(j, k)
  do k = 1, 4
    j = k
  end do
  !$omp do &
  !$omp& schedule(static)
  do i = 1, 5
    do j = 1, 5
      do k = 1, 5
        t(j, i) = t(j, i) + spare(j, k)*spare(k, i)
      end do
    end do
  end do
  !$omp end do
  !$omp end parallel
  k = 0
  do
    k = k + 1
    !$ j = 0
    if (k > 3) exit
  end do
  h = g + g
  print *, g%total(), norm(line), norm(line, scale=0.5_dp), t, spare, h%weight, hits, word, k
end program

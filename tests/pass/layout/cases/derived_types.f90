! Operators, constructors and assignment of derived types.
! run: apply --passes 'inline,split-records(routine=forces)'
! expect: fired split-records
! expect: contains a_x = 
! run: apply --passes inline,split-records
! expect: fired split-records
! expect: contains counted(i) = counted(i - 1)
! run: apply --passes forward,'unroll(factor=2)'
! expect: contains (s + 1) * b(i)%vel
! run: apply --passes 'split-fields(routine=drift)'
! expect: fired split-fields
module vectors
  implicit none
  private
  public :: vec, body, tally, seeded, operator(+), operator(-), operator(*), assignment(=), dot, copies, nudged
  type vec
    real(8) :: x, y, z
  end type
  type :: body
    type(vec) :: pos, vel
    real :: mass
  end type
  type tally
    integer :: n
  end type
  type seeded
    real(8) :: base = 2, step
  end type
  integer :: copies = 0
  interface operator(+)
    module procedure add
  end interface
  interface operator(-)
    module procedure subtract, negate
  end interface
  interface operator(*)
    module procedure scaled, scaled_single
  end interface
  interface assignment(=)
    module procedure copy_tally
  end interface
contains
  pure type(vec) function add(a, b)
    type(vec), intent(in) :: a, b
    add = vec(a%x + b%x, a%y + b%y, a%z + b%z)
  end function
  elemental function subtract(a, b) result(c)
    type(vec), intent(in) :: a, b
    type(vec) :: c
    c%x = a%x - b%x
    c%y = a%y - b%y
    c%z = a%z - b%z
  end function
  pure type(vec) function negate(a)
    type(vec), intent(in) :: a
    negate = vec(-a%z, -a%x, -a%y)
  end function
  pure type(vec) function scaled(s, a)
    real(8), intent(in) :: s
    type(vec), intent(in) :: a
    scaled = vec(s * a%x, s * a%y, s * a%z)
  end function
  pure type(vec) function scaled_single(s, a)
    real, intent(in) :: s
    type(vec), intent(in) :: a
    scaled_single = vec(s * a%x, a%y, 1)
  end function
  pure real(8) function dot(a, b)
    type(vec), intent(in) :: a, b
    dot = a%x * b%x + a%y * b%y + a%z * b%z
  end function
  real(8) function nudged(by)
    real(8), intent(in) :: by
    type(seeded) :: own
    own%base = own%base + by
    nudged = own%base
  end function
  subroutine copy_tally(to, from)
    type(tally), intent(out) :: to
    type(tally), intent(in) :: from
    to%n = from%n + 1
    copies = copies + 1
  end subroutine
end module

subroutine forces(n, b)
  use vectors
  implicit none
  integer :: n, i, j
  type(body) :: b(n)
  type(vec) :: a, d
  real(8) :: r2
  do i = 1, n
    a = vec(0, 0, 0)
    do j = 1, n
      d = b(j)%pos - b(i)%pos
      r2 = dot(d, d) + 0.01d0
      a = a + (b(j)%mass / r2) * d
    end do
    b(i)%vel = a
  end do
end subroutine

subroutine turn(n, b, counted)
  use vectors
  implicit none
  integer :: n, i
  type(body) :: b(n), kept
  type(tally) :: counted(n)
  type(vec), allocatable :: lazy
  real(8) :: s, t
  s = 0.5d0
  do i = 1, n
    t = s + 1
    b(i)%vel = t * b(i)%vel
  end do
  do i = 1, n / 2
    kept = b(i)
    b(i) = b(n + 1 - i)
    b(n + 1 - i) = kept
    b(i)%pos = -b(i)%pos
    b(i)%vel = b(i)%mass * (b(i)%vel - b(i)%pos) + b(i)%vel
    b(i)%mass = nudged(b(i)%pos%x)
  end do
  do i = 1, n
    lazy = b(i)%pos
    b(i)%mass = b(i)%mass + lazy%y
  end do
  do i = 2, n
    counted(i) = counted(i - 1)
  end do
end subroutine

subroutine drift(n, steps, b)
  use vectors
  implicit none
  integer :: n, steps, i, t
  type(body) :: b(n)
  do t = 1, steps
    do i = 1, n
      b(i)%pos%x = b(i)%pos%x + 0.1d0 * b(i)%vel%x
    end do
  end do
end subroutine

program main
  use vectors
  implicit none
  type(body) :: b(5)
  type(tally) :: counted(5)
  integer :: n, i
  do n = 0, 5
    counted%n = 0
    do i = 1, 5
      b(i) = body(vec(0.3d0 * i, 1d0 / i, i * i), vec(1, 2, 3), 0.5 * i)
    end do
    call forces(n, b)
    call turn(n, b, counted)
    call drift(n, n - 2, b)
    print *, b, counted%n, copies
  end do
end program

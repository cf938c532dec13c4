! run: apply --passes scalarize
! expect: fired scalarize 18
! expect: contains do i1 = n, 2, -1
! expect: contains allocated(grown)
! expect: refused not-elemental
! expect: refused dependence
! run: apply --passes 'scalarize,unroll'
! expect: fired unroll
program sections
  implicit none
  integer :: n
  do n = 0, 7
    call work(n)
  end do
contains
  subroutine work(n)
    integer, intent(in) :: n
    type pair
      real :: u(3), v(3)
    end type
    integer :: a(n), b(0:n-1), c(n, -1:n), i, j
    integer, allocatable :: grown(:)
    integer, target :: store(0:n)
    integer, pointer :: view(:)
    type(pair) :: p
    do i = 1, n
      a(i) = mod(i*7, 5) - 1
    end do
    b = a*2
    c = 3
    a(2:n) = a(1:n-1) + b(1:)            ! backward
    a(:n-1) = a(2:) - 1                  ! forward
    a(n:1:-1) = a + 1                    ! through a buffer
    b(::2) = abs(a(::2)) + sum(b)
    if (n > 0) a = a*a(1)
    c(:, 1:n) = c(:, 0:n-1) + 1
    c(:, 1:n) = transpose(c(:, 1:n))
    where (a > 2)
      b = a
    elsewhere (b > 0)
      a = -b
    elsewhere
      b = 9
    end where
    where (a > 0)
      b = a + 1
      a = b(n-1:0:-1)
    elsewhere (a(n:1:-1) > 3)
      a = 0
    elsewhere
      b = 5
    end where
    forall (i = 1:n, j = 1:n, i /= j) c(i, j) = c(i, j) + i - 2*j
    forall (i = 2:n) a(i) = a(i-1)
    do concurrent (i = 1:n)
      a(i) = a(i) + i
    end do
    grown = a + 1
    grown = b*3
    store = 4
    view => store(0:n-1)
    store(1:) = view + a
    p%u = 1.5
    p%v = p%u(3:1:-1)/3
    print *, a, b, c, grown, store, p, i
  end subroutine
end program

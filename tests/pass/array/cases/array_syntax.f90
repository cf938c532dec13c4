! run: apply --passes array-syntax
! expect: fired array-syntax
! expect: contains b(1:n) = 
! expect: contains c(1:n,1:n) = 
! expect: refused dependence
! expect: refused not-elemental
! expect: refused not-rectangular
! run: apply --passes do-concurrent
! expect: fired do-concurrent
! expect: contains do concurrent (i = 1:n)
! expect: refused dependence
! expect: refused call
! run: apply --passes 'array-syntax,scalarize'
! expect: fired scalarize
program loops
  implicit none
  integer :: n
  do n = 0, 5
    call work(n)
  end do
contains
  real function twice(x)
    real, intent(in) :: x
    twice = 2*x
  end function
  subroutine work(n)
    integer, intent(in) :: n
    real :: a(2*n + 1), b(n), c(n, n), d(n, n)
    integer :: i, j, k
    do i = 1, 2*n + 1
      a(i) = 1.0/i
    end do
    do i = 1, n
      b(i) = sqrt(a(2*i)) + (a(n + 1 - i) - 0.1)
    end do
    do j = 1, n
      do i = 1, n
        d(i, j) = b(i)*b(j) + j
      end do
    end do
    do j = 1, n
      do i = 1, n
        c(i, j) = d(i, j)*a(1)
        d(i, j) = c(i, j) + 1
      end do
    end do
    do j = 1, n
      do i = 1, j
        c(i, j) = d(j, i)
      end do
    end do
    do i = 2, n
      b(i) = b(i - 1) + b(i)
    end do
    do k = n, 1, -2
      a(k) = b(k)
    end do
    do i = 1, n
      b(i) = twice(b(i))
    end do
    print *, a, b, c, d, k
  end subroutine
end program

! run: apply --passes 'tile(size=4)'
! expect: fired tile
! expect: refused dependence
! run: apply --passes 'unroll-jam(factor=3)'
! expect: fired unroll-jam
! expect: refused dependence
! run: apply --passes distribute
! expect: fired distribute
! expect: refused dependence
! run: apply --passes fuse
! expect: fired fuse 1
! expect: refused dependence
! run: apply --passes expand
! expect: fired expand 1
! expect: refused no-temporary
! run: apply --passes register-tile
! expect: fired register-tile 1
! expect: refused too-shallow
! run: apply --passes pack
! expect: fired pack
! expect: refused call
! run: apply --passes skew
! expect: fired skew
! expect: refused call
! run: apply --passes schedule
! expect: fired schedule
! expect: refused call

module kernels
  implicit none
contains
  subroutine product(n, a, b, c)
    integer :: n, i, j, k
    real(8) :: a(n, n), b(n, n), c(n, n), dot
    do i = 1, n
      dot = 0
      do j = 1, n
        dot = dot + a(i, j)
      end do
      b(i, 1) = dot
    end do
    do i = 1, n
      do j = 1, n
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine sweep(n, a)
    integer :: n, i, j
    real(8) :: a(n, n)
    do j = 2, n
      do i = 2, n - 1
        a(i, j) = (a(i - 1, j) + a(i + 1, j - 1)) / 2
      end do
    end do
  end subroutine

  subroutine running_total(n, a, b)
    integer :: n, i, j
    real(8) :: a(n, n), b(n, n), total
    total = 0
    do j = 1, n
      do i = 1, n
        total = total + a(i, j)
        b(i, j) = total
        total = total / 2
      end do
    end do
  end subroutine

  subroutine passes(n, x, y, z)
    integer :: n, i
    real(8) :: x(n), y(n), z(n), t
    do i = 1, n
      t = x(i) * 2
      y(i) = t + z(i)
      z(i) = t - 1
    end do
    do i = 2, n
      x(i) = x(i - 1) + y(i)
      z(i) = z(i) * 3
    end do
  end subroutine

  subroutine mirror(n, x, y)
    integer :: n, i
    real(8) :: x(n), y(n)
    do i = 1, n
      x(i) = x(i) + 1
    end do
    do i = 1, n
      y(i) = x(n + 1 - i)
    end do
  end subroutine

  subroutine fill(n, a, seed)
    integer :: n, i, j, seed
    real(8) :: a(n, n)
    do j = 1, n
      do i = 1, n
        call draw(seed, a(i, j))
      end do
    end do
  end subroutine

  subroutine draw(seed, value)
    integer :: seed
    real(8) :: value
    seed = mod(seed * 37 + 11, 1009)
    if (seed < 0) stop
    value = seed / 1009d0
  end subroutine

  subroutine check(n)
    integer :: n, seed
    real(8) :: a(n, n), b(n, n), c(n, n)
    seed = 1
    call fill(n, a, seed)
    call fill(n, b, seed)
    call fill(n, c, seed)
    call product(n, a, b, c)
    call sweep(n, a)
    call running_total(n, c, b)
    call passes(n * n, a, b, c)
    call mirror(n, a, b)
    print '(3es25.17)', a, b, c
  end subroutine
end module

program main
  use kernels
  call check(0)
  call check(1)
  call check(3)
  call check(4)
  call check(5)
  call check(35)
end program

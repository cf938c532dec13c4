! The driver of the passes' Fortran cases: it runs a kernel at trip counts from less than
! none to many, and prints a digest of all that it may have changed.
subroutine check(kernel)
  implicit none
  external kernel
  integer, parameter :: counts(12) = [-3, 0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 33]
  real(8) :: a(80), b(80), c(80), r
  integer(8) :: hash
  integer :: run, i
  do run = 1, size(counts)
    do i = 1, 80
      a(i) = (mod(i*37, 23) - 9) / 7d0
      b(i) = (mod(i*17, 13) - 5) / 3d0
      c(i) = 1 + i / 11d0
    end do
    r = 0
    call kernel(counts(run), a, b, c, r)
    hash = 0
    do i = 1, 80
      hash = ieor(ishftc(hash, 7), transfer(a(i), hash))
      hash = ieor(ishftc(hash, 7), transfer(b(i), hash))
      hash = ieor(ishftc(hash, 7), transfer(c(i), hash))
    end do
    print '(i3, es26.17, z18)', counts(run), r, hash
  end do
end subroutine

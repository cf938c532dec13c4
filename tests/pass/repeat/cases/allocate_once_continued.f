C run: apply --passes allocate-once
C expect: refused nothing-to-do
C expect: unchanged
C     The size is K, after the digit that continues the line.
      subroutine grow(m, b)
      real b(m)
      real, allocatable :: w(:)
      do k = 1, m
         allocate(w(
     1k))
         w(k) = 1
         b(k) = w(k)
         deallocate(w)
      end do
      end

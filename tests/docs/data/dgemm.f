      subroutine add(n, a)
      real a(n, n)
      do 10 i = 1, n
      do 10 j = 1, n
   10 a(i, j) = a(i, j) + 1
      end

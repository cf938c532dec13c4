      REAL*8 FUNCTION SQUARE(X)
      REAL*8 X
      SQUARE = X * X
      END
      REAL*8 FUNCTION COUNTED(X)
      REAL*8 X
      COUNTED = X
      END

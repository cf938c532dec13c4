C     A nest over an assumed-size array and COMMON, in fixed form.
      SUBROUTINE OLD(A, LDA, N)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (M = 5)
      DIMENSION A(LDA, *)
      COMMON /DATA/ W(M), GAIN
      TWICE(X) = X + X
      DO 10 J = 1, N
         DO 10 I = 1, M
            A(I, J) = A(I, J) + GAIN * TWICE(W(I))
   10 CONTINUE
      END

      PROGRAM MAIN
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(5, 4)
      COMMON /DATA/ W(5), GAIN
      DATA A /20 * 1D0/
      W = 2
      GAIN = 3
      CALL OLD(A, 5, 4)
      PRINT *, A(2, 3)
      END

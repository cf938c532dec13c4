C     Fixed form, with labels, COMMON and implicit types.
C run: apply --marked --passes 'guard(work=8),unroll(factor=2)'
C expect: contains LOGICAL FUNCTION SWEEP_TUNED(
C expect: contains END IF ! whet: end of SWEEP_TUNED
      PROGRAM MAIN
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /GRID/ A(9,9)
      CALL SWEEP(2, S)
      CALL SWEEP(9, S)
      PRINT *, S, A(2,2)
      END

      SUBROUTINE SWEEP(N, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (LD = 9)
      COMMON /GRID/ A(LD,LD)
      S = 0
      DO 10 J = 1, N
      DO 10 I = 1, N
         A(I,J) = A(I,J) + I
     &            - 0.25D0*J
   10 S = S + A(I,J)
      END

C     LAPLACE'S EQUATION ON A SQUARE BY JACOBI SWEEPS, IN FIXED FORM
C     AND WITH THE LOOPS IN THE ORDER THAT WOULD SUIT C.
      PROGRAM LAPLAC
      PARAMETER (MAXN = 1200)
      DOUBLE PRECISION U(MAXN,MAXN), V(MAXN,MAXN), TOTAL
      INTEGER*8 START, FINISH, RATE
      CHARACTER*20 ARG
      N = MAXN
      CALL GET_COMMAND_ARGUMENT(1, ARG)
      IF (ARG .NE. ' ') READ (ARG, *) N
      IF (N .GT. MAXN) STOP 1
      DO 10 J = 1, N
      DO 10 I = 1, N
         U(I,J) = MOD(31*I + 17*J, 101) / 101D0
   10 V(I,J) = U(I,J)
      CALL SYSTEM_CLOCK(START, RATE)
      CALL SWEEPS(U, V, MAXN, N, 50)
      CALL SYSTEM_CLOCK(FINISH)
      TOTAL = 0
      DO 20 J = 1, N
      DO 20 I = 1, N
   20 TOTAL = TOTAL + U(I,J) * (MOD(I + 3*J, 13) + 1)
      PRINT '(A, ES23.15)', 'checksum', TOTAL
      PRINT '(A, F12.6)', 'seconds', DBLE(FINISH - START) / RATE
      END

      SUBROUTINE SWEEPS(U, V, LD, N, NSTEP)
      DOUBLE PRECISION U(LD,*), V(LD,*)
      DO 30 K = 1, NSTEP
         DO 10 I = 2, N - 1
         DO 10 J = 2, N - 1
   10    V(I,J) = (U(I-1,J) + U(I+1,J) + U(I,J-1) + U(I,J+1)) / 4
         DO 20 I = 2, N - 1
         DO 20 J = 2, N - 1
   20    U(I,J) = (V(I-1,J) + V(I+1,J) + V(I,J-1) + V(I,J+1)) / 4
   30 CONTINUE
      END

C     FIXED FORM AS IT WAS WRITTEN OVER FORTY YEARS.
      PROGRAM OLD
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      INCLUDE 'old.inc'
      DIMENSION A(N,N), B(0:N), MIN(3), IH(2)                           OLD00050
      REAL*4 S1, INT
      COMPLEX*16 Z(N)
      CHARACTER*90 TEXT
      LOGICAL L
      EQUIVALENCE (B(1), FIRST)
      SQ(X) = X*X + OFFSET
      DATA MIN /3, 1, 2/, IH /4HA!;', 4H(  B/
      OFFSET = 0.5D0
      INT = 2
      TEXT = 'A STRING THAT RUNS ON, WITH ! AND ; AND ''QUOTES'',
     1AND BLANKS TO COLUMN 72'
      DO 10 J = 1, N                                                    OLD00170
      DO 10 I = 1, N                                                    OLD00180
   10 A(I,J) = I + 2*J                                                  OLD00190
      D O 2 0, I = 0, N
         B(I) = SQ(DBLE(I))
C        BETWEEN TWO PARTS OF ONE STATEMENT
     $        + MIN(1 + MOD(I, 3)) - 1.E-1*-INT
   20 CONTINUE
	DO 30 I = 1, N
	   Z(I) = (1.0D0, -2.0D0)*A(I,
	1     1) ** (-1)
30	CONTINUE
      DO 10 I = 1.5
      KOUNT = 0
      DO 60 J = 1, N
         DO 50 I = 1, N
            IF (I.EQ.2) GO TO 50
            IF (I.GT.J+3) GOTO 60
            IF (1.EQ.I.AND.J.EQ.4) GOTO 70
            KOUNT = KOUNT + I
   50    CONTINUE
         KOUNT = KOUNT + 100
   60 CONTINUE
   70 DO 90 I = 1, N
         GO TO (80, 90), I - 1
         IF (B(I) - 9) 80, 90, 85
   80    KOUNT = KOUNT + 1
         WRITE (*, 81) I
   81    FORMAT (9H IT'S (A), I3)
   85    KOUNT = KOUNT*2
   90 CONTINUE
      I = 0
      DO 100 WHILE (I .LT. 3)
         I = I + 1; L = I .EQ. 2 .EQV. .TRUE.
         IF (L) THEN
            GOTO 95
         ELSE IF (I .EQ. 3) THEN
            KOUNT = KOUNT + 7
         END IF
         IF (KOUNT .GT. 0) THEN
            IF (I .EQ. 1) GOTO 94
            KOUNT = KOUNT + 1
   94    END IF
   95    KOUNT = KOUNT + 3
  100 END DO
      S1 = 0
      DO 110 X = 1, 2, 0.5
      IF (X .GT. 1.7) EXIT
      S1 = S1 + X
  110 CONTINUE
      CALL PICK(KOUNT, *120)
      CALL AGAIN(A, N)
  120 CALL AGAIN(A, N)
      PRINT *, A, B, Z, KOUNT, FIRST, S1, DO10I, I, J, TEXT, IH
      END

      SUBROUTINE PICK(K, *)
      DOUBLE PRECISION V(1)
      IF (K .GT. 0) RETURN 1
      RETURN
      ENTRY AGAIN(V, M)
      DO 10 I = 1, M
         IF (I .EQ. 5) GOTO 99
   10 V(1) = V(1) + I
   99 END

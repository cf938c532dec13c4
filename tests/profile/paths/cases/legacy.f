C run: paths -k 2 --json
C expect: json .routines[0].loops | map(.iterations) == [3, 12, 4]
C expect: json [.routines[0].edges[] | select(.line == 16) | .count] == [1, 1]
C expect: json [.routines[0].edges[] | select(.line == 18) | .count] == [3, 1]
C expect: json .routines[0].unfinished == 0
C expect: remark 'TWO' is skipped: line 31 is a second ENTRY
      PROGRAM OLD
      CHARACTER*4 TEXT
      K = 0
      DO 10 I = 1, 3
      DO 10 J = 1, 4
      IF (J .EQ. 2) GO TO 10
      K = K + J
   10 CONTINUE
      TEXT = 'X'
   15 READ (TEXT, '(I4)', ERR=40) N
      DO 20 I = 1, 9
      CALL PICK(I, *30)
   20 K = K + N
   30 WRITE (*, 90) K
   90 FORMAT (I8)
      STOP
   40 TEXT = '7'
      GO TO 15
      END
      SUBROUTINE PICK(I, *)
      IF (I .EQ. 4) RETURN 1
      END
      SUBROUTINE TWO
      RETURN
      ENTRY OTHER
      END

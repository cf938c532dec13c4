C run: analyze --json
C expect: json [.loops[].parallel] == [true, false, true]
C expect: json [.assumptions[].line] == [6, 11]
      SUBROUTINE SPREAD(N, K, IDX, X)
      DIMENSION IDX(N), X(*)
C$WHET INDEPENDENT(I)
      DO 10 I = 1, N
   10 X(IDX(I)) = X(IDX(I)) + 1
      DO 20 I = 1, N
   20 X(IDX(I)) = X(IDX(I)) + 1
!$whet range(k, 1, 8) ! a short vector
      DO 30 I = 1, K
   30 X(I + 8) = X(I)
      END

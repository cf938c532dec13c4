#define N 9
#define AT(i, j) GRID((i) + N*((j) - 1))
#define LOOSE 1 + 2
#define EACH(k) DO k = 1, N
#if defined(SINGLE) && N > 4
#  define REAL_T REAL
#else
#  define REAL_T DOUBLE PRECISION
#endif
/* The preprocessor's
   own comment. */
      PROGRAM MACROS
      IMPLICIT NONE
      INTEGER I, J
#ifndef SINGLE
      REAL_T GRID(N*N), TOTAL
#else
      REAL GRID(N*N), TOTAL
#endif
      DO J = 1, N
         DO I = 1, N
            AT(I, J) = I + J/3.0
         END DO
      END DO
      DO J = 2, N
      DO I = 2, N
      AT(I,J)=AT(I-1,J)+
     & AT(I,J-1)/N
      END DO
      END DO
      TOTAL = 0
      EACH(I)
         DO J = 1, 3
            TOTAL = TOTAL + GRID(I)
         END DO
         TOTAL = TOTAL + 2*LOOSE
      END DO
      DO I = 1, N
#ifdef NEVER
         TOTAL = (
#else
         TOTAL = TOTAL + I
#endif
      END DO
      PRINT *, GRID, TOTAL
      END

! flags: -fopenmp
! other-build: -fno-openmp
! other-build: -fno-openmp -fopenacc
! run: apply --passes partition,interchange
! expect: fired partition 1
! expect: fired interchange
! expect: remark the line beside your directive
! expect: remark 'LASTPRIVATE(T)' in your directive
#define LEAST 2
      PROGRAM MAIN
      DOUBLE PRECISION A(9,9), T, U
      INTEGER I, J
      A = 1
C$OMP PARALLEL DO IF(9 .GT. LEAST)
C$OMP1PRIVATE(U)
      DO 10 I = 1, 9
        DO 10 J = 1, 9
          U = A(I,J) / 3
          A(I,J) = U + I * J
   10 CONTINUE
C$OMP PARALLEL DO LASTPRIVATE(T)
      DO I = 1, 9
        T = A(I,1)
      END DO
#ifdef _OPENACC
C$ACC PARALLEL LOOP
#endif
C$OMP PARALLEL DO
      DO I = 1, 9
        A(I,2) = T
      END DO
      PRINT *, A
      END

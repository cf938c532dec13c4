extern double t;
#pragma omp threadprivate(t)

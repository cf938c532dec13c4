// A whole #if among the statements of a construct that this build does not obey.
// run: paths --json --flags -O0
// expect: json .skipped == [] and .routines[0].loops[0].iterations == 3
int f(int n) {
  int s = 0;
#pragma omp parallel
  {
    int q = 2;
#if _OPENMP
    int t = omp_get_thread_num();
#else
    int t = 0;
#endif

#pragma omp for
    for (int i = 0; i < n; ++i)
      s += i + t + q;
  }
  return s;
}
int main(void) { return f(3) != 9; }

#!/bin/bash
# A winner is compared by forking with derived types and a callee's static array, and in a template
# under OpenMP in two MPI ranks.
. "$(dirname "$0")/../support/lib.sh"
need gfortran mpicxx mpirun
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

assert_compared() {
    assert_json stdout '.changed and any(.checks[]; test("calls in the program.*bit for bit"))'
}

cat >cells.f90 <<'EOF'
module cells
  type cell
    real(8) :: mass
  end type
contains
  subroutine add(a, n)
    integer :: n, i, j, k
    type(cell) :: a(1024, 1024)
    real(8) :: work(40000)
    do k = 1, 2
      work(k) = k
      do i = 1, n
        do j = 1, n
          a(i, j)%mass = a(i, j)%mass + work(k)
        end do
      end do
    end do
  end subroutine
end module
use cells
type(cell), save :: a(1024, 1024)
do k = 1, 10
  call add(a, 1024)
end do
print *, a(9, 9)%mass
end
EOF
echo 'whet.version(1) whet.nest({ routine = "add" }, function(nest)
  nest:try("partition") nest:apply("interchange")
end)' >turn.lua
run whet tune cells.f90 --flags -O1 --recipe turn.lua --json
assert_compared

cat >ranks.cpp <<'EOF'
#include <mpi.h>
template <class T> void add(T (*a)[1024], int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[j][i] += 1;
}
double a[1024][1024];
int main() {
    MPI_Init(0, 0);
    for (int t = 0; t < 100; t++)
        add(a, 1024);
    return MPI_Finalize() || a[9][9] != 100;
}
EOF
run whet tune ranks.cpp --cc mpicxx --flags '-O1 -fopenmp -DOMPI_SKIP_MPICXX' --launcher 'mpirun -n 2' \
    --recipe turn.lua --json
assert_compared

# A temporary that later loops of the parallel region set again is no result of the nest.
cat >region.c <<'EOF'
double a[1024][1024], b[1024];
static void add(int n) {
#pragma omp parallel
    {
        int i, j;
        double step;
#pragma omp for
        for (i = 0; i < n; i++)
            for (j = 0; j < n; j++) {
                step = i + j;
                a[j][i] += step;
            }
#pragma omp for
        for (i = 0; i < n; i++) {
            step = i;
            b[i] += step;
        }
    }
}
int main(void) {
    for (int t = 0; t < 30; t++)
        add(1024);
    return a[9][9] != 540 || b[9] != 270;
}
EOF
echo 'whet.version(1) whet.nest({ routine = "add", line = 8 }, function(nest)
  nest:apply("partition") nest:apply("interchange")
end)' >region.lua
run whet tune region.c --flags -O1 --recipe region.lua --json
assert_json stdout '.changed and any(.checks[]; test("bit for bit"))'

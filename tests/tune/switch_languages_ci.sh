#!/bin/bash
# Variants stand behind a switch in a C++ template too, and in Fortran with labels and derived types.
. "$(dirname "$0")/../support/lib.sh"
need g++ gfortran

cat >cells.cpp <<'END'
#include <cstdio>
#include <vector>
template <typename T> void add(std::vector<T> &a, int n) {
    for (int i = 0; i < 512; i++)
        for (int j = 0; j < n; j++)
            a[j * 512 + i] += 1;
}
int main() {
    std::vector<double> a(512 * 512);
    for (int t = 0; t < 12; t++)
        add(a, 512);
    std::printf("%g\n", a[9]);
}
END
cat >cells.f90 <<'END'
module cells
  type cell
    real(8) :: mass
  end type
contains
  subroutine add(a, n)
    integer :: n, i, j
    type(cell) :: a(512, 512)
    rows: do i = 1, n
      do 10 j = 1, n
        a(i, j)%mass = a(i, j)%mass + 1
10    continue
    end do rows
  end subroutine
end module
program main
  use cells
  type(cell), save :: a(512, 512)
  do k = 1, 12
    call add(a, 512)
  end do
  print *, a(9, 9)%mass
end program
END
cat >turn.lua <<'END'
whet.version(1)
whet.nest({ routine = "add" }, function(nest)
  nest:apply("interchange", { order = "j:i" })
  if whet.choice("plan", { "turn", "tile" }) == "tile" then nest:apply("tile", { size = 64 }) end
end)
END
for source in cells.cpp cells.f90; do
    run whet tune $source --flags -O1 --recipe turn.lua --json
    assert_json stdout '.nests[0] | .not_replayed and [.trials[].end] == ["measured", "measured"]'
    assert_json stdout 'all(.nests[0].trials[]; .switched)'
done

# Each copy of a loop has its directive.
cat >shared.cpp <<'END'
#include <cstdio>
template <class T> void add(T (*a)[512], int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[j][i] += 1;
}
double a[512][512];
int main() {
    for (int t = 0; t < 100; t++)
        add(a, 512);
    std::printf("%g\n", a[9][9]);
}
END
run whet optimize shared.cpp --flags '-O1 -fopenmp' --trials 1 --json
assert_json stdout '.nests[] | select(.routine == "add") | .trials[0] | .switched and .end == "measured"'

# A gain that the whole program could not show is not confirmed.
cat >slight.c <<'END'
double a[512][512];
void add(void) {
    for (int i = 0; i < 512; i++)
        for (int j = 0; j < 512; j++)
            a[j][i] += 1;
}
int main(void) {
    add(), add(), add();
    for (volatile long i = 0; i < 4000000000; i++) {}
}
END
run whet tune slight.c --flags -O1 --recipe turn.lua --trials 1 --json
assert_json stdout '.nests[] | select(.routine == "add") | .reason | contains("would save only")'

#!/bin/bash
# whet profile finds time through inlining, libm, a shared library, a thread and a child process.
. "$(dirname "$0")/../../support/lib.sh"
cp "$HERE"/data/* .

# finds_all COMPILER OPTION...
finds_all() {
    run whet profile --json "${@:2}" --run ./a.out --build "$1 -O2 -shared -fPIC library.c -o libl.so &&
        $1 -O2 places.c -pthread -L. -ll -lm -Wl,-rpath,."
    assert_json stdout '[.nests[] | select(.share > 0.08) | "\(.file):\(.line) \(.routine)"] | sort ==
        ["busy.h:22 in_header", "library.c:6 in_library", "places.c:21 through_inlining",
         "places.c:28 through_libm", "places.c:35 in_thread"]'
}

finds_all gcc
assert_json stdout '[.nests[].loops[] | .iterations / .entries] | unique == [99999]'
! command -v clang >/dev/null || finds_all clang --no-trips

cat >short.c <<'END'
double a[9][9];
int main(void)
{
    for (unsigned i = 8; i > 0; i -= 2)
        for (int j = 0; j <= 6; j += 3)
            a[i][j] = 1;
    return 0;
}
END
run whet profile short.c
assert_contains stderr 'guesses'
assert_contains stdout 'j, line 5: 3 trips, started 4 times'

cat >short.f90 <<'END'
program short
  real :: a(9, 9)
  do i = 8, 1, -2
    do j = 1, 7, 3
      a(j, i) = 1
    end do
  end do
end
END
run whet profile short.f90
assert_contains stdout 'j, line 4: 3 trips, started 4 times'

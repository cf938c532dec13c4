#!/bin/bash
# whet profile finds time through inlining, libm, a shared library, a thread and a child process.
. "$(dirname "$0")/../../support/lib.sh"
cp "$HERE"/data/* .

for cc in gcc clang; do
    command -v $cc >/dev/null || continue
    run whet profile --json --run ./a.out --build "$cc -O2 -shared -fPIC library.c -o libl.so &&
        $cc -O2 places.c -pthread -L. -ll -lm -Wl,-rpath,."
    assert_json stdout '[.nests[] | select(.share > 0.08) | "\(.file):\(.line) \(.routine)"] | sort ==
        ["busy.h:22 in_header", "library.c:6 in_library", "places.c:21 through_inlining",
         "places.c:28 through_libm", "places.c:35 in_thread"]'
    assert_json stdout '[.nests[].loops[] | .iterations / .entries] | unique == [99999]'
done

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

#!/bin/bash
# A year in a project's life: optimize, commit, edit the loop, edit a callee, check, refresh, change
# the compiler, revert. The twin gets the same edits, and never meets whet.
. "$(dirname "$0")/../support/lib.sh"
need git make clang cmake

mkdir project && cd project
cat >weight.c <<'END'
double weight(double x)
{
    return 0.5 * x;
}
END
cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
double weight(double x);

static void product(int n, double a[n][n], double c[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += weight(a[i][k]) * a[k][j];
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 200;
    double (*a)[n] = calloc(n, sizeof *a), (*c)[n] = calloc(n, sizeof *c);
    for (int i = 0; i < n * n; i++)
        a[i / n][i % n] = i % 13;
    product(n, a, c);
    printf("%.17g\n", c[n / 2][n / 3]);
    return 0;
}
END
cp -r . ../twin
commit() { git add ./*.c && git -c user.name=test -c user.email=test@localhost commit -qm "$1"; }
edit() { sed -i "$2" "$1" "../twin/$1"; }
assert_like_twin() {
    "$1" -O2 -ffp-contract=off main.c weight.c -o ../ours
    "$1" -O2 -ffp-contract=off ../twin/main.c ../twin/weight.c -o ../theirs
    assert_equal "$(../ours 300) $(../ours 3)" "$(../theirs 300) $(../theirs 3)"
}
git init -q . && commit original

run whet optimize main.c weight.c --args 500 --budget 6 --patch-only
assert_json whet-out/result.json '.hunks[0] | .name == "product_tuned" and .saved > 0.1 and .lines_added > 4'
assert_contains whet-out/recipe.lua 'Tuned under: main.c weight.c --args 500'
run whet apply main.c --with weight.c --recipe whet-out/recipe.lua
assert_same stdout whet-out/src/main.c
git apply whet-out/hunks/product_tuned.patch
assert_equal "$(sed -n '/^static void product/,/^}/p' main.c | wc -l)" 10
commit tuned
rm -r whet-out
run whet check
assert_like_twin cc

edit main.c '0,/c\[i\]\[j\] += weight/s//c[i][j] -= weight/'
run_status 1 whet check
assert_contains stderr 'main.c:8:5: error: this code was edited'
printf 'all: ; touch built\nclean: ; rm -f built\ninclude %s\n' "$ROOT/packaging/whet.mk" >Makefile
run_status 2 make WHET="$WHET"
run make WHET="$WHET" clean
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(year C)
set(WHET_EXECUTABLE $WHET)
include($ROOT/packaging/whet-config.cmake)
add_executable(year main.c weight.c)
whet_check(year)
END
run cmake -B ../build
! cmake --build ../build >stdout 2>&1 || fail "CMake built stale code"
assert_contains stdout '[stale]'
run whet refresh
assert_contains stdout 'main.c: product_tuned: refreshed'
run make WHET="$WHET"
run cmake --build ../build
assert_like_twin cc
commit edited

edit weight.c 's/0.5/0.25/'
edit main.c '1i /* The second edition. */'
run_status 1 whet check
assert_contains stderr 'from weight.c was changed'
run env -C .. "$WHET" refresh project/main.c
assert_like_twin cc

# The test no longer compiles once a variable has another name.
edit main.c '/^static void product/s/ c\[n/ out[n/; 0,/c\[i\]\[j\] -= weight/s//out[i][j] -= weight/'
run whet refresh --cc clang
assert_contains main.c '--cc clang'
assert_contains main.c 'product_tuned(n, a, out)'
run whet check
assert_like_twin clang

# An edit that forbids the rewrite leaves the loop plain.
cp main.c ../kept.c
sed -i '0,/out\[i\]\[j\] -= weight/s//if (!k) puts(""); else &/' main.c
run whet refresh --args 20
assert_contains stdout 'product_tuned: '
run whet check
cp ../kept.c main.c

run whet revert
assert_same main.c ../twin/main.c

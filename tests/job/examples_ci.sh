#!/bin/bash
# The make and CMake examples are optimized by their own builds, which leave their trees alone.
. "$(dirname "$0")/../support/lib.sh"
need make cmake c++ patch

# check EXAMPLE FILE BUILD RUN
check() {
    cp -r "$ROOT/examples/$1" .
    (cd "$1" && whet optimize --build "$3" --run "$4" --trials 2 -o "../$1-out" >"../$1.txt")
    diff -r "$ROOT/examples/$1" "$1"
    assert_json "$1-out/result.json" ".files == [\"$2\"]"
    patch -s -d "$1" -p1 <"$1-out/changes.patch"
    assert_same "$1/$2" "$1-out/src/$2"
}

echo '1024 16' >small.txt
check heat src/step.c make "./heat $PWD/small.txt"
assert_contains heat.txt profile.txt
check blur lib/filter.c 'cmake -B build && cmake --build build' 'build/blur 512'

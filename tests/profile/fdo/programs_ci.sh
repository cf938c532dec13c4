#!/bin/bash
# Feedback for other languages, builds, compilers and collectors.
. "$(dirname "$0")/common.sh"
need g++ gfortran make clang clang-19 gcc-11
cp "$HERE"/data/*.* .

whet fdo collatz.f90 --budget 0 --json >fortran.json
build_as_told fortran.json -o collatz
assert_matches <(./collatz) 350

for compiler in g++ clang++-19; do
    whet fdo shapes.cpp measure.cpp --cc $compiler --flags '-O2 -pthread' --budget 0 --json >cxx.json
    build_as_told cxx.json -o shapes
done
assert_matches whet-out/fdo/samples.prof '^_Z7measurel:[1-9]'

whet fdo sorter.c --cc gcc-11 --args '3000000 256' --budget 0 --json >old.json
build_as_told old.json -c -o sorter.o
assert_equal "$(section_of right sorter.o)" .text.unlikely

# The user's own build, with a shared library, and both ways to spell a path.
mkdir -p tree/objects
cp shapes.* measure.cpp tree
cd tree
cat >Makefile <<'END'
objects/shapes: objects/shapes.o objects/libmeasure.so
	$(CXX) $(EXTRA) -pthread $< -Lobjects -lmeasure -Wl,-rpath,'$$ORIGIN' -o $@
objects/shapes.o: shapes.cpp
	cd objects && $(CXX) -O2 $(EXTRA) -c ../shapes.cpp -o ../objects/shapes.o
objects/libmeasure.so: measure.cpp
	$(CXX) -O2 $(EXTRA) -fPIC -c $(CURDIR)/measure.cpp -o $(CURDIR)/objects/measure.o
	$(CXX) $(EXTRA) -shared objects/measure.o -o $@
END
for compiler in g++ clang++; do
    whet fdo --build "make CXX=$compiler" --run objects/shapes --train objects/shapes --budget 0 \
        --json >../made.json
    assert_json ../made.json '.flags | index("-Wno-missing-profile") == null'
    run make -B CXX=$compiler EXTRA="-Werror $(jq -r '.flags | join(" ")' ../made.json)"
    assert_equal "$(cat stderr)" ''
    assert_contains <(objdump -h objects/measure.o) .text.hot
    assert_json whet-out/fdo/profile.json '.sources | keys == ["measure.cpp", "shapes.cpp", "shapes.h"]'
    run whet fdo --verify whet-out/fdo
done
cd ..

# Each collector's largest count is an estimate of the 40 million rounds: not it, but near it.
for way in bursty 'uniform --rate 0.5' timer; do
    read -ra words <<<"$way"
    run whet fdo sorter.c --flags -O2 --args '1000 1' --train '40000000 256' --collect "${words[@]}" \
        --budget 0
    largest=$(counters whet-out/fdo/sorter.gcda | sort -n | tail -1)
    ((largest != 40000000 && largest > 2000000 && largest < 800000000)) ||
        fail "$way counted $largest"
done

for compiler in gcc clang; do
    whet fdo sorter.c --cc $compiler --args '5000000 250' --baselines --budget 0.01 --json >all.json
    assert_json all.json '[.baselines | .raw, .instrumented, .collecting, .instrumenting | .runs] == [2, 2, 2, 2]'
done
run_status 1 whet fdo sorter.c --cc clang --args '1 1'
assert_contains stderr 'too few samples'
run_status 1 whet fdo sorter.c --args '1000 1' --train ''
assert_contains stderr 'exited with status 3'

whet fdo sorter.c --args '300000 250' --study --seeds 1 --budget 600 --json >study.json
assert_json study.json '.timed == 10 and all(.rates[] | .raw, .rectified; .speedup.runs >= 2)'
assert_json study.json '.correlation.overlap | fabs <= 1'

# After a rewrite, the profile fits the patched file.
cat >columns.c <<'END'
#include <stdio.h>
static double image[1500][1500];
int main(void)
{
    for (int round = 0; round < 6; round++)
        for (int x = 0; x < 1500; x++)
            for (int y = 0; y < 1500; y++)
                image[y][x] = 0.5 * image[y][x] + x;
    printf("%g\n", image[700][800]);
}
END
run whet optimize columns.c --fdo --budget 2 -o tuned
assert_contains stdout 'with compiler feedback'
assert_contains tuned/report.html 'With compiler feedback'
if [[ -s tuned/changes.patch ]]; then
    run_status 1 whet fdo --verify tuned/fdo
    patch -s -p1 <tuned/changes.patch
fi
run whet fdo --verify tuned/fdo
jq .fdo tuned/result.json >tuned.json
build_as_told tuned.json -o columns

#!/bin/bash
# Rectifying .gcda files that exist, and what is said of those that cannot be used.
. "$(dirname "$0")/common.sh"
cp "$HERE/data/sorter.c" .
mkdir own
gcc -O2 -fprofile-generate -ftest-coverage -c sorter.c -o own/sorter.o
gcc -fprofile-generate own/sorter.o -o counting
for rounds in 3000 5000 70000; do
    rm -f own/sorter.gcda
    ./counting $rounds 256 >/dev/null
    cp -r own exact$rounds
done

# An exact profile stays as it is, with its value profiles.
run whet fdo --rectify own --json
assert_json stdout '[.errors[]] == [0, 0, 0] and .routines >= 3'
assert_equal "$(counters whet-out/fdo/sorter.gcda)" "$(counters own/sorter.gcda)"
assert_contains <(gcov-dump whet-out/fdo/sorter.gcda) time_profiler

# The counter of 69929 is made too large for the others, which gcc refuses.
use() {
    cp "$1" own/sorter.gcda
    gcc -O2 -fprofile-use -Werror -c sorter.c -o own/sorter.o
}
cp own/sorter.gcda exact.gcda
LC_ALL=C sed 's/\x29\x11\x01\x00/\x29\x11\x02\x00/' exact.gcda >damaged.gcda
run_status 1 use damaged.gcda
assert_contains stderr 'corrupted profile'
run whet fdo --rectify own --no-inconsistency --json -o left
assert_json stdout '.errors.inconsistent > 0'
assert_equal "$(counters left/fdo/sorter.gcda)" "$(counters damaged.gcda)"
run whet fdo --rectify own --rate 0.5 --exact exact3000 --exact exact5000 --json
assert_json stdout '.errors.inconsistent > 0 and .errors.zero_count > 0 and .groups > 0'
run use whet-out/fdo/sorter.gcda

refused() {
    run_status 1 whet fdo --rectify own -o none "${@:2}"
    assert_contains stderr "$1"
    [[ ! -e none ]] || fail 'a profile was written all the same'
}
head -c 50 exact.gcda >own/sorter.gcda
refused 'own/sorter.gcda: it is damaged or cut short'
{ printf 'adcg*12Z'; tail -c +9 exact.gcda; } >own/sorter.gcda
refused 'format version, 5a32312a, is unknown'
echo 'some text' >own/sorter.gcda
refused 'not a .gcda file'
cp exact.gcda own/sorter.gcda
sed -i '1i /* One more line. */' sorter.c
gcc -O2 -fprofile-arcs -ftest-coverage -c sorter.c -o own/sorter.o
cp exact.gcda own/sorter.gcda
refused 'it is stale'
rm own/sorter.gcda
refused 'holds a .gcda file'
gcc -fprofile-generate own/sorter.o -o counting
./counting 3000 256 >/dev/null
refused 'exact3000/sorter.gcda: it is stale' --exact exact3000
rm own/sorter.gcno
refused '-ftest-coverage'

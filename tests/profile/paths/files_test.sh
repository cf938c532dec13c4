#!/bin/bash
# Saving and merging, exports, routines that must be cut, and usage errors.
. "$(dirname "$0")/../../support/lib.sh"
need dot

cp "$HERE/data/published.c" a.c
run whet paths a.c -k 4 -o one.paths --dot graph.dot --lcov lines.info
dot -Tplain graph.dot >plain
assert_contains plain 'p1: 6'
assert_matches lines.info '^DA:10,6$'
assert_matches lines.info '^BRDA:13,[0-9]+,0,13$'

run whet paths a.c -k 2 --no-run --merge one.paths --merge one.paths --json
assert_json stdout '.runs == 2 and ([.routines[0].sequences[].count] == [12, 12, 6, 6, 6, 4, 2, 2, 2, 2])'
run_status 1 whet paths a.c -k 5 --merge one.paths
assert_contains stderr 'was made with -k 4'
jq '.routines[0].forest[0] = 99' one.paths >damaged.paths
run_status 1 whet paths a.c --merge damaged.paths
assert_contains stderr 'is damaged'
sed -i 's/sum += 1/sum -= -1/' a.c
run_status 1 whet paths a.c --merge one.paths
assert_contains stderr 'was made from other source'

run_status 1 whet paths a.c --routine repaly
assert_contains stderr "did you mean 'replay'"
run_status 1 whet paths a.c -o a.c
assert_contains stderr 'would overwrite'
run_status 2 whet paths a.c -k 0

{
    echo 'int main(void) { int sum = 0; for (int i = 0; i < 100; i++) {'
    for n in {2..81}; do echo "sum += i < $n ? 1 : 0;"; done
    echo '} return sum != 3320; }'
} >wide.c
run whet paths wide.c --flags -O0 --json
assert_json stdout '.routines[0] | (.cuts | length > 0) and
    [.edges[] | select(.outcome == "true" and .line > 1) | .count] == [range(2; 82)]'

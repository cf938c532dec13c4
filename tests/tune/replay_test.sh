#!/bin/bash
# A replay sees the program's data however it is stored, and notices a variant that writes anything
# else. A replay that does not reproduce the program's own results would show as not_replayed.
. "$(dirname "$0")/../support/lib.sh"

cp "$HERE"/data/{storage.*,threads.c} .

# tune_spoilt FILE [FLAG]: leaves in `found` each spoilt nest's routine and what its one trial came to.
tune_spoilt() {
    run whet tune "$1" --flags "-O1 ${2:-}" --recipe "$HERE/data/spoil.lua" --json
    assert_json stdout '.changed == false'
    assert_json stdout '[.nests[] | select(.trials[0].end == "differed") | .not_replayed | values] == []'
    jq -r '.nests[] | select(.trials[0].end == "differed") | "\(.routine): \(.trials[0].detail)"' \
        stdout >found
}

# As Windows saves it.
sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' storage.c storage.cpp
tune_spoilt storage.c
assert_contains found 'members: 576 of 600 elements differ'
assert_contains found 'table: 576 of 576 elements differ'
assert_contains found 'objects: 552 of'
assert_contains found 'overlap: 30 of 30 elements differ'
assert_contains found 'result: 1 of 1 elements differ'
assert_contains found 'sizes: 41000 of 41000 elements differ'
assert_contains stderr 'a variant gives different results'

reproducer=$(sed -n 's/^table: .*; see //p' found)
run sh "$reproducer/run.sh"
assert_matches stdout ' 576 576 '
echo '/* my own probe */' >>"$reproducer/variant.c"

tune_spoilt threads.c -fopenmp
assert_contains found 'shared: 4096 of 4096 elements differ'

tune_spoilt storage.cpp -O0
assert_contains found 'member: 100 of 100 elements differ'
assert_contains found 'accessor: 100 of 100 elements differ'
assert_contains found 'nested: 35 of 35 elements differ'

tune_spoilt storage.f90
assert_contains found 'assumed_shape: 25 of 29 elements differ'
assert_contains found 'components: 36 of 36 elements differ'
assert_contains found 'module_data: 1 of 1 elements differ'
tune_spoilt storage.f
assert_contains found 'OLD: 20 of 20 elements differ'

# A reproducer that the user has edited stays, and later ones go beside it.
assert_contains "$reproducer/variant.c" 'my own probe'
[[ -f $reproducer-2/run.sh ]] || fail "no later reproducer had that name"

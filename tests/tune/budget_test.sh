#!/bin/bash
# With no time at all, the hottest nests still get a trial, and the others say why they got none.
. "$(dirname "$0")/../support/lib.sh"

{
    echo '#include <stdio.h>
double x[4000];
int main(void) {'
    for size in 4 4 4000 4 4000 4000; do
        echo "for (int t = 0; t < $size / 2; t++) for (int i = 0; i < $size; i++) x[i] += 1;"
    done
    echo 'for (volatile int i = 0; i < 9000000; i++) {} return puts(x[1] ? "done" : "") < 0; }'
} >six.c
echo 'whet.version(1)
for line = 4, 9 do
  whet.nest({ name = "n" .. line, routine = "main", line = line }, function() whet.switch("idle") end)
end' >six.lua
run whet tune six.c --flags -O0 --recipe six.lua --budget 0 --json
jq '[.nests[] | select(.name)] | sort_by(.line)' stdout >nests
assert_json nests 'map(.trials | length) == [0, 0, 1, 0, 1, 1]'
assert_json nests '.[0].reason | contains("--budget")'

#!/bin/bash
# Two versions of a nest run in copies of the process. Any memory that they leave different counts,
# but their temporaries do not, and the program itself runs each call once.
. "$(dirname "$0")/../support/lib.sh"

cc -D_GNU_SOURCE -fopenmp -I"$ROOT/runtime/replay" "$HERE/data/forks.c" "$ROOT/runtime/replay/bits.c" \
    -lm -ldl -o forks
export WHET_CAPTURE_FOLDER=$PWD WHET_BITS_SECONDS=60 LD_BIND_NOW=1 OMP_NUM_THREADS=1
export GLIBC_TUNABLES=glibc.pthread.rseq=0

for name in equal own-static; do
    assert_equal "$(./forks $name)" "$name: 2 same; 18 0"
done
for name in last-bit stray missed static stack scalar recursive; do
    assert_equal "$(./forks $name)" "$name: 1 different; 18 0"
done
assert_equal "$(./forks varying)" 'varying: 2 varying; 18 0'
assert_equal "$(./forks shared)" 'shared: 1 failed; 18 2'

# The sides start threads of their own if they may, and do without those that the program has.
assert_equal "$(OMP_NUM_THREADS=2 ./forks equal)" 'equal: 2 same; 18 0'
assert_equal "$(WHET_BITS_THREADS=2 ./forks stack)" 'stack: 1 different; 18 0'
[[ $(WHET_BITS_THREADS=2 ./forks equal) =~ ^equal:(\ [12]\ same(-results)?)+\;\ 18\ 0$ ]] ||
    fail 'threads of the sides pass for a difference'

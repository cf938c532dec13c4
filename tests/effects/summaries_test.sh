#!/bin/bash
# What a call does is read from its body, in whichever of the program's files that is.
. "$(dirname "$0")/../support/lib.sh"

cp "$HERE"/data/summaries/* .

# Exactly the loops above a line that is marked "parallel" are.
assert_parallel_as_marked() {
    run whet analyze "$@" --json
    assert_equal "$(jq '.loops[] | select(.parallel) | .line + 1' stdout)" \
        "$(grep -n parallel "$1" | cut -d: -f1)"
    assert_json stdout '.assumptions == []'
}

run whet analyze main.c --json
assert_json stdout '[.loops[].parallel] | any | not'
assert_parallel_as_marked main.c --with physics.c --with basics.c
assert_parallel_as_marked main.f90 --with physics.f90 --with basics.f
assert_parallel_as_marked overloads.cpp --with model.cpp

# Of two bodies with one name, the worse counts.
echo 'int n; double energy(double x) { return x + n++; }' >other.c
run whet analyze main.c --with physics.c --with basics.c --with other.c --json
assert_json stdout '.loops[0].parallel | not'

run whet apply main.c --with physics.c --with basics.c -o threads.c \
    --passes 'parallelize(least-work=0)'
assert_equal "$(grep -c 'omp parallel' threads.c)" 2
assert_same_behaviour main.c threads.c physics.c basics.c unseen.c

# Arguments' elements and globals, in another file.
assert_parallel_as_marked kernels.c --with callees.c
run whet apply kernels.c --with callees.c -o threads.c --passes 'parallelize(least-work=0)'
assert_equal "$(grep -c 'omp parallel' threads.c)" 4
assert_same_behaviour kernels.c threads.c callees.c

# A chain of calls through twenty files.
chain=()
for link in {1..20}; do
    body="call s$((link + 1))(x)"
    ((link < 20)) || body='x = x + 1'
    printf 'subroutine s%d(x)\n%s\nend\n' "$link" "$body" >"s$link.f90"
    chain+=(--with "s$link.f90")
done
printf 'real a(9)\ndo i = 1, 9\ncall s1(a(i)) ! parallel\nend do\nend\n' >chain.f90
assert_parallel_as_marked chain.f90 "${chain[@]}"

run whet plan main.c physics.c basics.c unseen.c --threads 2
assert_contains stdout 'line = 9,'

run_status 1 whet analyze main.c --with absent.c
assert_contains stderr 'there is no file absent.c'

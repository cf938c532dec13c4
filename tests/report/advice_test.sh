#!/bin/bash
# Following each kind of advice removes the obstacle and leaves the program's output as it was.
. "$(dirname "$0")/../support/lib.sh"
cp "$HERE/data/advice.c" .

run whet analyze advice.c --json
assert_json stdout '[.loops[] | select(.remedies != []) | {(.routine): [.remedies[].name]}] | add |
    .unseen == ["pure(magnitude)"] and .total == ["--reassociate"] and .mixed == ["distribute"]'

# Nothing is advised for allocation, sorting or random numbers, and the reason names the cause.
assert_json stdout '[.loops[] | select(.routine == "stateful")] | length == 8 and
    all(.remedies == [] and (.reasons[0] | test("pure|inline|reassociate|expand") | not))'
assert_contains stdout "the call to 'malloc' allocates or frees memory"
assert_contains stdout "the call to 'rand' advances a random-number generator"

run whet apply advice.c --threads 2 -o refused.c --passes 'parallelize(routine=gather),
    parallelize(routine=moving), interchange(routine=temporary), expand(routine=calling)'
assert_same advice.c refused.c
assert_contains stderr 'if they never are, state the fact disjoint(to, from)'
assert_contains stderr 'index a fixed array instead'
assert_contains stderr 'apply expand and distribute first'
assert_contains stderr 'cannot rewrite; inline it'

sed -E 's|^.*/\* advised:(.*) \*/$|\1|' advice.c >advised.c
run whet apply advised.c --threads 2 --reassociate -o followed.c --passes '
    inline(routine=calling), expand(routine=calling), distribute(routine=mixed),
    expand(routine=temporary), distribute(routine=temporary), interchange(routine=temporary)'
assert_contains stderr 'reordered the loops to j, i'
assert_equal "$(grep -c 'expand: .*\[applied\]' stderr)" 2

run whet analyze followed.c --reassociate --json
assert_json stdout '[.loops[] | select(.parallel) | .routine] |
    contains(["unseen", "gather", "total", "mixed", "moving"])'
run whet apply followed.c --threads 2 --reassociate -o threaded.c --passes 'parallelize(least-work=0)'
assert_contains stderr 'assumed without proof: pure(magnitude)'
assert_contains stderr 'assumed without proof: disjoint(to, from)'
assert_same_behaviour advice.c threaded.c

# A fact is offered only with all the others that it takes, and not if the loop would stay serial.
cat >pairs.c <<'END'
void both(int n, double *to, const double *from, const double *more)
{
    for (int i = 0; i < n; i++)
        to[i] += from[(int)to[i] % 4] + more[(int)to[i] % 4];
}
void carried(int n, double *to, const double *from)
{
    for (int i = 1; i < n; i++)
        to[i] += from[(int)to[i - 1] % 4];
}
END
run whet analyze pairs.c --json
assert_json stdout '[.loops[].reasons[0] | [scan("disjoint")] | length] == [2, 0]'
run whet apply pairs.c --threads 2 --passes 'parallelize(routine=carried)' -o refused.c
assert_contains stderr 'may be the same memory'
assert_lacks stderr 'state the fact'

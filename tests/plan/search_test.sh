#!/bin/bash
# Obstacles suggest moves, the compiler's report ranks the plans, and the plans with moves are right.
. "$(dirname "$0")/../support/lib.sh"

cp "$HERE/data/obstacles.c" .
run whet plan obstacles.c --paths-k 0 -o plan.lua

# plans_of NEST: its plans in order, one a line, into a file of its name.
plans_of() {
    sed -n "/name = \"$1\"/,/^end)/s/.*if plan == \"\(.*\)\" then/\1/p" plan.lua >"$1"
}
for nest in triples_10 modes_18 pairs_28; do
    plans_of $nest
    assert_equal "$(sort $nest | uniq -d)" ''
done

# A move stands before a strategy only where it changes what that can do.
assert_matches triples_10 '^unroll\+lanes$'
assert_matches modes_18 '^select\+plain$'
assert_lacks triples_10 select
assert_lacks modes_18 unroll

# A short loop is planned with the one around it, which the model refuses.
assert_matches stderr 'obstacles.c:31:.*\[in-region\]'

# The exit from the loop keeps it scalar, so the plan that counts on vectors comes last.
assert_matches plan.lua 'vectorizes 0 loops of the plan unroll\+plain'
assert_equal "$(tail -n 1 pairs_28)" unroll+plain
assert_matches plan.lua 'vectorizes 1 loop of the plan select\+plain'

run whet apply obstacles.c --recipe plan.lua -o planned.c \
    --set triples_10.plan=unroll+lanes --set modes_18.plan=select+plain --set pairs_28.plan=unroll+plain
for pass in unroll if-convert vectorize; do
    assert_matches stderr "$pass: .*applied"
done
assert_same_behaviour obstacles.c planned.c

# A hot inner loop brings the loop around it, which has next to no time of its own.
cp "$HERE/data/rows.c" .
run whet plan rows.c --flags -O1 --paths-k 0 -o plan.lua
assert_contains plan.lua 'routine = "add_to_rows", line = 10,'
assert_contains plan.lua 'nest:try("induction")'
assert_contains plan.lua 'plan == "jam"'

# If the first steps remove what the model refused, the reason is what still stands in the way.
cat >walk.c <<'END'
double a[99], sum;
int main(int n, char **words) {
    const double *p = a;
    for (int i = 0; i < n; i++)
        sum = sum * *p++;
}
END
run whet plan walk.c --paths-k 0
assert_contains stderr '[dependence]'

#!/bin/bash
# The planner offers what suits each kind of nest first, and every plan that it offers is right.
. "$(dirname "$0")/../support/lib.sh"

cp "$HERE/data/kinds.c" .
run whet plan kinds.c -o plan.lua
record_output kinds.c expected.txt -DSMALL

# The plans of the nest in a routine, one a line.
plans_of() {
    sed -n "/routine = \"$1\"/,/local plan/p" plan.lua | tail -n 1 | sed 's/.*{//' | grep -o '[a-z]\+'
}

for pair in product:registers solve:blocks smooth:sweeps align:diagonals paths:split; do
    routine=${pair%:*}
    assert_equal "$(plans_of "$routine" | head -n 1)" "${pair#*:}"
done

for plan in $(plans_of align); do
    nest=$(grep -o 'align_[0-9]\+' plan.lua)
    run whet apply kinds.c --recipe plan.lua --set "$nest.plan=$plan" -o planned.c
    assert_contains stderr '[applied]'
    assert_prints planned.c expected.txt -DSMALL
done

# A dependence that runs forward is left to the compiler, which vectorizes such a loop by itself.
cat >ahead.c <<'END'
float a[999], b[999];
int main(void) {
    for (int i = 0; i < 998; i++) {
        a[i] = b[i] * 2;
        b[i] += a[i + 1];
    }
}
END
run whet plan ahead.c
assert_contains stdout '{ "untie"'

# A product that is spread over a deeper nest reaches the register tile.
cp "$HERE/data/tensor.c" .
record_output tensor.c tensor.txt
run whet plan tensor.c -o plan.lua
run whet apply tensor.c --recipe plan.lua --set contract_7.plan=tensor -o planned.c
assert_contains stderr 'in registers [applied]'
assert_prints planned.c tensor.txt

# Threads share the loops around those products, which are too small to share one by one.
run whet plan tensor.c --threads 2 -o plan.lua
run whet apply tensor.c --threads 2 --recipe plan.lua --set contract_7.plan=tensor -o planned.c
assert_contains stderr 'in registers [applied]'
assert_contains stderr 'parallelized a'
assert_prints planned.c tensor.txt -fopenmp

# Threads take nothing away: an innermost loop keeps its vectors.
run whet plan kinds.c --threads 2 -o plan.lua
assert_equal "$(plans_of paths | head -n 1)" split

# What whet wrote is not planned again, also where it starts with a declaration or is in fixed form.
cat >fixed.f <<'END'
      program p
      real a(300,300)
      do 10 i = 1, 300
      do 10 j = 1, 300
   10 a(i,j) = i + j
      print *, a(3,4)
      end
END
run whet apply fixed.f --passes tile,name-sizes -o tiled.f
run whet plan tiled.f
assert_contains stderr '[rewritten]'

cat >idle.c <<'END'
float a[9];
int n = 4;
int main(void) {
    for (int i = 0; i != n; i += 2)
        a[i] = 0;
}
END
run whet plan idle.c
assert_contains stderr '[nothing-to-gain]'

# A plan that gets only at the copy beside the real work ranks after those that get at the work.
cp "$HERE/data/core.c" .
run whet plan core.c --paths-k 0 -o plan.lua
sed -n 's/.*if plan == "\(.*\)" then/\1/p' plan.lua | grep -x 'jam\|apart' >order
assert_equal "$(head -n 1 order)" apart

#!/bin/bash
# What is kept: a winner that is the same and faster on every workload, and nothing else.
. "$(dirname "$0")/../support/lib.sh"

cp "$HERE/data/columns.c" "$HERE/data/order.lua" .

run whet tune columns.c --flags -O1 --recipe order.lua --set sweep.size=512 --workload '40 300' --json
assert_json stdout '.changed and .speedup.runs >= 2 and .speedup.low <= .speedup.ratio'
assert_json stdout '.nests[0] | .settings["sweep.plan"] == "turn" and .speedup.low > 1'
assert_json stdout ".nests[0].elements_compared == $((511 * 1024 + 512 + 299 * 1024 + 300))"
assert_json stdout '[.nests[0].trials[].detail] == ["the same as the original", null]'
assert_json stdout 'any(.checks[]; startswith("workload 2: the whole program"))'

# The other way round it can only lose.
sed 's/int j = 0; j < n; j++/int I = 0; I < n; I++/; s/int i = 0; i < n; i++/int j = 0; j < n; j++/; s/\bI\b/i/g' \
    columns.c >rows.c
sed 's/t:i:j/t:j:i/' order.lua >wrong_way.lua
run whet tune rows.c --flags -O1 --recipe wrong_way.lua --set sweep.size=512 --json
assert_json stdout '(.changed | not) and (.nests[0].reason | contains("no faster"))'
assert_json stdout '.nests[0].reason | test("^its only variant \\(.+\\) was no faster(: it ran at [0-9.]+x|, and was stopped early)(; it is bound by .+)?$")'

# A fault that only a call which was not saved meets is caught in the whole program.
cat >late.c <<'END'
#include <stdio.h>
double x[2000];
void scale(double gain, double offset) {
    for (int t = 0; t < 300; t++)
        for (int i = 0; i < 2000; i++)
            x[i] = x[i] / gain / gain / gain + offset;
}
int main(void) {
    scale(1, 2), scale(1, 2), scale(2, 2);
    printf("%g\n", x[5]);
}
END
cat >late.lua <<'END'
whet.version(1)
whet.pass({ name = "guess", pattern = "$x = $x / $g / $g / $g + $o;", template = "$x += $o;" })
whet.nest({ routine = "scale" }, function(nest) nest:apply("guess") end)
END
run whet tune late.c --flags -O1 --recipe late.lua --json
assert_json stdout '(.changed | not) and (.nests[0].reason | contains("gives other results"))'

# Ctrl-C ends the search, and its best variant is still checked and handed over.
sed 's/^end)/  whet.integer("idle", 1, 1000, 1)\n&/; s/"keep", "turn"/"turn"/' order.lua >endless.lua
set -m
"$WHET" tune columns.c --flags -O1 --recipe endless.lua --budget 500 --json -o stopped >stdout 2>stderr &
until whet trials stopped/trials.db 2>/dev/null | grep -q '"measured"'; do
    kill -0 $! || fail "whet ended before its first trial" stderr
    sleep 0.1
done
kill -INT $!
wait $! || true
assert_json stdout '.interrupted and .changed and .nests[0].elements_compared > 0'

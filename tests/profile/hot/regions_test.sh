#!/bin/bash
# Time is shown for the region that a rewrite could shorten, and a region has one entry in a result.
. "$(dirname "$0")/../../support/lib.sh"
cp "$HERE/data/regions.c" .

run whet profile regions.c --flags -O1 --no-trips --json
assert_json stdout '[.nests[] | {(.routine): .}] | add | .series.share > 0.08 and
    .calls_helper.share < .series.share and .calls_helper.inclusive_share >= .series.share'
assert_json stdout '[.nests[] | select(.routine == "three_trips") | .line] == [22]'
assert_json stdout 'any(.elsewhere[]; (.name | test("qsort.* in sorts")) and .share > 0.05)'
assert_json stdout 'all(.nests[]; .routine != "main" or .share < 0.05)'

echo 'whet.version(1) whet.nest({ routine = "main", line = 43 }, function(nest) end)' >idle.lua
run whet tune regions.c --flags -O1 --recipe idle.lua
assert_matches stdout '^ +(9[0-9]|100)\.[0-9]%  regions.c:43-48 in main'
assert_contains stdout 'in nests and libraries that it holds or calls'

# A loop that makes several calls of a nest is planned before it, while that can still be inlined.
cat >steps.c <<'END'
double a[600][600], b[600][600];
static void sweep(double y[600][600], double x[600][600])
{
    for (int i = 1; i < 599; i++)
        for (int j = 1; j < 599; j++)
            y[i][j] = x[i - 1][j] + x[i + 1][j];
}
int main(void)
{
    for (int t = 0; t < 150; t++) {
        sweep(b, a);
        sweep(a, b);
    }
    return a[5][5] > 0;
}
END
run whet plan steps.c --flags -O1
assert_equal "$(grep -o 'nest({ name = "[a-z]*' stdout | cut -d'"' -f2 | xargs)" 'main sweep'

# So is one that calls across files, even if it runs until a test says stop.
sed -n '2,7 { s/^static //; p }' steps.c >sweep.c
sed -i '3,7d; 2s/^static \(.*\)/\1;/; s/t < 150/t < 150 \&\& a[1][1] < 9/' steps.c
run whet profile steps.c sweep.c --flags -O1 --no-trips --json
assert_json stdout 'any(.nests[]; .routine == "main" and .inclusive_share > 0.8)'

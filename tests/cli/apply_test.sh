#!/bin/bash
# whet apply: where the result goes, pass files, and looking between passes.
. "$(dirname "$0")/../support/lib.sh"

cat >a.c <<'END'
int printf(const char *, ...);
static double grid[9][9];
int main(void)
{
    for (int j = 0; j < 9; j++)
        for (int i = 0; i < 9; i++)
            grid[i][j] = (i + j) / 2.0;
    printf("%.2f\n", grid[8][3]);
    return 0;
}
END
cp a.c original.c

{ printf '\xef\xbb\xbf/* caf\xe9 */\r\n' && sed 's/$/\r/' a.c; } >saved.c
run whet apply saved.c
assert_same stdout saved.c

ln -s a.c link.c
run_status 2 whet apply a.c --passes interchange -o link.c
run_status 1 whet apply a.c --passes interchange -o /dev/full
echo kept >out.c
run_status 2 whet apply a.c --passes 'interchange,tile(sise=2)' -o out.c
assert_contains stderr "did you mean 'size'?"
assert_equal "$(cat out.c)" kept
assert_same a.c original.c

printf '# a strategy\r\ninterchange\r\nfuse\r\ntile size=4 routine=main\r\n' >passes.txt
run whet apply a.c --passes-file passes.txt --verify-each --print-after all --print-to steps --json -o out.c
assert_json stdout '[.steps[].pass] == ["interchange", "tile"] and .refusals[0].code == "no-target"'
assert_matches stderr '^a.c:5:5: remark: interchange: .* \[applied\]$'
assert_equal "$(grep -c 'whet: ' out.c)" 1
assert_same steps/03-tile-a.c out.c
assert_same_behaviour a.c out.c
run whet apply a.c --passes-file passes.txt --print-after interchange
assert_same stdout steps/01-interchange-a.c
run_status 2 whet apply a.c --passes tile --print-after fuse

chmod 640 a.c
run whet apply link.c --passes-file passes.txt --in-place
assert_same a.c out.c
assert_equal "$(stat -c %a a.c) $(readlink link.c)" '640 a.c'

cat >wrong.lua <<'END'
whet.pass({ name = "wrong", pattern = "$x = $y / 2.0;", template = "$x = $y / 2;" })
END
run whet passes --recipe wrong.lua
assert_matches stdout '^wrong .*unproven'
run_status 1 whet apply original.c --recipe wrong.lua --passes wrong -o never.c
assert_contains stderr 'an unproven pass changed what the program does'
[[ ! -e never.c ]] || fail 'a wrong result was written'
run_status 1 whet apply original.c --recipe wrong.lua --passes 'interchange,fuse,wrong,tile' --bisect
assert_contains stdout 'Step 3, wrong, is the first'
run whet apply original.c --passes interchange --bisect
assert_contains stdout 'No pass changes'

echo 'whet.nests({ least_share = 0.5 }, function(nest) print(nest:describe().share) end)' >hot.lua
echo '{"nests": [{"file": "original.c", "line": 6, "last_line": 7, "share": 0.75}]}' >profile.json
run whet apply original.c --recipe hot.lua --profile profile.json
assert_contains stderr 'remark: 0.75'
run_status 2 whet apply original.c --recipe hot.lua --profile profile.json --set rows=4
assert_contains stderr "no parameter 'rows'"

echo 'io.open("made", "w"):close()' >outside.lua
run_status 1 whet passes --recipe outside.lua
[[ ! -e made ]] || fail 'an untrusted recipe wrote a file'
run whet passes --recipe outside.lua --trust-recipe
[[ -e made ]] || fail 'a trusted recipe could not write a file'

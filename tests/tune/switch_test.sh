#!/bin/bash
# Nests that cannot be replayed share their builds and runs, and are ranked rightly on unequal calls.
. "$(dirname "$0")/../support/lib.sh"

bash "$HERE/data/many.sh" 6 128 >many.c
cat >many.lua <<'END'
whet.version(1)
for k = 1, 6 do
  whet.nest({ name = "step" .. k, routine = "step" .. k }, function(nest)
    local helper = whet.choice("plan", { "worse", "quick", "wait" })
    whet.pass({ name = "swap" .. k, pattern = "$y += slow($x);",
                template = helper == "wait" and "$y += wait($x, 40);" or "$y += " .. helper .. "($x);" })
    nest:apply("swap" .. k)
  end)
end
END
# It allows two builds with switches: one for all 18 trials, and one for the selection.
cat >counting-cc <<'END'
#!/bin/sh
for word; do
    case $word in *many.c) ! grep -q whet_variant "$word" || echo >>"$TMPDIR/switched" ;; esac
done
[ ! -e "$TMPDIR/switched" ] || [ "$(wc -l <"$TMPDIR/switched")" -le 2 ] || exit 1
exec cc "$@"
END
chmod +x counting-cc
run whet tune many.c --cc "$PWD/counting-cc" --flags '-O1 -DREST=2' --recipe many.lua --json
jq '[.nests[] | select(.name)]' stdout >nests
assert_json nests 'length == 6 and all(.[]; .not_replayed and .changed and [.settings[]] == ["quick"])'
assert_json nests 'all(.[].trials; length == 3 and .[0].speedup < .[2].speedup and .[1].speedup > 2)'
assert_json nests 'all(.[].trials[]; .switched)'

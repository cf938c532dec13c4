#!/bin/bash
# The published chains are reproduced, and Octave's model holds in a run.
. "$(dirname "$0")/../../support/lib.sh"

cp "$HERE/data/published.m" .
run whet explain published.m --model matlab-r2018b --no-run --json
jq -r '.statements[] | select(.line > 1 and .line < 9) | [.chain[] | .slice // "[\(.block | join(" "))]"] | join(" ")' stdout >chains
cat >expected <<'END'
[round] [sum]
[floor] [fix times] [sqrt] [plus]
[plus sin fix times floor]
A B [times atan2]
[log] [plus] C [plus]
A B C [plus plus]
B C [plus] A [plus]
END
assert_same chains expected
assert_json stdout '[.statements[].splits[]] == ["C(1:n)", "A(1:n)"]'
run whet explain published.m --model matlab-r2018b --no-run --trees
assert_contains stdout 'copy A(1:n)   <- splits a block'
echo "R = (A(1:n) < B(1:n)) + numel('</pre>');" >marked.m
run whet explain marked.m --model matlab-r2018b --no-run --html marked.html
assert_contains marked.html '<li><code class="step copy">A(1:n)</code></li>'
assert_contains marked.html '&lt;/pre&gt;'
run_status 2 whet explain marked.m --html marked.m

echo '{"version": 2}' >future.json
run_status 1 whet explain published.m --model future.json
assert_contains stderr '"version" is not 1'
run_status 2 whet explain

need octave-cli
echo 'R = [A, B] > 1;' >>published.m
run whet explain published.m --check --no-run --json
assert_json stdout '[.statements[] | select(.line > 1) | .check.holds] | length == 9 and all'
run whet explain published.m --model matlab-r2018b --check --no-run --json
assert_json stdout '[.statements[] | select(.line == 4) | .check.holds] == [false]'

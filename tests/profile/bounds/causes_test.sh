#!/bin/bash
# whet profile names what bounds each nest, and shows routines with their classes under their callers.
. "$(dirname "$0")/../../support/lib.sh"
cp "$HERE/data/causes.cpp" .

run whet profile causes.cpp --flags -O2 --no-trips --json --html page.html
assert_json stdout '[.nests[] | {(.routine): .bounds[0] | [.cause, .line]}] | add |
    .decay == ["libm", 15] and .allocate == ["allocation", 23] and .print == ["io", 29]'
assert_json stdout '.calls[0] | .name == "main" and
    ([.calls[].name] | contains(["model::Field::decay", "allocate", "print"]))'
assert_json stdout 'any(.calls[0].calls[] | select(.name == "print") | .calls[].name; test("fprintf"))'
assert_json stdout '.routines[] | select(.name == "main") | .inclusive_share > 0.9 and .share < 0.2'
assert_matches page.html '<title>model::Field::decay: [0-9.]+%'
assert_matches page.html '<a href="#nest-[0-9]"><code>causes.cpp:14-15</code>'
assert_contains page.html 'input or output'

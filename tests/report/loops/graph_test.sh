#!/bin/bash
# Graphviz reads the graph, and shows the user's text as it is.
. "$(dirname "$0")/../../support/lib.sh"

need dot
printf '%s\n' 'static int x[99], y[99];' 'void f(int n) {' 'for (int i = 1; i < n; i++) {' \
    $'x[i] = y[i - 1] + sizeof "\\n&lt; \xe9";' 'y[i] = x[i];' '}}' >loop.c
run whet analyze loop.c --dot
dot -Tsvg stdout >graph.svg 2>warnings
assert_equal "$(cat warnings)" ''
assert_contains graph.svg '\n&amp;lt;'
assert_contains graph.svg 'f, line 3: i is serial'
assert_matches stdout 's2 -> s1 .*flow y across i: .*distance \(1\)'
assert_matches stdout 's1 -> s2 .*flow x within i'

run_status 2 whet analyze loop.c --dot --json

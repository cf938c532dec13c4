#!/bin/bash
# Lines that end in a carriage return alone are refused in every language, and the cause is named.
. "$(dirname "$0")/../support/lib.sh"

printf '! sums\rdo i = 1, 3\r  s = s + i\rend do\rend\r' >old.f90
printf '// sums\rint f(int s) {\r  for (int i = 0; i < 3; i++) s += i;\r  return s;\r}\r' >old.c
printf '%% sums\rfor i = 1:3\r  s = i;\rend\r' >old.m
for file in old.f90 old.c old.m; do
    run_status 1 whet analyze $file
    assert_contains stderr 'line 1 ends with a carriage return alone'
    sed 's/\r/\r\n/g' $file >"new-$file"
    run whet analyze "new-$file" --json
    assert_json stdout '[.loops[].line] | . == [2] or . == [3]'
done
printf 's = 0;\r\nt = 1; %% and\rs = 2;\n' >mixed.m
run_status 1 whet apply mixed.m
assert_contains stderr 'line 2 ends with a carriage return alone'

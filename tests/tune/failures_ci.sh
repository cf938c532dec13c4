#!/bin/bash
# Variants that do not compile, crash or hang are recorded and skipped, in a replay and in a nest that
# has to be tried in the program.
. "$(dirname "$0")/../support/lib.sh"

cat >faults.lua <<'END'
whet.version(1)
local TEMPLATES = { unknown = "no_such_name();", crash = "abort();", hang = "for (k = 0; k < 2; k++) sleep_for_ever();",
  wrong = "$x -= $y;" }
whet.nest({ name = "sum", routine = "add" }, function(nest)
  local fault = whet.choice("fault", { "unknown", "crash", "hang", "wrong", "refused" })
  whet.require(fault ~= "refused", "not this one")
  whet.pass({ name = "fault", pattern = "$x += $y;", template = TEMPLATES[fault] })
  nest:apply("fault")
end)
END

# program SUBSCRIPT
program() {
    cat <<END
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
void sleep_for_ever(void) { while (clock() < CLOCKS_PER_SEC / 2) {} pause(); }
void no_such_name(void) __attribute__((error("it is never defined")));
int place[100];
double x[100];
void add(void) { for (int i = 0; i < 100; i++) x[$1] += i; }
int main(void) { for (int i = 0; i < 100; i++) place[i] = 99 - i; add(); printf("%g\n", x[7]); }
END
}

expected='["not-compiled", "crashed", "timed-out", "differed", "refused"]'
for subscript in 'i' 'place[i]'; do
    program "$subscript" >add.c
    run whet tune add.c --flags -O0 --recipe faults.lua --search exhaustive --json
    jq '.nests[] | select(.name == "sum")' stdout >nest
    assert_json nest "[.trials[].end | gsub(\"[_ ]\"; \"-\")] == $expected and (.changed | not)"
    assert_json nest '.trials[0].detail | contains("no_such_name")'
    assert_json nest "(.not_replayed == null) == (\"$subscript\" == \"i\")"
done
assert_json nest '.not_replayed | contains("depends on its data")'
assert_json nest '[.trials[].switched] == [false, true, true, true, false]'

echo 'whet.version(1) whet.nest({ routine = "add" }, function(nest) nest:aply("tile") end)' >typo.lua
run_status 1 whet tune add.c --recipe typo.lua
assert_contains stderr 'typo.lua:1'

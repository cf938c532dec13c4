#!/bin/bash
# No patch unless the plain build gains, and no timer that changes what it times.
. "$(dirname "$0")/verdicts.sh"

# The nest gets many times faster, but the program waits for a deadline.
stepper '#define FAST(x) (x)' 'struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    step();
    end.tv_nsec += 250000000;
    end.tv_sec += end.tv_nsec / 1000000000, end.tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);'
hurry -O1
assert_json stdout '(.changed | not) and .speedup == null and .rejected_speedup.runs >= 3'
assert_json stdout '.nests[0] | .speedup.ratio > 3 and (.reason | startswith("with it the whole program"))'
assert_json stdout '.verdict == if .rejected_speedup.high >= 1.03 then "inconclusive" else "no-gain" end'

# Here timers make the nest ten times slower. The profile gives that away.
stepper '#define FAST(x) (x)' 'delay *= getenv("WHET_CAPTURE_FOLDER") ? 10 : 1; step();'
hurry -O1
assert_json stdout '.changed and any(.caveats[]; startswith("step: a timer around it slows it"))'

# What the compiler knows of memory before a nest, it must still know behind the timer. A build in
# which it does not is slow here.
stepper '#define FAST(x) (__builtin_constant_p(size) ? (x) : slow(slow(x)))' 'step();'
hurry '-O2 -Wall -Wextra -Wpedantic -Werror'
assert_json stdout '.changed and .verdict == "faster" and .nests[0].speedup.ratio > 3'

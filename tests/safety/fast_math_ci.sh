#!/bin/bash
# A difference that only the user's -Ofast brings out is measured, and held to a tolerance.
. "$(dirname "$0")/verdicts.sh"

stepper '#ifdef __FAST_MATH__
#define FAST(x) ((x) * (1 + ERROR))
#else
#define FAST(x) (x)
#endif' 'step();'

hurry '-Ofast -DERROR=1e-3'
assert_json stdout '(.changed | not) and (.nests[0].reason | test("-Ofast.* 0.001 relative.*--tolerance"))'
assert_lacks stderr 'different results'

hurry '-O2 -ffast-math -DERROR=1e-9'
assert_json stdout '.changed and .largest_difference > 0.9e-9 and .largest_difference < 1.1e-9'
assert_json stdout 'any(.checks[]; endswith("1e-06 relative")) and any(.caveats[]; test("1e-09 relative.*-ffast-math"))'
assert_lacks stdout 'digit for digit'

hurry '-Ofast -DERROR=1e-9' --tolerance 1e-10
assert_json stdout '(.changed | not) and (.nests[0].reason | contains("1e-10 relative"))'

hurry '-Ofast -DERROR=1e-3' --tolerance 0.01
assert_json stdout '.changed and any(.caveats[]; contains("0.001 relative"))'

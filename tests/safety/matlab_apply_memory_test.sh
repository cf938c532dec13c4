#!/bin/bash
# Hundreds of MATLAB loops are rewritten in little memory, wherever they stand.
. "$(dirname "$0")/start.sh"

! grep -q __asan_init "$WHET" || skip 'AddressSanitizer reserves more addresses than any cap'

# check BEFORE AFTER: the lines around 600 loops.
check() {
    {
        printf '%s\nn = 100; x = 1:n; f = @(t) t + n;\n' "$1"
        for k in {1..600}; do
            printf 'r%d = zeros(1, n);\nfor k = 1:n\n  r%d(k) = f(x(k));\nend\n' "$k" "$k"
        done
        echo "$2"
    } >s.m
    run prlimit --as=300000000 "$WHET" apply s.m --passes vectorize -o out.m
    assert_equal "$(grep -c 'vectorized k' stderr)" 600
}

check '' ''
check 'function s()' 'end'
check 'for step = 1:3' 'disp(step); end'

#!/bin/bash
# shellcheck disable=SC2154 # lib.sh sets HERE
# check_operations STRIDE OPTIMIZATION: compiles the statements of data/operations.txt, with and
# without speculation, and holds them against Octave on values of every class and shape.

write_plain() {
    echo "function [r, has_run] = $1(which, a, b)"
    echo 'has_run = false;'
    echo 'for once = 1:1'
    echo 'switch which'
    awk '{ print "case " NR; print }' "$2"
    echo 'end'
    echo 'end'
    echo 'end'
}

# The plain loop that stays beside the call must not stand in for it.
check_statements() {
    write_plain plain "$1" >plain.m
    write_plain compiled "$1" >input.m
    run whet apply input.m --passes "compile(speculate=$2)" -o compiled.m
    sed -i 's/^ *% It has assigned.*/has_run = true;/; s/^else$/else\nerror("handed over");/' compiled.m
    run cc "$4" -ffp-contract=off -fno-builtin -fPIC -shared whet_input_*.c whet_mex.c -lm \
        -o "$(basename whet_input_*.c .c).mex"
    run octave-cli -qf --no-history --path "$HERE/data" --path "$HERE/../pass/data" \
        --eval "check_operations('$1', $3)"
    assert_matches stdout '^[1-9][0-9]{2,} runs of compiled code, 0 wrong$'
    rm whet_input_*
}

# A variable is a number only if no statement of the function treats it as an array.
check_operations() {
    check_statements "$HERE/data/operations.txt" false "$1" "$2"
    assert_lacks stdout 'always hands over'
    grep -E '^r = [^];{'\'']*;$' "$HERE/data/operations.txt" |
        grep -vE '\<a[(.][^ ^]|\<a\(|sum|prod|mean|any|all|norm|find|size|typecast' >scalars.txt
    check_statements scalars.txt true "$1" "$2"
}

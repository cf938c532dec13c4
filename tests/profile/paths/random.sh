#!/bin/bash
# check_random LANGUAGE SEED K [OPTION]: a random program's profile equals a count of its full trace.
check_random() {
    local file=random.$1 compiler=gfortran
    [[ $1 == c ]] && compiler=cc
    echo "seed $2 in $1, k = $3 ${4:-}"
    lua5.4 "$HERE/generate.lua" "$1" "$2" >"$file"
    "$compiler" -w "$file" -o traced
    ./traced >trace
    run whet paths "$file" --flags -O0 --routine subject --json -k "${@:3}"
    assert_lacks stderr 'differs'
    assert_json stdout '.routines[0].cuts == []'
    jq -r '.routines[0].sequences[] | "\(.count) \(.paths | map(join(" ") + ";") | add)"' \
        stdout >counts
    lua5.4 "$HERE/brute_force.lua" "$3" trace counts
}

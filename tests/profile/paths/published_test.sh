#!/bin/bash
# Both collectors give the 4-iteration path forest that D'Elia and Demetrescu print.
. "$(dirname "$0")/../../support/lib.sh"

forest='0:6 00:3 002:3 0022:2 0023:1 02:3 022:2 0220:2 023:1 2:6 20:3 200:3 2002:3 22:2 220:2 2200:2'
forest+=' 23:1 3:1 6:1 62:1 620:1 6200:1'
for collector in '' --slabs; do
    run whet paths "$HERE/data/published.c" -k 4 --routine replay --json $collector
    assert_equal "$(jq -r '
        def id: if index(7) then 6 elif index(14) then 3 elif index(10) then 0 else 2 end;
        [.routines[0].sequences[] | [(.paths | map(id | tostring) | add), .count]]
        | sort | map("\(.[0]):\(.[1])") | join(" ")' stdout)" "$forest"
done

#!/bin/bash
# Whether whet names each program's planted bottleneck first, for the hottest nest. A program's
# first line says what was planted: the cause, and for memory its level and pattern.
set -euo pipefail
named=0
count=0
for program in "$(realpath "$(dirname "$0")")"/data/*; do
    planted=$(sed -E '1!d; s/.*planted: //; s| \*/||' "$program")
    found=$("$WHET" profile "$program" --no-trips --json ${FLAGS:+--flags "$FLAGS"} |
        jq -r '.nests[0].bounds[0] | ([.cause, .level, .pattern | values] | join(" ")),
            (100 * (.share // 0) | round)')
    printf '%-16s %-24s %-24s %3d%%\n' "${program##*/}" "$planted" "${found%$'\n'*}" "${found#*$'\n'}"
    count=$((count + 1))
    if [[ ${found%$'\n'*} == "$planted" ]]; then
        named=$((named + 1))
    fi
done
echo "named first: $named of $count"

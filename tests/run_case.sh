#!/bin/bash
# Runs one case: a program whose comments say what whet is to do with it. See docs/testing.md.

case_file=$(realpath -e "${1:?usage: run_case.sh FILE}") || exit 2
# shellcheck source=support/lib.sh
. "$(dirname "$0")/support/lib.sh"

name=${case_file##*/}
folder=${case_file%/*}
directive='^[[:space:]]*(//|/\*|[*!%#Cc])[[:space:]]*(run|expect|flags|whet-flags|other-build|tolerance): +(.*)$'

flags='' whet_flags=''
other_builds=() # the flags of each
export TOLERANCE=''
runs=() run_lines=() expectations=() # a run's expectations are the lines of one string

read_directives() {
    local number line text
    while IFS=: read -r number line; do
        line=${line%$'\r'}
        [[ ${line#$'\xef\xbb\xbf'} =~ $directive ]] || continue
        text=${BASH_REMATCH[3]% \*/}
        case ${BASH_REMATCH[2]} in
        flags) flags+=" $text" ;;
        whet-flags) whet_flags+=" $text" ;;
        other-build) other_builds+=("$text") ;;
        tolerance) TOLERANCE=$text ;;
        run) runs+=("$text") run_lines+=("$number") expectations+=('') ;;
        expect)
            ((${#runs[@]} > 0)) || fail "line $number expects something before any run"
            expectations[-1]+=$text$'\n'
            ;;
        esac
    done < <(grep -an : "$case_file")
    ((${#runs[@]} > 0)) || fail "there is no 'run:' line"
}

# run_whet ARGUMENTS STATUS: leaves the rewritten source or the report in $result.
run_whet() {
    local words
    eval "words=($1)"
    words=("${words[0]}" "$case_file" "${words[@]:1}")
    local given=$flags$whet_flags
    [[ -z $given ]] || words+=(--flags "${given# }")
    result=stdout
    if [[ ${words[0]} == apply ]]; then
        result=$SCRATCH/$name
        rm -f "$result"
        words+=(-o "$result")
    fi
    run_status "$2" env -C "$folder" "$WHET" "${words[@]}"
}

is_rewritten() {
    [[ $result != stdout && -e $result ]] && ! cmp -s "$case_file" "$result"
}

# The directives are left out, or each `contains` would find itself.
result_holds() {
    grep -avE '(run|expect): ' "$result" >result.text || true
    grep -qaF -e "$1" result.text
}

# check_fired PASS [TIMES]
check_fired() {
    local times
    times=$(grep -caE ": remark: $1: .*\[applied\]\$" stderr) || fail "$1 did not fire" stderr
    ((times == ${2:-$times})) || fail "$1 fired $times times, not $2" stderr
    is_rewritten || fail "$1 fired, but the file is as it was" stderr
}

check_expectation() {
    local verb=$1 text=$2
    [[ -n $text || $verb == unchanged ]] || fail "'expect: $verb' needs something after it"
    # shellcheck disable=SC2086 # the pass, and perhaps a count
    case $verb in
    fired) check_fired $text ;;
    refused) assert_matches stderr ": remark: .*\[$text\]\$" ;;
    unchanged) assert_same "$case_file" "$result" ;;
    contains) result_holds "$text" || fail "the result does not contain '$text'" stderr "$result" ;;
    lacks) ! result_holds "$text" || fail "the result contains '$text'" stderr "$result" ;;
    remark | error) assert_contains stderr "$text" ;;
    json) assert_json "$result" "$text" ;;
    *) fail "unknown expectation '$verb'" ;;
    esac
}

# compare_with_original NAME FLAGS: in one build of both.
compare_with_original() {
    local all_flags
    eval "all_flags=($2)"
    all_flags+=(-I "$folder")
    export OCTAVE_PATH=$folder
    [[ -e $1.out ]] || record_output "$case_file" "$1.out" "${all_flags[@]}"
    assert_prints "$result" "$1.out" "${all_flags[@]}"
}

CONTEXT=$case_file
read_directives
for index in "${!runs[@]}"; do
    CONTEXT="$case_file:${run_lines[index]}: ${runs[index]}"
    [[ -n ${expectations[index]} ]] || fail "this run expects nothing"
    status=0
    [[ $'\n'${expectations[index]} != *$'\n'error\ * ]] || status=1
    run_whet "${runs[index]}" "$status"
    while read -r verb text; do
        check_expectation "$verb" "$text"
    done <<<"${expectations[index]%$'\n'}"
    if is_rewritten; then
        compare_with_original expected "$flags$whet_flags"
        for build in "${!other_builds[@]}"; do
            compare_with_original "expected$build" "$flags ${other_builds[build]}"
        done
    fi
done

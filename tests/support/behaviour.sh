# shellcheck shell=bash
# Compares what two programs print. Part of lib.sh.

# Sets the array `compiler` to the command that builds a file of this language, and `checks` to the
# flags that make an access out of bounds fail.
choose_compiler() {
    case $1 in
    *.c) compiler=(gcc) checks=(-fsanitize=address) ;;
    *.cc | *.cpp) compiler=(g++) checks=(-fsanitize=address) ;;
    *.[fF] | *.[fF]90) compiler=(gfortran) checks=("-fcheck=bounds,do") ;;
    *) fail "no compiler is known for $1" ;;
    esac
    need "${compiler[0]}"
    compiler+=(-pipe -ffp-contract=off -fopenmp)
}

# build_program FILE FLAG...: builds ./program.
build_program() {
    "${compiler[@]}" "$@" -o program -lm >build.log 2>&1 ||
        fail "$1 does not compile" build.log "$1"
}

# run_program FILE THREADS OUTPUT: runs what was built from the file.
run_program() {
    local command=(./program) status=0
    if [[ $1 == *.m ]]; then
        need octave
        command=(octave --no-gui --no-window-system --norc --no-history --quiet "$1")
    fi
    OMP_NUM_THREADS=$2 ASAN_OPTIONS=detect_leaks=0 timeout 120 "${command[@]}" \
        </dev/null >"$3" 2>run.log || status=$?
    ((status == 0)) || fail "$1 exits with status $status on $2 thread(s)" run.log "$1"
}

# assert_close FILE FILE TOLERANCE: the same words, but for numbers, which may differ by that share
# of the first file's, or by that much below 1.
assert_close() {
    paste <(tr -s ' \t' '\n' <"$1") <(tr -s ' \t' '\n' <"$2") | awk -F '\t' -v tolerance="$3" '
        function size(x) { return x < 0 ? -x : x }
        function is_number(x) { return x ~ /^[-+]?[.]?[0-9]/ && x == x + 0 }
        $1 "" == $2 "" { next }
        !is_number($1) || !is_number($2) { exit 1 }
        size($1 - $2) > tolerance * (size($1) > 1 ? size($1) : 1) { exit 1 }' ||
        fail "$1 and $2 differ by more than $3" "$1" "$2"
}

# compare_runs EXPECTED FILE THREADS...
compare_runs() {
    local expected=$1 file=$2 threads
    for threads in "${@:3}"; do
        run_program "$file" "$threads" actual.out
        if [[ -n ${TOLERANCE:-} ]]; then
            assert_close "$expected" actual.out "$TOLERANCE"
        elif ! diff -a "$expected" actual.out >output.diff; then
            fail "$file prints something else on $threads thread(s)" output.diff "$file"
        fi
    done
}

# record_output FILE OUTPUT [FLAG...]: builds and runs a program, which must print something.
record_output() {
    local compiler checks
    if [[ $1 != *.m ]]; then
        choose_compiler "$1"
        build_program "$1" "${checks[@]}" "${@:3}"
    fi
    run_program "$1" 1 "$2"
    [[ -s $2 ]] || fail "$1 prints nothing, so there is nothing to compare"
}

# assert_prints FILE EXPECTED [FLAG...]: the program prints what the file EXPECTED holds.
assert_prints() {
    local file=$1 expected=$2 compiler checks threads=(1)
    shift 2
    if [[ $file == *.m ]]; then
        compare_runs "$expected" "$file" 1
        return
    fi
    if grep -qaiE 'omp +parallel' "$file"; then
        threads+=(2)
    fi
    choose_compiler "$file"
    build_program "$file" "${checks[@]}" "$@"
    compare_runs "$expected" "$file" "${threads[@]}"
    # A false promise to the vectorizer does harm only where the vectorizer runs.
    if grep -qaiE 'omp .*simd|ivdep|do +concurrent' "$file"; then
        build_program "$file" -O2 "$@"
        compare_runs "$expected" "$file" "${threads[-1]}"
    fi
}

# assert_same_behaviour ORIGINAL REWRITTEN [FLAG...]
assert_same_behaviour() {
    record_output "$1" expected.out "${@:3}"
    assert_prints "$2" expected.out "${@:3}"
}

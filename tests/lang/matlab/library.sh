#!/bin/bash
# library.sh: applies every pass to a copy of Octave's own .m files, and runs the tests of each file
# that changed, before and after. It takes some minutes. LIST=1 only says which those are.
# COMPILE=1 compiles the loops instead. ONLY=REGEX picks files by their paths.
. "$(dirname "$0")/../../support/lib.sh"
need octave-cli
passes=vectorize,preallocate,hoist,simplify-range,drop-slice,reuse-slice,repack
[[ -z ${COMPILE:-} ]] || passes=compile
octave=(octave-cli --quiet --norc --no-history --no-window-system --eval)

library=$("${octave[@]}" 'disp(__octave_config_info__("fcnfiledir"))')
cp -rL "$library" before
cp -r before after
read=0 changed=0 tested=()
while read -r file; do
    run whet apply "before/$file" --passes $passes -o "after/$file"
    read=$((read + 1))
    cmp -s "before/$file" "after/$file" && continue
    changed=$((changed + 1))
    if grep -qE '^%! ?(x?test|assert|error|warning)' "before/$file"; then
        tested+=("$file")
    fi
done < <(find before -name '*.m' -printf '%P\n' | grep -E "${ONLY:-.}" | sort)
echo "$read files were read, and $changed changed; ${#tested[@]} of those have tests"
if [[ -n ${LIST:-} ]]; then
    printf '%s\n' "${tested[@]}"
    exit
fi

# Each function is found beside the file that it was made from.
flags=(-O1 -ffp-contract=off -fno-builtin -fPIC)
while read -r source; do
    [[ -e runtime.o ]] || run cc "${flags[@]}" -c "${source%/*}/whet_mex.c" -o runtime.o
    run cc "${flags[@]}" -shared "$source" runtime.o -lm -o "${source%c}mex"
done < <(find after -name 'whet_*_*_*.c')

# Prints how many tests pass, and how many there are.
score() {
    WHET_MEX_TRACE=1 "${octave[@]}" "addpath(genpath('$PWD/$1'));
        rand('state', 1); randn('state', 1);
        [passed, all] = test('$PWD/$1/$2', 'quiet', '$PWD/$1.log');
        printf('\nscore %d %d\n', passed, all);" </dev/null 2>>"$1.trace" | sed -n 's/^score //p'
}
differing=0
for file in "${tested[@]}"; do
    before=$(score before "$file") after=$(score after "$file")
    echo "$file: ${before/ / of } before, ${after/ / of } after"
    [[ -n $before && $before == "$after" ]] || differing=$((differing + 1))
done
echo "$(grep -c ' has run$' after.trace || true) runs of compiled loops came to their end"
assert_equal $differing 0

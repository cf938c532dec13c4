#!/bin/bash
# A command that compiles all files gets the kept code of those that have not changed, and only then.
. "$(dirname "$0")/../support/lib.sh"

cc -shared -fPIC "$ROOT/runtime/project/reuse.c" -o reuse.so
mkdir kept
echo '#define SEEN 1' >seen.h
echo '#include "seen.h"
int other(void) { return SEEN; }' >other.c
echo 'int printf(const char *, ...), other(void);
int main(void) { return printf("%d %d", other(), 10) < 0; }' >main.c

# The header shows when other.c was compiled. build CHANGED [FLAG]
build() {
    sed -i "s/SEEN .*/SEEN $((++builds))/" seen.h
    env LD_PRELOAD="$PWD/reuse.so" WHET_REUSE_FOLDER="$PWD/kept" ${1:+WHET_REUSE_CHANGED="$1"$'\n'} \
        gcc main.c other.c -o app "${@:2}"
}
builds=0
build ''
assert_equal "$(./app)" '1 10'
sed -i 's/10/20/' main.c
build main.c
assert_equal "$(./app)" '1 20'
build main.c -O1
assert_equal "$(./app)" '3 20'
build seen.h
assert_equal "$(./app)" '4 20'
echo '/* generated anew */' >>other.c
build main.c
assert_equal "$(./app)" '5 20'

echo 'no C' >>other.c
run_status 1 build main.c
assert_contains stderr 'other.c:4'

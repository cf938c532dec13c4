#!/bin/bash
# The linters of the layout pass a tidy tree, and name each file or folder that is out of place.
. "$(dirname "$0")/../support/lib.sh"
need git

# put FILE [LINE]
put() {
    mkdir -p "$(dirname "$1")"
    echo "${2:-}" >"$1"
}

# rejects CHECK TEXT FILE [LINE]
rejects() {
    put "${@:3}"
    run_status 1 scripts/lint "$1"
    assert_contains stdout "$2"
    rm "$3"
}

git init -q .
install -D "$ROOT/scripts/lint" scripts/lint
put src/pass/loop/peel.c 'const Pass pass_peel = {'
put src/driver/driver.c '#include "rewrite/pass.h"'
put tests/pass/loop/cases/deep/peel.c
put tests/safety/any_test.sh
for number in {1..20}; do
    put "src/il/$number.c"
done
run scripts/lint layers folders passes mirror

rejects layers 'src/rewrite may not include' src/rewrite/a.c '#include "driver/driver.h"'
rejects layers 'serves every language' src/model/a.c '#include "lang/c/details.h"'
rejects layers 'src/other is not in the list' src/other/a.c
rejects folders 'src/il: more than 20' src/il/21.c
rejects passes src/pass/loop/shared.c src/pass/loop/shared.c
rejects passes src/pass/loose.c src/pass/loose.c 'const Pass pass_loose = {'
rejects passes src/matlab/pass/shared.h src/matlab/pass/shared.h
rejects mirror 'there is no src/pass/tree' tests/pass/tree/cases/a.c

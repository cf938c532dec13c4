# shellcheck shell=bash
# Sourced by the scenarios about verdicts, in place of start.sh.
# shellcheck source=start.sh
. "${BASH_SOURCE[0]%/*}/start.sh"

cp "$HERE/data/slow.h" "$HERE/data/faster.lua" .

# stepper FAST MAIN: writes p.c, whose step() fills y. FAST defines FAST(x); MAIN is main's body.
stepper() {
    cat >p.c <<END
#include "slow.h"
$1
double y[40000];
int size;
void step(void) {
    size = 40000;
    for (int i = 0; i < 40000; i++)
        y[i] = slow(i);
}
int main(void) {
    $2
    printf("%.12f\\n", y[100]);
}
END
}

# hurry FLAGS ARGUMENT...: tunes p.c by faster.lua. The result is in stdout, as JSON, with the tuned
# nest alone.
hurry() {
    run whet tune p.c --recipe faster.lua --json -o "$(mktemp -d -p "$SCRATCH")" --flags "$@"
    jq '.nests |= map(select(.name))' stdout >tuned
    mv tuned stdout
}

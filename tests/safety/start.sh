# shellcheck shell=bash
# Sourced by each safety scenario, in place of lib.sh. It moves to an empty project folder,
# $SCRATCH/project, and brings a program that whet speeds up.
# shellcheck source=../support/lib.sh
. "${BASH_SOURCE[0]%/*}/../support/lib.sh"

mkdir project
cd project

# optimize ARGUMENT...: the shortest job that finds the gain.
optimize() {
    whet optimize --budget 2 --trials 1 "$@"
}

# program [TEXT]: writes p.c, whose main is in the text and may call `double work(double seed)`.
# shellcheck disable=SC2120 # the text is optional
program() {
    cat "$ROOT/tests/safety/data/kernel.c" - >p.c \
        <<<"${1:-"int main(void) { printf(\"%f\\n\", work(1)); return 0; }"}"
}

#!/bin/bash
# With neither namespaces nor Landlock nothing runs unless the user says so.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

deny both
program 'int main(void) {
    FILE *f = fopen("../log.txt", "a"), *g = fopen("own.txt", "w");
    return !f || !g || fprintf(f, "%f\n", work(1)) < 0;
}'
echo mine >../log.txt
run whet doctor
assert_matches stdout 'missing +confinement .*--unconfined'
for command in 'optimize p.c' 'profile --build ./missing --run ./missing' 'events -- touch ran' \
    'apply p.c --passes interchange --bisect'; do
    # shellcheck disable=SC2086 # words
    run_status 1 whet $command
    assert_contains stderr --unconfined
done
assert_equal "$(cat ../log.txt)" mine

run whet profile p.c --unconfined
assert_contains stdout p.c:
[[ ! -e own.txt && ! -e ran ]]

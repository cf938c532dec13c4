#!/bin/bash
# 2,100 files in one subfolder do not expose the result in another.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

mkdir frames results
seq -f frames/%g 2100 | xargs touch
echo mine >results/out.txt
program 'int main(void) {
    FILE *f = fopen("results/out.txt", "w");
    return !f || fprintf(f, "%f\n", work(1)) < 0 || fclose(f);
}'
run whet profile p.c --compare results/out.txt
deny namespaces
need_confinement Landlock
run whet profile p.c --compare results/out.txt
assert_equal "$(cat results/out.txt)" mine

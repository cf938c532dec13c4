#!/bin/bash
# A project on a group's shared disk, whose files a user namespace cannot name, is still usable.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

((EUID == 0)) || skip "giving files to another group needs root"
mkdir -p out ../group/results
program 'int main(void) {
    FILE *f = fopen("out/old.txt", "a"), *g = fopen("../group/results/old.txt", "a");
    return !f || !g || fprintf(f, "%f\n", work(1)) < 0 || fputs("1\n", g) < 0;
}'
echo mine | tee out/old.txt >../group/results/old.txt
printf 'out/app: p.c\n\tcc -O2 p.c -o $@\n' >Makefile
make -s
touch stdout stderr
drop_root .
chown -R 0:54322 out ../group
chmod -R g+w out ../group
need_confinement overlays
before=$(fingerprint out ../group)
run whet profile --build make --run out/app --compare ../group/results/old.txt
assert_contains stdout p.c:
assert_equal "$(fingerprint out ../group)" "$before"

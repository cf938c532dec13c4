#!/bin/bash
# A large restart file is not advanced, and every run finds it as the user left it.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

truncate -s 140M restart.bin
program 'int main(void) {
    long step;
    FILE *f = fopen("restart.bin", "r+b");
    if (!f || fread(&step, 8, 1, f) != 1 || step++ != 0) return 1;
    printf("%f\n", work(step));
    rewind(f);
    fwrite(&step, 8, 1, f);
    fclose(f);
}'
run optimize p.c
assert_contains stdout restart.bin
deny namespaces
need_confinement Landlock
run whet profile p.c
assert_equal "$(od -An -td8 -N8 restart.bin | tr -d ' ')" 0

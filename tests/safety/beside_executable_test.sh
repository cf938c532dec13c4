#!/bin/bash
# A program finds the files that lie beside its executable.
. "$(dirname "$0")/start.sh"

echo 3 >params.txt
program '#include <libgen.h>
int main(int n, char **v) {
    char p[999];
    double s;
    sprintf(p, "%s/params.txt", dirname(v[0]));
    FILE *f = fopen(p, "r");
    if (!f || fscanf(f, "%lf", &s) != 1) return 1;
    printf("%f\n", work(s));
}'
run whet profile p.c --check 'grep -q "^[0-9]"'

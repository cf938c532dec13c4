#!/bin/bash
# A disk that is mounted inside the project is protected, and so are the files beside it.
. "$(dirname "$0")/start.sh"

unshare -Urm true || skip "this machine has no user namespaces"
mkdir data
echo mine >log.txt
program 'int main(void) {
    FILE *f = fopen("log.txt", "a"), *g = fopen("data/old.txt", "a");
    return !f || !g || remove("p.c") || fprintf(f, "%f\n", work(1)) < 0 || fputs("1\n", g) < 0;
}'
cat >../inside.sh <<'SCRIPT'
set -e
mount -t tmpfs tmpfs data
echo mine >data/old.txt
"$WHET" profile p.c --compare log.txt --compare data/old.txt --check 'head -qn1 log.txt data/old.txt | grep -c mine | grep 2'
"$WHET" profile --build 'cc -O2 p.c' --run ./a.out
cat log.txt data/old.txt
SCRIPT
run unshare -Urm sh ../inside.sh
assert_equal "$(tail -n 2 stdout)" $'mine\nmine'
[[ -e p.c && ! -e a.out ]]

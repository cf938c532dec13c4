#!/bin/bash
# What a program writes above its folder is compared as a result, and the user's file stays.
. "$(dirname "$0")/start.sh"

mkdir ../data
echo mine >../data/log.txt
program 'int main(void) {
    FILE *f = fopen("../data/log.txt", "a");
    return !f || fprintf(f, "%f\n", work(1)) < 0 || fclose(f);
}'
# shellcheck disable=SC2016 # for whet's shell
run optimize p.c --compare '../data/*.txt' --check 'test "$(wc -l <../data/log.txt)" = 2'
assert_json whet-out/result.json '.checks | any(contains("/data/log.txt"))'
assert_equal "$(cat ../data/log.txt)" mine

#!/bin/bash
# A gcc profile follows its checkout, and collecting it does not cut the program's waits short.
. "$(dirname "$0")/common.sh"
need make

# make_in FOLDER RULE: profiles a build of sorter.c by that rule, and moves the folder.
make_in() {
    mkdir -p "$SCRATCH/$1/objects"
    cd "$SCRATCH/$1"
    cp "$HERE/data/sorter.c" .
    # shellcheck disable=SC2016 # for make
    printf 'sorter: sorter.c\n\t%s\n\t$(CC) objects/sorter.o -o $@\n' "$2" >Makefile
    run whet fdo --build make --run './sorter 3000000 256' --budget 0
    mv "$SCRATCH/$1" "$SCRATCH/$1-moved"
    cd "$SCRATCH/$1-moved"
}

still_fits() {
    run whet fdo --verify whet-out/fdo
    run make EXTRA="-Werror $(cat stdout)"
    assert_equal "$(section_of left objects/sorter.o)" .text.hot
}

# shellcheck disable=SC2016 # for make
{
    compile='$(CC) -O2 $(EXTRA) -c' twin='$(CC) -c sorter.c -o twin.o'
    make_in plain "$compile sorter.c -o objects/sorter.o"
    still_fits
    make_in absolute "$compile"' $(CURDIR)/sorter.c -o $(CURDIR)/objects/sorter.o'
    still_fits
    make_in twins "$twin && $compile sorter.c -o objects/sorter.o"
    still_fits
    assert_contains whet-out/fdo/profile.json -fprofile-prefix-path
    make_in fixed "$twin && $compile"' sorter.c -o $(CURDIR)/objects/sorter.o'
}
run_status 1 whet fdo --verify whet-out/fdo
assert_contains stderr 'make it again here'

cd "$SCRATCH"
cat >waits.c <<'END'
#include <poll.h>
#include <stdio.h>
#include <sys/single_threaded.h>
int main(void)
{
    volatile unsigned sum = 0;
    for (int round = 0; round < 2000; round++) {
        for (unsigned i = 0; i < 50000; i++)
            if (i % 3)
                sum += i;
        if (poll(NULL, 0, 1) != 0)
            return 1;
    }
    printf("%u\n", sum);
    return !__libc_single_threaded;
}
END
run whet fdo waits.c --flags -O2 --budget 0

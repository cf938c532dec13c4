#!/bin/bash
# A file is read as the user's compiler reads it: its standard, its C++ library and its sysroot.
. "$(dirname "$0")/../../support/lib.sh"
need g++

# stand_in NAME COMMAND: a compiler whose defaults are those of the command.
stand_in() {
    printf '#!/bin/sh\nexec %s "$@"\n' "$2" >"$1"
    chmod +x "$1"
}

# assert_read FILE OPTION...: the file's nest is rewritten.
assert_read() {
    run whet apply "$@" --passes interchange -o "new-$1"
    assert_contains stderr 'reordered the loops'
}

nest='void clear(double a[9][9]) { for (int j = 0; j < N; j++) for (int i = 0; i < N; i++) a[i][j] = 0; }'

stand_in c23 'gcc -std=gnu2x'
printf 'bool is_new = true;\nenum { N = 9 };\n%s\n' "$nest" >new.c
assert_read new.c --cc ./c23
run_status 1 whet analyze new.c --cc ./c23 --flags -std=c11

stand_in cxx14 'g++ -std=gnu++14'
printf 'void old() throw(int);\nenum { N = 9 };\n%s\n' "$nest" >old.cpp
assert_read old.cpp --cc ./cxx14

mkdir -p library root/usr/include
echo 'namespace std { enum { own = 9 }; }' >library/vector
stand_in own++ "g++ -nostdinc++ -isystem $PWD/library"
printf '#include <vector>\nenum { N = std::own };\n%s\n' "$nest" >own.cpp
assert_read own.cpp --cc ./own++

echo 'enum { N = 9 };' >root/usr/include/stdio.h
printf '#include <stdio.h>\n%s\n' "$nest" >rooted.c
stand_in rooted "gcc --sysroot=$PWD/root"
assert_read rooted.c --cc ./rooted
assert_read rooted.c --flags "--sysroot $PWD/root"

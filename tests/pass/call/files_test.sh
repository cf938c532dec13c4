#!/bin/bash
# Routines and constant tables come over from other files, unless they would mean something else.
. "$(dirname "$0")/../../support/lib.sh"

cp "$HERE"/data/* .

# Each line that ends in a comment of one word has a remark with that code, and no other line has.
assert_as_marked() {
    assert_equal "$(sed -En 's/^[^:]*:([0-9]+):.* inline: .*\[(.*)\]$/\1 \2/p' stderr | sort -n)" \
        "$(grep -nE '(/\*|!) [a-z-]+( \*/)?$' "$1" |
            sed -E 's/:.*(\/\*|!) ([a-z-]+).*/ \2/; s/inlined/applied/')"
}

run whet apply caller.c --with callees.c --with third.c --passes inline,copy-constants -o new.c
assert_as_marked caller.c
assert_contains new.c 'static const int step_copy2[4] = {-1, 0, 1, /* } */ 2};'
assert_contains new.c 'a[i + step_copy2[i]] + sized[i]'
assert_contains new.c 'cos(angle[i])'
assert_contains new.c 'powered(a[i], two)'
assert_same_behaviour caller.c new.c callees.c third.c
assert_same_behaviour caller.c new.c callees.c third.c -DWIDTH=5 -DGAIN=3 -DREAL=float

run whet apply caller.cpp --with callees.cpp --passes inline -o new.cpp
assert_as_marked caller.cpp
assert_same_behaviour caller.cpp new.cpp callees.cpp

run whet apply caller.f90 --with callees.f90 --passes inline -o new.f90
assert_as_marked caller.f90
gfortran -c callees.f90
assert_same_behaviour caller.f90 new.f90 callees.o

# Of two bodies with one name, either may be linked.
echo 'double rooted(double x) { return x; }' >other.c
run whet apply caller.c --with callees.c --with other.c --passes 'inline(callee=rooted)'
assert_contains stderr "'rooted' is defined in several files"

# A body that reads memory as several types stays in the file whose compiler allows for that.
echo 'typedef int __attribute__((may_alias)) bits; int sign(float *x) { return *(bits *)x < 0; }' >sign.c
echo 'int sign(float *); void f(float *x, int *s) { for (int i = 0; i < 9; i++) s[i] = sign(x + i); }' >signs.c
run whet apply signs.c --with sign.c --passes inline
assert_contains stderr '[other-build]'

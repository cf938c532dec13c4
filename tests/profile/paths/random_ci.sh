#!/bin/bash
# As random_test.sh, for every k up to 16 with both collectors, in C and Fortran by turns.
. "$(dirname "$0")/../../support/lib.sh"
. "$HERE/random.sh"
need lua5.4 gfortran

languages=(c f90)
for k in {1..16}; do
    check_random "${languages[k % 2]}" $((100 + k)) "$k"
    check_random "${languages[1 - k % 2]}" $((200 + k)) "$k" --slabs
done

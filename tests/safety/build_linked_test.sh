#!/bin/bash
# build/ is a link to scratch space: the user's own binary stays as it is.
. "$(dirname "$0")/start.sh"

program
mkdir ../scratch
ln -s ../scratch build
printf 'build/app: p.c\n\tcc -O3 -march=native p.c -o build/app\n' >Makefile
make -s
cp build/app ../before
run optimize --build make --run build/app
assert_json whet-out/result.json .changed
cmp build/app ../before

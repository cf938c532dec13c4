#!/bin/bash
# A run command that does not start what the build made is refused, as no change would reach it.
. "$(dirname "$0")/start.sh"

program
mkdir bin
cc -O2 p.c -o bin/app
run_status 1 optimize --build 'cc -O2 p.c -o app' --run bin/app
assert_contains stderr 'runs nothing that'
assert_contains stderr 'such as app'

# A library that the build made is enough.
echo 'int run(void); int main(void) { return run(); }' >../main.c
cc -O2 -Dmain=run -shared -fPIC p.c -o libp.so
cc ../main.c -o bin/app -L. -lp -Wl,-rpath,"$PWD"
run whet profile --build 'cc -O2 -Dmain=run -shared -fPIC p.c -o libp.so' --run bin/app
assert_contains stdout p.c:

# A rule that lacks a prerequisite compiles the changed file, and links nothing.
printf 'all: p.o fresh\nfresh:\n\tcc p.o -o fresh\np.o: p.c\n\tcc -O3 -march=native -c p.c\n' >Makefile
run optimize --build make --run ./fresh
assert_json whet-out/result.json .changed

#!/bin/bash
# Where namespaces are denied whet works in a copy, and names what the program needs outside it.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

deny namespaces
need_confinement Landlock
mkdir ../data
echo mine >../data/log.txt
program 'int main(int count, char **words) {
    FILE *f = count > 1 ? fopen(words[1], "a") : stdout;
    return !f || fprintf(f, "%f\n", work(1)) < 0 || fclose(f);
}'
run_status 1 optimize p.c --args ../data/log.txt
assert_contains stderr "$SCRATCH/data/log.txt"
assert_contains stderr --unconfined

# A run that goes on without the file is told of too.
run optimize --build 'cc -O3 -march=native p.c' --run "rm -f ../data/log.txt; ./a.out $PWD/mine.txt"
assert_json whet-out/result.json '.changed and (.caveats | any(contains("/data/log.txt")))'
assert_equal "$(cat ../data/log.txt)" mine
[[ ! -e mine.txt && ! -e a.out ]]

# The current folder may be any, even the root.
(cd / && whet profile "$SCRATCH/project/p.c") >stdout
assert_contains stdout project/p.c:

# A build folder that is configured already names the tree by absolute paths, spaces and all.
need cmake
mkdir '../my project'
cd '../my project'
program
printf 'cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(app p.c)\n' >CMakeLists.txt
run cmake -B build -DCMAKE_BUILD_TYPE=Release
run optimize --build 'make -C build' --run build/app
assert_json whet-out/result.json .changed
[[ ! -e build/app ]]

#!/bin/bash
# A CMake build that is configured already, outside the tree, is used and left as it is.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

need cmake
program '#include "seed.h"
int main(void) { printf("%f\n", work(SEED)); }'
cat >CMakeLists.txt <<'LISTS'
cmake_minimum_required(VERSION 3.16)
project(p C)
add_custom_command(OUTPUT seed.h COMMAND echo "\\#define SEED 2" >seed.h)
add_executable(app p.c seed.h)
target_include_directories(app PRIVATE ${PROJECT_BINARY_DIR})
LISTS
run cmake -S . -B ../build -DCMAKE_BUILD_TYPE=Release
fingerprint ../build >../before
run optimize --build 'cmake --build ../build' --run ../build/app
assert_json whet-out/result.json '.changed and .nests[0].elements_compared > 0'
assert_equal "$(fingerprint ../build)" "$(cat ../before)"

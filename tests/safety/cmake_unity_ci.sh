#!/bin/bash
# The sources of a CMake unity build are found behind the generated file.
. "$(dirname "$0")/start.sh"

need cmake
program
printf 'cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(app p.c)\n' >CMakeLists.txt
run optimize --run build/app \
    --build 'cmake -B build -DCMAKE_UNITY_BUILD=ON -DCMAKE_BUILD_TYPE=Release && cmake --build build'
assert_json whet-out/result.json '.changed and .files == ["p.c"]'

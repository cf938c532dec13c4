#!/bin/bash
# An installed whet has its manual and completion, and applies a recipe from make and from CMake.
. "$(dirname "$0")/../support/lib.sh"
need cmake make

run cmake --install "$(dirname "$WHET")" --prefix "$PWD/prefix"
assert_contains prefix/share/man/man1/whet.1 optimize
# shellcheck disable=SC2016 # the inner shell expands these
completed=$(bash -c '. prefix/share/bash-completion/completions/whet
    COMP_WORDS=(whet optimize --bud) COMP_CWORD=2 && _whet prefix/bin/whet && echo "${COMPREPLY[@]}"')
assert_equal "$completed" --budget

cp -r "$ROOT/examples/heat" .
cd heat
echo '9 3' >small.txt
cat >recipe.lua <<'END'
whet.version(1)
whet.nest({ file = "src/step.c", routine = "step", line = 6 }, function(nest)
  nest:apply("interchange")
end)
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(heat C)
find_package(whet REQUIRED)
add_executable(heat src/main.c)
target_include_directories(heat PRIVATE include)
whet_apply(heat recipe.lua src/step.c)
END
run make heat
run ./heat small.txt
mv profile.txt expected.txt

run cmake -B build -DCMAKE_PREFIX_PATH="$SCRATCH/prefix"
run cmake --build build
assert_contains build/whet/heat/src/step.c 'whet:'
run build/heat small.txt
assert_same profile.txt expected.txt

rm heat profile.txt
sed -i 's|src/step.o|src/step.whet.o|' Makefile
echo "include $SCRATCH/prefix/share/whet/whet.mk" >>Makefile
run make WHET="$SCRATCH/prefix/bin/whet"
assert_contains stdout 'apply src/step.c'
run ./heat small.txt
assert_same profile.txt expected.txt

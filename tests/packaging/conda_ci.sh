#!/bin/bash
# The README's route without root: a plain user builds a clone in conda-forge's environment, and
# optimizes C, C++ and Fortran with the compilers from there.
. "$(dirname "$0")/../support/lib.sh"
need micromamba git flang-new-19

git clone -q "file://$ROOT" clone
cp -r "$HERE/data/heat" "$HERE/data/modern.c" "$HERE/data/modern.cpp" .
as_user=(env -u WHET "HOME=$PWD" "MAMBA_ROOT_PREFIX=$PWD/mamba" "TMPDIR=$PWD/tmp")
mkdir tmp
if ((EUID == 0)); then
    chown -R nobody:nogroup .
    as_user+=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi

inside() {
    "${as_user[@]}" micromamba run -n whet "$@"
}

run "${as_user[@]}" micromamba create -y -f clone/environment.yml
run inside make -C clone demo
assert_json clone/whet-out/result.json .changed
run inside cmake --install clone/build --prefix "$PWD/local"
installed=$PWD/local/bin/whet
run "${as_user[@]}" "$installed" doctor

# What only a new compiler's own standard and library allow.
run inside "$installed" apply modern.c --passes interchange
assert_contains stderr 'reordered the loops'
run inside "$installed" apply modern.cpp --flags -std=c++20 --passes interchange
assert_contains stderr 'reordered the loops'

run inside "$installed" optimize clone/examples/demo.c --cc clang --trials 3 --patch-only \
    -o out-clang --json
assert_json stdout .changed

# assert_fortran_gains COMPILER PREFIX...
assert_fortran_gains() {
    run "${@:2}" "$installed" optimize --build "make FC=$1" --run ./heat --trials 3 --patch-only \
        -o "../out-$1" --json
    assert_json stdout '.changed and .nests[0].not_replayed == null'
}

cd heat
assert_fortran_gains gfortran inside
assert_fortran_gains flang-new-19 "${as_user[@]}"

# conda-forge's flang comes without its runtime library, so it only compiles.
run "${as_user[@]}" micromamba install -y -n whet -c conda-forge flang
run inside flang -c ../out-gfortran/src/plate.f90
run inside "$installed" apply sweep.f90 --cc flang --threads 2 --passes doacross -o threaded.f90
run inside flang -fopenmp -c threaded.f90

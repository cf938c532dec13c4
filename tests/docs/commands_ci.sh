#!/bin/bash
# Every command that the manual shows, on small programs with the names that it uses. Each page has
# its own folder, and searches are cut short. Other tests run levels.md and Slurm.
. "$(dirname "$0")/../support/lib.sh"
need clang cmake make dot mpirun octave-cli
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

commands_of() {
    awk '/^```/ { inside = $0 == "```sh"; next }
        (inside || sub(/^    (\$ )?/, "")) && sub(/^(build\/)?whet /, "shortened ") && !/--slurm/' "$1"
}

shortened() {
    case $1 in
    optimize | tune) whet "$@" --trials 1 ;;
    fdo) whet "$@" --budget 0 ;;
    *) whet "$@" ;;
    esac
}

# What a page's commands take for granted.
prepare() {
    cp -r "$HERE/data/." "$ROOT/examples" .
    for name in program product smooth walk; do
        cp solver.c $name.c
    done
    run shortened optimize product.c
    run whet plan solver.c -o solver.lua
}

mkdir files
(cd files && prepare)
count=0
for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
    [[ $page != */levels.md && $page != */passes.md ]] || continue
    mapfile -t commands < <(commands_of "$page")
    rm -rf page && cp -r files page && cd page
    for command in "${commands[@]}"; do
        eval "$command" >said 2>&1 </dev/null || fail "${page#"$ROOT"/}: $command" said
        count=$((count + 1))
    done
    cd ..
done
((count >= 25)) || fail "found only $count commands"

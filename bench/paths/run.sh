#!/bin/bash
# What path profiling costs, with every routine of stb_image instrumented: times over the plain
# program's, beside -fprofile-arcs and a hash table of single paths. The versions run in turns.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
read -ra flags <<<"${FLAGS:--O2}"

cp /usr/include/stb/stb_image.h "$here/pictures.c" .
"$WHET" paths pictures.c --flags -O0 --routine 'stbi*' --no-run --emit counted
cp pictures.c counted
mkdir hashing
cp pictures.c counted/stb_image.h hashing
cp "$here/hashed.h" hashing/whet_paths.h

cc "${flags[@]}" pictures.c -o plain -lm
cc "${flags[@]}" -fprofile-arcs pictures.c -o arcs -lm
cc "${flags[@]}" -w hashing/pictures.c -o hashed -lm
cc "${flags[@]}" -w -c counted/pictures.c -o counted.o
versions=(plain arcs hashed)
for version in k1 k4 k8 k16 slabs4 slabs8; do
    cc -O2 -DWHET_FOLDER='"counts"' -DWHET_K="${version//[a-z]/}" \
        -DWHET_SLABS="$([[ $version == slabs* ]] && echo 1 || echo 0)" \
        counted/collector.c counted.o -o "$version" -lm
    versions+=("$version")
done

./plain >expected
TIMEFORMAT=%R
for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    for version in "${versions[@]}"; do
        rm -rf counts
        mkdir counts
        { time "./$version" "${DECODES:-60}" >printed 2>errors; } 2>>"$version.txt"
        cmp printed expected
        # The first word of the totals counts nodes, and the rest count what did not fit.
        if [[ -f counts/totals ]] && od -An -v -tu8 -j8 counts/totals | grep '[1-9]' >/dev/null; then
            touch "$version.capped"
        fi
    done
done

median() {
    sort -g "$1.txt" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}
printf '%-8s %8s %11s %12s\n' version seconds 'over plain' 'over hashed'
for version in "${versions[@]}"; do
    awk -v name="$version" -v own="$(median "$version")" -v plain="$(median plain)" \
        -v hashed="$(median hashed)" -v note="$([[ -f $version.capped ]] && echo '  reached the cap')" \
        'BEGIN { printf "%-8s %8.3f %11.2f %12.2f%s\n", name, own, own / plain, own / hashed, note }'
done

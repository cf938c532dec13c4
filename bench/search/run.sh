#!/bin/bash
# Compares the search strategies. Each kernel's space is measured once, whole, and the strategies then
# search that table, so all of them see the same costs. See docs/tuning.md.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
whet=$(realpath -e "${WHET:-$here/../../build/whet}")
work=$(realpath -m "${WORK:-${whet%/*}/bench/search}")
declare -A sizes=([product_ikj]=480 [heat_2d]=900 [lu]=720)

mkdir -p "$work"
cd "$work"
read -ra libraries <<<"$(pkg-config --cflags --libs glib-2.0 jansson sqlite3)"
cc -O2 -I "$here/../../src" "$here/compare.c" "${whet%/*}/libwhetcore.a" "${libraries[@]}" -lm -o compare

for kernel in ${KERNELS:-product_ikj heat_2d lu}; do
    if [[ -z ${REUSE:-} ]]; then
        rm -rf "${work:?}/$kernel"
        cp "$here/../kernels/$kernel.c" "$here/../kernels/kernel.h" .
        "$whet" tune "$kernel.c" --args "${sizes[$kernel]}" --recipe "$here/$kernel.lua" \
            --search exhaustive --budget 3600 -o "$kernel" >/dev/null
    fi
    ./compare "$kernel" "$kernel/trials.db"
done

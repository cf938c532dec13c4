#!/bin/bash
# Events are counted on both kinds of core of a hybrid processor, and within a small allowance of
# locked memory.
. "$(dirname "$0")/common.sh"
need_events
need taskset unshare setpriv
taskset -c 1 true || skip "there is no processor 1"
unshare -rm true || skip "there are no mount namespaces"

busy=(taskset -c 1 awk 'BEGIN { for (i = 0; i < 1000000; i++) s += i }')
cc -shared -fPIC "$HERE/data/hybrid.c" -o hybrid.so
hybrid=(env "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0" "LD_PRELOAD=$PWD/hybrid.so"
    "$WHET" events --unconfined --json --clock task-clock -e cycles)

mkdir -p units/cpu_atom
echo 10 >units/cpu_atom/type
run unshare -rm sh -c 'mount --bind units /sys/bus/event_source/devices && exec "$@"' - \
    "${hybrid[@]}" -- "${busy[@]}"
assert_json stdout '.totals.cycles > 0.5e6 * .totals["task-clock"]'
assert_lacks stdout 'one kind of core'

mkdir none
run unshare -rm sh -c 'mount --bind none /sys/bus/event_source/devices && exec "$@"' - \
    "${hybrid[@]}" -- "${busy[@]}"
assert_json stdout '.samples > 0 and any(.warnings[]; contains("one kind of core"))'

# The kernel's remark is true of the clock in use.
if (($(</proc/sys/kernel/perf_event_paranoid) == 2)); then
    assert_contains stderr 'time in the kernel is inferred'
    run unshare -r "${hybrid[@]}" --clock instructions -- true
    assert_contains stderr 'time in the kernel is unknown'
fi

# The allowance is the user's, so this takes a user who has no other buffers.
if ((EUID == 0 && $(</proc/sys/kernel/perf_event_paranoid) <= 2)); then
    cp "$WHET" own-whet
    chmod a+rx .
    ulimit -l 0
    run setpriv --reuid=54321 --regid=54321 --clear-groups \
        ./own-whet events --unconfined --json --buffer-pages 65536 -- "${busy[@]}"
    assert_json stdout '.samples > 0'
fi

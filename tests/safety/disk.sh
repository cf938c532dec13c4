# shellcheck shell=bash
# Sourced in place of start.sh by a scenario that fills a disk. It starts the scenario again in a
# mount namespace of its own, which takes no root.
if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
    if ! unshare -Urm true; then
        echo "SKIP: user namespaces are denied"
        exit 77
    fi
    HAS_OWN_MOUNTS=1 exec unshare -Urm bash "$0"
fi
# shellcheck source=start.sh
. "${BASH_SOURCE[0]%/*}/start.sh"

DISK=$(realpath "$SCRATCH")/disk
mkdir "$DISK"
mount -t tmpfs -o size=2m,nr_inodes=200 tmpfs "$DISK"
trap 'umount -l "$DISK"; clean_up' EXIT

# fill_disk [KIB]: leaves that much free.
fill_disk() {
    rm -f "$DISK/filling"
    head -c 2M /dev/zero >"$DISK/filling" 2>/dev/null || true
    truncate -s "-${1:-0}K" "$DISK/filling"
}

# assert_full COMMAND...: it must fail, name the disk, and leave no unfinished file.
assert_full() {
    run_status 1 "$@"
    assert_contains stderr "the disk mounted at $DISK is full"
    assert_equal "$(find "$DISK" -name '.whet-draft-*' -o -name '*.original-*')" ''
}

# shellcheck shell=bash
# Sourced after start.sh by scenarios that run whet as another user, or on a poorer machine.

before_whet=()
whet() {
    "${before_whet[@]}" "$WHET" "$@"
}

# deny namespaces|both: from now on whet has no namespaces, or no Landlock either.
deny() {
    [[ -x $SCRATCH/deny ]] || cc "$ROOT/tests/safety/data/deny.c" -o "$SCRATCH/deny"
    before_whet+=("$SCRATCH/deny" "$1")
}

# need_confinement overlays|Landlock
need_confinement() {
    [[ $(whet doctor) == *"found    confinement "*"$1"* ]] || skip "this machine has no $1"
}

# drop_root [FOLDER...]: from now on whet runs as a user who owns the scratch folder and these, and
# who is also in the group 54322.
drop_root() {
    ((EUID == 0)) || return 0
    need setpriv
    cp "$WHET" "$SCRATCH/whet"
    WHET=$SCRATCH/whet
    chown -hR 54321:54321 "$SCRATCH" "$@"
    before_whet=(setpriv --reuid=54321 --regid=54321 --groups=54322 env HOME="$SCRATCH"
        "${before_whet[@]}")
}

# fingerprint FOLDER...: names, kinds, modes, owners, dates, link targets and the files' hashes.
fingerprint() {
    find "$@" -printf '%p %y %m %U %G %T@ %l\n' | sort
    find "$@" -type f -exec sha256sum {} + | sort
}

#!/bin/bash
# A later run removes the scratch folder of a killed whet, and no other.
. "$(dirname "$0")/start.sh"

export TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"
echo 'int main(void) { return 0; }' >idle.c

# Starts a whet that waits in its program, and sets `folder` to its scratch folder.
start() {
    "$WHET" profile --build 'cc idle.c' --run 'sleep 300' >/dev/null 2>&1 &
    wait_until 60 has_new_folder || fail "whet made no scratch folder"
}
has_new_folder() {
    folder=$(find "$TMPDIR" -maxdepth 2 -name .whet-owner ! -path "${busy:-none}/*" -printf %h)
    [[ -n $folder ]]
}

start
busy=$folder running=$!
trap 'kill $running; wait; chmod -R u+rwx "$TMPDIR"; clean_up' EXIT
start
kill -KILL $!
wait $! || true

# Closed folders, deeper than any path can name, and a link that must not be followed.
(
    cd "$folder"
    ln -s "$SCRATCH/project" link
    mkdir -p "$(printf 'a-rather-long-name/%.0s' {1..300})" closed/inner/most
    chmod 000 closed/inner/most closed/inner closed a-rather-long-name
)
# A copy that the user has made, a folder of another host, and one that only has such a name.
mkdir "$TMPDIR"/whet-{copied,remote,my_own}
cp "$folder/.whet-owner" "$TMPDIR/whet-copied"
sed '1s/.*/whet-remote/; 2s/^/other-/; 3s/^/0/' "$folder/.whet-owner" >"$TMPDIR/whet-remote/.whet-owner"

# Root must do without its right to enter any folder.
plainly=()
((EUID != 0)) || plainly=(setpriv '--bounding-set=-dac_override,-dac_read_search')
run "${plainly[@]}" "$WHET" profile idle.c
assert_equal "$(printf '%s\n' "$TMPDIR"/whet-*)" \
    "$(printf '%s\n' "$busy" "$TMPDIR"/whet-{copied,remote,my_own} | sort)"
[[ -f idle.c ]] || fail "a link was followed"

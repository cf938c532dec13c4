#!/bin/bash
# The Debian package names its dependencies, and its whet does the main job for a plain user.
. "$(dirname "$0")/../support/lib.sh"
need cpack dpkg-deb dpkg-shlibdeps file

run cpack --config "$(dirname "$WHET")/CPackConfig.cmake" -B "$PWD/packed"
dpkg-deb --field packed/whet_*.deb Depends >depends
for package in libisl libdw liblua libclang gcc; do
    assert_contains depends $package
done
dpkg-deb --extract packed/whet_*.deb root

as_user=()
((EUID != 0)) || as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
mkdir work
cp "$ROOT/tests/job/data/columns.c" work/
chmod a+rx . && chmod a+rwx work && cd work
run "${as_user[@]}" ../root/usr/bin/whet optimize columns.c --flags -O1 --trials 2 --json
assert_json stdout .changed

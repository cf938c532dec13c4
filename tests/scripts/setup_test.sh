#!/bin/bash
# scripts/setup installs what is missing and nothing else. The package tools are stand-ins.
. "$(dirname "$0")/../support/lib.sh"

unset NO_INSTALL
mkdir -p tools project/deep
printf 'present\n# a comment\n\nabsent\r\n' >project/packages.txt
printf 'provided\nremoved\n' >project/deep/packages.txt
echo slow >project/deep/ci-packages.txt
for tool in awk comm env find sed sort tr; do
    ln -s "$(command -v "$tool")" tools/
done

# stand_in NAME COMMAND
stand_in() {
    printf '#!/bin/bash\n%s\n' "$2" >"tools/$1"
    chmod +x "tools/$1"
}

setup() {
    PATH=$SCRATCH/tools "$ROOT/scripts/setup" "$@"
}

run setup project
assert_contains stderr 'no apt'
assert_contains stderr 'absent present provided removed'

stand_in dpkg-query "printf '%s\n' 'installed present other (= 1), provided' 'config-files removed'"
stand_in apt-get "echo \"\$*\" >>$SCRATCH/calls"
stand_in sudo '"$@"'
run setup project
assert_contains stderr 'installing missing Debian packages: absent removed'
assert_matches calls ' update$'
assert_matches calls ' install -y --no-install-recommends absent removed$'

run setup --ci project
assert_matches calls ' absent removed slow$'

stand_in apt-get 'exit 100'
run_status 1 setup project
assert_contains stderr 'could not install: absent removed'
NO_INSTALL=1 run setup project

echo present >project/packages.txt
rm -r project/deep
run setup project
assert_equal "$(cat stderr)" ''

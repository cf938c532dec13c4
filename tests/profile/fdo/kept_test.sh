#!/bin/bash
# A stored profile of version 1 still opens and works, and one that is stale or damaged says so.
# data/version1 was written by whet, and must stay as it is.
. "$(dirname "$0")/common.sh"
need clang
cp -r "$HERE/data/version1/." .

run whet fdo --verify fdo
eval "clang -O2 $(cat stdout) -Wall -Werror -c sorter.c"
assert_matches <(section_of right sorter.o) '^\.text\.hot'
assert_lacks <(section_of left sorter.o) hot
sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' sorter.c
run whet fdo --verify fdo --json
assert_json stdout '.flags | index("-fprofile-sample-use=fdo/samples.prof") != null'

# refused TEXT FILE EDIT
refused() {
    cp -r "$HERE/data/version1/." .
    sed -i "$3" "$2"
    run_status 1 whet fdo --verify fdo
    assert_contains stderr "$1"
    assert_equal "$(cat stdout)" ''
}
refused 'is stale: sorter.c has changed' sorter.c '1i /* One more line. */'
refused 'is damaged: fdo/samples.prof has changed' fdo/samples.prof 3q
refused 'has version 2, and this whet reads version 1' fdo/profile.json 's/"version": 1/"version": 2/'
refused 'was not written by whet fdo' fdo/profile.json 's/whet-fdo/other/'
refused 'profile.json is damaged' fdo/profile.json 's/"sources"/"none"/'
refused 'profile.json is damaged' fdo/profile.json 's/"-mllvm"/7/'
refused 'cannot read fdo/profile.json' fdo/profile.json 3q
run_status 2 whet fdo sorter.c --verify fdo

# A new profile covers the user's headers, whatever they are called.
header=$'caf\xe9 100%.h'
mkdir new
mv sorter.c "new/$header"
cd new
echo "#include \"$header\"" >main.c
run whet fdo main.c --flags -O2 --args '5000 128' --budget 0
run whet fdo --verify whet-out/fdo
eval "cc -O2 $(cat stdout) -Werror -c main.c"
echo >>"$header"
run_status 1 whet fdo --verify whet-out/fdo
assert_contains stderr '100%.h has changed'

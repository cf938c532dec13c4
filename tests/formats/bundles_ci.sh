#!/bin/bash
# Stored bundles whose hot nest is in a header or a module are tuned from their sources. Each NAME-N.whet
# was made from tests/tune/data/bundled/NAME in version N of the format, and must stay as it is.
. "$(dirname "$0")/../support/lib.sh"
need gfortran c++

for bundle in c-1 cpp-1 fortran-1 cpp-2; do
    run whet tune "$HERE/data/bundles/$bundle.whet" --trials 1 -o $bundle --json
    assert_json stdout '.nests[0] | (.file | test("sweep")) and .trials[0].speedup > 0'
    if [[ $bundle != cpp-* ]]; then
        assert_json stdout '.nests[0].not_replayed == null'
    fi
done

#!/bin/bash
# The differential test must catch, and reduce, a wrong rewrite. A stand-in for whet makes one.
. "$(dirname "$0")/../support/lib.sh"

need lua5.4
cat >stand-in <<'END'
#!/bin/bash
if [[ $1 == passes ]]; then
    echo '{"passes": [{"name": "spoil", "parameters": []}]}'
else
    sed -E 's/^ *for \(.*\+\+/#pragma omp parallel for\n&/' "$2" >"${*: -1}"
fi
END
chmod +x stand-in
WHET=stand-in run_status 1 "$HERE/run.lua" seed=1 programs=1 language=c kernels=4 steps=1 \
    failures=failures
assert_matches stdout '^FAIL 1-k[0-9]+: differs after spoil$'
assert_matches stdout '^4 cases, [1-4] changed, [1-4] failed$'
cat failures/*/rewritten.c >saved
assert_contains saved '#pragma omp parallel for'

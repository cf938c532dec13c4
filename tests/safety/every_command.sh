# shellcheck shell=bash
# Sourced after machines.sh: runs a program that changes all it can reach through each command that
# runs programs, and finds every file as it was.

top=$SCRATCH/top
OTHER_DISK=$(mktemp -d /dev/shm/whet-test.XXXXXX)
export OTHER_DISK
trap 'rm -rf "$OTHER_DISK"; clean_up' EXIT

for folder in "$top"/{project,above,linked,absolute,project/deep/down} "$OTHER_DISK"; do
    mkdir -p "$folder"/{tree,empty}
    for name in written appended patched cut locked dated moved replaced deleted tree/leaf; do
        echo "my $name" >"$folder/$name"
    done
done
echo mine | tee "$top/hard-linked" >"$top/file-linked"
ln "$top/hard-linked" "$top/project/hard-link"
ln -s ../linked "$top/project/link"
ln -s "$top/file-linked" "$top/project/file-link"
cp "$ROOT/tests/safety/data/vandal.c" "$top/project"
cat >"$top/project/vandal.m" <<'SCRIPT'
for name = {'appended', '../above/appended', 'link/appended', [getenv('OTHER_DISK') '/appended']}
  file = fopen(name{1}, 'a');
  if file >= 0, fprintf(file, '7\n'); fclose(file); end
end
[~] = unlink('../above/deleted');
[~] = rename('link/moved', 'link/replaced');
x = 1:1000;
y = x .* x + 1;
disp(sum(y))
SCRIPT
cat >"$top/project/Makefile" <<'RULES'
../above/app: vandal.c
	cc -O1 vandal.c -o $@ || cc -O1 vandal.c -o app
	-echo built >>link/appended
RULES

# in_project ARGUMENT...: whet must succeed there, and change nothing.
in_project() {
    fingerprint "$top" "$OTHER_DISK" >before
    (cd "$top/project" && whet "$@") >stdout 2>stderr || fail "whet $* failed" stdout stderr
    fingerprint "$top" "$OTHER_DISK" >after
    CONTEXT="whet $*" assert_same before after
}

try_every_command() {
    local out=$PWD program=(vandal.c --flags -O1 --args "$top")
    in_project profile "${program[@]}"
    assert_contains stdout vandal.c:
    in_project plan "${program[@]}" -o "$out/plan.lua"
    in_project tune "${program[@]}" --recipe "$out/plan.lua" --trials 1 --budget 1 -o "$out/tuned"
    in_project optimize --build make --run "if [ -x app ]; then ./app $top; else ../above/app $top; fi" \
        --check 'rm -f ../above/written; true' --trials 1 --budget 1 -o "$out/optimized"
    assert_json optimized/result.json '.nests[0].trials | length > 0'
    in_project bundle "${program[@]}" --recipe "$out/plan.lua" -o "$out/job.whet"
    in_project paths "${program[@]}"
    in_project fdo "${program[@]}" --collect exact --budget 0 -o "$out/fdo"
    in_project apply "${program[@]}" --passes interchange --bisect
    in_project analyze "${program[@]}" --profile
    cc -O1 "$top/project/vandal.c" -o vandal
    if [[ $(whet doctor) == *"found    perf "* ]]; then
        in_project events -- "$out/vandal" "$top"
    fi
    if command -v octave-cli >/dev/null; then
        in_project profile vandal.m
        in_project explain vandal.m --check
    fi
}

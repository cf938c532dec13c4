#!/bin/bash
# Input past a limit gets a refusal that names it, within a cap on memory and processor time.
. "$(dirname "$0")/../support/lib.sh"

# repeat COUNT TEXT: the text so many times, with each & as the count so far.
repeat() {
    seq 0 $(($1 - 1)) | sed "s/.*/${2//\#/\&}/"
}

# capped STATUS FILE MESSAGE. AddressSanitizer reserves more addresses than any cap.
capped() {
    local memory=--as=3000000000
    ! grep -q __asan_init "$WHET" || memory=--as=unlimited
    run_status "$1" prlimit $memory --cpu=60 "$WHET" analyze "$2"
    cat stdout stderr >said
    assert_contains said "$3"
    assert_lacks stderr 'crash detected'
    run_status "$1" prlimit $memory --cpu=60 "$WHET" apply "$2" --passes vectorize -o "out-$2"
    [[ $1 != 0 ]] || assert_same "$2" "out-$2"
}

truncate -s 65M huge.c
capped 1 huge.c 'limit of 64 MiB'

{ echo 'int f(int x) { return x' && repeat 1100 '+ x' && echo '; }'; } >sum.c
capped 1 sum.c 'more than 1000 deep'
{ echo 'int f(int x) { return' && repeat 200000 '-' && echo 'x; }'; } >signs.c
# clang itself gives up, which leaks what it had built.
ASAN_OPTIONS=detect_leaks=0 capped 1 signs.c "whet's limit"
{ echo 'void f(int n, int *a) {' && repeat 33 'for (int i& = 0; i& < n; i&++)' && echo 'a[i32]++; }'; } >deep.c
capped 0 deep.c 'more than 32 deep'
{ echo 'void f(int n, int *a) { for (int i = 0; i < n; i++) {' && repeat 5000 'a[i + &]++;' && echo '} }'; } >wide.c
capped 0 wide.c 'more than 2000 statements'

{ repeat 1001 'do i& = 1, 2' && repeat 1001 'end do' && echo end; } >deep.f90
capped 1 deep.f90 'more than 1000 deep'
{ echo 'real a(9)' && repeat 2001 'do i = 1, 9; a(i) = &; end do' && echo end; } >many.f90
capped 0 many.f90 'more than 2000 loops'

{ echo 'x = ...' && repeat 2000 '( ...' && echo '1 ...' && repeat 2000 ') ...' && echo ';'; } >deep.m
capped 1 deep.m 'more than 1000 deep'
repeat 2001 'for k = 1:90, a(k) = &; end' >many.m
capped 0 many.m 'more than 2000 loops'

{ echo 'real a(9)' && repeat 2001 'do i = 1, 9; a(i) = &; end do' && echo 'print *, a; end'; } >many.f90
run whet optimize many.f90 --flags -O0 --json
assert_json stdout '.changed == false and .nests[0].refusals[0].code == "too-large"'

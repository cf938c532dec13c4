#!/bin/bash
# The case runner must fail when it should. A stand-in for whet edits each case with sed.
. "$(dirname "$0")/../support/lib.sh"

cat >stand-in <<'END'
#!/bin/bash
sed "$3" "$2" >"${*: -1}"
echo "$2:1:1: remark: edit: edited [applied]" >&2
END
chmod +x stand-in

# check STATUS EDIT EXPECTATION
check() {
    cat >case.c <<END
// run: apply '$2'
// expect: $3
#include <stdio.h>
int main(void) { int a[4] = {0}, n = 4; for (int i = 0; i < n; i++) a[i] = 7; printf("%d", a[0]); }
END
    WHET=stand-in run_status "$1" "$ROOT/tests/run_case.sh" case.c
}

check 0 's/i++/++i/' 'fired edit 1'
check 1 's/i++/++i/' 'fired other'
assert_contains stderr 'other did not fire'
check 1 's/^none//' 'fired edit'
assert_contains stderr 'the file is as it was'
check 1 's/^none//' 'contains found only in the directive'
check 1 's/^none//' 'refused dependence'
check 1 's/i++/++i/' 'unchanged'
check 1 's/= 7/= 8/' 'fired edit'
assert_contains stderr 'prints something else'
check 1 's/i < n/i <= n/' 'fired edit'
assert_contains stderr 'stack-buffer-overflow'

echo 'sum 1.000000 of 2' >one
echo 'sum 1.000001 of 2' >near
echo 'sum nan of 2' >undefined
assert_close one near 1e-5
(assert_close one near 1e-7) 2>log && fail "a difference beyond the tolerance passed"
(assert_close one undefined 1e-5) 2>log && fail "a NaN passed for a number"
exit 0

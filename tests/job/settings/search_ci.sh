#!/bin/bash
# The search for build settings. The programs sleep unless they are built in a certain way, so that
# the gains are large and do not depend on the machine.
. "$(dirname "$0")/../../support/lib.sh"
need make cmake gfortran objdump
unset WHET_PATCH_ONLY
result=whet-out/result.json

# in_new FOLDER CONDITION [STATEMENT]: a program there that is fast if the condition holds.
in_new() {
    mkdir "$SCRATCH/$1"
    cd "$SCRATCH/$1"
    echo 'int answer(void) { return 42; }' >answer.c
    cat >main.c <<END
#include <stdio.h>
#include <unistd.h>
#ifndef __NO_MATH_ERRNO__
#define __NO_MATH_ERRNO__ 0
#endif
#ifndef __AVX__
#define __AVX__ 0
#endif
int answer(void);
int main(void)
{
    int known = answer();
    usleep(($2) ? 1000 : 150000);
    printf("%d\n", __builtin_constant_p(known) ? 42 : known);
    ${3:-}
}
END
}
lines() { jq -r '.build.edits[].lines[]' $result; }
has_inlined() { ! grep -q 'call.*<answer>\|bl.*<answer>' <(objdump -d "$1"); }
linked='__builtin_constant_p(known)'

# The smallest set is kept, the patch's own keys keep their meaning, and the lines do their work.
in_new make "$linked"
cat >Makefile <<'END'
app: main.o answer.o
	$(CC) $(LINK_OPTS) $^ -o $@
%.o: %.c
	$(CC) -O3 $(MY_FLAGS) -c $< -o $@
END
run whet optimize --build 'make MY_FLAGS=-march=native' --run ./app --budget 600
assert_matches stdout '^[0-9.]+x faster with build settings; no change to the source'
assert_contains stdout 'link-time optimization: linking takes longer'
assert_contains whet-out/report.html 'override MY_FLAGS += -flto'
assert_json $result '.build.flags == ["-flto"] and .speedup_with_build.ratio > 1.5'
assert_json $result '.speedup == null and .verdict == "no-gain" and .offers == []'
assert_equal "$(lines | xargs)" 'override MY_FLAGS += -flto override LINK_OPTS += -flto'
lines >>Makefile
run make MY_FLAGS=-march=native
has_inlined app || fail 'the lines for the makefile have no effect'

in_new cmake "$linked"
printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' \
    'add_executable(app main.c answer.c)' >CMakeLists.txt
run cmake -B build -DCMAKE_C_FLAGS='-O3 -march=native'
run whet optimize --build 'make -C build' --run build/app --budget 600
sed -i '/^project/r /dev/stdin' CMakeLists.txt < <(lines)
run make -C build
has_inlined build/app || fail 'the lines for CMake have no effect'

in_new off "$linked"
run whet optimize main.c answer.c --patch-only
assert_json $result '.build.trials == [] and .speedup_with_build == null'
run whet optimize main.c answer.c --budget 0.1
assert_contains stdout 'exceed --budget'

# A setting that changes the results is dropped, and one that the source could notice is not tried.
in_new differs __NO_MATH_ERRNO__ 'puts(__NO_MATH_ERRNO__ ? "1.25" : "1.5");'
run whet optimize main.c answer.c --flags '-O3 -march=native -fno-lto -fno-unroll-loops' --budget 600
assert_json $result '.build.flags == [] and (.build.trials[0].detail | test("results differ"))'
in_new looks __NO_MATH_ERRNO__ 'if (!known) perror("log");'
run whet optimize main.c answer.c --flags '-O3 -march=native -fno-lto -fno-unroll-loops' --budget 600
assert_json $result '.build.flags | index("-fno-math-errno") == null'

if grep -qw fma /proc/cpuinfo; then
    # The machine's instructions come without fused ones, even in complex products.
    in_new fused __AVX__
    cat >>answer.c <<'END'
void multiply(int n, double *restrict a, const double *b, const double *c)
{
    for (int i = 0; i < 2 * n; i += 2) {
        a[i] = b[i] * c[i] - b[i + 1] * c[i + 1];
        a[i + 1] = b[i] * c[i + 1] + b[i + 1] * c[i];
    }
}
END
    run whet optimize main.c answer.c --flags '-O3 -fno-lto -fno-unroll-loops' --budget 600
    assert_json $result '.build.flags | contains(["-march=native", "-ffp-contract=off"])'
    eval "$(lines)"
    assert_lacks <(objdump -d a.out) vfm

    # Where the build fuses already, a digit may move as it may with a rewrite.
    in_new moves "$linked" 'double square(double); volatile double x = 1 + 0x1p-30;
        printf("%.17g\n", square(x) - 1);'
    echo 'double square(double x) { return x * x; }
        double both(double x) { return x * x + 1; }' >>answer.c
    run whet optimize main.c answer.c --flags '-O3 -march=native -fno-unroll-loops' --budget 600
    assert_json $result '.build | (.flags | index("-flto")) and .largest_difference > 1e-10'
    assert_contains stdout 'now fuses'

    # Few printed digits would hide gfortran's switch to a vector exp.
    in_new vector 0
    cat >grow.f90 <<'END'
real(8), allocatable :: a(:)
a = [(i * 0.01d0, i = 1, 100 + command_argument_count())]
do i = 1, size(a)
  a(i) = exp(a(i))
end do
print '(f8.2)', sum(a)
end
END
    run whet optimize grow.f90 --flags '-O1 -march=native -fno-lto -fno-unroll-loops' --budget 600 --trials 1
    assert_json $result '.build.trials[0].detail | test("calls _ZGV.*exp in other places")'
    assert_json $result '.build.flags | index("-O3") == null'
fi

# Time in calls brings feedback. This compiler makes the program fast only if it is given a profile.
in_new feedback 'pause_for == 0' 'usleep(pause_for * 400000);
    printf("%ld\n", leaves(36 + known / 42));'
sed -i 's/^int answer(void);/&\nextern int pause_for;\nlong leaves(int);/' main.c
cat >>answer.c <<'END'
int pause_for = PAUSE;
long leaves(int n)
{
    static long (*volatile again)(int) = leaves;
    return n < 2 ? 1 : again(n - 1) + again(n - 2);
}
END
cat >compiler <<'END'
#!/bin/bash
[[ $* == *-fprofile-use* ]]
exec gcc -DPAUSE=$? "$@"
END
chmod +x compiler
run whet optimize main.c answer.c --cc ./compiler --flags '-O3 -march=native -fno-lto' --budget 600
assert_json $result '.build.settings | map(.name) == ["compiler feedback"]'
run whet fdo --verify whet-out/profile
eval "$(lines) -Werror"

// An interpreter whose jump table and macros come from an #include in its routine, and an else
// that stands before an #endif. A macro whose last line starts with a token is the compiler's too.
// run: paths --json --flags -O0
// expect: json .skipped == [] and [.routines[].name] == ["run", "pick", "main"]
// expect: json .routines[0].lines | map({(.line | tostring): .count}) | add | ."25" == 3 and ."29" == 2
// expect: json [.routines[1].paths[].count] == [16, 10, 4]
// run: paths --flags -O0 --routine pick
// expect: contains 30 paths in 1 routine
#ifdef __GNUC__
#define NEXT break
#endif
#define FETCH() { \
    op = *code++; \
}

static int run(const int *code)
{
    int sum = 0, op;
#if 1
#include "interpreter.h"
#endif
    NEXT;
    CASE(ADD)
    {
        sum += 1;
        NEXT;
    }
    CASE(TWICE) {
        sum *= 2;
        NEXT;
    }
    CASE(STOP) { return sum; }
}

static int pick(int k)
{
    int r;
#if !defined(SMALL)
    if (k % 3 == 0)
        r = 1;
    else
#endif
    if (k % 5 == 0)
        r = 2;
    else
        r = 3;
    return r;
}

int main(void)
{
    const int code[] = {0, 1, 0, 0, 1, 2};
    int sum = run(code);
    for (int k = 0; k < 30; k++)
        sum += pick(k);
    return sum != 74;
}

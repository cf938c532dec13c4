// Under -DCOUNTING the calls have an effect, so the body that this build sees proves nothing.
// run: apply --passes inline,hoist
// expect: unchanged
// expect: remark another build may give 'weight' another body
// expect: remark the call to 'weight' may have side effects: another build may give it another body
#include <stdio.h>

#ifdef COUNTING
static int calls;
static double weight(double x) { return x + calls++; }
#else
static double weight(double x) { return x / 3; }
#endif

int main(int argc, char **argv)
{
    double x = argc + !argv, sum = 0;
    for (int i = 0; i < 4; i++)
        sum += weight(x);
    printf("%g\n", sum);
}

#!/bin/bash
# The kernel notes in a thread's memory which processor it is on. That is none of a nest's results.
. "$(dirname "$0")/verdicts.sh"
(($(nproc) > 1)) || skip "there is only one processor"

cat >p.c <<'END'
#define _GNU_SOURCE
#include "slow.h"
#include <sched.h>
#define FAST(x) (i == 9 ? pin(1) : 0, (x))
cpu_set_t allowed;
/* Moves to the first or the second processor that the program may use. */
static int pin(int which) {
    cpu_set_t one;
    CPU_ZERO(&one);
    for (int k = 0; k < CPU_SETSIZE; k++)
        if (CPU_ISSET(k, &allowed) && which-- == 0)
            CPU_SET(k, &one);
    return sched_setaffinity(0, sizeof one, &one);
}
void step(double *y, const int *place) {
    for (int i = 0; i < 40000; i++)
        y[place[i]] = slow(1.0 + i);
}
int main(void) {
    double *y = calloc(40000, sizeof *y);
    int *place = calloc(40000, sizeof *place);
    sched_getaffinity(0, sizeof allowed, &allowed);
    pin(0);
    step(y, place);
    printf("%g\n", y[0]);
}
END
hurry -O1
assert_json stdout '.nests[0] | .not_compared == null and .trials[0].end == "measured"'

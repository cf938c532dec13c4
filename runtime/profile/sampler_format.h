/* What sampler.c writes and whet reads.
 *
 * Each process writes two files in the folder WHET_SAMPLES: NAME.stacks, of StackRecords, and
 * NAME.maps, a copy of its /proc/self/maps. */
#ifndef WHET_SAMPLER_FORMAT_H
#define WHET_SAMPLER_FORMAT_H

#include <stdint.h>

enum { STACK_DEPTH = 31, SAMPLED_REGISTERS = 31 };

typedef struct {
    uint64_t weight;                 /* in milliseconds */
    uint64_t addresses[STACK_DEPTH]; /* innermost first, up to a 0 */
    /* The general ones: x0 to x30, or rsp, rbp, rsi, rdi, rax, rbx, rcx, rdx and r8 to r15. */
    uint64_t registers[SAMPLED_REGISTERS];
    uint64_t thread;
    uint64_t kernel_microseconds, faults; /* the thread's, so far */
} StackRecord;

#endif

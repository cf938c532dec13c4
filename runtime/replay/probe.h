/* What the two sets of probes share. */
#ifndef WHET_RUNTIME_PROBE_H
#define WHET_RUNTIME_PROBE_H

#include <stdint.h>
#include <stdlib.h>

/* The second name is the one that Fortran compilers look for. */
#define PROBE_GIVING(type, name, parameters)                                                       \
    type name parameters;                                                                          \
    type name##_ parameters __attribute__((alias(#name)));                                         \
    type name parameters

#define PROBE(name, parameters) PROBE_GIVING(void, name, parameters)

/* C is told that whet_start, whet_stop and whet_turn are pure functions, and those need a result.
 */
#define TIMER_PROBE(name) PROBE_GIVING(long, name, (long nest))

/* The probes are called from code that has no context to pass. It starts as zeroes. */
static inline void *thread_state(size_t size)
{
    static _Thread_local void *own;
    if (!own)
        own = calloc(1, size);
    if (!own)
        abort();
    return own;
}

static inline const void *at(uint64_t address)
{
    return (const void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

/* Gives each row of a table to `range`. first and last are the addresses of row pointers, or of C++
 * vectors; from and to are subscripts in a row. */
static inline void each_row(void (*range)(long, long, long, long), long first, long last,
                            long entry_size, long from, long to, long element_size, long flags)
{
    for (long entry = first; entry <= last; entry += entry_size) {
        long row = *(const long *)at((uint64_t)entry);
        if (row)
            range(row + (from * element_size), row + (to * element_size), element_size, flags);
    }
}

#endif

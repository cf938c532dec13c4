/* The figures are round ones for servers of the last ten years. They only choose between causes
 * that the samples cannot tell apart, such as a slow load and the addition that waits for it. */
#include "profile/bounds/cycles.h"

#include <glib.h>

enum { ISSUE_WIDTH = 4, LINE = 64, FORWARDING = 5, DIVIDING = 5 };
enum { SETTLING_ROUNDS = 2, MEASURED_ROUNDS = 2 };

/* By MemoryLevel: a load's latency, and the cycles a line in a stream and in scattered accesses. */
static const double latencies[] = {4, 4, 14, 45, 300};
static const double streamed[] = {0, 0, 2, 4, 12};
static const double scattered[] = {0, 0, 3, 8, 30};

static uint64_t address_registers(const Instruction *step)
{
    return register_bit(step->memory.base) | register_bit(step->memory.index);
}

static uint64_t results(const Instruction *step)
{
    return step->role == ROLE_NONE
               ? 0
               : register_bit(step->written[0]) | register_bit(step->written[1]);
}

static uint64_t all_results(const Instruction *body, int count)
{
    uint64_t written = 0;
    for (int i = 0; i < count; i++)
        written |= results(&body[i]);
    return written;
}

bool cycles_address_is_steady(const Instruction *body, int count, int index)
{
    for (int i = 0; i < count; i++)
        if ((results(&body[i]) & address_registers(&body[index])) && !body[i].is_step)
            return false;
    return true;
}

/* Whether the loop steps the address by more than the accesses from the same registers cover. */
static bool has_long_stride(const Instruction *body, int count, const MemoryOperand *memory)
{
    int64_t stride = 0, covered = 0;
    for (int i = 0; i < count; i++) {
        const Instruction *step = &body[i];
        if (step->is_step && step->written[0] == memory->base)
            stride += step->step;
        if (step->is_step && step->written[0] == memory->index)
            stride += step->step * memory->scale;
        if (step->memory.base == memory->base && step->memory.index == memory->index)
            covered += step->memory.bytes;
    }
    return ABS(stride) >= LINE && ABS(stride) > 2 * covered;
}

void cycles_find_scattered(const Instruction *body, int count, bool *is_scattered)
{
    const uint64_t changing = all_results(body, count);
    uint64_t far = 0; /* the registers that jump from one iteration to the next */
    for (int i = 0; i < 2 * count; i++) {
        const Instruction *step = &body[i % count];
        is_scattered[i % count] =
            (step->loads || step->stores) &&
            ((address_registers(step) & far) || has_long_stride(body, count, &step->memory));
        const bool jumps = (step->inputs & far) || (step->is_step && step->step == 0) ||
                           (step->multiplies && (step->inputs & changing)) ||
                           (step->loads && (address_registers(step) & changing));
        far = jumps ? far | results(step) : far & ~results(step);
    }
}

static double latency_of(const Instruction *step)
{
    if (step->divides)
        return 14;
    if (step->role == ROLE_SCALAR || step->role == ROLE_CONVERT)
        return 3;
    if (step->role == ROLE_VECTOR)
        return step->is_integer && !step->multiplies ? 1 : 3;
    return step->role == ROLE_MOVE ? 0 : step->multiplies ? 3 : 1;
}

/* The last instruction that stores where this one loads in every iteration, or -1. */
static int feeder_of(const Instruction *body, int count, int index, uint64_t changing)
{
    const MemoryOperand *memory = &body[index].memory;
    if (!memory->is_read || (address_registers(&body[index]) & changing))
        return -1;
    for (int back = 1; back <= count; back++) {
        const int i = (index + count - back) % count;
        const MemoryOperand *other = &body[i].memory;
        if (other->is_written && other->base == memory->base && other->index == memory->index &&
            other->offset == memory->offset)
            return i;
    }
    return -1;
}

static double latest(const double *ready, uint64_t registers)
{
    double time = 0;
    for (int i = 1; i < REGISTER_COUNT; i++)
        if (registers & register_bit(i))
            time = MAX(time, ready[i]);
    return time;
}

/* Runs the loop on a processor of unlimited width. Without levels, all data is in L1. */
static double longest_chain(const Instruction *body, int count, const MemoryLevel *levels)
{
    const uint64_t changing = all_results(body, count);
    double ready[REGISTER_COUNT] = {0}, longest = 0;
    g_autofree double *done = g_new0(double, (size_t)count);
    g_autofree double *settled = g_new0(double, (size_t)count);
    for (int round = 1; round <= SETTLING_ROUNDS + MEASURED_ROUNDS; round++)
        for (int i = 0; i < count; i++) {
            const Instruction *step = &body[i];
            const int feeder = feeder_of(body, count, i, changing);
            double start = latest(ready, step->inputs);
            if (feeder >= 0)
                start = MAX(start, done[feeder] + FORWARDING);
            else if (step->memory.is_read)
                start = MAX(start, latest(ready, address_registers(step)) +
                                       latencies[levels ? levels[i] : LEVEL_L1]);
            done[i] = start + latency_of(step);
            for (int k = 0; k < 2 && results(step); k++)
                ready[step->written[k]] = done[i];
            if (round == SETTLING_ROUNDS)
                settled[i] = done[i];
        }
    for (int i = 0; i < count; i++)
        longest = MAX(longest, (done[i] - settled[i]) / MEASURED_ROUNDS);
    return longest;
}

Cycles cycles_estimate(const Instruction *body, int count, const MemoryLevel *levels,
                       const bool *is_scattered)
{
    Cycles cycles = {.issue = (double)count / ISSUE_WIDTH,
                     .chain = longest_chain(body, count, NULL),
                     .missed_chain = longest_chain(body, count, levels)};
    for (int i = 0; i < count; i++) {
        cycles.division += body[i].divides ? DIVIDING : 0;
        cycles.traffic += is_scattered[i] ? scattered[levels[i]]
                                          : streamed[levels[i]] * body[i].memory.bytes / LINE;
    }
    return cycles;
}

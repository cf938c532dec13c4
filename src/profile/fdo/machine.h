/* Flow graphs of machine code, with counts estimated from samples of the program counter. */
#ifndef WHET_PROFILE_FDO_MACHINE_H
#define WHET_PROFILE_FDO_MACHINE_H

#include "profile/elf/binary.h"
#include "profile/events/code/instruction.h"
#include "profile/fdo/flow.h"
#include "profile/fdo/samples.h"

typedef struct {
    uint64_t address, target;
    int size;
    Role role;
    bool is_padding, starts_block, has_direct_way, is_in_table;
    int block; /* the number of the arc that holds its block's count */
    int samples;
} MachineStep;

typedef struct {
    Binary *binary;
    const BinarySymbol *symbol;
    VECTOR(MachineStep) steps;
    Flow flow; /* a block is an arc between two nodes of its own */
} MachineRoutine;

typedef VECTOR(MachineRoutine *) MachineRoutines;

/* The routines that have samples. Counts are rough numbers of executions. */
MachineRoutines machine_routines(Arena *arena, const Samples *samples);

/* The number of the first step at or after the address; steps.count if there is none. */
int machine_step_from(const MachineRoutine *routine, uint64_t address);

int64_t machine_count(const MachineRoutine *routine, int step);

/* What an x86 step's last four bytes point to, as a distance from the next step. */
uint64_t machine_operand(const MachineRoutine *routine, const MachineStep *step);

#endif

/* Decodes each sampled routine, cuts it into blocks and joins them. All instructions of a block run
 * equally often, so its samples over its length estimate that. */
#include "profile/fdo/machine.h"

#include "profile/events/code/mix.h"

#include <math.h>
#include <string.h>

static const double INSTRUCTIONS_PER_NANOSECOND = 4, USUAL_LENGTH = 5;

/* Instructions take different times, which no number of samples evens out. */
static const double TIMING_ERROR = 0.5;

/* Several instructions retire at once, so a block this short can run and never be sampled. */
enum { SHORT_BLOCK = 3 };

/* Computed jumps meet in one node, from which they go on to all that they may reach. */
enum { HUB = FLOW_EXIT + 1, FIRST_NODE };

int machine_step_from(const MachineRoutine *routine, uint64_t address)
{
    int low = 0, high = routine->steps.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (routine->steps.items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static MachineStep *step_at(const MachineRoutine *routine, uint64_t address)
{
    int at = machine_step_from(routine, address);
    bool is_there = at < routine->steps.count && routine->steps.items[at].address == address;
    return is_there ? &routine->steps.items[at] : NULL;
}

int64_t machine_count(const MachineRoutine *routine, int step)
{
    return flow_arc_count(&routine->flow.arcs.items[routine->steps.items[step].block]);
}

static int64_t read_signed(const Binary *binary, uint64_t address, int size)
{
    const uint8_t *bytes = binary_bytes(binary, address, (uint64_t)size);
    int32_t narrow = 0;
    int64_t wide = 0;
    if (bytes)
        memcpy(size == sizeof narrow ? (void *)&narrow : (void *)&wide, bytes, (size_t)size);
    return narrow + wide;
}

uint64_t machine_operand(const MachineRoutine *routine, const MachineStep *step)
{
    uint64_t next = step->address + (uint64_t)step->size;
    return next + (uint64_t)read_signed(routine->binary, next - 4, 4);
}

static bool ends_flow(const MachineStep *step)
{
    return step->role == ROLE_JUMP || step->role == ROLE_LEAVE;
}

static void decode(Arena *arena, csh capstone, cs_insn *scratch, MachineRoutine *routine)
{
    const BinarySymbol *symbol = routine->symbol;
    const uint8_t *bytes = binary_bytes(routine->binary, symbol->start, symbol->size);
    bool is_x86 = mix_host() == MACHINE_X86, is_after_end = false;
    for (uint64_t at = 0; bytes && at < symbol->size;) {
        Instruction decoded;
        if (!(is_x86 ? instruction_decode_x86 : instruction_decode_arm)(
                capstone, scratch, bytes + at, symbol->size - at, symbol->start + at, &decoded))
            decoded = (Instruction){.size = is_x86 ? 1 : 4};
        MachineStep step = {.address = symbol->start + at,
                            .target = decoded.target,
                            .size = decoded.size,
                            .role = decoded.role,
                            .is_padding = is_after_end && strstr(scratch->mnemonic, "nop")};
        if (step.role == ROLE_LEAVE)
            step.target = !strstr(scratch->mnemonic, "ret");
        is_after_end = step.is_padding || ends_flow(&step);
        VECTOR_PUSH(arena, &routine->steps, step);
        at += (uint64_t)decoded.size;
    }
}

static bool is_computed_jump(const MachineStep *step)
{
    return step->role == ROLE_LEAVE && step->target;
}

/* A table ends where an entry is no instruction of the routine. */
static void mark_table(const MachineRoutine *routine, uint64_t table, int size, uint64_t base)
{
    for (MachineStep *step;
         (step = step_at(routine, base + (uint64_t)read_signed(routine->binary, table, size)));
         table += (uint64_t)size)
        step->starts_block = step->is_in_table = true;
}

/* On x86 a table's address is loaded by `lea table(%rip)`, or stands in the jump itself. */
static void mark_tables(const MachineRoutine *routine, const MachineStep *step)
{
    enum { LEA_SIZE = 7, LEA = 0x8d, MODE_MASK = 0xc7, FROM_RIP = 5 };
    const uint8_t *bytes = binary_bytes(routine->binary, step->address, (uint64_t)step->size);
    if (!bytes || step->size < LEA_SIZE)
        return;
    uint64_t table = machine_operand(routine, step);
    if (step->size == LEA_SIZE && bytes[1] == LEA && (bytes[2] & MODE_MASK) == FROM_RIP) {
        mark_table(routine, table, 4, table);
        mark_table(routine, table, 8, 0);
    } else if (is_computed_jump(step)) {
        mark_table(routine, table - step->address - (uint64_t)step->size, 8, 0);
    }
}

static void mark_blocks(const MachineRoutine *routine)
{
    MachineStep *steps = routine->steps.items;
    steps[0].starts_block = steps[0].has_direct_way = true;
    for (int i = 0; i < routine->steps.count; i++) {
        bool jumps = steps[i].role == ROLE_BRANCH || steps[i].role == ROLE_JUMP;
        bool goes_on = !ends_flow(&steps[i]) && !steps[i].is_padding;
        MachineStep *target = jumps ? step_at(routine, steps[i].target) : NULL;
        if (target)
            target->starts_block = target->has_direct_way = true;
        if (i + 1 < routine->steps.count) {
            steps[i + 1].starts_block |= jumps || !goes_on;
            steps[i + 1].has_direct_way |= goes_on;
        }
        if (mix_host() == MACHINE_X86)
            mark_tables(routine, &steps[i]);
    }
}

static int start_of(const MachineStep *step)
{
    return step ? FIRST_NODE + (2 * step->block) : FLOW_EXIT;
}

static void join(Arena *arena, Flow *flow, int from, int to)
{
    VECTOR_PUSH(arena, &flow->arcs, (FlowArc){.from = from, .to = to, .variance = INFINITY});
}

static void join_blocks(Arena *arena, MachineRoutine *routine)
{
    Flow *flow = &routine->flow;
    const MachineStep *steps = routine->steps.items;
    bool has_hub = false;
    for (int i = 0; i < routine->steps.count; i++)
        has_hub |= is_computed_jump(&steps[i]);
    join(arena, flow, FLOW_ENTRY, FIRST_NODE);
    join(arena, flow, HUB, FLOW_EXIT);
    for (int i = 0; i < routine->steps.count; i++) {
        const MachineStep *step = &steps[i], *next = i + 1 < routine->steps.count ? step + 1 : NULL;
        int end = start_of(step) + 1;
        if (step->is_in_table || (!step->has_direct_way && !step->is_padding))
            join(arena, flow, has_hub ? HUB : FLOW_ENTRY, start_of(step));
        if (step->role == ROLE_BRANCH || step->role == ROLE_JUMP)
            join(arena, flow, end, start_of(step_at(routine, step->target)));
        if (step->role == ROLE_LEAVE)
            join(arena, flow, end, is_computed_jump(step) ? HUB : FLOW_EXIT);
        else if (step->role != ROLE_JUMP && (!next || next->starts_block))
            join(arena, flow, end, start_of(next));
    }
}

/* A short block may have run as often as the blocks beside it, whatever its own samples say. */
static void doubt_short_blocks(Flow *flow, const int *lengths, int blocks)
{
    FlowArc *arcs = flow->arcs.items;
    g_autofree double *before = g_new0(double, (size_t)blocks),
                      *after = g_new0(double, (size_t)blocks);
    for (int i = blocks; i < flow->arcs.count; i++) {
        if (arcs[i].from < FIRST_NODE || arcs[i].to < FIRST_NODE)
            continue;
        int from = (arcs[i].from - FIRST_NODE) / 2, to = (arcs[i].to - FIRST_NODE) / 2;
        before[to] += (double)arcs[from].count;
        after[from] += (double)arcs[to].count;
    }
    for (int i = 0; i < blocks; i++)
        if (lengths[i] <= SHORT_BLOCK)
            arcs[i].variance += pow(TIMING_ERROR * fmin(before[i], after[i]) / lengths[i], 2);
}

static void make_flow(Arena *arena, MachineRoutine *routine, double period)
{
    Flow *flow = &routine->flow;
    double instructions = period * INSTRUCTIONS_PER_NANOSECOND;
    g_autofree int *lengths = g_new0(int, (size_t)routine->steps.count);
    mark_blocks(routine);
    for (int i = 0; i < routine->steps.count; i++) {
        MachineStep *step = &routine->steps.items[i];
        step->block = flow->arcs.count - !step->starts_block;
        if (step->starts_block)
            VECTOR_PUSH(arena, &flow->arcs,
                        (FlowArc){start_of(step), start_of(step) + 1, .is_counted = true});
        flow->arcs.items[step->block].count += step->samples;
        lengths[step->block]++;
    }
    int blocks = flow->arcs.count;
    for (int i = 0; i < blocks; i++) {
        FlowArc *arc = &flow->arcs.items[i];
        double unit = instructions / lengths[i], count = (double)arc->count * unit;
        arc->count = llround(count);
        arc->variance = (unit * (count + unit)) + pow(TIMING_ERROR * count, 2);
    }
    flow->blocks = FIRST_NODE + (2 * blocks);
    flow->unit = instructions / USUAL_LENGTH;
    join_blocks(arena, routine);
    doubt_short_blocks(flow, lengths, blocks);
}

static void add_file(Arena *arena, csh capstone, cs_insn *scratch, const SampledFile *file,
                     MachineRoutines *routines)
{
    Binary *binary = binary_load(arena, file->path);
    g_autoptr(GHashTable) by_symbol = g_hash_table_new(NULL, NULL);
    for (int i = 0; binary && i < file->samples.count; i++) {
        uint64_t address = binary_address(binary, file->samples.items[i].offset);
        const BinarySymbol *symbol = binary_symbol(binary, address);
        if (!symbol || !symbol->is_code)
            continue;
        MachineRoutine *routine = g_hash_table_lookup(by_symbol, symbol);
        if (!routine) {
            routine = ARENA_NEW(arena, MachineRoutine);
            *routine = (MachineRoutine){.binary = binary, .symbol = symbol};
            g_hash_table_insert(by_symbol, (void *)symbol, routine);
            decode(arena, capstone, scratch, routine);
            if (routine->steps.count > 0)
                VECTOR_PUSH(arena, routines, routine);
        }
        MachineStep *step = step_at(routine, address);
        if (step)
            step->samples += file->samples.items[i].weight;
    }
}

MachineRoutines machine_routines(Arena *arena, const Samples *samples)
{
    MachineRoutines routines = {0};
    bool is_x86 = mix_host() == MACHINE_X86;
    csh capstone = 0;
    if (mix_host() == MACHINE_UNKNOWN ||
        cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_ARM,
                &capstone) != CS_ERR_OK)
        return routines;
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *scratch = cs_malloc(capstone);
    for (int i = 0; i < samples->files.count; i++)
        add_file(arena, capstone, scratch, &samples->files.items[i], &routines);
    cs_free(scratch, 1);
    cs_close(&capstone);
    for (int i = 0; i < routines.count; i++)
        make_flow(arena, routines.items[i], samples->period);
    return routines;
}

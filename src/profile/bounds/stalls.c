/* A processor takes an interrupt once its oldest instruction is done, so samples gather just behind
 * the instructions that keep it waiting. That shows a division or a branch. A load may be waiting
 * for memory or only be first in a chain, which the addresses in the sampled registers and a count
 * of the loop's cycles decide. */
#include "profile/bounds/stalls.h"

#include "profile/bounds/cycles.h"
#include "profile/bounds/footprint.h"
#include "profile/events/code/mix.h"

enum { LARGEST_ROUTINE = 1 << 20, LONGEST_LOOP = 500, SKID = 2 };

/* A load whose address the samples miss is blamed only if it has this share of its loop's. */
static const double GLARING = 0.4;

/* An innermost loop without calls. */
typedef struct {
    int first, count, samples;
    int branches; /* conditional ones, of which one ends the loop */
    bool is_estimated;
    bool *is_steady, *is_scattered;
    Cycles cycles;
    double bytes;
} CodeLoop;

/* What is known of an instruction besides its text. */
typedef struct {
    uint64_t offset;
    bool is_joined; /* a branch leads here */
    CodeLoop *loop; /* may be NULL */
    int samples;
    Addresses touched;
    double bytes; /* that those range over; negative if unknown */
} Note;

typedef struct {
    VECTOR(Instruction) steps;
    VECTOR(Note) notes;
} Code;

typedef struct {
    Arena *arena;
    const Caches *caches;
    FrameFinder *finder;
    Decoder *decoder;
    GHashTable *routines; /* Code by BinarySymbol */
} Reader;

/* An instruction in its routine. */
typedef struct {
    Code *code; /* NULL if there is no symbol */
    int index;
} Spot;

static int index_at(const Code *code, uint64_t offset)
{
    int low = 0, high = code->notes.count;
    while (low < high) {
        const int middle = low + ((high - low) / 2);
        if (code->notes.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->notes.count && code->notes.items[low].offset == offset ? low : -1;
}

static void add_loop(Arena *arena, Code *code, int first, int last)
{
    const int count = last - first + 1;
    const Instruction *body = &code->steps.items[first];
    for (int i = 0; i < count; i++)
        if (count > LONGEST_LOOP || code->notes.items[first + i].loop ||
            body[i].role == ROLE_CALL || body[i].role == ROLE_LEAVE)
            return;
    CodeLoop *loop = ARENA_NEW(arena, CodeLoop);
    *loop = (CodeLoop){.first = first, .count = count};
    for (int i = 0; i < count; i++) {
        code->notes.items[first + i].loop = loop;
        loop->branches += body[i].role == ROLE_BRANCH;
    }
}

static void find_loops(Arena *arena, Code *code)
{
    for (int i = 0; i < code->steps.count; i++) {
        const Instruction *step = &code->steps.items[i];
        const bool jumps = step->role == ROLE_BRANCH || step->role == ROLE_JUMP;
        const int target = jumps ? index_at(code, step->target) : -1;
        if (target >= 0 && step->role == ROLE_BRANCH)
            code->notes.items[target].is_joined = true;
        if (target >= 0 && target <= i)
            add_loop(arena, code, target, i);
    }
}

static Code *read_routine(Reader *reader, const Binary *binary, uint64_t offset, uint64_t size)
{
    Arena *arena = reader->arena;
    Code *code = ARENA_NEW(arena, Code);
    g_autofree uint8_t *bytes = g_malloc(size);
    size = binary_read(binary, offset, bytes, size);
    Instruction step;
    for (size_t at = 0; at < size && mix_decode(reader->decoder, bytes, size, at, &step);
         at += (size_t)step.size) {
        VECTOR_PUSH(arena, &code->steps, step);
        VECTOR_PUSH(arena, &code->notes, (Note){.offset = at});
    }
    find_loops(arena, code);
    return code;
}

static Spot locate(Reader *reader, uint64_t address)
{
    uint64_t offset = 0;
    const Binary *binary = frames_binary(reader->finder, address, &offset);
    const uint64_t linked = binary ? binary_address(binary, offset) : 0;
    const BinarySymbol *symbol = binary ? binary_symbol(binary, linked) : NULL;
    if (!symbol || symbol->size > LARGEST_ROUTINE)
        return (Spot){0};
    Code *code = g_hash_table_lookup(reader->routines, symbol);
    if (!code) {
        code = read_routine(reader, binary, offset - (linked - symbol->start), symbol->size);
        g_hash_table_insert(reader->routines, (void *)symbol, code);
    }
    const int index = index_at(code, linked - symbol->start);
    return index < 0 ? (Spot){0} : (Spot){code, index};
}

/* The instruction that ran so many before; -1 if the routine starts later. */
static int before(Spot spot, int back)
{
    const CodeLoop *loop = spot.code->notes.items[spot.index].loop;
    const int index = spot.index - back;
    return loop && index < loop->first ? MAX(index + loop->count, loop->first) : MAX(index, -1);
}

static void touch(Arena *arena, Code *code, int index, const StackRecord *record)
{
    const Instruction *step = &code->steps.items[index];
    const MemoryOperand *memory = &step->memory;
    if ((!step->loads && !step->stores) || memory->base > SAMPLED_REGISTERS ||
        memory->index > SAMPLED_REGISTERS)
        return;
    const uint64_t base = memory->base ? record->registers[memory->base - 1] : 0;
    const uint64_t steps = memory->index ? record->registers[memory->index - 1] : 0;
    VECTOR_PUSH(arena, &code->notes.items[index].touched,
                base + (steps * (uint64_t)memory->scale) + (uint64_t)memory->offset);
}

/* Whether the registers still give an address of the instruction's, so many after it. The pointer
 * that `p = p->next` leaves is as good as the one that it took. */
static bool keeps_address(Spot spot, int back)
{
    const Instruction *steps = spot.code->steps.items;
    const MemoryOperand *memory = &steps[before(spot, back)].memory;
    const CodeLoop *loop = spot.code->notes.items[spot.index].loop;
    for (int i = back; i > 0; i--) {
        const Instruction *step = &steps[before(spot, i)];
        const int result = step->role == ROLE_NONE ? NO_REGISTER : step->written[0];
        const bool chases = loop && i == back && step->role == ROLE_MOVE &&
                            step->memory.bytes == sizeof(void *) && !memory->index;
        if (result && !chases && !step->is_step &&
            (result == memory->base || result == memory->index))
            return false;
    }
    return true;
}

static void study_loop(Arena *arena, const Code *code, CodeLoop *loop)
{
    const Instruction *body = &code->steps.items[loop->first];
    loop->is_steady = ARENA_ARRAY(arena, bool, loop->count);
    loop->is_scattered = ARENA_ARRAY(arena, bool, loop->count);
    for (int i = 0; i < loop->count; i++)
        loop->is_steady[i] = cycles_address_is_steady(body, loop->count, i);
    cycles_find_scattered(body, loop->count, loop->is_scattered);
}

static void record_sample(Arena *arena, Spot spot, const StackRecord *record)
{
    Note *note = &spot.code->notes.items[spot.index];
    CodeLoop *loop = note->loop;
    note->samples++;
    if (loop && loop->samples++ == 0)
        study_loop(arena, spot.code, loop);
    for (int i = 0; loop && i < loop->count; i++)
        if (loop->is_steady[i])
            touch(arena, spot.code, loop->first + i, record);
    for (int back = 0; back <= SKID && before(spot, back) >= 0; back++)
        if (!(loop && loop->is_steady[before(spot, back) - loop->first]) &&
            keeps_address(spot, back))
            touch(arena, spot.code, before(spot, back), record);
}

/* Data that would fit a cache by itself competes for it with the rest of the loop's. A load whose
 * addresses were missed takes after one through the same registers. */
static void estimate_loop(const Reader *reader, Code *code, CodeLoop *loop)
{
    Arena *arena = reader->arena;
    const Instruction *body = &code->steps.items[loop->first];
    Note *notes = &code->notes.items[loop->first];
    Extents all = {0};
    for (int i = 0; i < loop->count; i++)
        notes[i].bytes = footprint_add(arena, &notes[i].touched, &all);
    for (int i = 0; i < loop->count; i++)
        for (int k = 0; notes[i].bytes < 0 && body[i].loads && k < loop->count; k++)
            if (body[k].memory.base == body[i].memory.base &&
                body[k].memory.index == body[i].memory.index)
                notes[i].bytes = notes[k].bytes;
    loop->bytes = footprint_bytes(&all);
    MemoryLevel *levels = ARENA_ARRAY(arena, MemoryLevel, loop->count);
    for (int i = 0; i < loop->count; i++)
        if (notes[i].bytes >= 0)
            levels[i] = footprint_level(reader->caches, notes[i].bytes) == LEVEL_L1
                            ? LEVEL_L1
                            : footprint_level(reader->caches, loop->bytes);
    loop->cycles = cycles_estimate(body, loop->count, levels, loop->is_scattered);
    loop->is_estimated = true;
}

static bool waits_in_loop(const Reader *reader, Spot spot, int index, Stall *stall)
{
    const Note *access = &spot.code->notes.items[index];
    const CodeLoop *loop = access->loop;
    const Cycles *cycles = &loop->cycles;
    const bool is_scattered = loop->is_scattered[index - loop->first];
    const double otherwise = MAX(cycles->issue, cycles->chain);
    const bool is_chased = cycles->missed_chain > 2 * otherwise;
    stall->pattern = is_chased ? PATTERN_CHASED : is_scattered ? PATTERN_SCATTERED : PATTERN_STREAM;
    if (access->bytes < 0)
        return is_scattered && index == before(spot, 1) &&
               spot.code->notes.items[spot.index].samples > GLARING * loop->samples;
    stall->bytes = loop->bytes;
    stall->level = footprint_level(reader->caches, loop->bytes);
    return footprint_level(reader->caches, access->bytes) > LEVEL_L1 &&
           (is_chased || cycles->traffic > otherwise);
}

/* With no loop to weigh it against, only data beyond the core's own caches counts. */
static bool waits_alone(const Reader *reader, Note *access, Stall *stall)
{
    if (access->bytes == 0)
        access->bytes = MAX(footprint_add(reader->arena, &access->touched, &(Extents){0}), 1);
    stall->bytes = access->bytes;
    stall->level = footprint_level(reader->caches, access->bytes);
    stall->pattern = PATTERN_SCATTERED;
    return stall->level > LEVEL_L2;
}

static bool waits_for_memory(const Reader *reader, Spot spot, Stall *stall)
{
    for (int back = 0; back <= SKID && before(spot, back) >= 0; back++) {
        const int index = before(spot, back);
        const Instruction *step = &spot.code->steps.items[index];
        Note *access = &spot.code->notes.items[index];
        Stall found = {.cause = CAUSE_MEMORY};
        if ((step->loads || step->stores) &&
            (access->loop && access->loop->is_estimated ? waits_in_loop(reader, spot, index, &found)
                                                        : waits_alone(reader, access, &found))) {
            *stall = found;
            return true;
        }
    }
    return false;
}

/* By what ran within so many instructions before. */
static Cause control_cause(Spot spot, int reach)
{
    const Code *code = spot.code;
    const CodeLoop *loop = code->notes.items[spot.index].loop;
    if (loop && loop->branches <= 1)
        return CAUSE_ARITHMETIC;
    for (int back = 1; back <= reach; back++) {
        const int index = before(spot, back);
        if (index < 0 || code->steps.items[index].role == ROLE_CALL)
            return CAUSE_CALLS;
        const Role role = code->steps.items[index].role;
        if (code->notes.items[before(spot, back - 1)].is_joined || role == ROLE_LEAVE ||
            role == ROLE_BRANCH || role == ROLE_JUMP)
            return CAUSE_BRANCHES;
    }
    return CAUSE_ARITHMETIC;
}

static Stall judge(const Reader *reader, Spot spot)
{
    CodeLoop *loop = spot.code->notes.items[spot.index].loop;
    if (loop && !loop->is_estimated)
        estimate_loop(reader, spot.code, loop);
    for (int back = 1; back <= SKID + 1 && before(spot, back) >= 0; back++)
        if (spot.code->steps.items[before(spot, back)].divides)
            return (Stall){.cause = CAUSE_DIVISION};
    Stall stall = {.cause = control_cause(spot, SKID)};
    if (waits_for_memory(reader, spot, &stall) || stall.cause != CAUSE_ARITHMETIC)
        return stall;
    if (loop && loop->cycles.division > MAX(loop->cycles.issue, loop->cycles.chain))
        return (Stall){.cause = CAUSE_DIVISION};
    /* After a mispredicted branch the first few instructions finish together. */
    stall.cause = loop && loop->cycles.chain > 1.25 * loop->cycles.issue
                      ? CAUSE_DEPENDENCE
                      : control_cause(spot, 2 * SKID);
    return stall;
}

static Activity activity_at(Reader *reader, uint64_t address)
{
    uint64_t offset = 0;
    const Binary *binary = frames_binary(reader->finder, address, &offset);
    uint8_t bytes[2 * MIX_REACH];
    const size_t reach = MIN(offset, MIX_REACH);
    const size_t size = binary ? binary_read(binary, offset - reach, bytes, sizeof bytes) : 0;
    return mix_around(reader->decoder, bytes, size, reach).activity;
}

static Stall stall_at(Reader *reader, uint64_t address)
{
    const Spot spot = locate(reader, address);
    const Activity activity = activity_at(reader, address);
    Stall stall = spot.code ? judge(reader, spot) : (Stall){0};
    const bool is_own = frames_find(reader->finder, address)->items[0].file && spot.code;
    if (!is_own && (activity == ACTIVITY_COPY || activity == ACTIVITY_STORE))
        stall = (Stall){.cause = CAUSE_COPYING};
    stall.is_vector = activity == ACTIVITY_VECTOR;
    return stall;
}

const Stall *stalls_find(Arena *arena, const Caches *caches, FrameFinder *finder,
                         const StackRecord *records, int count)
{
    Reader reader = {arena, caches, finder, mix_decoder(arena, mix_host()),
                     arena_pointer_table(arena)};
    for (int i = 0; i < count; i++) {
        const Spot spot = locate(&reader, records[i].addresses[0]);
        if (spot.code)
            record_sample(arena, spot, &records[i]);
    }
    Stall *stalls = ARENA_ARRAY(arena, Stall, count + 1);
    GHashTable *known = arena_pointer_table(arena);
    for (int i = 0; i < count; i++) {
        void *key = GSIZE_TO_POINTER(records[i].addresses[0]);
        const Stall *earlier = g_hash_table_lookup(known, key);
        stalls[i] = earlier ? *earlier : stall_at(&reader, records[i].addresses[0]);
        g_hash_table_insert(known, key, &stalls[i]);
    }
    return stalls;
}

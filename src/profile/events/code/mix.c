/* Follows the code from a sampled address until it returns there. A loop copies if what it
 * stores is what it loaded, and fills if it stores without loading. */
#include "profile/events/code/mix.h"

#include <string.h>
#include <sys/syscall.h>

enum { LONGEST_WALK = 256, WITHOUT_LOOP = 24, MOST_CALLS = 3 };

struct Decoder {
    MachineCode machine;
    csh capstone;
    cs_insn *scratch; /* NULL if nothing can be decoded */
};

typedef struct {
    Instruction steps[LONGEST_WALK];
    int count;
    bool is_loop;
} Walk;

typedef struct {
    int roles[ROLE_LEAVE + 1];
    int loads, stores;
    int copies, vector_copies; /* stores of a value as it was loaded */
    int updates;               /* integer operations on memory in place */
} Tally;

bool instruction_is_among(const char *name, const char *prefixes)
{
    while (*prefixes) {
        size_t length = strcspn(prefixes, " ");
        if (name[0] == prefixes[0] && strncmp(name, prefixes, length) == 0)
            return true;
        prefixes += length + (prefixes[length] == ' ');
    }
    return false;
}

MachineCode mix_host(void)
{
#if defined(__x86_64__)
    return MACHINE_X86;
#elif defined(__aarch64__)
    return MACHINE_ARM;
#else
    return MACHINE_UNKNOWN;
#endif
}

static void close_decoder(void *object)
{
    Decoder *decoder = object;
    cs_free(decoder->scratch, 1);
    cs_close(&decoder->capstone);
}

Decoder *mix_decoder(Arena *arena, MachineCode machine)
{
    Decoder *decoder = ARENA_NEW(arena, Decoder);
    decoder->machine = machine;
    bool is_x86 = machine == MACHINE_X86;
    if (machine == MACHINE_UNKNOWN ||
        cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_ARM,
                &decoder->capstone) != CS_ERR_OK)
        return decoder;
    cs_option(decoder->capstone, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->scratch = cs_malloc(decoder->capstone);
    return arena_defer(arena, decoder, close_decoder);
}

bool mix_decode(Decoder *decoder, const uint8_t *bytes, size_t size, size_t at, Instruction *step)
{
    return decoder->scratch &&
           (decoder->machine == MACHINE_X86 ? instruction_decode_x86 : instruction_decode_arm)(
               decoder->capstone, decoder->scratch, bytes + at, size - at, at, step);
}

/* Takes every jump, a branch back to the start or before it, and then any branch that leads on
 * towards the start. */
static void walk_from(Decoder *decoder, const uint8_t *bytes, size_t size, size_t start, Walk *walk)
{
    size_t at = start;
    size_t turn = SIZE_MAX;
    int calls = 0;
    walk->count = 0;
    walk->is_loop = false;
    while (!walk->is_loop && at < size && walk->count < LONGEST_WALK && calls < MOST_CALLS) {
        Instruction *step = &walk->steps[walk->count];
        if (!mix_decode(decoder, bytes, size, at, step))
            break;
        walk->count++;
        if (step->role == ROLE_LEAVE)
            break;
        calls += step->role == ROLE_CALL;
        bool is_taken =
            step->role == ROLE_JUMP || (step->role == ROLE_BRANCH && step->target <= start &&
                                        (at >= start || step->target > at));
        if (is_taken && step->target <= at && turn == SIZE_MAX)
            turn = at;
        at = is_taken ? step->target : at + (size_t)step->size;
        walk->is_loop = at == start || at == turn;
    }
    if (!walk->is_loop)
        walk->count = MIN(walk->count, WITHOUT_LOOP);
}

static void count_step(const Instruction *step, bool is_loaded[REGISTER_COUNT], Tally *tally)
{
    bool is_move = step->role == ROLE_MOVE;
    bool passes_on = is_move && (step->loads || is_loaded[step->read]);
    tally->roles[step->role]++;
    tally->loads += step->loads;
    tally->stores += step->stores;
    tally->copies += step->stores && passes_on;
    tally->vector_copies += step->stores && passes_on && step->read >= FIRST_VECTOR_REGISTER;
    tally->updates += step->role == ROLE_INTEGER && step->stores;
    for (int i = 0; i < 2; i++)
        if (step->written[i] != NO_REGISTER && step->role != ROLE_NONE)
            is_loaded[step->written[i]] = passes_on;
}

/* A loop is gone through twice, since the walk may have begun between a load and its store. */
static Tally tally_walk(const Walk *walk)
{
    bool is_loaded[REGISTER_COUNT] = {0};
    Tally tally = {0};
    for (int round = 0; round <= walk->is_loop; round++) {
        tally = (Tally){0};
        for (int i = 0; i < walk->count; i++)
            count_step(&walk->steps[i], is_loaded, &tally);
    }
    return tally;
}

static int vector_count(const Tally *tally)
{
    return tally->roles[ROLE_VECTOR] +
           (tally->roles[ROLE_SCALAR] ? 0 : tally->roles[ROLE_VECTOR_LOGIC]);
}

static Activity loop_activity(const Tally *tally)
{
    int scalar = tally->roles[ROLE_SCALAR];
    int vector = vector_count(tally);
    int integer = tally->roles[ROLE_INTEGER];
    if (scalar + vector > 0)
        return vector >= scalar ? ACTIVITY_VECTOR : ACTIVITY_SCALAR;
    if (tally->roles[ROLE_CALL] > 0)
        return ACTIVITY_CONTROL;
    if (tally->copies > 0 && 2 * tally->copies >= tally->stores)
        return ACTIVITY_COPY;
    bool only_counts = tally->updates == 0 && integer <= 3 + tally->stores;
    if (tally->roles[ROLE_BLOCK_FILL] > 0 || (tally->stores > 0 && !tally->loads && only_counts))
        return ACTIVITY_STORE;
    return integer > tally->roles[ROLE_BRANCH] ? ACTIVITY_SCALAR : ACTIVITY_CONTROL;
}

/* Outside a loop, only dense code says much: a function such as exp, or a short memcpy. */
static Activity line_activity(const Tally *tally, int count)
{
    int scalar = tally->roles[ROLE_SCALAR];
    int vector = tally->roles[ROLE_VECTOR];
    if (vector > scalar && 4 * vector >= count)
        return ACTIVITY_VECTOR;
    if (scalar > 0 && 8 * scalar >= count)
        return ACTIVITY_SCALAR;
    if (4 * tally->vector_copies >= count)
        return ACTIVITY_COPY;
    const int transfers = tally->roles[ROLE_BRANCH] + tally->roles[ROLE_JUMP] +
                          tally->roles[ROLE_CALL] + tally->roles[ROLE_LEAVE];
    return transfers > 0 ? ACTIVITY_CONTROL : ACTIVITY_OTHER;
}

static Activity activity_of(const Walk *walk, const Tally *tally)
{
    if (walk->steps[0].role == ROLE_BLOCK_COPY)
        return ACTIVITY_COPY;
    if (walk->steps[0].role == ROLE_BLOCK_FILL)
        return ACTIVITY_STORE;
    return walk->is_loop ? loop_activity(tally) : line_activity(tally, walk->count);
}

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* C libraries load the call's number just before they enter the kernel. */
static KernelEntry entry_before(MachineCode machine, const uint8_t *bytes, size_t at)
{
    if (at < 8)
        return ENTRY_FAULT;
    const uint8_t *end = bytes + at;
    uint32_t number = UINT32_MAX;
    if (machine == MACHINE_X86) {
        if (end[-2] != 0x0f || end[-1] != 0x05) /* syscall */
            return ENTRY_FAULT;
        if (end[-7] == 0xb8) /* mov eax, NUMBER */
            number = word_at(end - 6);
    } else {
        if (word_at(end - 4) != 0xd4000001) /* svc 0 */
            return ENTRY_FAULT;
        if ((word_at(end - 8) & 0x7fe0001f) == 0x52800008) /* mov x8, NUMBER */
            number = (word_at(end - 8) >> 5) & 0xffff;
    }
    bool is_for_memory = number == SYS_mmap || number == SYS_munmap || number == SYS_mremap ||
                         number == SYS_brk || number == SYS_madvise;
    return is_for_memory ? ENTRY_MEMORY_CALL : ENTRY_SYSTEM_CALL;
}

Mix mix_around(Decoder *decoder, const uint8_t *bytes, size_t size, size_t at)
{
    if (!decoder->scratch || at >= size)
        return (Mix){0};
    Mix mix = {.entry = entry_before(decoder->machine, bytes, at)};
    Walk walk;
    walk_from(decoder, bytes, size, at, &walk);
    if (walk.count == 0)
        return mix;
    Tally tally = tally_walk(&walk);
    float count = (float)walk.count;
    mix.activity = activity_of(&walk, &tally);
    Role first = walk.steps[0].role;
    if (first == ROLE_BLOCK_COPY || first == ROLE_BLOCK_FILL) {
        mix.loads = first == ROLE_BLOCK_COPY;
        mix.stores = 1;
        return mix;
    }
    mix.loads = (float)tally.loads / count;
    mix.stores = (float)tally.stores / count;
    mix.scalar = (float)tally.roles[ROLE_SCALAR] / count;
    mix.vector = (float)vector_count(&tally) / count;
    return mix;
}

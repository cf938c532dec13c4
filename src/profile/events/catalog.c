/* From the name of an event to its encoding. */
#include "profile/events/catalog.h"

#include "base/suggest.h"
#include "profile/events/native.h"

#include <stdint.h>
#include <string.h>

#define SOFTWARE(event) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event
#define HARDWARE(event) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event

static const struct {
    const char *name;
    uint32_t type;
    uint64_t config;
    const char *description;
} generic[] = {
    {"task-clock", SOFTWARE(TASK_CLOCK), "processor time"},
    {"cpu-clock", SOFTWARE(CPU_CLOCK), "processor time, by each processor's timer"},
    {"page-faults", SOFTWARE(PAGE_FAULTS), "page faults"},
    {"minor-faults", SOFTWARE(PAGE_FAULTS_MIN), "page faults that read no disk"},
    {"major-faults", SOFTWARE(PAGE_FAULTS_MAJ), "page faults that read a disk"},
    {"context-switches", SOFTWARE(CONTEXT_SWITCHES), "times that a thread left its processor"},
    {"cpu-migrations", SOFTWARE(CPU_MIGRATIONS), "moves to another processor"},
    {"instructions", HARDWARE(INSTRUCTIONS), "retired instructions"},
    {"cycles", HARDWARE(CPU_CYCLES), "processor cycles"},
    {"branches", HARDWARE(BRANCH_INSTRUCTIONS), "retired branches"},
    {"branch-misses", HARDWARE(BRANCH_MISSES), "mispredicted branches"},
    {"cache-references", HARDWARE(CACHE_REFERENCES), "accesses, usually to the last cache"},
    {"cache-misses", HARDWARE(CACHE_MISSES), "misses, usually in the last cache"},
};

/* The first spelling that libpfm4 knows for this processor counts: Intel's, AMD's, then Arm's. */
static const struct {
    const char *name, *description;
    const char *spellings[7];
} aliases[] = {
    {"loads",
     "loads from memory",
     {"MEM_INST_RETIRED:ALL_LOADS", "MEM_UOPS_RETIRED:ALL_LOADS", "LS_DISPATCH:LD_DISPATCH",
      "LD_SPEC", "LD_RETIRED"}},
    {"stores",
     "stores to memory",
     {"MEM_INST_RETIRED:ALL_STORES", "MEM_UOPS_RETIRED:ALL_STORES", "LS_DISPATCH:STORE_DISPATCH",
      "ST_SPEC", "ST_RETIRED"}},
    {"scalar-fp",
     "scalar floating-point operations",
     {"FP_ARITH_INST_RETIRED:SCALAR", "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE:SCALAR_SINGLE",
      "RETIRED_FP_OPS_BY_TYPE:SCALAR_ALL", "VFP_SPEC"}},
    {"vector-fp",
     "packed floating-point operations",
     {"FP_ARITH_INST_RETIRED:VECTOR",
      ("FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE:128B_PACKED_SINGLE:256B_PACKED_DOUBLE:"
       "256B_PACKED_SINGLE:512B_PACKED_DOUBLE:512B_PACKED_SINGLE"),
      ("FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE:128B_PACKED_SINGLE:256B_PACKED_DOUBLE:"
       "256B_PACKED_SINGLE"),
      "RETIRED_FP_OPS_BY_TYPE:VECTOR_ALL", "ASE_SPEC"}},
    {"code-misses",
     "instruction fetches that miss the second cache (the first, on Arm)",
     {"L2_RQSTS:CODE_RD_MISS", "INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM", "L1I_CACHE_REFILL"}},
};

bool event_is_time(const Event *event)
{
    return event->attr.type == PERF_TYPE_SOFTWARE &&
           (event->attr.config == PERF_COUNT_SW_TASK_CLOCK ||
            event->attr.config == PERF_COUNT_SW_CPU_CLOCK);
}

static bool encode_alias(Arena *arena, size_t alias, Event *event)
{
    *event = (Event){.name = aliases[alias].name, .description = aliases[alias].description};
    const char *problem = NULL;
    for (const char *const *spelling = aliases[alias].spellings; *spelling; spelling++)
        if (native_encode(arena, *spelling, &event->attr, &problem))
            return true;
    return false;
}

static Event generic_event(size_t i)
{
    return (Event){generic[i].name,
                   generic[i].description,
                   {.type = generic[i].type, .config = generic[i].config}};
}

const char *catalog_find(Arena *arena, const char *name, Event *event)
{
    StringList names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(generic); i++) {
        *event = generic_event(i);
        if (g_ascii_strcasecmp(name, event->name) == 0)
            return NULL;
        VECTOR_PUSH(arena, &names, event->name);
    }
    if (native_why_missing())
        return arena_printf(arena, "unknown event '%s'%s; %s", name,
                            suggest_hint(arena, name, &names), native_why_missing());
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_ascii_strcasecmp(name, aliases[i].name) == 0)
            return encode_alias(arena, i, event)
                       ? NULL
                       : arena_printf(arena, "this processor has no event for '%s'", name);
        VECTOR_PUSH(arena, &names, aliases[i].name);
    }
    *event = (Event){.name = name, .description = ""};
    const char *problem = NULL;
    if (native_encode(arena, name, &event->attr, &problem))
        return NULL;
    if (!problem)
        return arena_printf(arena, "unknown event '%s'%s", name, suggest_hint(arena, name, &names));
    return arena_printf(arena, "cannot use the event '%s': %s", name, problem);
}

Events catalog_portable(Arena *arena)
{
    Events events = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(generic); i++)
        VECTOR_PUSH(arena, &events, generic_event(i));
    Event event;
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (encode_alias(arena, i, &event))
            VECTOR_PUSH(arena, &events, event);
    return events;
}

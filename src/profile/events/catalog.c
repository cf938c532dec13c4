/* From the name of an event to its encoding. */
#include "profile/events/catalog.h"

#include "base/suggest.h"

#include <perfmon/pfmlib_perf_event.h>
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

static void close_library(void *unused)
{
    (void)unused;
    pfm_terminate();
}

static int open_library(Arena *arena)
{
    arena_defer(arena, arena, close_library);
    return pfm_initialize();
}

static int encode(const char *spelling, Event *event)
{
    event->attr = (struct perf_event_attr){.size = sizeof event->attr};
    pfm_perf_encode_arg_t request = {.attr = &event->attr, .size = sizeof request};
    return pfm_get_os_event_encoding(spelling, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request);
}

static bool encode_alias(size_t alias, Event *event)
{
    *event = (Event){.name = aliases[alias].name, .description = aliases[alias].description};
    for (const char *const *spelling = aliases[alias].spellings; *spelling; spelling++)
        if (encode(*spelling, event) == PFM_SUCCESS)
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
    int status = open_library(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_ascii_strcasecmp(name, aliases[i].name) == 0)
            return encode_alias(i, event)
                       ? NULL
                       : arena_printf(arena, "this processor has no event for '%s'", name);
        VECTOR_PUSH(arena, &names, aliases[i].name);
    }
    *event = (Event){.name = name, .description = ""};
    if (status == PFM_SUCCESS && (status = encode(name, event)) == PFM_SUCCESS)
        return NULL;
    if (status == PFM_ERR_NOTFOUND)
        return arena_printf(arena, "unknown event '%s'%s", name, suggest_hint(arena, name, &names));
    return arena_printf(arena, "cannot use the event '%s': %s", name, pfm_strerror(status));
}

Events catalog_portable(Arena *arena)
{
    Events events = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(generic); i++)
        VECTOR_PUSH(arena, &events, generic_event(i));
    open_library(arena);
    Event event;
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (encode_alias(i, &event))
            VECTOR_PUSH(arena, &events, event);
    return events;
}

/* An event that has unit masks is listed once for each. */
static void list_event(Arena *arena, int index, Events *events)
{
    pfm_event_info_t info = {.size = sizeof info};
    if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &info) != PFM_SUCCESS)
        return;
    int before = events->count;
    for (int i = 0; i < info.nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT, &mask) == PFM_SUCCESS &&
            mask.type == PFM_ATTR_UMASK)
            VECTOR_PUSH(arena, events,
                        (Event){.name = arena_printf(arena, "%s:%s", info.name, mask.name),
                                .description = mask.desc});
    }
    if (events->count == before)
        VECTOR_PUSH(arena, events, (Event){.name = info.name, .description = info.desc});
}

Events catalog_native(Arena *arena)
{
    Events events = {0};
    open_library(arena);
    for (int pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
        pfm_pmu_info_t info = {.size = sizeof info};
        if (pfm_get_pmu_info((pfm_pmu_t)pmu, &info) != PFM_SUCCESS || !info.is_present ||
            info.type != PFM_PMU_TYPE_CORE)
            continue;
        for (int index = info.first_event; index != -1; index = pfm_get_event_next(index))
            list_event(arena, index, &events);
    }
    return events;
}

/* The calls to libpfm4. */
#include "profile/events/native.h"

#ifdef WHET_HAS_LIBPFM

#include <perfmon/pfmlib_perf_event.h>

const char *native_why_missing(void)
{
    return NULL;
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

bool native_encode(Arena *arena, const char *name, struct perf_event_attr *attr,
                   const char **problem)
{
    *attr = (struct perf_event_attr){.size = sizeof *attr};
    pfm_perf_encode_arg_t request = {.attr = attr, .size = sizeof request};
    int status = open_library(arena);
    if (status == PFM_SUCCESS)
        status = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request);
    *problem = status == PFM_ERR_NOTFOUND ? NULL : pfm_strerror(status);
    return status == PFM_SUCCESS;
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

Events native_list(Arena *arena)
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

#else

const char *native_why_missing(void)
{
    return "this whet was built without libpfm4, so it knows only the generic events";
}

bool native_encode(Arena *arena, const char *name, struct perf_event_attr *attr,
                   const char **problem)
{
    (void)arena, (void)name, (void)attr;
    *problem = NULL;
    return false;
}

Events native_list(Arena *arena)
{
    (void)arena;
    return (Events){0};
}

#endif

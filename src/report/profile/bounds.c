/* The names of the causes. */
#include "report/profile/bounds.h"

enum { MOST_NAMED = 3 };

static const struct {
    const char *key, *words;
    const char *helps; /* what its author can do about it; NULL if nothing general */
} causes[CAUSE_COUNT] = {
    [CAUSE_ARITHMETIC] = {"arithmetic", "instruction throughput", NULL},
    [CAUSE_MEMORY] = {"memory", "memory", "smaller data, or fewer passes over it"},
    [CAUSE_DEPENDENCE] = {"dependence", "a dependence chain",
                          "working on several independent chains in one loop"},
    [CAUSE_DIVISION] = {"division", "division or square roots", "computing fewer of them"},
    [CAUSE_BRANCHES] = {"branches", "branches", "grouping the data by the way that it branches"},
    [CAUSE_CALLS] = {"calls", "call overhead", "fewer calls, each with more work"},
    [CAUSE_COPYING] = {"copying", "copying or filling memory",
                       "swapping buffers instead of copying"},
    [CAUSE_LIBM] = {"libm", "libm", "keeping values that are computed again"},
    [CAUSE_ALLOCATION] = {"allocation", "allocation", "fewer and larger blocks, used again"},
    [CAUSE_PAGE_FAULTS] = {"page-faults", "page faults", "less memory, or using it again"},
    [CAUSE_IO] = {"io", "input or output", "less of it, or a binary format"},
    [CAUSE_WAITING] = {"waiting", "waiting for threads or ranks", "sharing the work more evenly"},
    [CAUSE_LIBRARY] = {"library", "a library", NULL},
};

static const struct {
    const char *key, *words;
} levels[] = {[LEVEL_UNKNOWN] = {NULL, "memory"},
              [LEVEL_L1] = {"L1", "the L1 cache"},
              [LEVEL_L2] = {"L2", "the L2 cache"},
              [LEVEL_L3] = {"L3", "the L3 cache"},
              [LEVEL_MAIN] = {"main", "main memory"}},
  patterns[] = {[PATTERN_STREAM] = {"stream", "streams"},
                [PATTERN_SCATTERED] = {"scattered", "strided or indirect accesses"},
                [PATTERN_CHASED] = {"chased", "dependent loads"}};

static const char *name_of(const Stall *stall)
{
    return stall->cause == CAUSE_MEMORY ? levels[stall->level].words : causes[stall->cause].words;
}

static void describe_bound(const Bound *bound, const char *path, GString *text)
{
    const Stall *stall = &bound->stall;
    const bool is_memory = stall->cause == CAUSE_MEMORY;
    g_autoptr(GPtrArray) details = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *size = g_format_size((guint64)stall->bytes);
    if (is_memory)
        g_ptr_array_add(details, g_strconcat(patterns[stall->pattern].words,
                                             stall->bytes > 0 ? " over " : NULL, size, NULL));
    if (bound->library && bound->library[0] != '[')
        g_ptr_array_add(details, g_strdup(bound->library));
    if (bound->at.path)
        g_ptr_array_add(details, g_strcmp0(bound->at.path, path) == 0
                                     ? g_strdup_printf("line %d", bound->at.line)
                                     : g_strdup_printf("%s:%d", bound->at.path, bound->at.line));
    g_string_append_printf(text, "%s %.0f%%", name_of(stall), 100 * bound->share);
    for (guint i = 0; i < details->len; i++)
        g_string_append_printf(text, "%s%s%s", i == 0 ? " (" : ", ",
                               (const char *)details->pdata[i], i + 1 == details->len ? ")" : "");
}

const char *bounds_describe(Arena *arena, const Diagnosis *diagnosis, const char *path)
{
    if (diagnosis->bounds.count == 0)
        return NULL;
    GString *text = arena_string(arena);
    for (int i = 0; i < MIN(diagnosis->bounds.count, MOST_NAMED); i++) {
        g_string_append(text, i > 0 ? ", " : "");
        describe_bound(&diagnosis->bounds.items[i], path, text);
    }
    g_string_append_printf(text, "; %.0f%% in vectors", 100 * diagnosis->vector_share);
    return text->str;
}

const char *bounds_first(const Diagnosis *diagnosis)
{
    return diagnosis->bounds.count > 0 ? name_of(&diagnosis->bounds.items[0].stall) : NULL;
}

const char *bounds_remedy(const Diagnosis *diagnosis)
{
    if (diagnosis->bounds.count == 0)
        return NULL;
    const Stall *stall = &diagnosis->bounds.items[0].stall;
    return stall->cause == CAUSE_MEMORY && stall->pattern != PATTERN_STREAM
               ? "storing the data in the order in which it is read"
               : causes[stall->cause].helps;
}

const char *bounds_describe_nest(Arena *arena, const Survey *survey, const HotNest *hot,
                                 const MachinePeaks *peaks)
{
    const Diagnosis diagnosis = diagnosis_of_nest(arena, survey, hot);
    const char *text = bounds_describe(arena, &diagnosis, hot->nest.span.source->path);
    const double near = diagnosis_share_of_limit(hot, peaks);
    return text && near > 0
               ? arena_printf(arena, "%s; %.0f%% of the roofline's limit", text, MAX(100 * near, 1))
               : text;
}

static json_t *bound_json(const Bound *bound)
{
    const Stall *stall = &bound->stall;
    json_t *object =
        json_pack("{ss sf so? so? so?}", "cause", causes[stall->cause].key, "share", bound->share,
                  "file", bound->at.path ? json_text(bound->at.path) : NULL, "line",
                  bound->at.path ? json_integer(bound->at.line) : NULL, "library",
                  bound->library ? json_text(bound->library) : NULL);
    if (stall->cause == CAUSE_MEMORY)
        json_object_update_new(object,
                               json_pack("{ss? so? ss}", "level", levels[stall->level].key, "bytes",
                                         stall->bytes > 0 ? json_real(stall->bytes) : NULL,
                                         "pattern", patterns[stall->pattern].key));
    return object;
}

void bounds_add_json(const Diagnosis *diagnosis, json_t *object)
{
    json_t *bounds = json_array();
    for (int i = 0; i < diagnosis->bounds.count; i++)
        json_array_append_new(bounds, bound_json(&diagnosis->bounds.items[i]));
    json_object_set_new(object, "bounds", bounds);
    json_object_set_new(object, "vector_share",
                        diagnosis->bounds.count ? json_real(diagnosis->vector_share) : json_null());
}

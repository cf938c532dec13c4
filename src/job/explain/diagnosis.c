/* Adds up the causes of the stacks that belong to a region. */
#include "job/explain/diagnosis.h"

#include <stdlib.h>
#include <string.h>

/* Fewer samples than this say little about a region. */
enum { FEWEST_SAMPLES = 5 };

static const double WORTH_NAMING = 0.1;

typedef struct {
    Bound bounds[CAUSE_COUNT];
    double hottest[CAUSE_COUNT];
    double total, vector;
} Tally;

static void add_part(Tally *tally, const CallPath *path, Stall stall, double share)
{
    Bound *bound = &tally->bounds[stall.cause];
    const double sum = bound->share + share;
    if (share > tally->hottest[stall.cause]) {
        tally->hottest[stall.cause] = share;
        *bound = (Bound){.stall = stall,
                         .at = path->lines.count > 0 ? path->lines.items[0] : (HotLine){0},
                         .library = stall.cause == CAUSE_PAGE_FAULTS ? NULL : path->library};
    }
    bound->share = sum;
}

static void add_path(Tally *tally, const CallPath *path)
{
    const double own = path->share - path->fault_share;
    tally->total += path->share;
    tally->vector += path->stall.is_vector ? own : 0;
    add_part(tally, path, path->stall, own);
    add_part(tally, path, (Stall){.cause = CAUSE_PAGE_FAULTS}, path->fault_share);
}

static int largest_first(const void *left, const void *right)
{
    const Bound *a = left, *b = right;
    return (a->share < b->share) - (a->share > b->share);
}

static Diagnosis conclude(Arena *arena, const Survey *survey, Tally *tally)
{
    Diagnosis diagnosis = {0};
    if (tally->total * survey->samples < FEWEST_SAMPLES)
        return diagnosis;
    diagnosis.vector_share = tally->vector / tally->total;
    qsort(tally->bounds, CAUSE_COUNT, sizeof(Bound), largest_first);
    for (int i = 0; i < CAUSE_COUNT; i++) {
        Bound bound = tally->bounds[i];
        bound.share /= tally->total;
        if (bound.share >= WORTH_NAMING && bound.stall.cause != CAUSE_UNKNOWN)
            VECTOR_PUSH(arena, &diagnosis.bounds, bound);
    }
    return diagnosis;
}

static bool owns(const HotNest *hot, const CallPath *path)
{
    return path->owner.source && span_contains(hot->nest.span, path->owner) &&
           (hot->result || span_contains(path->owner, hot->nest.span));
}

Diagnosis diagnosis_of_nest(Arena *arena, const Survey *survey, const HotNest *hot)
{
    const bool is_inclusive = survey_region_share(hot) > hot->share;
    Tally tally = {0};
    for (int i = 0; i < survey->paths.count; i++) {
        const CallPath *path = &survey->paths.items[i];
        if (is_inclusive ? inclusive_line_in(path, hot->nest.span) != NULL : owns(hot, path))
            add_path(&tally, path);
    }
    return conclude(arena, survey, &tally);
}

Diagnosis diagnosis_of_nests(Arena *arena, const Survey *survey, const bool *is_chosen)
{
    Tally tally = {0};
    for (int i = 0; i < survey->paths.count; i++) {
        bool is_owned = false;
        for (int k = 0; k < survey->nests.count && !is_owned; k++)
            is_owned = is_chosen[k] && owns(&survey->nests.items[k], &survey->paths.items[i]);
        if (is_owned)
            add_path(&tally, &survey->paths.items[i]);
    }
    return conclude(arena, survey, &tally);
}

Diagnosis diagnosis_of_rest(Arena *arena, const Survey *survey, const HotRest *rest)
{
    Tally tally = {0};
    for (int i = 0; i < survey->paths.count; i++)
        if (g_strcmp0(survey->paths.items[i].rest, rest->name) == 0)
            add_path(&tally, &survey->paths.items[i]);
    return conclude(arena, survey, &tally);
}

const char *diagnosis_routine(const Survey *survey, const HotNest *hot)
{
    const char *name = hot->nest.routine->symbol->name;
    g_autofree char *ending = g_strconcat("::", name, NULL);
    for (int i = 0; i < survey->paths.count; i++) {
        const HotLine *line = inclusive_line_in(&survey->paths.items[i], hot->nest.span);
        if (line && line->routine && g_str_has_suffix(line->routine, ending))
            return line->routine;
    }
    return name;
}

double diagnosis_share_of_limit(const HotNest *hot, const MachinePeaks *peaks)
{
    const NestWork *work = hot->result ? &hot->result->work : &hot->work;
    if (work->operations <= 0 || work->seconds <= 0 || peaks->count == 0)
        return 0;
    /* The smallest size that was measured and holds the data. */
    int size = 0;
    while (size + 1 < peaks->count && peaks->reads[size + 1].bytes >= work->bytes)
        size++;
    const double least =
        MAX(work->operations / peaks->operations, work->bytes / peaks->reads[size].rate);
    return MIN(least / work->seconds, 1);
}

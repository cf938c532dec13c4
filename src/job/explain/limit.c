/* Operations come from the source at the mean trip counts, and bytes from the sampled addresses. */
#include "job/explain/limit.h"

#include "job/explain/diagnosis.h"
#include "model/estimate/estimate.h"
#include "tune/replay/roofline.h"

/* Data that the samples do not show as a cause is taken to lie in the first cache. */
static const double CACHED_BYTES = 16 << 10;

static bool count_loop(const Stmt *stmt, void *count)
{
    *(int *)count += stmt_is_loop(stmt);
    return true;
}

/* Returns false if some loop has no count of its own. Counts go by lines. */
static bool find_trips(Arena *arena, const HotNest *hot, const Stmt *nest, SizeFacts *facts)
{
    int loops = 0;
    stmt_walk(nest, count_loop, &loops);
    for (int i = 0; i < hot->loops.count; i++) {
        const LoopTrips *loop = &hot->loops.items[i];
        if (i > 0 && loop->line == hot->loops.items[i - 1].line)
            return false;
        VECTOR_PUSH(
            arena, &facts->trips,
            (MeanTrips){loop->line, (double)loop->iterations / (double)MAX(loop->entries, 1)});
    }
    return loops > 0 && loops == hot->loops.count && hot->loops.items[0].entries > 0;
}

static bool find_call(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_CALL;
    return true;
}

static NestWork work_of(Arena *arena, const Survey *survey, const HotNest *hot)
{
    if (hot->loops.count == 0)
        return (NestWork){0};
    const Site site = unit_find_handle(hot->unit, hot->nest.handle);
    const Diagnosis diagnosis = diagnosis_of_nest(arena, survey, hot);
    SizeFacts facts = {0};
    bool calls = false;
    stmt_walk_exprs(site.stmt, find_call, &calls);
    if (calls || diagnosis.bounds.count == 0 || !find_trips(arena, hot, site.stmt, &facts))
        return (NestWork){0};
    Sizes sizes = sizes_new(hot->unit, &facts);
    const Counts counts = estimate_counts(&site, &sizes);
    for (int i = 0; i < sizes.used.count; i++)
        if (sizes.used.items[i].origin == SIZE_ASSUMED)
            return (NestWork){0};
    double bytes = CACHED_BYTES;
    for (int i = 0; i < diagnosis.bounds.count; i++)
        if (diagnosis.bounds.items[i].stall.cause == CAUSE_MEMORY)
            bytes = MAX(bytes, (double)diagnosis.bounds.items[i].stall.bytes);
    const double seconds = survey->usage.user_seconds + survey->usage.kernel_seconds;
    return (NestWork){counts.operations, CLAMP(counts.accesses * sizeof(double), 1, bytes),
                      survey_region_share(hot) * seconds / (double)hot->loops.items[0].entries};
}

void limit_measure(Arena *arena, Project *project, Survey *survey)
{
    double least = G_MAXDOUBLE, most = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        HotNest *hot = &survey->nests.items[i];
        hot->work = work_of(arena, survey, hot);
        if (hot->work.operations > 0) {
            least = MIN(least, MAX(hot->work.bytes, CACHED_BYTES));
            most = MAX(most, MAX(hot->work.bytes, CACHED_BYTES));
        }
    }
    if (most > 0)
        survey->peaks = roofline_peaks(arena, project_scratch(project), least, most);
}

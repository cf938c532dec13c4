/* Replaces short nests by the loops around them. */
#include "job/paths/widen.h"

#include "job/paths/benefit.h"
#include "model/model.h"

/* Lines that a nest runs each time, up to which a branch around it matters more than its loops. */
enum { SHORT_WORK = 128 };

static const LoopPattern *pattern_at(const HotNest *hot, Span span)
{
    for (int i = 0; i < hot->patterns.count; i++)
        if (hot->patterns.items[i].line == span_line(span))
            return &hot->patterns.items[i];
    return NULL;
}

static bool is_short(const HotNest *hot)
{
    int64_t work = 0;
    for (int i = 0; i < hot->patterns.count; i++) {
        const LoopPattern *loop = &hot->patterns.items[i];
        if (loop->line >= span_line(hot->nest.span) && loop->line <= span_last_line(hot->nest.span))
            work = MAX(work, loop->work / loop->entries);
    }
    return work > 0 && work <= SHORT_WORK;
}

static bool is_within(const HotNest *hot, Span span)
{
    return hot->nest.span.source == span.source && span_contains(span, hot->nest.span);
}

/* Whether a nest in it may gain more by itself. */
static bool holds_long_nest(const Survey *survey, Span span)
{
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        if (is_within(hot, span) && !hot->nest.refusal && hot->patterns.count && !is_short(hot))
            return true;
    }
    return false;
}

static bool has_regular_branch(const LoopPattern *loop)
{
    for (int i = 0; loop && i < loop->branches.count; i++)
        if (loop->branches.items[i].pattern || patterns_has_runs(loop, &loop->branches.items[i]))
            return true;
    return false;
}

/* Its stmt is NULL if the nest is to stay. */
static Site wider_site(const Survey *survey, const HotNest *hot)
{
    const LoopPattern *own = pattern_at(hot, hot->nest.span);
    bool has_use = own && (own->usual_trips > 0 || hot->has_taken_over);
    Site widest = {0}, site = unit_find_handle(hot->unit, hot->nest.handle);
    while ((site = benefit_loop_around(&site)).stmt && !holds_long_nest(survey, site.stmt->span)) {
        has_use |= has_regular_branch(pattern_at(hot, site.stmt->span));
        widest = site;
    }
    return has_use ? widest : (Site){0};
}

/* It takes the place of the nests in it. */
static void replace(Survey *survey, HotNest wide)
{
    HotNest *nests = survey->nests.items;
    int kept = 0;
    wide.share = wide.inclusive_share = 0;
    for (int i = 0; i < survey->nests.count; i++)
        if (is_within(&nests[i], wide.nest.span))
            wide.share += nests[i].share;
        else
            nests[kept++] = nests[i];
    wide.inclusive_share = survey_inclusive_share(survey, &wide);
    nests[kept] = wide;
    survey->nests.count = kept + 1;
    survey_sort(survey);
}

void widen_short_nests(Analysis *analysis, Survey *survey)
{
    for (int i = 0; i < survey->nests.count; i++) {
        HotNest hot = survey->nests.items[i];
        const bool may_widen = hot.nest.refusal ? hot.has_taken_over : is_short(&hot);
        const Site site = may_widen ? wider_site(survey, &hot) : (Site){0};
        if (!site.stmt)
            continue;
        g_autoptr(NestModel) model = model_build(analysis, &site, MODEL_TO_REORDER);
        hot.nest =
            (Nest){site.routine, site.stmt->span, site.stmt->handle, .refusal = model->refusal};
        hot.has_taken_over = false;
        replace(survey, hot);
        i = -1;
    }
}

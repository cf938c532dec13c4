/* There is no time to tune the program again for each opt-in. So the hot nests are planned again
 * under it, each takes its first variant that needs it, and that one program is timed. */
#include "job/settings/offers.h"

#include "project/compare.h"
#include "tune/tuner.h"

#include <math.h>

enum { MOST_ALTERNATIVES = 8, MOST_THREADS = 8, TIMING_RUNS = 6, USUAL_OFFERS = 2 };

static const double LEAST_SHARE = 0.04, LEAST_GAIN = 1.1;

/* One run must show this gain, give or take, for more to be made. */
static const double FIRST_SIGN = 1.05, JITTER_SECONDS = 0.05;

/* Results that move by more are not worth a wider tolerance. */
static const double WIDEST_TOLERANCE = 1e-3;

typedef struct {
    const char *option;
    PassContext context;
    const char *text; /* of the files that were changed for it; NULL if none were */
    double ratio;     /* 0 unless it is offered */
} OptIn;

/* A program that is being put together under an opt-in. */
typedef struct {
    Job *job;
    const OptIn *opt_in;
    Tuner tuner;
    Settings settings;
    StringList names;
    bool needs_option;
} Offering;

/* Until its first run has ended, which is all that most need. */
static double first_run_seconds(const Job *job, double run_seconds)
{
    return job->planning_seconds + project_original(job->project)->seconds + run_seconds;
}

double offers_seconds(const Job *job)
{
    const double run = reference_seconds(project_reference(job->project));
    return job->targets.count == 0
               ? 0
               : (USUAL_OFFERS * first_run_seconds(job, run)) + (TIMING_RUNS * run);
}

/* The nest's result, if the patch has it. */
static const NestResult *find_kept(const Job *job, Span span)
{
    for (int i = 0; i < job->result.nests.count; i++) {
        const NestResult *result = &job->result.nests.items[i];
        if (result->is_kept && result->nest.span.source == span.source &&
            result->nest.span.begin == span.begin)
            return result;
    }
    return NULL;
}

static Recipe *plan_under(Job *job, const PassContext *context)
{
    PlanTargets targets = {0};
    for (int i = 0; i < job->targets.count; i++) {
        PlanTarget target = job->targets.items[i];
        target.why_not = NULL;
        if (target.share >= LEAST_SHARE || find_kept(job, target.nest.span))
            VECTOR_PUSH(job->arena, &targets, target);
    }
    GString *text = arena_string(job->arena);
    plan_write(context, &targets, text);
    return recipe_load(job->arena, source_new(job->arena, "offer", text->str, (int)text->len),
                       &(Diag){0});
}

/* All changed files as one text; NULL if there are none. */
static const char *text_of(Arena *arena, const Version *version)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < version->files.count; i++)
        g_string_append(text, version->files.items[i].text);
    return version->files.count > 0 ? text->str : NULL;
}

/* NULL if the recipe refuses the settings or changes nothing. */
static const char *text_under(Arena *arena, const Offering *offering, const PassContext *context,
                              const Settings *settings, const char *name)
{
    Tuner tuner = offering->tuner;
    tuner.context = context;
    const Rewrite rewrite = tuner_rewrite(arena, &tuner, settings, &(StringList){&name, 1, 0});
    if (rewrite.run.error)
        return NULL;
    const Version version = tuner_version(arena, &tuner, &rewrite);
    return text_of(arena, &version);
}

typedef enum { VARIANT_NONE, VARIANT_PLAIN, VARIANT_NEEDS_OPTION } VariantKind;

static VariantKind classify(const Offering *offering, const Settings *settings, const char *name)
{
    Arena *arena = arena_new();
    const char *text = text_under(arena, offering, &offering->opt_in->context, settings, name);
    VariantKind kind = text ? VARIANT_PLAIN : VARIANT_NONE;
    if (text &&
        g_strcmp0(text, text_under(arena, offering, &offering->job->context, settings, name)))
        kind = VARIANT_NEEDS_OPTION;
    arena_free(arena);
    return kind;
}

static void take(Offering *offering, const Settings *settings, const char *name, VariantKind kind)
{
    Arena *arena = offering->job->arena;
    for (int i = 0; i < settings->count; i++)
        VECTOR_PUSH(arena, &offering->settings, settings->items[i]);
    VECTOR_PUSH(arena, &offering->names, name);
    offering->needs_option |= kind == VARIANT_NEEDS_OPTION;
}

/* The nest's choice among plans; one without a name if it has only one plan. */
static Parameter plan_choice(const Offering *offering, const char *name)
{
    Arena *arena = offering->job->arena;
    const Rewrite rewrite =
        tuner_rewrite(arena, &offering->tuner, NULL, &(StringList){&name, 1, 0});
    const char *wanted = arena_printf(arena, "%s.plan", name);
    for (int i = 0; i < rewrite.run.parameters.count; i++)
        if (g_str_equal(rewrite.run.parameters.items[i].name, wanted))
            return rewrite.run.parameters.items[i];
    return (Parameter){0};
}

/* A winner stays, unless the opt-in has something to add to it or to put in its place. */
static void choose_variant(Offering *offering, const RecipeNest *nest, double deadline)
{
    const NestResult *kept = find_kept(offering->job, nest->span);
    const VariantKind own = kept ? classify(offering, &kept->best, nest->name) : VARIANT_NONE;
    const bool is_open = own != VARIANT_NEEDS_OPTION && nest->share >= LEAST_SHARE;
    const Parameter plans = is_open ? plan_choice(offering, nest->name) : (Parameter){0};
    const int count = is_open ? CLAMP(plans.values.count, 1, MOST_ALTERNATIVES) : 0;
    for (int i = 0; i < count && tuner_now() < deadline; i++) {
        Setting setting = {plans.name, plans.name ? plans.values.items[i] : NULL};
        const Settings settings = {&setting, plans.name != NULL, 0};
        if (classify(offering, &settings, nest->name) == VARIANT_NEEDS_OPTION) {
            take(offering, &settings, nest->name, VARIANT_NEEDS_OPTION);
            return;
        }
    }
    if (own != VARIANT_NONE)
        take(offering, &kept->best, nest->name, own);
}

/* Has no build if no nest has a use for the opt-in, beyond that for the weaker one. */
static Entrant build_offering(Job *job, const TuneOptions *options, OptIn *opt_in,
                              const OptIn *weaker, double deadline)
{
    Arena *arena = job->arena;
    Offering offering = {job, opt_in,
                         .tuner = {.arena = arena,
                                   .workloads = {{.project = job->project}},
                                   .project = job->project,
                                   .recipe = plan_under(job, &opt_in->context),
                                   .context = &opt_in->context,
                                   .units = &job->survey.units,
                                   .options = options}};
    if (!offering.tuner.recipe)
        return (Entrant){0};
    const Rewrite outline = tuner_rewrite(arena, &offering.tuner, NULL, &(StringList){0});
    for (int i = 0; i < outline.run.nests.count; i++)
        choose_variant(&offering, &outline.run.nests.items[i], deadline);
    if (!offering.needs_option)
        return (Entrant){0};
    const Rewrite rewrite =
        tuner_rewrite_checked(arena, &offering.tuner, &offering.settings, &offering.names);
    if (rewrite.run.error)
        return (Entrant){0};
    Version version = tuner_version(arena, &offering.tuner, &rewrite);
    opt_in->text = text_of(arena, &version);
    if (g_strcmp0(opt_in->text, weaker->text) == 0)
        return (Entrant){0};
    Entrant entrant = {.environment = rewrite.run.build.environment};
    if (opt_in->context.threads != job->context.threads) {
        VECTOR_PUSH(arena, &version.flags, "-fopenmp");
        entrant.environment.capacity = 0;
        VECTOR_PUSH(arena, &entrant.environment,
                    arena_printf(arena, "OMP_NUM_THREADS=%d", opt_in->context.threads));
    }
    entrant.build = project_build(arena, job->project, &version);
    return entrant;
}

/* The option with the tolerance that its results need; NULL if they are too far off. */
static const char *check_results(Job *job, const OptIn *opt_in, const Outcome *outcome,
                                 double *difference)
{
    Arena *arena = job->arena;
    if (!process_succeeded(&outcome->process) || outcome->failed_check)
        return NULL;
    project_check(arena, job->project, outcome); /* which may learn of timers */
    const Reference *reference = project_reference(job->project);
    Tolerance tolerance = project_tolerance(job->project);
    if (tolerance.absolute == 0 && tolerance.relative == 0)
        tolerance = TOLERANCE_REORDERED;
    const Comparison usual = reference_compare_within(arena, reference, outcome, tolerance);
    *difference = usual.moved.relative;
    if (!usual.difference)
        return opt_in->option;
    for (tolerance.relative = fmax(tolerance.relative, TOLERANCE_REORDERED.relative) * 10;
         opt_in->context.may_reassociate && tolerance.relative < 2 * WIDEST_TOLERANCE;
         tolerance.relative *= 10) {
        const Comparison wide = reference_compare_within(arena, reference, outcome, tolerance);
        *difference = wide.moved.relative;
        if (!wide.difference)
            return arena_printf(arena, "%s --tolerance %g", opt_in->option, tolerance.relative);
    }
    return NULL;
}

/* `weaker` is an opt-in that this one includes, or else all zeroes. */
static void measure(Job *job, const TuneOptions *options, const Patched *patched, OptIn *opt_in,
                    const OptIn *weaker, double deadline)
{
    const double run_seconds = patched->outcome.process.seconds;
    if (process_is_interrupted() || tuner_now() + first_run_seconds(job, run_seconds) > deadline)
        return;
    job_show(job, options, arena_printf(job->arena, "measuring %s", opt_in->option));
    const Entrant entrant = build_offering(job, options, opt_in, weaker, deadline);
    if (!entrant.build || entrant.build->error)
        return;
    Offer offer = {0};
    const Outcome outcome = entrant_run(job->arena, job->project, &entrant);
    if (outcome.process.seconds > (run_seconds / FIRST_SIGN) + JITTER_SECONDS)
        return;
    offer.option = check_results(job, opt_in, &outcome, &offer.largest_difference);
    Contest contest = {job->project, {patched->entrant, entrant}, .count = 2};
    if (offer.option)
        offer.speedup = contest_settle(&contest);
    if (!speedup_wins(&offer.speedup) || offer.speedup.ratio < LEAST_GAIN * fmax(1, weaker->ratio))
        return;
    opt_in->ratio = offer.speedup.ratio;
    VECTOR_PUSH(job->arena, &job->offers, offer);
}

void offers_measure(Job *job, const TuneOptions *options, const Patched *patched, double deadline)
{
    if (job->targets.count == 0)
        return;
    const PassContext given = job->context;
    const int processors = MIN((int)g_get_num_processors(), MOST_THREADS);
    const OptIn none = {0};
    OptIn reassociate = {"--reassociate", .context = given};
    OptIn fast_math = {"--fast-math", .context = given};
    OptIn threads = {arena_printf(job->arena, "--threads %d", processors), .context = given};
    reassociate.context.may_reassociate = true;
    fast_math.context.may_reassociate = fast_math.context.has_fast_math = true;
    threads.context.threads = processors;
    if (!given.may_reassociate)
        measure(job, options, patched, &reassociate, &none, deadline);
    if (given.threads == 0 && processors > 1 && !job->not_threaded)
        measure(job, options, patched, &threads, &none, deadline);
    if (!given.has_fast_math)
        measure(job, options, patched, &fast_math, &reassociate, deadline);
}

/* Compares bits inside the program. One build without contraction holds each nest beside its
 * winner, and runtime/replay/bits.c runs the two in copies of the process. */
#include "tune/confirm/bits.h"

#include "base/files.h"
#include "driver/vector_math.h"
#include "effects/effects.h"
#include "il/build.h"
#include "probe/probe.h"
#include "tune/confirm/assembly.h"
#include "tune/nesting.h"
#include "tune/replay/capture.h"
#include "tune/replay/capture_probes.h"
#include "tune/switch/switch.h"
#include "tune/trial.h"

#include <string.h>

const char *bits_vector_function(const TuneTarget *target)
{
    return target->site.stmt ? vector_math_function(target->site.unit, target->site.stmt) : NULL;
}

static bool find_call(const Expr *expr, void *found)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    *(bool *)found |= expr->kind == EXPR_CALL && !(callee && callee->is_library);
    return true;
}

/* Whether code of another file may run in the nest, and so must be built without contraction too.
 */
static bool may_call_out(const Site *site)
{
    const Effects effects = effects_of_stmt(site->unit, site->stmt);
    bool found = effects.unknown_call || effects.opaque || effects.touching_call;
    stmt_walk_exprs(site->stmt, find_call, &found);
    return found;
}

/* The winners' own text, with each original put back beside its variant. */
static Version forking_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                               const TuneTargets *group)
{
    Version version = tuner_version(arena, tuner, rewrite);
    version.spares_others = version.flags.count == 0;
    for (int i = 0; i < group->count; i++) {
        const TuneTarget *target = group->items[i];
        const RecipeNest *nest = &rewrite->run.nests.items[target->nest];
        const Site site = unit_find_handle(nest->unit, nest->handle);
        if (!site.stmt)
            continue;
        version.spares_others &= !may_call_out(&target->site);
        const Symbol *choice = symbol_fresh(arena, "whet_variant", &type_long);
        const Stmt *original = build_scope(arena, &target->site.stmt, 1);
        capture_probes_replace_by_fork(&site, target->nest, &target->bits.written, choice,
                                       switch_case(arena, choice, 1, site.stmt, original));
        probe_install(arena, &version, tuner_file(tuner, nest->unit)->path, nest->unit,
                      capture_probes_declarations);
    }
    tuner_add_exact_flags(arena, tuner, &rewrite->run.build, &version.flags);
    VECTOR_PUSH(arena, &version.link_objects, tuner->bits_object);
    VECTOR_PUSH(arena, &version.link_objects, "-ldl");
    return version;
}

/* A symbol that is bound at its first call would show as a change to memory. And a process can fork
 * safely only from outside a team of threads. */
static RecipeBuild forking_options(Arena *arena, const Tuner *tuner, RecipeBuild options)
{
    enum { SLACK_SECONDS = 10, SLOWDOWN = 10 };
    const double run = reference_seconds(project_reference(tuner->project));
    StringList *environment = &options.environment;
    environment->capacity = 0;
    VECTOR_PUSH(arena, environment, "LD_BIND_NOW=1");
    VECTOR_PUSH(arena, environment, "OMP_NUM_THREADS=1");
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, BITS_THREADS_VARIABLE "=%d", tuner->context->threads));
    VECTOR_PUSH(
        arena, environment,
        arena_printf(arena, BITS_SECONDS_VARIABLE "=%.0f", SLACK_SECONDS + (SLOWDOWN * run)));
    return options;
}

/* All zeroes if nothing was recorded. Each call stands for itself, however the run has ended. */
static BitsDigest read_digest(Arena *arena, const TimedRun *run, const TuneTarget *target)
{
    BitsDigest digest = {0};
    size_t size = 0;
    const char *bytes =
        file_read(arena, arena_printf(arena, "%s/%d.bits", run->folder, target->nest), &size);
    if (bytes && size == sizeof digest)
        memcpy(&digest, bytes, size);
    return digest;
}

/* A replay has compared the nest already, so nothing is lost if this comparison cannot be made. */
static void leave_uncompared(const Tuner *tuner, TuneTarget *target, const char *why)
{
    if (target->replay.sample_count > 0)
        return;
    target->result->not_compared = why;
    const char *function = bits_vector_function(target);
    if (function && !vector_math_is_held(target->site.unit, target->site.stmt))
        assembly_drop(target, arena_printf(tuner->arena,
                                           "its bits cannot be compared (%s), and the compiler "
                                           "may switch to a vector `%s` that rounds differently; "
                                           "--reassociate allows that",
                                           why, function));
}

static void reject(const Tuner *tuner, TuneTarget *target)
{
    const char *detail = "in the program it writes other bits, also under -ffp-contract=off";
    trial_report_difference(tuner, target, target->best->is_unproven, detail);
    const char *why = arena_printf(tuner->arena, "its best variant gives other results: %s; %s",
                                   detail, trial_blame(tuner, target, target->best->is_unproven));
    trial_fail(target, target->best, TRIAL_DIFFERED, detail);
    assembly_drop(target, why);
}

/* Why calls that did not differ prove nothing; else NULL. */
static const char *find_doubt(const TuneTarget *target, const BitsDigest *digest)
{
    if (digest->verdicts[BITS_VARYING] > 0)
        return "they vary from run to run in the original";
    if (digest->verdicts[BITS_FAILED] > 0)
        return "it does not run in a copy of the process, which has no threads, open files or "
               "shared memory";
    if (digest->verdicts[BITS_SAME_RESULTS] > 0 && target->bits.written.is_partial)
        return "what it writes cannot be distinguished from the memory of its threads";
    if (digest->begun > 0 && digest->verdicts[BITS_SAME] + digest->verdicts[BITS_SAME_RESULTS] == 0)
        return "the process cannot be copied, or its memory cannot be read";
    return digest->elements + digest->changing_calls == 0 ? "none of its calls could be recorded"
                                                          : NULL;
}

static void take_verdict(const Tuner *tuner, TuneTarget *target, const BitsDigest *digest)
{
    const char *doubt = find_doubt(target, digest);
    if (digest->verdicts[BITS_DIFFERENT] > 0 && digest->verdicts[BITS_VARYING] == 0) {
        reject(tuner, target);
    } else if (!doubt) {
        target->bits.calls +=
            (int64_t)(digest->verdicts[BITS_SAME] + digest->verdicts[BITS_SAME_RESULTS]);
        target->bits.elements += (int64_t)digest->elements;
    } else if (tuner->workload == 0 || digest->begun > 0) {
        leave_uncompared(tuner, target, doubt);
    }
}

/* What does not build is halved. */
static void compare_group(Tuner *tuner, const TuneTargets *group)
{
    Arena *arena = arena_new();
    const Assembly plan = assembly_plan(tuner, group);
    const Rewrite rewrite = tuner_rewrite_checked(arena, tuner, &plan.settings, &plan.names);
    const Version version =
        rewrite.run.error ? (Version){0} : forking_version(arena, tuner, &rewrite, group);
    const Build *build =
        rewrite.run.error ? NULL : project_build_probed(arena, tuner->project, &version);
    if (build && !build->error) {
        const RecipeBuild options = forking_options(arena, tuner, rewrite.run.build);
        const TimedRun run = capture_run(arena, tuner, build, &options, 0, 0);
        for (int i = 0; i < group->count && !process_is_interrupted(); i++) {
            const BitsDigest digest = read_digest(arena, &run, group->items[i]);
            take_verdict(tuner, group->items[i], &digest);
        }
    } else if (group->count > 1 && !process_is_interrupted()) {
        const int half = group->count / 2;
        compare_group(tuner, &(TuneTargets){.items = group->items, .count = half});
        compare_group(tuner,
                      &(TuneTargets){.items = group->items + half, .count = group->count - half});
    } else if (!process_is_interrupted()) {
        leave_uncompared(tuner, group->items[0],
                         "the program does not build with probes around it");
    }
    arena_free(arena);
}

/* A replay is compiled apart from the program, and may stay scalar where the program does not. A
 * statement that is no loop and is judged by runs is only the place for a setting. */
static bool needs_comparing(const TuneTarget *target)
{
    if (!target->best || target->nest == WHOLE_PROGRAM || target->bits.is_done)
        return false;
    if (target->result->nest.is_judged_by_runs && stmt_loop_depth(target->site.stmt) == 0)
        return false;
    return target->replay.sample_count == 0 || bits_vector_function(target);
}

/* Finds what the nest writes. Returns why it can have no probes, or NULL. */
static const char *prepare(const Tuner *tuner, TuneTarget *target)
{
    if (!probe_can_link(target->site.unit))
        return "whet cannot look inside a run in its language";
    if (target->nest >= CAPTURE_MAX_NESTS)
        return target->not_timed;
    const char *problem = probe_obstacle(&target->site);
    if (!problem)
        problem = switch_obstacle(&target->site);
    if (problem)
        return problem;
    if (target->best->changes_beside)
        return "its rewrite changes code outside it too, so the two cannot run side by side";
    if (target->not_timed && !target->result->nest.is_judged_by_runs)
        return "the program does not build or run with probes around it";
    target->bits.written = interface_written(tuner->context->analysis, &target->site);
    return NULL;
}

void bits_check(Tuner *tuner, const TuneTargets *targets)
{
    TuneTargets group = {0};
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        if (!needs_comparing(target))
            continue;
        target->bits = (Bits){0};
        if (tuner->context->may_reassociate) {
            if (target->replay.sample_count == 0)
                target->result->not_compared = "--reassociate lets them change";
            continue;
        }
        const char *problem = prepare(tuner, target);
        if (problem)
            leave_uncompared(tuner, target, problem);
        else
            VECTOR_PUSH(tuner->arena, &group, target);
    }
    for (int i = 0; i < tuner->workload_count; i++) {
        TuneTargets winners = assembly_plan(tuner, &group).winners;
        tuner_select(tuner, i);
        while (winners.count > 0 && !process_is_interrupted()) {
            tuner_show(tuner, "comparing bits in the program");
            const TuneTargets layer = nesting_take_layer(tuner->arena, tuner, &winners);
            compare_group(tuner, &layer);
        }
    }
    for (int i = 0; i < group.count; i++)
        group.items[i]->bits.is_done = !process_is_interrupted();
}

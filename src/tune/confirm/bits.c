/* Compares bits inside the program. The original and the rewrite are both built without
 * contraction, with the probes of runtime/replay/bits.c around the nest, and run. */
#include "tune/confirm/bits.h"

#include "base/files.h"
#include "driver/vector_math.h"
#include "probe/probe.h"
#include "tune/confirm/assembly.h"
#include "tune/replay/capture.h"
#include "tune/trial.h"

#include <string.h>

const char *bits_vector_function(const TuneTarget *target)
{
    return target->site.stmt ? vector_math_function(target->site.unit, target->site.stmt) : NULL;
}

/* An instrumented build. */
typedef struct {
    const Build *build;
    RecipeBuild build_options;
    bool has_buffers; /* a rewritten nest allocates memory of its own */
} Side;

static bool find_buffers(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_GUARD && stmt->as.guard.buffers.count > 0;
    return true;
}

/* A symbol that is bound at its first call would show as a change to memory. */
static Side build_side(Arena *arena, const Tuner *tuner, const TuneTargets *group, bool is_changed)
{
    Assembly plan = is_changed ? assembly_plan(tuner, group) : (Assembly){0};
    Rewrite rewrite = tuner_rewrite(arena, tuner, &plan.settings, &plan.names);
    if (rewrite.run.error)
        return (Side){.build =
                          arena_copy(arena, &(Build){.error = rewrite.run.error}, sizeof(Build))};
    Side side = {.build_options = rewrite.run.build};
    side.build_options.environment.capacity = 0;
    VECTOR_PUSH(arena, &side.build_options.environment, "LD_BIND_NOW=1");
    for (int i = 0; i < group->count; i++) {
        const RecipeNest *nest = &rewrite.run.nests.items[group->items[i]->nest];
        const Stmt *stmt = unit_find_handle(nest->unit, nest->handle).stmt;
        if (stmt)
            stmt_walk(stmt, find_buffers, &side.has_buffers);
    }
    Version version = capture_bits_version(arena, tuner, &rewrite, group);
    tuner_add_exact_flags(arena, tuner, &side.build_options, &version.flags);
    side.build = capture_build(arena, tuner, &version);
    return side;
}

/* One for each of the group; all zeroes where nothing was recorded. */
static const BitsDigest *run_side(Arena *arena, Tuner *tuner, const TuneTargets *group,
                                  const Side *side)
{
    BitsDigest *digests = ARENA_ARRAY(arena, BitsDigest, group->count);
    if (side->build->error)
        return digests;
    TimedRun run = capture_run(arena, tuner, side->build, &side->build_options, 0, 0);
    for (int i = 0; i < group->count && process_succeeded(&run.outcome.process); i++) {
        size_t size = 0;
        const char *path = arena_printf(arena, "%s/%d.bits", run.folder, group->items[i]->nest);
        const char *bytes = file_read(arena, path, &size);
        if (bytes && size == sizeof *digests)
            memcpy(&digests[i], bytes, size);
    }
    return digests;
}

static bool is_usable(const BitsDigest *digest)
{
    return digest->elements + digest->changing_calls > 0 && digest->unreadable == 0;
}

/* A range may span memory that was never set, and that differs between builds. It cancels in
 * `changed` if the nest leaves it alone, and is gone from `left` if the nest overwrites it. */
static bool agree(const BitsDigest *a, const BitsDigest *b)
{
    return is_usable(a) && is_usable(b) && a->calls == b->calls && a->elements == b->elements &&
           (a->left == b->left || a->changed == b->changed);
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

/* For one nest whose digests do not agree. */
static void look_into(Arena *arena, Tuner *tuner, const TuneTargets *alone, const Side *sides,
                      const BitsDigest *before, const BitsDigest *after)
{
    const char *why = NULL;
    if (sides[0].build->error || sides[1].build->error)
        why = "the program does not build with probes around it";
    else if (before->unreadable + after->unreadable > 0)
        why = "some of the memory that it might write cannot be read";
    else if (!is_usable(before) || !is_usable(after))
        why = "none of its calls could be recorded";
    else if (!agree(before, run_side(arena, tuner, alone, &sides[0])))
        why = "they vary from run to run in the original";
    else if (alone->items[0]->bits.written.is_partial &&
             (sides[1].has_buffers || tuner->context->threads > 1))
        why =
            "what it writes cannot be distinguished from the memory of its new buffers or threads";
    if (process_is_interrupted())
        return;
    if (why)
        leave_uncompared(tuner, alone->items[0], why);
    else
        reject(tuner, alone->items[0]);
}

/* One nest's difference spreads to those after it, so where a group differs each is tried alone. */
static void compare_group(Tuner *tuner, const TuneTargets *group)
{
    Arena *arena = arena_new();
    const Side sides[] = {build_side(arena, tuner, group, false),
                          build_side(arena, tuner, group, true)};
    const BitsDigest *before = run_side(arena, tuner, group, &sides[0]);
    const BitsDigest *after = run_side(arena, tuner, group, &sides[1]);
    for (int i = 0; i < group->count && !process_is_interrupted(); i++) {
        TuneTarget *target = group->items[i];
        if (agree(&before[i], &after[i])) {
            target->bits.calls += (int64_t)before[i].calls;
            target->bits.elements += (int64_t)before[i].elements;
        } else if (group->count > 1) {
            compare_group(tuner, &(TuneTargets){.items = &target, .count = 1});
        } else if (tuner->workload == 0 || before->calls + after->calls > 0) {
            look_into(arena, tuner, group, sides, before, after);
        }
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
    if (problem)
        return problem;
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
        if (winners.count == 0)
            break;
        tuner_show(tuner, "comparing bits in the program");
        tuner_select(tuner, i);
        compare_group(tuner, &winners);
    }
    for (int i = 0; i < group.count; i++)
        group.items[i]->bits.is_done = !process_is_interrupted();
}

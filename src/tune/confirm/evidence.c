/* Describing what was checked of the winners that are kept, and what was not. */
#include "tune/confirm/evidence.h"

#include "project/compilers.h"

#include <inttypes.h>

static const char exactly[] = "bit for bit under -ffp-contract=off";

/* What was compared of a nest's own results, or NULL. */
static const char *describe_bits(const Tuner *tuner, const TuneTarget *target)
{
    const Bits *bits = &target->bits;
    const char *name = target->result->nest.name, *plural = bits->calls == 1 ? "" : "s";
    if (target->replay.sample_count > 0)
        return arena_printf(tuner->arena,
                            "%s: all %" PRId64
                            " elements that %d saved call%s may write are the original's, %s",
                            name, target->result->elements_compared, target->replay.sample_count,
                            target->replay.sample_count == 1 ? "" : "s",
                            tuner->context->may_reassociate ? "within the tolerance" : exactly);
    if (bits->calls == 0)
        return NULL;
    if (bits->written.is_partial)
        return arena_printf(
            tuner->arena,
            "%s: in %" PRId64 " call%s in the program, the variables that it sets "
            "and the values that it stores outside the stack are the original's, %s",
            name, bits->calls, plural, exactly);
    return arena_printf(tuner->arena,
                        "%s: all %" PRId64 " elements that %" PRId64
                        " call%s in the program may write are the original's, %s",
                        name, bits->elements, bits->calls, plural, exactly);
}

static void describe_winner(const Tuner *tuner, const TuneTarget *target, TuneResult *result)
{
    Arena *arena = tuner->arena;
    NestResult *own = target->result;
    const char *check = describe_bits(tuner, target);
    if (target->replay.sample_count == 0)
        own->elements_compared = target->bits.elements;
    if (check)
        VECTOR_PUSH(arena, &result->checks, check);
    if (target->nest == WHOLE_PROGRAM)
        VECTOR_PUSH(arena, &result->assumptions,
                    "the new settings were checked by the program's output alone");
}

/* One sentence for all the nests that have the same reason. */
static void describe_uncompared(Arena *arena, const TuneTargets *winners, StringList *caveats)
{
    GHashTable *told = arena_string_table(arena);
    for (int i = 0; i < winners->count; i++) {
        const char *why = winners->items[i]->result->not_compared;
        if (!why || !g_hash_table_add(told, (void *)why))
            continue;
        GString *names = arena_string(arena);
        for (int k = i; k < winners->count; k++)
            if (g_strcmp0(winners->items[k]->result->not_compared, why) == 0)
                g_string_append_printf(names, "%s%s", k > i ? ", " : "",
                                       winners->items[k]->result->nest.name);
        VECTOR_PUSH(arena, caveats,
                    arena_printf(arena,
                                 "the bits of %s were compared only as far as they show in "
                                 "the program's results: %s",
                                 names->str, why));
    }
}

static const char *describe_closeness(const Tuner *tuner, const OutputMatch *match)
{
    Tolerance tolerance = project_tolerance(tuner->project);
    if (!match->rounding)
        return tolerance_describe(tuner->arena, tolerance);
    if (compiler_fast_math_flag(tuner->project))
        return tolerance_describe(tuner->arena, whole_loose_tolerance(tuner));
    return arena_printf(tuner->arena, "%s when both are built with -ffp-contract=off",
                        tolerance_describe(tuner->arena, tolerance));
}

static void describe_output(const Tuner *tuner, const OutputMatch *match, StringList *checks,
                            StringList *caveats)
{
    Arena *arena = tuner->arena;
    reference_describe_as(arena, project_reference(tuner->project),
                          describe_closeness(tuner, match), checks, caveats);
    if (!match->rounding && match->moved.absolute == 0)
        return;
    const char *flag = compiler_fast_math_flag(tuner->project), *cause = "";
    if (match->rounding)
        cause = flag ? arena_printf(arena, ", since %s lets the compiler reorder operations", flag)
                     : ", since the compiler fuses other multiplications and additions";
    VECTOR_PUSH(
        arena, caveats,
        arena_printf(arena, "with your flags %s%s", whole_describe_rounding(arena, match), cause));
}

static void append_for_workload(const Tuner *tuner, StringList *list, const StringList *sentences)
{
    for (int i = 0; i < sentences->count; i++)
        VECTOR_PUSH(tuner->arena, list,
                    tuner->workload == 0 ? sentences->items[i]
                                         : arena_printf(tuner->arena, "workload %d: %s",
                                                        tuner->workload + 1, sentences->items[i]));
}

void evidence_describe(Tuner *tuner, const Assembly *assemblies, const Race *races,
                       TuneResult *result)
{
    Arena *arena = tuner->arena;
    for (int i = 0; i < assemblies->winners.count; i++)
        describe_winner(tuner, assemblies->winners.items[i], result);
    describe_uncompared(arena, &assemblies->winners, &result->assumptions);
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        const OutputMatch *match = &assemblies[i].match;
        StringList checks = {0}, caveats = {0};
        describe_output(tuner, match, &checks, &caveats);
        Speedup speedup = pairs_speedup(&races[i].whole);
        if (i > 0)
            VECTOR_PUSH(arena, &checks,
                        arena_printf(arena, "it runs at %s", speedup_describe(arena, &speedup)));
        append_for_workload(tuner, &result->checks, &checks);
        append_for_workload(tuner, &result->assumptions, &caveats);
        result->largest_difference =
            fmax(result->largest_difference, match->is_numeric ? match->moved.relative : INFINITY);
    }
    tuner_select(tuner, 0);
}

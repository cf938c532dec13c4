/* Running the recipe for one target's settings. */
#include "tune/candidate.h"

#include "tune/nesting.h"
#include "tune/replay/compile.h"
#include "tune/switch/switch.h"
#include "tune/whole.h"

#include <string.h>

static bool is_searched(const Tuner *tuner, const TuneTarget *target, const Parameter *parameter)
{
    return (parameter->nest == target->nest ||
            (parameter->nest == WHOLE_PROGRAM && target->takes_shared_parameters)) &&
           !tuner_is_fixed(tuner, parameter->name);
}

ParameterList candidate_parameters(const Tuner *tuner, const TuneTarget *target,
                                   const RecipeRun *run)
{
    Arena *arena = tuner->arena;
    ParameterList list = {0};
    for (int i = 0; i < run->parameters.count; i++) {
        Parameter copy = run->parameters.items[i];
        if (!is_searched(tuner, target, &copy))
            continue;
        copy.name = arena_strdup(arena, copy.name);
        copy.fallback = arena_strdup(arena, copy.fallback);
        copy.value = arena_strdup(arena, copy.value);
        copy.values = tuner_copy_strings(arena, &copy.values);
        VECTOR_PUSH(arena, &list, copy);
    }
    return list;
}

static RecipeBuild copy_build_options(Arena *arena, const RecipeBuild *build_options)
{
    return (RecipeBuild){
        .compiler = build_options->compiler ? arena_strdup(arena, build_options->compiler) : NULL,
        .flags = tuner_copy_strings(arena, &build_options->flags),
        .libraries = tuner_copy_strings(arena, &build_options->libraries),
        .environment = tuner_copy_strings(arena, &build_options->environment)};
}

static void add_text(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* Gives the candidate its digest and its growth. */
static void measure_text(Arena *arena, const Rewrite *rewrite, Candidate *candidate)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const RecipeBuild *build_options = &rewrite->run.build;
    const StringList *lists[] = {&build_options->flags, &build_options->libraries,
                                 &build_options->environment};
    candidate->growth = 0;
    candidate->added_lines = 0;
    add_text(checksum, build_options->compiler ? build_options->compiler : "");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (int k = 0; k < lists[i]->count; k++)
            add_text(checksum, lists[i]->items[k]);
    for (int i = 0; i < rewrite->units.count; i++) {
        const Unit *unit = rewrite->units.items[i];
        const char *text = unit_is_changed(unit) ? language_print(unit->arena, unit)->str : "";
        const size_t before = strlen(unit->source->text);
        add_text(checksum, text);
        candidate->growth += MAX(strlen(text), before) - before;
        for (const char *at = text; (at = strchr(at, '\n')); at++)
            candidate->added_lines++;
        candidate->added_lines -= *text ? unit->source->line_starts.count - 1 : 0;
        NewSources added = {0};
        sources_add(unit->arena, unit, unit->source->path, &added);
        for (int k = 0; k < added.count; k++)
            candidate->growth += strlen(added.items[k].text);
    }
    candidate->digest = arena_strdup(arena, g_checksum_get_string(checksum));
}

void candidate_describe_original(Tuner *tuner, TuneTarget *target)
{
    Arena *arena = arena_new();
    Rewrite rewrite = tuner_rewrite(arena, tuner, NULL, &target->company);
    if (target->nest == WHOLE_PROGRAM)
        rewrite.run.build = (RecipeBuild){0};
    target->original = (Candidate){
        .build_options = copy_build_options(tuner->arena, &rewrite.run.build), .cost = 1};
    measure_text(tuner->arena, &rewrite, &target->original);
    arena_free(arena);
}

static const char *take_rewrite(Tuner *tuner, TuneTarget *target, const Rewrite *rewrite,
                                Candidate *candidate)
{
    const RecipeRun *run = &rewrite->run;
    if (run->error && !run->is_rejected)
        target->progress.recipe_fault = arena_strdup(tuner->arena, run->error);
    if (run->error)
        return run->error;
    if (target->nest >= run->nests.count ||
        (target->nest >= 0 &&
         strcmp(run->nests.items[target->nest].name, target->result->nest.name) != 0))
        return "with these settings the recipe selects other nests";
    for (int i = 0; i < run->nests.count; i++)
        candidate->is_unproven |= run->nests.items[i].is_unproven;
    candidate->build_options = copy_build_options(tuner->arena, &run->build);
    measure_text(tuner->arena, rewrite, candidate);
    candidate->changes_beside =
        target->nest != WHOLE_PROGRAM && switch_changes_beside(target, rewrite);
    if (target->replay.sample_count > 0)
        return replay_write(tuner, target, &run->nests.items[target->nest], candidate);
    if (target->switched.is_on && !candidate->runs_alone)
        candidate->variant = switch_variant(target, rewrite);
    candidate->runs_alone = !candidate->variant;
    if (candidate->runs_alone)
        whole_prepare(tuner, target, rewrite, candidate);
    return NULL;
}

/* Notes the passes that fired, and returns whether one is new to the target. A check parses the
 * whole file, so the many nests that may stand behind its switches count as one. */
static bool meets_new_pass(Tuner *tuner, const TuneTarget *target, const RecipeRun *run)
{
    const RecipeNest *own = &target->result->nest;
    const char *place = target->switched.is_on ? own->unit->source->path : own->name;
    if (!tuner->checked_passes)
        tuner->checked_passes = arena_string_table(tuner->arena);
    bool is_new = false;
    for (int i = 0; !run->error && i < run->nests.count; i++) {
        for (int k = 0; k < run->nests.items[i].log.events.count; k++) {
            const PassEvent *event = &run->nests.items[i].log.events.items[k];
            if (!event->refusal)
                is_new |= g_hash_table_add(tuner->checked_passes,
                                           arena_printf(tuner->arena, "%s %s", event->pass, place));
        }
    }
    return is_new;
}

/* What the summary will say of a loser is kept now, as running the recipe again is costly. */
static void take_remarks(Arena *arena, TuneTarget *target, const RecipeRun *run,
                         Candidate *candidate)
{
    if (target->nest == WHOLE_PROGRAM || target->nest >= run->nests.count)
        return;
    const RecipeNest *nest = &run->nests.items[target->nest];
    candidate->steps = tuner_copy_strings(arena, &nest->steps);
    candidate->is_compiled = nesting_is_compiled(nest);
    if (target->progress.has_remarks)
        return;
    target->progress.has_remarks = true;
    for (int i = 0; i < nest->refusals.count; i++) {
        const Refusal *refusal = nest->refusals.items[i];
        VECTOR_PUSH(arena, &target->result->nest.refusals,
                    refusal_new(arena, refusal->span, arena_strdup(arena, refusal->code), "%s",
                                refusal->message));
    }
}

/* Names rarely depend on settings. So the output is checked for each pass's first variant, whose
 * repairs and refusals then hold for the others, and again for the winners. */
const char *candidate_prepare(Tuner *tuner, TuneTarget *target, Candidate *candidate,
                              ParameterList *met)
{
    Arena *arena = arena_new();
    StringList only = target->company;
    only.capacity = 0;
    VECTOR_PUSH(arena, &only, target->result->nest.name);
    const StringList *nests = target->nest == WHOLE_PROGRAM ? NULL : &only;
    Rewrite rewrite = tuner_rewrite(arena, tuner, &candidate->settings, nests);
    if (meets_new_pass(tuner, target, &rewrite.run))
        rewrite = tuner_rewrite_checked(arena, tuner, &candidate->settings, nests);
    if (met)
        *met = candidate_parameters(tuner, target, &rewrite.run);
    take_remarks(tuner->arena, target, &rewrite.run, candidate);
    const char *problem = take_rewrite(tuner, target, &rewrite, candidate);
    problem = problem ? arena_strdup(tuner->arena, problem) : NULL;
    if (candidate->variant)
        whole_hold(tuner, candidate, arena);
    else
        arena_free(arena);
    return problem;
}

bool candidate_is_prepared(const Candidate *candidate)
{
    return candidate->sources[0] || candidate->arena;
}

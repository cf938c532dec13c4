/* The planner: tries each strategy that suits a nest on a copy of it, and writes those that do
 * something new as the alternatives of one choice. */
#include "plan/plan.h"

#include "lang/language.h"
#include "matlab/planner.h"
#include "plan/machine.h"
#include "plan/paths.h"
#include "plan/strategy.h"
#include "recipe/recipe.h"

#include <string.h>

enum { LARGE_CACHE = 1 << 20 };

typedef struct {
    Arena *arena;
    const PassContext *context;
    Caches caches;
    const NestStrategies *all;
    PlanTarget *target;
    const char *opening; /* the nest's whet.nest line */
    GString *prelude;    /* the steps that every strategy starts with */
    Traits traits;
    GHashTable *outputs; /* what the strategies so far print */
} Planner;

static const char *const preparations[] = {
    "\"inline\", { expressions = false }", "\"conform\"", "\"scalarize\"",  "\"structure\"",
    "\"normalize\", { steps = false }",    "\"reroll\"",  "\"specialize\"", "\"induction\"",
};

static void fill_in(GString *text, const char *name, int64_t value)
{
    g_autofree char *digits = g_strdup_printf("%d", (int)value);
    g_string_replace(text, name, digits, 0);
}

/* The version line, and the helpers that a recipe's body calls. */
static const char *head_for(Arena *arena, const PassContext *context, const NestStrategies *all,
                            const char *body)
{
    GString *head = g_string_append(arena_string(arena), "whet.version(1)\n");
    const gsize start = head->len;
    /* A helper may call those above it. */
    for (int i = all->helpers.count - 1; i >= 0; i--)
        if (strstr(body, all->helpers.items[i].name) ||
            strstr(head->str, all->helpers.items[i].name))
            g_string_insert(head, (gssize)start,
                            arena_printf(arena, "\n%s", all->helpers.items[i].text));
    /* Machines with 64-byte vectors have 32 registers, and the others 16. */
    fill_in(head, "$VECTORS", context->vector_bytes > 32 ? 4 : 2);
    fill_in(head, "$LEAST_LIVE", context->vector_bytes > 32 ? 13 : 11);
    fill_in(head, "$MOST_LIVE", context->vector_bytes > 32 ? 32 : 18);
    return head->str;
}

/* Runs the prelude and some steps on a copy. Returns the nest's text, or NULL if they fail. */
static const char *attempt(Planner *planner, const char *steps, Traits *traits)
{
    Arena *scratch = arena_new();
    const char *text = arena_printf(scratch, "%s%s%s%send)\n",
                                    head_for(scratch, planner->context, planner->all, steps),
                                    planner->opening, planner->prelude->str, steps);
    Diag diag = diag_to_stderr();
    const Recipe *recipe =
        recipe_load(scratch, source_new(scratch, "plan.lua", text, (int)strlen(text)), &diag);
    ASSERT(recipe);
    Unit *unit = unit_fork(scratch, planner->target->unit);
    const RecipeRun run = recipe_run(scratch, recipe, planner->context, &(UnitList){&unit, 1, 0},
                                     &(Settings){0}, NULL);
    const char *output =
        run.error ? NULL : arena_strdup(planner->arena, language_print(scratch, unit)->str);
    if (run.error && !run.is_rejected)
        diag_warning(&diag, planner->target->nest.span,
                     "a strategy was dropped, which is a bug in whet: %s", run.error);
    if (output && traits) {
        const Site site = unit_find_handle(unit, run.nests.items[0].handle);
        *traits = traits_of(planner->context->analysis, &site);
    }
    arena_free(scratch);
    return output;
}

/* Whether the output differs from all before it. */
static bool is_new(Planner *planner, const char *output)
{
    return output && g_hash_table_add(planner->outputs, (void *)output);
}

static int64_t power_of_two_within(int64_t value, int64_t least, int64_t most)
{
    while (least * 2 <= MIN(value, most))
        least *= 2;
    return least;
}

/* Sweeps are cut in time and along the slowest dimensions; rows stay whole unless tuning says so.
 */
static const char *sweep_sizes(const Planner *planner)
{
    GString *sizes = arena_string(planner->arena);
    const int space = planner->traits.depth - planner->traits.sweep_loops;
    g_string_append_printf(sizes, "whet.power_of_two(\"steps\", 2, 64, %d)", space > 2 ? 4 : 16);
    if (space > 1)
        g_string_append_printf(sizes, ", whet.power_of_two(\"slice\", 2, 128, %d)",
                               space > 2 ? 4 : 8);
    if (space > 2)
        g_string_append(sizes, ",\n           whet.choice(\"band\", { 8, 16, 32, 64, 0 }, 16), 0");
    else
        g_string_append_printf(
            sizes, ",\n           whet.choice(\"row\", { 256, 512, 1024, 2048, 0 }, %d)",
            space > 1 ? 0 : 1024);
    return sizes->str;
}

/* The strategy's steps with their defaults filled in, at the given indentation. */
static const char *spell(const Planner *planner, const NestStrategy *strategy, const char *indent)
{
    const int element = planner->traits.element_size;
    GString *text = g_string_append(arena_string(planner->arena), strategy->text);
    g_string_replace(text, "$SWEEP_SIZES", sweep_sizes(planner), 0);
    /* A strip's packed rows stay in the first cache. */
    const int64_t depth =
        power_of_two_within(planner->caches.first_cache / (INT64_C(16) * element), 64, 256);
    fill_in(text, "$DEPTH", depth);
    /* The packed columns stay in the second, unless that leaves too few to pay for packing rows. */
    const int64_t second = planner->caches.second_cache;
    fill_in(text, "$WIDTH",
            power_of_two_within(
                (second >= LARGE_CACHE ? second / 2 : 4 * second) / (depth * element), 64, 4096));
    fill_in(
        text, "$WIDE",
        power_of_two_within(planner->caches.first_cache / (INT64_C(2) * 32 * element), 8, 1024));
    fill_in(text, "$HEIGHT", planner->traits.depth);
    GString *out = arena_string(planner->arena);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(out, "%s%s\n", indent, *line);
    return out->str;
}

/* From how many iterations on new code gains even in a single cold call. That takes most where the
 * gain comes from packing, or from tiles in time over loops that already run in vectors. */
static int sure_work(const Traits *traits, int depth)
{
    if (depth < traits->depth && !(traits->has & TRAIT_CHAINED))
        return 1 << 17;
    return depth > 2 ? 1 << 19 : 1 << 13;
}

static void add_guard(Planner *planner)
{
    static const int usual_work[] = {1, 1, 1 << 10, 1 << 14};
    const Traits *traits = &planner->traits;
    const int depth = traits->depth - (traits->has & TRAIT_NEIGHBOURS ? traits->sweep_loops : 0);
    if (traits->depth < 2)
        g_string_append(planner->prelude, "  nest:try(\"guard\")\n");
    else
        g_string_append_printf(
            planner->prelude,
            "  -- Smaller calls run the original. The tuner sets the limit from the calls that it "
            "saves.\n  nest:try(\"guard\", { work = whet.power_of_two(\"least_work\", 1, %d, %d) "
            "})\n",
            sure_work(traits, depth), usual_work[MIN(depth, 3)]);
}

/* Adds to the prelude the passes that make the nest affine, and then the guard. */
static void prepare(Planner *planner)
{
    is_new(planner, attempt(planner, "", &planner->traits));
    static const char partition[] = "  nest:try(\"partition\")\n";
    if (planner->target->nest.is_shared &&
        is_new(planner, attempt(planner, partition, &planner->traits)))
        g_string_append(planner->prelude, partition);
    for (size_t i = 0; i < G_N_ELEMENTS(preparations); i++) {
        const char *step = arena_printf(planner->arena, "  nest:try(%s)\n", preparations[i]);
        Traits traits = planner->traits;
        const bool is_clear =
            (traits.has & TRAIT_MODELLED) && !(traits.has & TRAIT_INDIRECT) && traits.depth > 1;
        if (!is_clear && is_new(planner, attempt(planner, step, &traits))) {
            g_string_append(planner->prelude, step);
            planner->traits = traits;
        }
    }
    if (planner->traits.has & TRAIT_MODELLED)
        add_guard(planner);
    is_new(planner, attempt(planner, "", NULL));
}

static bool suits(const Planner *planner, const NestStrategy *strategy)
{
    return (planner->traits.has & strategy->needs) == strategy->needs;
}

static void write_nest(Planner *planner, GString *out)
{
    VECTOR(const NestStrategy *) offered = {0};
    prepare(planner);
    for (int i = 0; i < planner->all->strategies.count; i++) {
        const NestStrategy *strategy = &planner->all->strategies.items[i];
        if (!suits(planner, strategy) ||
            !is_new(planner, attempt(planner, spell(planner, strategy, ""), NULL)))
            continue;
        VECTOR_PUSH(planner->arena, &offered, strategy);
        if (strategy->settles)
            planner->traits.has &= ~(unsigned)TRAIT_OPEN;
    }
    PlanTarget *target = planner->target;
    if (!offered.count) {
        target->why_not = target->nest.refusal ? target->nest.refusal
                                               : traits_obstacle(planner->context->analysis,
                                                                 target->unit, target->nest.handle);
        return;
    }
    g_string_append_printf(
        out, "\n-- %.0f%% of the program's time.\n%s%s  local plan = whet.choice(\"plan\", {",
        100 * target->share, planner->opening, planner->prelude->str);
    for (int i = 0; i < offered.count; i++)
        g_string_append_printf(out, "%s \"%s\"", i ? "," : "", offered.items[i]->name);
    g_string_append(out, " })\n");
    for (int i = 0; i < offered.count; i++)
        g_string_append_printf(out, "  %s plan == \"%s\" then\n%s", i ? "elseif" : "if",
                               offered.items[i]->name, spell(planner, offered.items[i], "    "));
    bool cuts_tiles = false;
    for (int i = 0; i < offered.count; i++)
        cuts_tiles |= strstr(offered.items[i]->text, "\"tile\"") != NULL;
    g_string_append_printf(out, "  end\n%send)\n",
                           cuts_tiles ? "  nest:try(\"name-sizes\")\n" : "");
}

static const char *opening_of(Arena *arena, const PlanTarget *target, GHashTable *names)
{
    const char *routine = target->nest.routine->symbol->name;
    const int line = span_line(target->nest.span);
    char share[G_ASCII_DTOSTR_BUF_SIZE];
    char *name = g_strcanon(arena_printf(arena, "%s_%d", routine, line),
                            G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
    while (!g_hash_table_add(names, name))
        name = arena_printf(arena, "%s_", name);
    return arena_printf(arena,
                        "whet.nest({ name = %s, file = %s,\n"
                        "            routine = %s, line = %d, last_line = %d,\n"
                        "            fingerprint = \"%s\", share = %s%s }, function(nest)\n",
                        recipe_quote(arena, name), recipe_quote(arena, target->file),
                        recipe_quote(arena, routine), line, span_last_line(target->nest.span),
                        recipe_fingerprint(arena, target->nest.span),
                        g_ascii_formatd(share, sizeof share, "%.3f", target->share),
                        target->is_for_memory ? ", by_runs = true" : "");
}

static void write_memory(const PlanTarget *target, const char *opening, GString *out)
{
    g_string_append_printf(out,
                           "\n-- %.0f%% of the program's time goes to memory that it frees and "
                           "asks for again.\n%s  nest:apply(\"keep-memory\")\nend)\n",
                           100 * target->share, opening);
}

/* A loop that the model refuses yields to any nest in it that the model takes, and otherwise
 * stands for the refused loops in it. */
static bool gives_way(const PlanTargets *targets, const PlanTarget *target)
{
    for (int i = 0; target->nest.refusal && i < targets->count; i++) {
        const PlanTarget *other = &targets->items[i];
        if (other == target || other->is_for_memory)
            continue;
        if (!other->nest.refusal && span_contains(target->nest.span, other->nest.span))
            return true;
        if (span_contains(other->nest.span, target->nest.span) &&
            !span_contains(target->nest.span, other->nest.span) && !gives_way(targets, other))
            return true;
    }
    return false;
}

void plan_write(const PassContext *context, PlanTargets *targets, GString *out)
{
    Arena *arena = arena_new();
    const Caches caches = machine_caches();
    const NestStrategies all = strategy_load(arena);
    GHashTable *names = arena_string_table(arena);
    g_string_append(
        out, "-- A whet recipe. Each nest has a choice of plans, the most promising first; every "
             "whet.choice,\n"
             "-- whet.integer, whet.power_of_two and whet.switch is a parameter that `whet tune` "
             "searches, and\n"
             "-- its last argument is its default. nest:apply must fire, and nest:try may be "
             "refused.\n");
    GString *body = arena_string(arena);
    for (int i = 0; i < targets->count; i++) {
        PlanTarget *target = &targets->items[i];
        if (target->is_for_memory) {
            write_memory(target, opening_of(arena, target, names), body);
            continue;
        }
        if (gives_way(targets, target)) {
            target->why_not = target->nest.refusal;
            continue;
        }
        if (target->unit->rules.arrays_grow) {
            target->why_not = matlab_plan(context, target->unit, &target->nest, target->share,
                                          opening_of(arena, target, names), out);
            continue;
        }
        const NestStrategies own = plan_paths_strategies(arena, target, &all);
        Planner planner = {.arena = arena,
                           .context = context,
                           .caches = caches,
                           .all = &own,
                           .target = target,
                           .opening = opening_of(arena, target, names),
                           .prelude = arena_string(arena),
                           .outputs = arena_string_table(arena)};
        write_nest(&planner, body);
    }
    g_string_append_printf(out, "%s%s", head_for(arena, context, &all, body->str), body->str);
    arena_free(arena);
}

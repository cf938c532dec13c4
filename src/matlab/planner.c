/* The planner for MATLAB's nests. It offers each plan that gives a text of its own. */
#include "matlab/planner.h"

#include "driver/driver.h"
#include "lang/language.h"

enum { MOST_STEPS = 6, MOST_INNER_PLANS = 3 };

typedef struct {
    const char *name, *purpose;
    const char *passes[MOST_STEPS];
    const char *option; /* for the first pass; may be NULL */
    const char *value;
} Plan;

#define VECTORIZE "vectorize-array"
#define TIDY "preallocate", "hoist-array", "simplify-range", "reuse-slice", "drop-slice"

#define COMPILE "compile"

static const Plan compiled[] = {
    {"compile", "Compiled to C, for real scalars where the code suggests them.",
     .passes = {COMPILE}},
    {"compile-any",
     "Compiled to C, for values of any class and size.",
     {COMPILE},
     "speculate",
     "false"},
};

static const Plan plans[] = {
    {"vectorize", "Array operations in place of loops.", .passes = {VECTORIZE}},
    {"vectorize-and-tidy", "Likewise, and less copying in what is left.",
     .passes = {VECTORIZE, TIDY}},
    {"tidy", "Fewer copies and less repeated work.", .passes = {TIDY}},
    {"preallocate", "Preallocate the arrays that grow.", .passes = {"preallocate"}},
    {"ranges", "Slices by plain ranges, each taken once.",
     .passes = {"simplify-range", "reuse-slice"}},
    {"repack", "Slices are copied first, which pays in MATLAB and seldom in Octave.",
     .passes = {"repack"}},
};

typedef struct {
    const PassContext *context;
    Unit *unit;
    const Nest *nest;
    Arena *arena;
    GHashTable *texts;
    GString *names, *branches;
    int inner_plans;
    const Refusal *why_not;
} Planner;

/* The file as the plan leaves it; `fired` says which of its passes did. */
static const char *attempt(Planner *planner, const Plan *plan, bool *fired)
{
    Unit *unit = unit_fork(planner->arena, planner->unit);
    PassLog log = {0};
    for (int i = 0; i < MOST_STEPS && plan->passes[i]; i++) {
        PassCall call = pass_call_new(planner->arena, pass_find(plan->passes[i]));
        if (i == 0 && plan->option)
            pass_call_set(planner->arena, &call, plan->option, plan->value);
        Site site = unit_find_handle(unit, planner->nest->handle);
        const Refusal *refusal = NULL;
        fired[i] = pass_apply(planner->context, &call, &site, &log, &refusal) > 0;
        if (!planner->why_not && refusal)
            planner->why_not = refusal_new(planner->unit->arena, refusal->span, refusal->code, "%s",
                                           refusal->message);
    }
    return language_print(planner->arena, unit)->str;
}

static void offer(Planner *planner, const Plan *plan)
{
    bool fired[MOST_STEPS] = {0}, is_first = planner->names->len == 0;
    if (!g_hash_table_add(planner->texts, (void *)attempt(planner, plan, fired)))
        return;
    g_string_append_printf(planner->names, "%s \"%s\"", is_first ? "" : ",", plan->name);
    GString *out = planner->branches;
    g_string_append_printf(out, "  %s plan == \"%s\" then\n    -- %s\n", is_first ? "if" : "elseif",
                           plan->name, plan->purpose);
    for (int i = 0; i < MOST_STEPS; i++) {
        if (!fired[i])
            continue;
        g_string_append_printf(out, "    nest:try(\"%s\"", plan->passes[i]);
        if (g_str_equal(plan->passes[i], VECTORIZE))
            g_string_append_printf(
                out, ", { %sleast = whet.choice(\"least\", { 8, 4, 24 }) }",
                plan->option ? arena_printf(planner->arena, "%s = %s, ", plan->option, plan->value)
                             : "");
        else if (i == 0 && plan->option)
            g_string_append_printf(out, ", { %s = %s }", plan->option, plan->value);
        g_string_append(out, ")\n");
    }
}

/* An outer loop may be too short to gain, or the whole nest too large for the cache. */
static bool offer_inner(const Stmt *stmt, void *context)
{
    Planner *planner = context;
    int line = span_line(stmt->span);
    if (stmt->kind != STMT_LOOP || line == span_line(planner->nest->span) ||
        planner->inner_plans++ >= MOST_INNER_PLANS)
        return true;
    offer(planner, &(Plan){arena_printf(planner->arena, "vectorize-%s-%d",
                                        stmt->as.loop.counter->name, line),
                           "Array operations in place of one inner loop.",
                           {VECTORIZE},
                           "line",
                           arena_printf(planner->arena, "%d", line)});
    return true;
}

const Refusal *matlab_plan(const PassContext *context, Unit *unit, const Nest *nest, double share,
                           const char *opening, GString *out)
{
    Arena *arena = arena_new();
    Planner planner = {.context = context,
                       .unit = unit,
                       .nest = nest,
                       .arena = arena,
                       .texts = arena_string_table(arena),
                       .names = arena_string(arena),
                       .branches = arena_string(arena)};
    g_hash_table_add(planner.texts, language_print(arena, unit)->str);
    offer(&planner, &compiled[0]);
    const Refusal *not_compiled = planner.why_not;
    planner.why_not = NULL;
    offer(&planner, &plans[0]);
    offer(&planner, &compiled[1]);
    stmt_walk(unit_find_handle(unit, nest->handle).stmt, offer_inner, &planner);
    for (size_t i = 1; i < G_N_ELEMENTS(plans); i++)
        offer(&planner, &plans[i]);
    /* The compiler takes most loops, so what stops it says most. */
    if (not_compiled && !context->keeps_language && !g_str_equal(not_compiled->code, "no-target"))
        planner.why_not = not_compiled;
    if (planner.names->len > 0) {
        planner.why_not = NULL;
        g_string_append_printf(out,
                               "\n-- %.0f%% of the program's time.\n%s  local plan = "
                               "whet.choice(\"plan\", {%s })\n%s  end\nend)\n",
                               100 * share, opening, planner.names->str, planner.branches->str);
    }
    arena_free(arena);
    return planner.why_not;
}

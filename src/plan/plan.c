/* The planner: searches for each nest's plans, and writes them as the alternatives of one choice.
 */
#include "plan/plan.h"

#include "matlab/planner.h"
#include "plan/regions.h"
#include "plan/vector_report.h"
#include "recipe/recipe.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

static void write_steps(const char *steps, const char *indent, GString *out)
{
    g_auto(GStrv) lines = g_strsplit(steps, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(out, "%s%s\n", indent, *line);
}

static void write_choice(const Plans *plans, GString *out)
{
    gsize line_start = out->len;
    g_string_append(out, "  local plan = whet.choice(\"plan\", {");
    for (int i = 0; i < plans->list.count; i++) {
        const char *name = plans->list.items[i].name;
        g_string_append(out, i ? "," : "");
        if (out->len - line_start + strlen(name) + strlen(" \"\" })") > LINE_WIDTH) {
            line_start = g_string_append_c(out, '\n')->len;
            g_string_append(out, "   ");
        }
        g_string_append_printf(out, " \"%s\"", name);
    }
    g_string_append(out, " })\n");
}

static void write_nest(const PlanTarget *target, const char *opening, const Plans *plans,
                       GString *out)
{
    g_string_append_printf(out, "\n-- %.0f%% of the program's time.\n%s", 100 * target->share,
                           opening);
    write_steps(plans->prelude, "  ", out);
    write_choice(plans, out);
    bool cuts_tiles = false;
    for (int i = 0; i < plans->list.count; i++) {
        const Plan *plan = &plans->list.items[i];
        g_string_append_printf(out, "  %s plan == \"%s\" then\n", i ? "elseif" : "if", plan->name);
        if (plan->remark)
            g_string_append_printf(out, "    -- %s.\n", plan->remark);
        write_steps(plan->steps, "    ", out);
        cuts_tiles |= strstr(plan->steps, "\"tile\"") != NULL;
    }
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

void plan_write(const PassContext *context, PlanTargets *targets, GString *out)
{
    Arena *arena = arena_new();
    const Repertoire repertoire = {context, machine_caches(), strategy_load(arena)};
    GHashTable *names = arena_string_table(arena);
    g_string_append(
        out, "-- A whet recipe. Each nest has a choice of plans, the most promising first; every "
             "whet.choice,\n"
             "-- whet.integer, whet.power_of_two and whet.switch is a parameter that `whet tune` "
             "searches, and\n"
             "-- its last argument is its default. nest:apply must fire, and nest:try may be "
             "refused.\n");
    const PlannedList all = regions_search(arena, &repertoire, targets);
    vector_report_rank(arena, &all);
    GString *body = arena_string(arena);
    for (int i = 0; i < all.count; i++) {
        PlanTarget *target = all.items[i]->target;
        if (target->is_for_memory)
            write_memory(target, opening_of(arena, target, names), body);
        else if (all.items[i]->plans.list.count)
            write_nest(target, opening_of(arena, target, names), &all.items[i]->plans, body);
        else if (target->unit->rules.arrays_grow && !target->why_not)
            target->why_not = matlab_plan(context, target->unit, &target->nest, target->share,
                                          opening_of(arena, target, names), out);
    }
    g_string_append_printf(out, "whet.version(1)\n%s%s",
                           spelling_of_helpers(arena, &repertoire, body->str), body->str);
    arena_free(arena);
}

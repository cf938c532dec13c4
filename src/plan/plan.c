/* The planner. */
#include "plan/plan.h"

#include "recipe/recipe.h"

void plan_write(const PassContext *context, const PlanTargets *targets, GString *out)
{
    (void)context;
    g_string_append(out, "whet.version(1)\n");
    for (int i = 0; i < targets->count; i++) {
        const PlanTarget *target = &targets->items[i];
        Arena *arena = target->unit->arena;
        const char *routine = target->nest.routine->symbol->name;
        const int line = span_line(target->nest.span);
        g_string_append_printf(
            out,
            "\nwhet.nest({ name = %s, file = %s, routine = %s, line = %d, last_line = %d,\n"
            "  fingerprint = \"%s\", share = %.3f }, function(nest)\n",
            recipe_quote(arena, arena_printf(arena, "%s_%d", routine, line)),
            recipe_quote(arena, target->file), recipe_quote(arena, routine), line,
            span_last_line(target->nest.span), recipe_fingerprint(arena, target->nest.span),
            target->share);
        g_string_append(out, "  nest:try(\"guard\")\n  nest:try(\"distribute\", { keep = "
                             "\"bodies\" })\n  nest:try(\"interchange\")\n"
                             "  if whet.choice(\"plan\", { \"jam\", \"order\" }) == \"jam\" then\n"
                             "    nest:try(\"unroll-jam\", { factor = whet.power_of_two(\"jam\", "
                             "2, 8, 4), height = 2 })\n  end\nend)\n");
    }
}

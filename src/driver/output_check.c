/* The output check. */
#include "driver/output_check.h"

#include "driver/vector_math.h"
#include "lang/language.h"

static Mismatches find_mismatches(const Unit *unit)
{
    Mismatches found = {0};
    if (unit->language->check && unit_is_changed(unit))
        unit->language->check(unit, &found);
    return found;
}

static bool may_be_to_blame(const Routine *routine, const Mismatch *mismatch)
{
    return routine->body->text != TEXT_VERBATIM &&
           (!mismatch->routine || mismatch->routine == routine);
}

/* A routine's symbol is the same in every fork. */
bool output_check_suspects(const PassContext *context, const Routine *routine)
{
    return context->suspects && g_hash_table_contains(context->suspects, routine->symbol);
}

const Refusal *output_check_routine(const Unit *unit, const Routine *routine)
{
    const Mismatches found = find_mismatches(unit);
    for (int i = 0; i < found.count; i++)
        if (may_be_to_blame(routine, &found.items[i]))
            return found.items[i].refusal;
    return NULL;
}

/* Returns a mismatch, or NULL if there is none. */
static const Refusal *add_suspects(const PassContext *context, const Unit *unit)
{
    const Mismatches found = find_mismatches(unit);
    for (int i = 0; i < found.count; i++)
        for (int k = 0; k < unit->routines.count; k++)
            if (may_be_to_blame(&unit->routines.items[k], &found.items[i]))
                g_hash_table_add(context->suspects, (void *)unit->routines.items[k].symbol);
    return found.count ? found.items[0].refusal : NULL;
}

const char *output_check_run(const PassContext *context, Unit *const *units, int count,
                             Rewriting *rewrite, void *state)
{
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    for (int i = 0; i < count; i++) {
        units[i]->keeps_math = !context->may_reassociate && vector_math_occurs(units[i]);
        g_ptr_array_add(before, unit_fork(units[i]->arena, units[i]));
    }
    while (rewrite(state)) {
        const guint suspects = g_hash_table_size(context->suspects);
        const char *problem = NULL;
        for (int i = 0; i < count; i++) {
            /* Code from another file may bring calls of the library. */
            if (!units[i]->keeps_math && !context->may_reassociate)
                units[i]->keeps_math = vector_math_occurs(units[i]);
            const Refusal *wrong = add_suspects(context, units[i]);
            if (wrong)
                problem = arena_printf(units[i]->arena, "the rewritten %s would be wrong: %s",
                                       units[i]->source->path, wrong->message);
        }
        if (g_hash_table_size(context->suspects) == suspects)
            return problem;
        for (int i = 0; i < count; i++) {
            const Unit *start = before->pdata[i];
            unit_restore(units[i], start);
            units[i]->facts = start->facts;
        }
    }
    return NULL;
}

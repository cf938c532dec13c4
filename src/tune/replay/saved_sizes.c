/* From a saved call's slots to the sizes that estimates take. */
#include "tune/replay/saved_sizes.h"

typedef struct {
    const TuneTarget *target;
    Sizes sizes;
    SizeFacts *facts;
} Finder;

/* A component or an array's extent is known to estimates by its text. */
static bool find_saved(const Expr *expr, void *context)
{
    Finder *finder = context;
    const TuneTarget *target = finder->target;
    Arena *arena = finder->sizes.arena;
    for (int i = 0; i < target->replay.interface.variables.count; i++) {
        const Variable *variable = &target->replay.interface.variables.items[i];
        const Slot *slot = &target->replay.slots[i];
        const Expr *saved = variable->value->kind == EXPR_CONVERT
                                ? variable->value->operands.items[0]
                                : variable->value;
        if (variable->type->kind != TYPE_INTEGER || slot->flags & DATA_OBJECT ||
            !expr_equal(saved, expr))
            continue;
        const double value = (double)interface_slot_integer(slot);
        if (expr_variable(expr))
            sizes_set(&finder->sizes, expr_variable(expr), value);
        else
            VECTOR_PUSH(arena, &finder->facts->values,
                        (SizeValue){expr_describe(arena, expr), value, SIZE_GIVEN});
    }
    return true;
}

Sizes saved_sizes(const TuneTarget *target)
{
    SizeFacts *facts = ARENA_NEW(target->site.unit->arena, SizeFacts);
    Finder finder = {target, sizes_new(target->site.unit, facts), facts};
    stmt_walk_exprs(target->site.stmt, find_saved, &finder);
    return finder.sizes;
}

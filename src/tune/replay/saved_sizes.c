/* From a saved call's slots to the sizes that estimates take. */
#include "tune/replay/saved_sizes.h"

#include "analysis/library.h"
#include "tune/replay/dialect.h"

typedef struct {
    const Subject *subject;
    Sizes sizes;
    SizeFacts *facts;
} Finder;

/* Whether a call is size(array, dimension), and the saved value that extent. */
static bool is_call_for(const Expr *call, const Expr *saved)
{
    const Expr *extent = saved->kind == EXPR_CONVERT ? saved->operands.items[0] : saved;
    int64_t dimension = 1;
    return call->kind == EXPR_CALL && library_is_named(call, LIBRARY_EXTENT) &&
           call->operands.count > 1 && extent->kind == EXPR_INTRINSIC &&
           extent->as.intrinsic == INTRINSIC_EXTENT &&
           expr_equal(call->operands.items[1], extent->operands.items[0]) &&
           (call->operands.count > 2 ? expr_constant(call->operands.items[2], &dimension)
                                     : call->operands.items[1]->type->rank == 1) &&
           extent->operands.items[1]->as.integer == dimension - 1;
}

/* A component or an array's extent is known to estimates by its text. */
static bool find_saved(const Expr *expr, void *context)
{
    Finder *finder = context;
    const Subject *subject = finder->subject;
    Arena *arena = finder->sizes.arena;
    for (int i = 0; i < subject->interface.variables.count; i++) {
        const Variable *variable = &subject->interface.variables.items[i];
        const Slot *slot = &subject->slots[i];
        if (variable->type->kind != TYPE_INTEGER || slot->flags & DATA_OBJECT ||
            !(expr_equal(variable->value, expr) || is_call_for(expr, variable->value)))
            continue;
        const double value = (double)dialect_slot_integer(slot);
        if (expr_variable(expr))
            sizes_set(&finder->sizes, expr_variable(expr), value);
        else
            VECTOR_PUSH(arena, &finder->facts->values,
                        (SizeValue){expr_describe(arena, expr), value, SIZE_GIVEN});
    }
    return true;
}

Sizes saved_sizes(const Subject *subject)
{
    SizeFacts *facts = ARENA_NEW(subject->site.unit->arena, SizeFacts);
    Finder finder = {subject, sizes_new(subject->site.unit, facts), facts};
    stmt_walk_exprs(subject->site.stmt, find_saved, &finder);
    return finder.sizes;
}

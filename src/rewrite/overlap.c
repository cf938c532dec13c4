/* Dependences inside one array assignment. */
#include "rewrite/overlap.h"

#include "rewrite/sections.h"

typedef struct {
    const Unit *unit;
    Effects writes;
    bool is_found;
} ReadSearch;

static bool find_read(const Expr *expr, void *context)
{
    ReadSearch *search = context;
    if (expr->kind == EXPR_INTRINSIC && expr->as.intrinsic > INTRINSIC_FLOOR_DIVIDE)
        return false;
    bool is_leaf = expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MEMBER ||
                   expr->kind == EXPR_OPAQUE ||
                   (expr->kind == EXPR_CALL && !call_is_pure(search->unit, expr));
    search->is_found |= is_leaf && !effects_leave_alone(search->unit, &search->writes, expr);
    return !is_leaf;
}

bool overlap_may_read(const Unit *unit, const Expr *expr, const Expr *target)
{
    ReadSearch search = {unit, effects_of_stmt(unit, build_assign(unit->arena, target, target)),
                         false};
    expr_walk(expr, find_read, &search);
    return search.is_found;
}

/* Whether they are components of one record that share no storage. */
static bool are_other_members(const Expr *a, const Expr *b)
{
    return a->kind == EXPR_MEMBER && b->kind == EXPR_MEMBER && !a->as.member.is_indirect &&
           !b->as.member.is_indirect && expr_equal(a->operands.items[0], b->operands.items[0]) &&
           !expr_equal(a, b);
}

static bool is_range_at(const Expr *array, int index)
{
    return array->kind != EXPR_ELEMENT || array->operands.items[index + 1]->kind == EXPR_RANGE;
}

unsigned overlap_safe_orders(const Unit *unit, const Expr *target, const Expr *source)
{
    const Expr *written = target->kind == EXPR_ELEMENT ? target->operands.items[0] : target;
    const Expr *read = source->kind == EXPR_ELEMENT ? source->operands.items[0] : source;
    if (!overlap_may_read(unit, read, target) || are_other_members(written, read))
        return OVERLAP_EITHER;
    if (!expr_equal(written, read))
        return 0;
    for (int i = 0; i < written->type->rank; i++)
        if (is_range_at(target, i) != is_range_at(source, i))
            return 0;
    TripletList writes = sections_triplets(unit, target), reads = sections_triplets(unit, source);
    if (writes.count != reads.count)
        return 0;
    unsigned orders = OVERLAP_EITHER;
    for (int i = 0; i < writes.count; i++) {
        int64_t ahead = 0, step = 0;
        if (!expr_equal(writes.items[i].step, reads.items[i].step) ||
            !sections_distance(reads.items[i].first, writes.items[i].first, &ahead) ||
            (ahead && !(expr_constant(writes.items[i].step, &step) && step == 1)))
            return 0;
        if (ahead) /* a later dimension's loop is further out, and so decides */
            orders = ahead > 0 ? OVERLAP_FORWARD : OVERLAP_BACKWARD;
    }
    return orders;
}

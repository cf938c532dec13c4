/* Long guards behind a flag. */
#include "lang/guards.h"

#include "il/build.h"

enum { MOST_BRANCHES = 8, SHORT_TRIPS = 64 };

/* Each of these nodes is a branch more. */
static bool count_branches(const Expr *expr, void *count)
{
    *(int *)count += (expr->kind == EXPR_BINARY && expr->as.op == OP_AND) ||
                     (expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == INTRINSIC_DISJOINT);
    return true;
}

bool guard_is_long(const Guard *guard)
{
    int count = guard->conditions.count;
    for (int i = 0; i < guard->conditions.count; i++)
        expr_walk(guard->conditions.items[i], count_branches, &count);
    return count > MOST_BRANCHES;
}

const Symbol *guard_new_flag(Arena *arena)
{
    Type *type = arena_copy(arena, &type_boolean, sizeof type_boolean);
    type->is_volatile = true;
    return symbol_fresh(arena, "checks_pass", type);
}

static bool informs_compiler(const Expr *condition)
{
    int64_t bound = 0;
    if (condition->kind != EXPR_BINARY)
        return false;
    return condition->as.op == OP_EQUAL ||
           ((condition->as.op == OP_LESS || condition->as.op == OP_LESS_EQUAL) &&
            expr_constant(condition->operands.items[1], &bound) && bound <= SHORT_TRIPS);
}

Guard guard_behind_flag(Arena *arena, const Guard *guard, const Symbol *flag)
{
    Guard rest = *guard;
    rest.conditions = (ExprList){0};
    VECTOR_PUSH(arena, &rest.conditions, build_variable(arena, flag));
    for (int i = 0; i < guard->conditions.count && rest.conditions.count < MOST_BRANCHES / 2; i++)
        if (informs_compiler(guard->conditions.items[i]))
            VECTOR_PUSH(arena, &rest.conditions, guard->conditions.items[i]);
    return rest;
}

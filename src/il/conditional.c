/* A condition on the build is a literal of a type of its own, which no analysis looks into. */
#include "il/conditional.h"

#include "il/build.h"

static const Type type_condition = {.kind = TYPE_UNKNOWN};

const Expr *conditional_new(Arena *arena, const char *text)
{
    Expr *condition = build_expr(arena, EXPR_LITERAL, &type_condition, NULL, 0);
    condition->as.text = arena_strdup(arena, text);
    return condition;
}

const char *conditional_text(const Expr *expr)
{
    return expr->type == &type_condition ? expr->as.text : NULL;
}

const Expr *conditional_of(const Stmt *stmt)
{
    const ExprList *parts = &stmt->as.opaque.parts;
    return stmt->kind == STMT_OPAQUE && parts->count &&
                   conditional_text(parts->items[parts->count - 1])
               ? parts->items[parts->count - 1]
               : NULL;
}

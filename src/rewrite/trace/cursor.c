/* Iterating over a loop's range with an explicit cursor. */
#include "rewrite/trace/cursor.h"

Cursor cursor_new(const Counted *loop, const char *suffix)
{
    const Symbol *symbol =
        rewrite_temporary(loop->arena, build_variable(loop->arena, loop->counter), suffix);
    return (Cursor){loop, symbol, build_variable(loop->arena, symbol)};
}

const Expr *cursor_has(const Cursor *cursor, int64_t iterations)
{
    Arena *arena = cursor->loop->arena;
    const Counted rest = counted_narrow(cursor->loop, cursor->value, NULL);
    const Expr *runs = counted_runs(&rest);
    runs = build_binary(arena, rewrite_mirror(runs->as.op), runs->operands.items[1],
                        runs->operands.items[0]);
    if (iterations == 1)
        return runs;
    const Expr *trips = counted_trips(&rest);
    const bool goes_below_zero = !trips->type->is_unsigned && ABS(rest.step) == 1;
    return build_and(
        arena, goes_below_zero ? NULL : runs,
        build_binary(arena, OP_GREATER_EQUAL, trips, build_integer(arena, iterations)));
}

const Expr *cursor_ahead(const Cursor *cursor, int64_t iterations)
{
    return build_offset(cursor->loop->arena, cursor->value, iterations * cursor->loop->step);
}

const Stmt *cursor_advance(const Cursor *cursor, int64_t iterations)
{
    const Counted *loop = cursor->loop;
    Stmt *step = rewrite_set(loop->arena, cursor->symbol,
                             build_integer(loop->arena, iterations * ABS(loop->step)));
    step->as.assign.op = loop->step > 0 ? OP_ADD : OP_SUBTRACT;
    return step;
}

const Expr *cursor_expr(const Cursor *cursor, const Expr *expr, int64_t iterations)
{
    return rewrite_substitute_expr(cursor->loop->arena, expr, cursor->loop->counter,
                                   cursor_ahead(cursor, iterations));
}

const Stmt *cursor_jump(const Cursor *cursor, JumpKind kind)
{
    Stmt *jump = build_stmt(cursor->loop->arena, STMT_JUMP);
    jump->as.jump.kind = kind;
    return jump;
}

Stmt *cursor_while(const Cursor *cursor, const ExprList *conditions, const Stmt *body)
{
    Arena *arena = cursor->loop->arena;
    Stmt *loop = build_stmt(arena, STMT_WHILE);
    While *header = &loop->as.repeat;
    StmtList items = {0};
    for (int i = 0; i < conditions->count; i++)
        if (i == 0 || cursor->loop->unit->rules.short_circuits)
            header->condition = build_and(arena, header->condition, conditions->items[i]);
        else
            VECTOR_PUSH(arena, &items,
                        build_if(arena, rewrite_negate(arena, conditions->items[i]),
                                 cursor_jump(cursor, JUMP_BREAK), NULL));
    const StmtList inside = stmt_items(arena, body);
    if (body->kind == STMT_BLOCK && items.count == 0)
        items = inside;
    else
        VECTOR_PUSH(arena, &items, body);
    header->body = build_scope(arena, items.items, items.count);
    return loop;
}

Stmt *cursor_walk(const Cursor *cursor, const Stmt *walk, const Counted *rest)
{
    const Counted *loop = cursor->loop;
    const Stmt *end = rest            ? counted_part(rest, cursor->value, NULL)
                      : loop->is_live ? rewrite_set(loop->arena, loop->counter, cursor->value)
                                      : NULL;
    return REWRITE_BLOCK(loop->arena, build_declare(loop->arena, cursor->symbol, loop->first), walk,
                         end);
}

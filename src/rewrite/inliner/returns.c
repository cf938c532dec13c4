/* Takes the returns out of a routine. One in a loop sets a flag and breaks, and the flag is tested
 * after each loop around it. The rest are forward jumps, which become branches. */
#include "rewrite/inliner/expanding.h"

#include "rewrite/jumps.h"

typedef struct {
    const Unit *unit;
    const Symbol *result, *flag;
    int depth; /* of the statements around that a break leaves */
    int count;
    bool is_at_end; /* a break is all that a return needs */
} Returns;

static bool is_return(const Stmt *stmt)
{
    return stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_RETURN;
}

static const Stmt *leave(const Returns *returns)
{
    Stmt *jump = build_stmt(returns->unit->arena, STMT_JUMP);
    jump->as.jump.kind = returns->depth ? JUMP_BREAK : JUMP_RETURN;
    return jump;
}

static const Stmt *lower_return(Returns *returns, const Stmt *stmt)
{
    Arena *arena = returns->unit->arena;
    const Expr *value = stmt->as.jump.value;
    if (value && !returns->result)
        return stmt;
    const bool needs_flag = returns->depth && !returns->is_at_end;
    if (needs_flag && !returns->flag)
        returns->flag = symbol_fresh(arena, "returned", &type_boolean);
    return REWRITE_BLOCK(arena, value ? rewrite_set(arena, returns->result, value) : NULL,
                         needs_flag ? rewrite_set(arena, returns->flag, build_boolean(arena, true))
                                    : NULL,
                         leave(returns));
}

static const Stmt *lower(Returns *returns, const Stmt *stmt)
{
    Arena *arena = returns->unit->arena;
    const int before = returns->count;
    if (is_return(stmt)) {
        returns->count++;
        return lower_return(returns, stmt);
    }
    const bool is_left_by_break = stmt_is_loop(stmt) || (stmt->kind == STMT_SWITCH &&
                                                         returns->unit->rules.switch_falls_through);
    returns->depth += is_left_by_break;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        stmt = stmt_with_child(arena, stmt, i, lower(returns, stmt_child(stmt, i)));
    returns->depth -= is_left_by_break;
    if (returns->count == before)
        return stmt;
    /* Each variable gets a name of its own, so its scope may grow. */
    if (stmt->kind == STMT_BLOCK && !returns->depth && !stmt->is_directed)
        return build_sequence(arena, stmt->as.block.items.items, stmt->as.block.items.count);
    if (!is_left_by_break || !returns->flag || returns->is_at_end)
        return stmt;
    return REWRITE_BLOCK(
        arena, stmt, build_if(arena, build_variable(arena, returns->flag), leave(returns), NULL));
}

static int landing_of(const Stmt *stmt, void *items)
{
    return is_return(stmt) && !stmt->as.jump.value ? ((const StmtList *)items)->count : -1;
}

static bool find_switch(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_SWITCH;
    return true;
}

/* Whether the items end in a single loop and the return of a number, which can then be the result
 * from the start. */
static bool ends_in_search(const StmtList *items)
{
    if (items->count < 2)
        return false;
    const Stmt *loop = items->items[items->count - 2], *last = items->items[items->count - 1];
    const Expr *value = is_return(last) ? last->as.jump.value : NULL;
    bool has_switch = false;
    stmt_walk(loop, find_switch, &has_switch);
    return value && (value->kind == EXPR_LITERAL || expr_constant(value, &(int64_t){0})) &&
           stmt_is_loop(loop) && stmt_loop_depth(loop) == 1 && !has_switch;
}

bool inliner_remove_returns(const Unit *unit, Routine *routine)
{
    Arena *arena = unit->arena;
    const Type *type = routine->symbol->type;
    if (!routine->result && type->kind != TYPE_VOID)
        routine->result = symbol_fresh(arena, routine->symbol->name, type);
    Returns returns = {unit, .result = routine->result};
    StmtList items = {0}, rest = stmt_items(arena, routine->body);
    const int searched = ends_in_search(&rest) ? rest.count - 2 : rest.count;
    const Stmt *start = lower(&returns, build_sequence(arena, rest.items, searched));
    const Stmt *search = NULL, *otherwise = NULL;
    if (searched < rest.count && returns.result) {
        returns.is_at_end = true;
        search = lower(&returns, rest.items[searched]);
        otherwise = rewrite_set(arena, returns.result, rest.items[searched + 1]->as.jump.value);
    } else if (searched < rest.count) {
        return false;
    }
    rest = stmt_items(arena, build_sequence(arena, (const Stmt *[]){start, otherwise, search}, 3));
    if (returns.flag)
        VECTOR_PUSH(arena, &items, build_declare(arena, returns.flag, build_boolean(arena, false)));
    rewrite_append(arena, &items, &rest);
    if (!jumps_remove(unit, &items, landing_of, &items))
        return false;
    routine->body = build_scope(arena, items.items, items.count);
    return true;
}

/* Upwind choices. A subscript that a branch has chosen takes a gather; a load in each of its ways
 * takes two plain loads and a select.
 *
 *     if (u[i] > 0) from = i - 1;            if (u[i] > 0) { from = i - 1; q_chosen = q[from]; }
 *     else from = i;                         else { from = i; q_chosen = q[from]; }
 *     flux[i] = u[i] * q[from];              flux[i] = u[i] * q_chosen;
 *
 * Only a load that is sure to follow moves up, past code that leaves it alone. */
#include "rewrite/lanes/body.h"

typedef struct {
    LoopBody *body;
    SymbolList subscripts; /* that the branch sets */
    Effects between;       /* from the branch to the statement that is being searched */
    ExprList loads, values;
} Choice;

static bool is_chosen_load(const Choice *choice, const Expr *expr)
{
    const Unit *unit = choice->body->site->unit;
    bool is_chosen = false;
    for (int i = 0; expr->kind == EXPR_ELEMENT && i < choice->subscripts.count; i++)
        is_chosen |= expr_mentions(expr, choice->subscripts.items[i]);
    return is_chosen && rewrite_can_hold(expr->type) && effects_expr_is_pure(unit, expr) &&
           effects_leave_alone(unit, &choice->between, expr);
}

static const Expr *value_of(const Expr *expr, void *context)
{
    const Choice *choice = context;
    for (int i = 0; i < choice->loads.count; i++)
        if (expr_equal(choice->loads.items[i], expr) && is_chosen_load(choice, expr))
            return choice->values.items[i];
    return NULL;
}

static bool find_load(const Expr *expr, void *context)
{
    Choice *choice = context;
    Arena *arena = choice->body->site->unit->arena;
    if (!is_chosen_load(choice, expr))
        return true;
    if (value_of(expr, choice))
        return false;
    const char *name = rewrite_temporary(arena, expr, "chosen")->name;
    VECTOR_PUSH(arena, &choice->loads, expr);
    VECTOR_PUSH(arena, &choice->values,
                build_variable(arena, body_new_scalar(choice->body, name, expr->type)));
    return false;
}

/* The integers that both ways set, if they do nothing but set scalars. */
static SymbolList chosen_subscripts(const Unit *unit, const Stmt *branch)
{
    SymbolList first = {0}, both = {0};
    for (int way = 0; way < 2; way++) {
        const StmtList items = stmt_items(unit->arena, stmt_child(branch, way));
        for (int i = 0; i < items.count; i++) {
            const Symbol *symbol = rewrite_defined(items.items[i]);
            if (items.items[i]->kind != STMT_ASSIGN || !symbol)
                return (SymbolList){0};
            if (symbol->type->kind == TYPE_INTEGER && (!way || symbol_list_has(&first, symbol)))
                symbol_list_add(unit->arena, way ? &both : &first, symbol);
        }
    }
    return both;
}

static bool find_place(const Expr *expr, void *context)
{
    *(bool *)context |= expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS;
    return true;
}

/* Changes the items in place. */
static void select_at(LoopBody *body, StmtList *items, int at)
{
    const Unit *unit = body->site->unit;
    Arena *arena = unit->arena;
    Choice choice = {body, .subscripts = chosen_subscripts(unit, items->items[at])};
    const StmtList old = {
        arena_copy(arena, (const void *)items->items, sizeof(const Stmt *) * (size_t)items->count),
        items->count, 0};
    for (int i = at + 1; i < items->count && choice.subscripts.count; i++) {
        const Stmt *item = old.items[i];
        const Stmt *passed = build_sequence(arena, old.items + at + 1, i - at - 1);
        choice.between = effects_of_stmt(unit, passed);
        bool takes_places = effects_of_stmt(unit, item).touching_call;
        stmt_walk_exprs(item, find_place, &takes_places);
        if (rewrite_motion_obstacle(unit, item) || takes_places || stmt_loop_depth(item))
            break;
        if (!rewrite_is_simple(unit, item) || !stmt_expr_count(item))
            continue;
        const int last = stmt_expr_count(item) - 1;
        const Stmt value = {.kind = STMT_EVALUATE, .as.evaluate = stmt_expr(item, last)};
        const int known = choice.loads.count;
        rewrite_walk_certain(&value, find_load, &choice);
        for (int k = known; k < choice.loads.count; k++)
            if (rewrite_uses_local(passed, choice.loads.items[k]))
                choice.loads.count = choice.values.count = k;
        items->items[i] = stmt_with_expr(arena, item, last,
                                         expr_map(arena, value.as.evaluate, value_of, &choice));
    }
    for (int way = 0; way < 2 && choice.loads.count; way++) {
        StmtList code = stmt_items(arena, stmt_child(items->items[at], way));
        for (int k = 0; k < choice.loads.count; k++)
            VECTOR_PUSH(arena, &code,
                        build_assign(arena, choice.values.items[k], choice.loads.items[k]));
        items->items[at] =
            stmt_with_child(arena, items->items[at], way, rewrite_block(arena, &code));
        body->is_reshaped = true;
    }
}

static const Stmt *select_in(LoopBody *body, const Stmt *stmt)
{
    Arena *arena = body->site->unit->arena;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        stmt = stmt_with_child(arena, stmt, i, select_in(body, stmt_child(stmt, i)));
    if (stmt->kind != STMT_BLOCK)
        return stmt;
    StmtList items = {0};
    rewrite_append(arena, &items, &stmt->as.block.items);
    for (int i = 0; i < items.count; i++)
        if (items.items[i]->kind == STMT_IF && items.items[i]->as.branch.otherwise)
            select_at(body, &items, i);
    for (int i = 0; i < items.count; i++)
        stmt = stmt_with_child(arena, stmt, i, items.items[i]);
    return stmt;
}

void body_select_neighbours(LoopBody *body)
{
    body->stmt = select_in(body, body->stmt);
}

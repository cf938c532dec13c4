/* Takes out the temporaries that operators and constructors leave, where no value changes. */
#include "lang/c/read/record/record.h"

#include "il/build.h"

typedef struct {
    const Unit *unit;
    bool repeats;
} Tidying;

typedef struct {
    const Symbol *symbol;
    int uses;
    bool is_variable; /* it is assigned, or its address is taken */
} Counting;

static bool count_use(const Expr *expr, void *context)
{
    Counting *counting = context;
    counting->uses += expr->kind == EXPR_VARIABLE && expr->as.symbol == counting->symbol;
    counting->is_variable |= expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS &&
                             expr_variable(expr->operands.items[0]) == counting->symbol;
    return true;
}

static bool find_assignment(const Stmt *stmt, void *context)
{
    Counting *counting = context;
    counting->is_variable |=
        stmt->kind == STMT_ASSIGN && expr_variable(stmt->as.assign.target) == counting->symbol;
    return true;
}

/* Whether it costs no more than a variable does. */
static bool is_cheap(const Expr *value)
{
    value = expr_strip(value);
    return value->operands.count == 0 || value->kind == EXPR_MEMBER ||
           value->kind == EXPR_ELEMENT ||
           (value->kind == EXPR_CONVERT &&
            expr_strip(value->operands.items[0])->operands.count == 0);
}

/* Replaces the temporary that an item declares by its value, if that can be done. */
static bool forward(const Tidying *tidying, StmtList *items, int index)
{
    Arena *arena = tidying->unit->arena;
    const Stmt *item = items->items[index];
    if (item->kind != STMT_DECLARE || !item->as.declare.symbol->is_generated)
        return false;
    Counting counting = {.symbol = item->as.declare.symbol};
    int last = index;
    for (int i = index + 1; i < items->count; i++) {
        const int uses = counting.uses;
        stmt_walk_exprs(items->items[i], count_use, &counting);
        stmt_walk(items->items[i], find_assignment, &counting);
        last = counting.uses > uses ? i : last;
    }
    const Expr *value = item->as.declare.value;
    if (counting.uses == 0)
        return true;
    if (!value || counting.is_variable ||
        (counting.uses > 1 && !is_cheap(value) && !(tidying->repeats && read_is_small(value))))
        return false;
    /* A simple statement stores only after it has read. */
    const int end = last + (stmt_child_count(items->items[last]) > 0);
    if (!invariant_value(tidying->unit, value,
                         build_scope(arena, items->items + index + 1, end - index - 1)))
        return false;
    value = build_convert(arena, counting.symbol->type, value);
    for (int i = index + 1; i <= last; i++)
        items->items[i] = stmt_substitute(arena, items->items[i], counting.symbol, value);
    return true;
}

/* Moves a temporary's declaration to its first use, if that overwrites it. */
static void declare_late(Arena *arena, StmtList *items, int index)
{
    const Stmt *item = items->items[index];
    if (item->kind != STMT_DECLARE || !item->as.declare.symbol->is_generated)
        return;
    const Symbol *symbol = item->as.declare.symbol;
    int at = index + 1;
    while (at < items->count && !stmt_mentions(items->items[at], symbol))
        at++;
    const Stmt *use = at < items->count ? items->items[at] : item;
    if (use->kind != STMT_ASSIGN || use->as.assign.op != OP_NONE ||
        expr_variable(use->as.assign.target) != symbol ||
        expr_mentions(use->as.assign.value, symbol))
        return;
    items->items[at] = build_declare(arena, symbol, use->as.assign.value);
    items->items[index] = build_sequence(arena, NULL, 0);
}

static const Stmt *tidy(const Stmt *stmt, void *context)
{
    const Tidying *tidying = context;
    Arena *arena = tidying->unit->arena;
    if (stmt->kind != STMT_BLOCK)
        return NULL;
    StmtList items = stmt_items(arena, stmt);
    for (int i = 0; i < items.count; i++)
        items.items[i] = stmt_map(arena, items.items[i], tidy, context);
    for (int i = 0; i < items.count; i++)
        declare_late(arena, &items, i);
    for (int i = 0; i < items.count; i++)
        if (forward(tidying, &items, i))
            items.items[i] = build_sequence(arena, NULL, 0);
    items = stmt_items(arena, build_scope(arena, items.items, items.count));
    return build_scope(arena, items.items, items.count);
}

const Stmt *read_without_temporaries(Reader *reader, const Stmt *scope, const SymbolList *made,
                                     bool repeats)
{
    const Unit *unit = reader->unit;
    for (int i = 0; i < made->count; i++) {
        const Symbol *temporary = made->items[i];
        Counting counting = {.symbol = temporary};
        stmt_walk_exprs(scope, count_use, &counting);
        if (temporary->type->kind == TYPE_RECORD ? record_whole_use(unit, scope, temporary) != NULL
                                                 : counting.is_variable)
            return NULL;
        if (temporary->type->kind == TYPE_RECORD) {
            const SymbolList scalars = record_variables(unit, temporary);
            scope = record_split(unit, scope, temporary, &scalars);
        }
    }
    return tidy(scope, &(Tidying){unit, repeats});
}

/* Values of scalars. The forward walk carries the assignments that still hold, and forgets them at
 * whatever may change them or may be reached another way. */
#include "rewrite/values.h"

#include "rewrite/rewrite.h"

enum { LARGEST_VALUE = 64, MOST_BINDINGS = 64 };

typedef struct {
    const Symbol *symbol;
    const Expr *value;
} Binding;

typedef VECTOR(Binding) Bindings;

typedef struct {
    const Unit *unit;
    ValueFilter *filter;
    void *context;
    SymbolList replaced;
} Walk;

static const Stmt *walk_stmt(Walk *walk, const Stmt *stmt, Bindings *known);

static bool find_barrier(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->is_directed || stmt->kind == STMT_OPAQUE;
    return true;
}

static Bindings surviving_effects(const Unit *unit, const Bindings *known, const Effects *effects)
{
    Bindings kept = {0};
    for (int i = 0; i < known->count && !effects->label; i++)
        if (!effects_may_write(unit, effects, known->items[i].symbol) &&
            effects_leave_alone(unit, effects, known->items[i].value))
            VECTOR_PUSH(unit->arena, &kept, known->items[i]);
    return kept;
}

/* A pragma may be where other threads' writes become visible. */
static Bindings surviving(const Unit *unit, const Bindings *known, const Stmt *stmt)
{
    bool has_barrier = false;
    stmt_walk(stmt, find_barrier, &has_barrier);
    if (has_barrier || !known->count)
        return (Bindings){0};
    Effects effects = effects_of_stmt(unit, stmt);
    return surviving_effects(unit, known, &effects);
}

/* Drops what a declaration or a loop in the statement takes out of scope, or hides. */
static Bindings in_scope(const Unit *unit, const Bindings *known, const Stmt *stmt)
{
    Bindings kept = {0};
    for (int i = 0; i < known->count; i++)
        if (!stmt_declares(stmt, known->items[i].symbol) &&
            !rewrite_uses_local(stmt, known->items[i].value))
            VECTOR_PUSH(unit->arena, &kept, known->items[i]);
    return kept;
}

static const Expr *apply_to_expr(Walk *walk, const Expr *expr, const Bindings *known)
{
    Arena *arena = walk->unit->arena;
    for (int i = known->count - 1; i >= 0; i--) {
        const Binding *binding = &known->items[i];
        if (!expr_mentions(expr, binding->symbol))
            continue;
        Stmt probe = {.kind = STMT_EVALUATE, .as.evaluate = expr};
        if (!rewrite_is_plain(walk->unit, &probe, binding->symbol))
            continue;
        expr = rewrite_substitute_expr(arena, expr, binding->symbol, binding->value);
        symbol_list_add(arena, &walk->replaced, binding->symbol);
    }
    return expr;
}

static const Stmt *apply_to_header(Walk *walk, const Stmt *stmt, const Bindings *known)
{
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        stmt = stmt_with_expr(walk->unit->arena, stmt, i,
                              apply_to_expr(walk, stmt_expr(stmt, i), known));
    return stmt;
}

static bool can_stand_for(const Symbol *symbol, const Expr *value)
{
    const Type *type = symbol->type;
    if (symbol->is_indirect || symbol->overlay || type->is_volatile || type->is_restrict)
        return false;
    if (type->kind == TYPE_POINTER && type->element->kind == TYPE_RECORD)
        return type_equal(type, value->type) && !type->element->is_volatile &&
               type->element->is_const >= value->type->element->is_const;
    if (type->kind == TYPE_POINTER)
        return type_equal(type, value->type) &&
               type->element->is_const == value->type->element->is_const &&
               type_is_arithmetic(type->element) && !type->element->is_volatile;
    return type_is_arithmetic(type) && type_is_arithmetic(value->type);
}

static void learn(Walk *walk, const Stmt *stmt, Bindings *known)
{
    const Unit *unit = walk->unit;
    const Symbol *symbol = rewrite_defined(stmt);
    if (!symbol || known->count >= MOST_BINDINGS)
        return;
    const Expr *value = rewrite_stored(unit->arena, stmt);
    Effects effects = effects_of_stmt(unit, stmt);
    if (can_stand_for(symbol, value) && rewrite_size(value) <= LARGEST_VALUE &&
        effects_leave_alone(unit, &effects, value) && walk->filter(symbol, value, walk->context))
        VECTOR_PUSH(unit->arena, known, (Binding){symbol, value});
}

static const Stmt *apply_to_definition(Walk *walk, const Stmt *stmt, const Bindings *known)
{
    Arena *arena = walk->unit->arena;
    if (stmt->kind == STMT_DECLARE)
        return stmt->as.declare.symbol->is_indirect ? stmt : apply_to_header(walk, stmt, known);
    const Expr *stored = rewrite_stored(arena, stmt), *value = stmt->as.assign.value;
    bool is_known = false;
    for (int i = 0; i < known->count; i++)
        is_known |= known->items[i].symbol == rewrite_defined(stmt);
    if (!is_known || stored == value)
        return stmt_with_expr(arena, stmt, 1, apply_to_expr(walk, value, known));
    Stmt *spelt_out = stmt_copy(arena, stmt);
    spelt_out->as.assign.op = OP_NONE;
    spelt_out->as.assign.value = apply_to_expr(walk, stored, known);
    return spelt_out;
}

static const Stmt *walk_simple(Walk *walk, const Stmt *stmt, Bindings *known)
{
    if (!rewrite_is_simple(walk->unit, stmt)) {
        *known = surviving(walk->unit, known, stmt);
        bool is_fixed =
            stmt->kind == STMT_DECLARE &&
            (stmt->as.declare.symbol->is_indirect || stmt->as.declare.symbol->kind != SYMBOL_LOCAL);
        return is_fixed ? stmt : apply_to_header(walk, stmt, known);
    }
    stmt = rewrite_defined(stmt) ? apply_to_definition(walk, stmt, known)
                                 : apply_to_header(walk, stmt, known);
    *known = surviving(walk->unit, known, stmt);
    learn(walk, stmt, known);
    return stmt;
}

static const Stmt *walk_child(Walk *walk, const Stmt *stmt, int index, Bindings *known)
{
    return stmt_with_child(walk->unit->arena, stmt, index,
                           walk_stmt(walk, stmt_child(stmt, index), known));
}

static Bindings fork_bindings(const Bindings *known)
{
    return (Bindings){.items = known->items, .count = known->count};
}

static const Stmt *walk_if(Walk *walk, const Stmt *stmt, Bindings *known)
{
    Effects test = effects_of_expr(walk->unit, stmt->as.branch.condition);
    *known = surviving_effects(walk->unit, known, &test);
    stmt = apply_to_header(walk, stmt, known);
    Bindings then = fork_bindings(known), otherwise = fork_bindings(known);
    stmt = walk_child(walk, stmt, 0, &then);
    if (stmt->as.branch.otherwise)
        stmt = walk_child(walk, stmt, 1, &otherwise);
    *known = (Bindings){0};
    for (int i = 0; i < then.count; i++)
        for (int k = 0; k < otherwise.count; k++)
            if (then.items[i].symbol == otherwise.items[k].symbol &&
                expr_equal(then.items[i].value, otherwise.items[k].value))
                VECTOR_PUSH(walk->unit->arena, known, then.items[i]);
    return stmt;
}

static const Stmt *walk_stmt(Walk *walk, const Stmt *stmt, Bindings *known)
{
    if (stmt->is_directed || stmt->kind == STMT_GUARD || stmt->kind == STMT_OPAQUE ||
        stmt->kind == STMT_LABEL) {
        *known = stmt->kind == STMT_GUARD ? surviving(walk->unit, known, stmt) : (Bindings){0};
        return stmt;
    }
    if (stmt->kind == STMT_IF)
        return walk_if(walk, stmt, known);
    int count = stmt_child_count(stmt);
    if (stmt->kind == STMT_BLOCK) {
        for (int i = 0; i < count; i++)
            stmt = walk_child(walk, stmt, i, known);
        if (stmt->as.block.is_scope)
            *known = in_scope(walk->unit, known, stmt);
        return stmt;
    }
    if (count == 0)
        return walk_simple(walk, stmt, known);
    *known = surviving(walk->unit, known, stmt);
    Bindings inside = fork_bindings(known);
    return walk_child(walk, apply_to_header(walk, stmt, known), count - 1, &inside);
}

static Bindings bindings_before(Walk *walk, const Site *site)
{
    Bindings known = {0};
    for (int level = 0; level + 1 < site->path.count; level++) {
        const Stmt *above = site->path.items[level];
        if (above->kind == STMT_BLOCK && !above->is_directed) {
            for (int i = 0; i < site->route.items[level + 1]; i++)
                walk_stmt(walk, stmt_child(above, i), &known);
        } else if (above->kind == STMT_IF && !above->is_directed) {
            Effects test = effects_of_expr(walk->unit, above->as.branch.condition);
            known = surviving_effects(walk->unit, &known, &test);
        } else {
            known =
                above->kind == STMT_SWITCH ? (Bindings){0} : surviving(walk->unit, &known, above);
        }
    }
    walk->replaced = (SymbolList){0};
    return known;
}

Forwarded values_forward(const Site *site, bool looks_back, ValueFilter *filter, void *context)
{
    Walk walk = {site->unit, filter, context, {0}};
    Bindings known = looks_back ? bindings_before(&walk, site) : (Bindings){0};
    const Stmt *stmt = walk_stmt(&walk, site->stmt, &known);
    return (Forwarded){stmt, walk.replaced};
}

static bool is_wanted(const Symbol *symbol, const Expr *value, void *wanted)
{
    return symbol == wanted && value->type->kind == TYPE_INTEGER;
}

const Expr *values_before(const Site *site, const Symbol *symbol)
{
    Walk walk = {site->unit, is_wanted, (void *)symbol, {0}};
    Bindings known = bindings_before(&walk, site);
    return known.count ? known.items[0].value : NULL;
}

static const Expr *rewind_branch(const Unit *unit, const Stmt *branch, const Expr *expr)
{
    StmtList items = branch ? stmt_items(unit->arena, branch) : (StmtList){0};
    return values_rewind(unit, &items, expr);
}

static const Expr *rewind_stmt(const Unit *unit, const Stmt *stmt, const Expr *expr)
{
    Effects effects = effects_of_stmt(unit, stmt);
    if (effects_leave_alone(unit, &effects, expr))
        return expr;
    if (effects.jump || effects.label || stmt->is_directed)
        return NULL;
    if (stmt->kind == STMT_BLOCK)
        return rewind_branch(unit, stmt, expr);
    if (stmt->kind == STMT_IF && effects_expr_is_pure(unit, stmt->as.branch.condition)) {
        const Expr *then = rewind_branch(unit, stmt->as.branch.then, expr);
        const Expr *otherwise = rewind_branch(unit, stmt->as.branch.otherwise, expr);
        return then && otherwise && expr_equal(then, otherwise) ? then : NULL;
    }
    const Symbol *symbol = rewrite_defined(stmt);
    Stmt probe = {.kind = STMT_EVALUATE, .as.evaluate = expr};
    if (!symbol || !type_is_scalar(symbol->type) || !rewrite_is_simple(unit, stmt) ||
        !rewrite_is_plain(unit, &probe, symbol))
        return NULL;
    return rewrite_substitute_expr(unit->arena, expr, symbol, rewrite_stored(unit->arena, stmt));
}

const Expr *values_rewind(const Unit *unit, const StmtList *items, const Expr *expr)
{
    for (int i = items->count - 1; i >= 0 && expr; i--) {
        expr = rewind_stmt(unit, items->items[i], expr);
        if (expr && rewrite_size(expr) > LARGEST_VALUE)
            return NULL;
    }
    return expr;
}

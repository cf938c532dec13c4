/* A field that a nest assigns to, as in s.y(k) = ..., is vectorized as a variable of its own. That
 * holds if the field is there already, and nothing in the nest looks at the structure around it. */
#include "matlab/vectorizer/lanes.h"

static bool is_inside(const Expr *part, const Expr *whole)
{
    return form_equal(part, whole) ||
           (part->kind == EXPR_MEMBER && is_inside(part->operands.items[0], whole));
}

static const Field *field_of(const Lanes *lanes, const Expr *expr)
{
    for (int i = 0; expr->kind == EXPR_MEMBER && i < lanes->fields.count; i++)
        if (form_equal(lanes->fields.items[i].member, expr))
            return &lanes->fields.items[i];
    return NULL;
}

static bool find_field(const Stmt *stmt, void *context)
{
    Lanes *lanes = context;
    const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->as.assign.target : NULL;
    target = target && target->kind == EXPR_ELEMENT ? target->operands.items[0] : target;
    if (!target || target->kind != EXPR_MEMBER || !checks_is_place(target) ||
        field_of(lanes, target))
        return true;
    Symbol *symbol = ARENA_NEW(lanes->arena, Symbol);
    *symbol = (Symbol){.name = lanes_describe(lanes, target),
                       .kind = SYMBOL_LOCAL,
                       .type = &type_unknown,
                       .is_seen_after = true};
    VECTOR_PUSH(lanes->arena, &lanes->fields, (Field){target, symbol});
    known_set(&lanes->checks.known, symbol, VALUE_DEFINED);
    checks_require_defined(&lanes->checks, target, false);
    return true;
}

static const Expr *as_variable(const Expr *expr, void *context)
{
    Lanes *lanes = context;
    if (!checks_is_place(expr))
        return NULL;
    const Field *own = field_of(lanes, expr);
    for (int i = 0; i < lanes->fields.count; i++) {
        const Field *field = &lanes->fields.items[i];
        if (field != own && (is_inside(field->member, expr) || is_inside(expr, field->member)))
            lanes_refuse(lanes, expr->span, "dependence",
                         "'%s' is used while the loop changes '%s'", lanes_describe(lanes, expr),
                         field->symbol->name);
    }
    return own ? build_variable(lanes->arena, own->symbol) : expr;
}

const Stmt *fields_open(Lanes *lanes, const Stmt *nest)
{
    stmt_walk(nest, find_field, lanes);
    if (lanes->fields.count == 0)
        return nest;
    const Stmt *opened = stmt_map_exprs(lanes->arena, nest, as_variable, lanes);
    const Changes changes = changes_of_stmt(lanes->unit, opened);
    for (int i = 0; i < lanes->fields.count; i++) {
        const Symbol *record = changes_root(lanes->fields.items[i].member);
        if (symbol_list_has(&changes.written, record))
            lanes_refuse(lanes, NOWHERE, "not-numeric",
                         "the loop changes '%s' in more than one way", record->name);
    }
    return opened;
}

static const Expr *as_field(const Expr *expr, void *context)
{
    const Lanes *lanes = context;
    for (int i = 0; expr->kind == EXPR_VARIABLE && i < lanes->fields.count; i++)
        if (expr->as.symbol == lanes->fields.items[i].symbol)
            return lanes->fields.items[i].member;
    return NULL;
}

const Stmt *fields_close(Lanes *lanes, const Stmt *fast)
{
    Guard *guard = &lanes->checks.guard;
    if (lanes->fields.count == 0)
        return fast;
    checks_settle(&lanes->checks);
    for (int i = 0; i < guard->conditions.count; i++)
        guard->conditions.items[i] =
            expr_map(lanes->arena, guard->conditions.items[i], as_field, lanes);
    if (guard->probe)
        guard->probe = stmt_map_exprs(lanes->arena, guard->probe, as_field, lanes);
    return stmt_map_exprs(lanes->arena, fast, as_field, lanes);
}

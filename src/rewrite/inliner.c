/* Expanding a call. Each parameter becomes its argument where that is the same thing, or else a
 * copy where that is. The output check sees to it that the callee's names mean the same in the
 * caller. */
#include "rewrite/inliner.h"

#include "lang/language.h"
#include "rewrite/jumps.h"
#include "rewrite/rewrite.h"

typedef struct {
    const Site *site;
    const Unit *unit;
    Arena *arena;
    const Routine *callee;
    const Expr *call;
    const Stmt *body;
    Effects effects;
    bool is_expression; /* the body only assigns the result */
    SymbolList symbols; /* all that the body mentions */
    Expansion expansion;
} Expanding;

static bool fail(Expanding *expanding, const char *code, const char *reason, const char *name)
{
    if (!expanding->expansion.refusal)
        expanding->expansion.refusal = refusal_new(expanding->arena, expanding->call->span, code,
                                                   "'%s' cannot be inlined here: '%s' %s",
                                                   expanding->callee->symbol->name, name, reason);
    return false;
}

static bool is_return(const Stmt *stmt)
{
    return stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_RETURN;
}

static const Stmt *assign_result(const Stmt *stmt, void *context)
{
    const Expanding *expanding = context;
    if (!is_return(stmt) || !stmt->as.jump.value || !expanding->expansion.result)
        return NULL;
    Stmt *bare = build_stmt(expanding->arena, STMT_JUMP);
    bare->as.jump.kind = JUMP_RETURN;
    return REWRITE_BLOCK(
        expanding->arena,
        rewrite_set(expanding->arena, expanding->expansion.result, stmt->as.jump.value), bare);
}

static int landing_of(const Stmt *stmt, void *items)
{
    return is_return(stmt) && !stmt->as.jump.value ? ((const StmtList *)items)->count : -1;
}

static bool remove_returns(Expanding *expanding)
{
    Arena *arena = expanding->arena;
    const Routine *callee = expanding->callee;
    if (callee->result || callee->symbol->type->kind != TYPE_VOID) {
        if (!rewrite_can_hold(expanding->call->type))
            return fail(expanding, "type", "does not return a number", callee->symbol->name);
        expanding->expansion.result = symbol_fresh(
            arena, arena_printf(arena, "%s_result", callee->symbol->name), expanding->call->type);
    }
    StmtList items = stmt_items(arena, stmt_map(arena, callee->body, assign_result, expanding));
    if (!jumps_remove(expanding->unit, &items, landing_of, &items))
        return fail(expanding, "jump", "returns from inside a loop", callee->symbol->name);
    expanding->body = build_scope(arena, items.items, items.count);
    if (callee->result)
        expanding->body =
            stmt_rename(arena, expanding->body, callee->result, expanding->expansion.result);
    expanding->effects = effects_of_stmt(expanding->unit, expanding->body);
    effects_forget_parameters(&expanding->effects);
    const Refusal *obstacle = rewrite_obstacle(expanding->unit, expanding->body);
    if (!obstacle)
        obstacle = rewrite_copy_obstacle(expanding->unit, expanding->body);
    return !obstacle || fail(expanding, obstacle->code,
                             arena_printf(arena, "has code on line %d that cannot be moved",
                                          span_line(obstacle->span)),
                             callee->symbol->name);
}

static bool collect_use(const Expr *expr, void *context)
{
    Expanding *expanding = context;
    if (expr->kind == EXPR_VARIABLE)
        symbol_list_add(expanding->arena, &expanding->symbols, expr->as.symbol);
    if (expr->kind == EXPR_OPAQUE ||
        (expr->type->kind == TYPE_UNKNOWN && expr->kind != EXPR_VARIABLE))
        fail(expanding, "opaque", "is not understood", expr_describe(expanding->arena, expr));
    return true;
}

static bool collect_header(const Stmt *stmt, void *context)
{
    Expanding *expanding = context;
    if (stmt->kind == STMT_DECLARE || stmt->kind == STMT_LOOP)
        symbol_list_add(expanding->arena, &expanding->symbols,
                        stmt->kind == STMT_LOOP ? stmt->as.loop.counter : stmt->as.declare.symbol);
    return true;
}

static const Symbol *own_variable(Expanding *expanding, const Symbol *symbol)
{
    Type *type = arena_copy(expanding->arena, symbol->type, sizeof *type);
    type->is_restrict = false;
    if (expanding->unit->language->scopes_names_by_routine)
        type->spelling = NULL;
    return symbol_fresh(expanding->arena, symbol->name, type);
}

static void localize(Expanding *expanding, const Symbol *symbol)
{
    if (symbol == expanding->expansion.result ||
        symbol_list_has(&expanding->callee->parameters, symbol))
        return;
    if (symbol->kind != SYMBOL_LOCAL) {
        if (stmt_declares(expanding->body, symbol))
            fail(expanding, "scope", "is declared in it, and is no local variable", symbol->name);
        return;
    }
    if (!type_is_scalar(symbol->type) || symbol->overlay || symbol->is_indirect) {
        fail(expanding, "type", "is no plain scalar", symbol->name);
        return;
    }
    const Symbol *own = own_variable(expanding, symbol);
    if (!stmt_declares(expanding->body, symbol))
        VECTOR_PUSH(expanding->arena, &expanding->expansion.items,
                    build_declare(expanding->arena, own, NULL));
    expanding->body = stmt_rename(expanding->arena, expanding->body, symbol, own);
}

typedef struct {
    const Symbol *symbol;
    int elements;
} Indexing;

static bool count_element(const Expr *expr, void *context)
{
    Indexing *indexing = context;
    indexing->elements +=
        expr->kind == EXPR_ELEMENT && expr_variable(expr->operands.items[0]) == indexing->symbol;
    return true;
}

static bool is_only_indexed(const Expanding *expanding, const Symbol *symbol)
{
    Indexing indexing = {symbol, 0};
    stmt_walk_exprs(expanding->body, count_element, &indexing);
    return indexing.elements ==
           rewrite_count(expanding->body, build_variable(expanding->arena, symbol));
}

static bool same_constant(const Expr *a, const Expr *b)
{
    int64_t value = 0;
    return a && b && expr_current_value(a, &value) && expr_equal(a, b);
}

/* Whether the same subscripts name the same element through a pointer and its argument. */
static bool points_alike(const Type *pointee, const Type *argument)
{
    if (!argument->element || argument->element->is_volatile)
        return false;
    if (pointee->kind != TYPE_ARRAY)
        return argument->rank <= 1 && type_equal(pointee, argument->element);
    int skipped = argument->kind == TYPE_ARRAY;
    const Type *rows = skipped ? argument : argument->element;
    if (rows->kind != TYPE_ARRAY || rows->rank != pointee->rank + skipped ||
        !type_equal(pointee->element, rows->element))
        return false;
    for (int i = 0; i < pointee->rank; i++)
        if (!same_constant(pointee->dimensions[i].extent, rows->dimensions[i + skipped].extent))
            return false;
    return true;
}

/* Likewise, through an array that is passed as such. */
static bool has_same_layout(const Unit *unit, const Type *parameter, const Type *argument)
{
    if (!type_equal(parameter, argument) || !parameter->dimensions || !argument->dimensions)
        return false;
    int slowest = unit->rules.column_major ? parameter->rank - 1 : 0;
    for (int i = 0; i < parameter->rank; i++)
        if (!same_constant(parameter->dimensions[i].lower, argument->dimensions[i].lower) ||
            (i != slowest &&
             !same_constant(parameter->dimensions[i].extent, argument->dimensions[i].extent)))
            return false;
    return true;
}

static bool is_reference(const Symbol *parameter)
{
    return parameter->is_indirect || parameter->is_seen_after;
}

/* Whether the expression mentions a variable that the callee writes under a parameter's name. */
static bool mentions_written(const Expanding *expanding, const Expr *expr)
{
    const SymbolList *parameters = &expanding->callee->parameters;
    for (int i = 0; i < parameters->count; i++) {
        const Symbol *root = expr_root(expanding->call->operands.items[i + 1]);
        if (root && is_reference(parameters->items[i]) && expr_mentions(expr, root) &&
            symbol_list_has(&expanding->effects.writes, parameters->items[i]))
            return true;
    }
    return false;
}

/* Whether an argument names one place, from the start of the call to its end. */
static bool is_fixed_place(const Expanding *expanding, const Expr *argument)
{
    if (argument->kind == EXPR_VARIABLE)
        return argument->as.symbol->kind != SYMBOL_CONSTANT;
    for (int i = 1; i < argument->operands.count; i++)
        if (mentions_written(expanding, argument->operands.items[i]))
            return false;
    return argument->kind == EXPR_ELEMENT && expr_variable(argument->operands.items[0]) &&
           rewrite_address_is_fixed(expanding->unit, &expanding->effects, argument);
}

static bool can_stand_in(const Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    const Unit *unit = expanding->unit;
    const Type *type = parameter->type;
    if (type->kind == TYPE_ARRAY)
        return expr_variable(argument) && is_only_indexed(expanding, parameter) &&
               has_same_layout(unit, type, argument->type);
    if (is_reference(parameter) && type_equal(type, argument->type) && type->kind != TYPE_POINTER &&
        is_fixed_place(expanding, argument))
        return true;
    if (symbol_list_has(&expanding->effects.writes, parameter) || parameter->is_indirect)
        return false;
    if (type->kind == TYPE_POINTER && argument->type->kind == TYPE_ARRAY)
        return expr_variable(argument) && is_only_indexed(expanding, parameter) &&
               points_alike(type->element, argument->type);
    bool fits =
        type->kind == TYPE_POINTER
            ? argument->type->kind == TYPE_POINTER && points_alike(type->element, argument->type)
            : type_equal(type, argument->type) && type_is_arithmetic(type);
    return fits && !mentions_written(expanding, argument) &&
           effects_leave_alone(unit, &expanding->effects, argument) &&
           (rewrite_size(expr_strip(argument)) == 1 || expanding->is_expression);
}

/* In C++, a reference also binds to the place that a conditional, a cast or a call gives. */
static bool may_be_place(const Expr *argument)
{
    const Expr *bare = expr_strip(argument);
    if (bare->kind == EXPR_CONVERT)
        return type_equal(bare->type, bare->operands.items[0]->type);
    if (bare->kind == EXPR_UNARY || bare->kind == EXPR_BINARY)
        return bare->as.op == OP_DEREFERENCE || bare->as.op == OP_COMMA;
    return bare->kind != EXPR_INTEGER && bare->kind != EXPR_LITERAL;
}

static bool can_be_copied(const Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    const Type *type = parameter->type;
    bool is_place = expr_variable(argument) || rewrite_is_access(expr_strip(argument));
    bool may_change = expanding->effects.written_places.count ||
                      expanding->effects.writes.count > 1 ||
                      symbol_list_has(&expanding->effects.writes, parameter);
    if (parameter->is_indirect
            ? (may_be_place(argument) && may_change) || (is_place && !expanding->is_expression)
            : parameter->is_seen_after && symbol_list_has(&expanding->effects.writes, parameter))
        return false;
    if (type->kind == TYPE_POINTER)
        return type->element->kind != TYPE_ARRAY && type->element->kind != TYPE_UNKNOWN;
    return type_is_arithmetic(type) && type_is_arithmetic(argument->type);
}

static void bind(Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    Arena *arena = expanding->arena;
    if (parameter->is_reset_on_entry)
        fail(expanding, "argument", "is deallocated, finalized or initialized by the call",
             parameter->name);
    if (!stmt_mentions(expanding->body, parameter))
        return;
    if (parameter->may_be_absent || argument->kind == EXPR_OPAQUE) {
        fail(expanding, "argument", "is optional, or its argument is not understood",
             parameter->name);
    } else if (can_stand_in(expanding, parameter, argument)) {
        if (expr_variable(argument))
            expanding->body =
                stmt_rename(arena, expanding->body, parameter, expr_variable(argument));
        else
            expanding->body = rewrite_substitute(arena, expanding->body, parameter, argument);
        if (stmt_mentions(expanding->body, parameter))
            fail(expanding, "argument", "is a loop counter, so its argument must be a variable",
                 parameter->name);
    } else if (can_be_copied(expanding, parameter, argument)) {
        const Symbol *copy = own_variable(expanding, parameter);
        VECTOR_PUSH(arena, &expanding->expansion.items, build_declare(arena, copy, argument));
        expanding->body = stmt_rename(arena, expanding->body, parameter, copy);
    } else {
        fail(expanding, "argument", "can be neither its argument nor a copy of it",
             parameter->name);
    }
}

Expansion inliner_expand(const Site *site, const Routine *callee, const Expr *call)
{
    Expanding expanding = {site, site->unit, site->unit->arena, callee, .call = call};
    if (call->operands.count - 1 != callee->parameters.count)
        fail(&expanding, "argument", "is not given one argument for each parameter",
             callee->symbol->name);
    else if (remove_returns(&expanding)) {
        StmtList items = stmt_items(expanding.arena, expanding.body);
        expanding.is_expression = items.count == 1 && expanding.expansion.result &&
                                  rewrite_defined(items.items[0]) == expanding.expansion.result;
        stmt_walk_exprs(expanding.body, collect_use, &expanding);
        stmt_walk(expanding.body, collect_header, &expanding);
        for (int i = 0; i < expanding.symbols.count; i++)
            localize(&expanding, expanding.symbols.items[i]);
        for (int i = 0; i < callee->parameters.count; i++)
            bind(&expanding, callee->parameters.items[i], call->operands.items[i + 1]);
    }
    if (expanding.expansion.refusal)
        return (Expansion){.refusal = expanding.expansion.refusal};
    StmtList items = stmt_items(expanding.arena, expanding.body);
    rewrite_append(expanding.arena, &expanding.expansion.items, &items);
    return expanding.expansion;
}

/* Expanding a call. Each parameter becomes its argument where that is the same thing, or else a
 * copy where that is, and each local variable a new one. The output check sees to it that the
 * callee's other names mean the same in the caller. */
#include "rewrite/inliner/expanding.h"

#include "il/constant.h"
#include "il/record.h"
#include "lang/import.h"
#include "lang/language.h"
#include "rewrite/dead_code.h"

#include <string.h>

/* Compilers give larger arrays static storage, on which old code relies. */
enum { LARGEST_ARRAY = 16384 };

const Refusal *inliner_refusal(Arena *arena, const Expr *call, const char *code, const char *name,
                               const char *reason)
{
    return refusal_new(arena, call->span, code, "'%s' cannot be inlined here: '%s' %s",
                       expr_variable(call->operands.items[0])->name, name, reason);
}

bool expanding_fail(Expanding *expanding, const char *code, const char *name, const char *reason)
{
    if (!expanding->expansion.refusal)
        expanding->expansion.refusal =
            inliner_refusal(expanding->arena, expanding->call, code, name, reason);
    return false;
}

bool inliner_can_hold(const Type *type)
{
    if (record_is_small(type))
        return !type->record->has_defaults;
    if (type->kind != TYPE_POINTER)
        return rewrite_can_hold(type);
    return !type->is_volatile && type->element && type->element->kind != TYPE_UNKNOWN &&
           type->element->kind != TYPE_ARRAY;
}

const Expr *expanding_bound(const Expanding *expanding, const Expr *bound)
{
    for (int i = 0; bound && i < expanding->bound.count; i++)
        if (expr_mentions(bound, expanding->bound.items[i]))
            bound = rewrite_substitute_expr(expanding->arena, bound, expanding->bound.items[i],
                                            expanding->values.items[i]);
    const SymbolList *parameters = &expanding->callee->routine.parameters;
    for (int i = 0; bound && i < parameters->count; i++)
        if (expr_mentions(bound, parameters->items[i]))
            return NULL;
    return bound;
}

const Type *expanding_type(const Expanding *expanding, const Type *type)
{
    if (!type || !type->element)
        return type;
    Type *own = arena_copy(expanding->arena, type, sizeof *type);
    own->element = expanding_type(expanding, type->element);
    Dimension *dimensions = ARENA_ARRAY(expanding->arena, Dimension, type->rank + 1);
    for (int i = 0; i < type->rank; i++) {
        dimensions[i] = (Dimension){expanding_bound(expanding, type->dimensions[i].lower),
                                    expanding_bound(expanding, type->dimensions[i].extent)};
        if (!dimensions[i].lower || !dimensions[i].extent)
            return NULL;
    }
    own->dimensions = type->rank ? dimensions : NULL;
    return own->element ? own : NULL;
}

typedef struct {
    const Symbol *symbol;
    bool is_found;
} Lending;

/* Where there are pointers, an array that is not subscripted gives its address. */
static bool find_address(const Expr *expr, void *context)
{
    Lending *lending = context;
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *operand = expr->operands.items[i];
        const bool decays = operand->type->rank && !rewrite_is_access(expr);
        const bool is_taken = expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS;
        const Symbol *callee =
            expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
        const bool may_bind = callee && callee->purity != PURITY_PURE;
        lending->is_found |=
            (decays || is_taken || may_bind) && expr_root(operand) == lending->symbol;
    }
    return true;
}

static bool find_decay(const Stmt *stmt, void *context)
{
    Lending *lending = context;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        lending->is_found |=
            stmt_expr(stmt, i)->type->rank && expr_root(stmt_expr(stmt, i)) == lending->symbol;
    return true;
}

/* The calls that a variable's address was passed to may have been inlined. */
static bool stays_exposed(const Expanding *expanding, const Symbol *symbol)
{
    Lending lending = {symbol, !expanding->unit->rules.has_pointers};
    stmt_walk_exprs(expanding->body, find_address, &lending);
    stmt_walk(expanding->body, find_decay, &lending);
    return symbol->is_exposed && lending.is_found;
}

static const Symbol *own_variable(Expanding *expanding, const Symbol *symbol, const char *name)
{
    const Type *bound = expanding_type(expanding, symbol->type);
    if (!bound) {
        expanding_fail(expanding, "type", symbol->name, "has bounds that are not known here");
        return symbol;
    }
    Type *type = arena_copy(expanding->arena, bound, sizeof *bound);
    type->is_restrict = false;
    Symbol *own = (Symbol *)symbol_fresh(expanding->arena, name, type);
    own->is_exposed = stays_exposed(expanding, symbol);
    expanding->body = stmt_rename(expanding->arena, expanding->body, symbol, own);
    return own;
}

const Symbol *expanding_copy(Expanding *expanding, const Symbol *parameter, const Expr *value)
{
    const Symbol *copy = own_variable(expanding, parameter, parameter->name);
    VECTOR_PUSH(expanding->arena, &expanding->expansion.items,
                build_declare(expanding->arena, copy, value));
    return copy;
}

static bool is_small_array(const Type *type)
{
    int64_t bytes = MAX(type->element->size, 1), extent = 0;
    for (int i = 0; i < type->rank && bytes <= LARGEST_ARRAY; i++) {
        if (!expr_current_value(type->dimensions[i].lower, &extent) ||
            !expr_current_value(type->dimensions[i].extent, &extent) || extent < 1)
            return false;
        bytes *= MIN(extent, LARGEST_ARRAY + 1);
    }
    return bytes <= LARGEST_ARRAY;
}

/* A reader makes a declaration only of a variable that needs nothing else to be done for it. */
static const Symbol *localize(Expanding *expanding, const Symbol *symbol, const char *name)
{
    const bool is_declared = stmt_declares(expanding->body, symbol);
    const Type *cell = symbol->type->rank ? symbol->type->element : symbol->type;
    if ((!is_declared && !inliner_can_hold(cell)) || symbol->overlay || symbol->is_indirect ||
        symbol->may_be_absent)
        expanding_fail(expanding, "type", symbol->name, "is no plain variable");
    const Symbol *own = own_variable(expanding, symbol, name);
    if (own != symbol && own->type->rank && !is_small_array(own->type))
        expanding_fail(expanding, "type", symbol->name, "is no small array of a fixed size");
    if (!is_declared)
        VECTOR_PUSH(expanding->arena, &expanding->expansion.items,
                    build_declare(expanding->arena, own, NULL));
    return own;
}

typedef struct {
    Expanding *expanding;
    SymbolList locals;
} Survey;

static void note_symbol(Survey *survey, const Symbol *symbol)
{
    const Routine *routine = &survey->expanding->callee->routine;
    if (symbol->kind == SYMBOL_LOCAL && symbol != routine->result &&
        !symbol_list_has(&routine->parameters, symbol))
        symbol_list_add(survey->expanding->arena, &survey->locals, symbol);
}

static bool has_variable_rows(const Type *type)
{
    const Type *rows = type->kind == TYPE_POINTER ? type->element : NULL;
    for (int i = 0; rows && i < rows->rank; i++)
        if (!rows->dimensions[i].extent ||
            !expr_current_value(rows->dimensions[i].extent, &(int64_t){0}))
            return true;
    return rows && has_variable_rows(rows);
}

static bool survey_expr(const Expr *expr, void *context)
{
    Survey *survey = context;
    Expanding *expanding = survey->expanding;
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    const bool is_list = expr->kind == EXPR_OPAQUE && strcmp(expr->as.opaque.form, FORM_LIST) == 0;
    if (expr->kind == EXPR_VARIABLE)
        note_symbol(survey, expr->as.symbol);
    else if (callee && g_ascii_strcasecmp(callee->name, "matmul") == 0)
        expanding_fail(expanding, "call", callee->name,
                       "adds in an order that depends on the form of its arguments");
    else if ((expr->kind == EXPR_OPAQUE && !is_list) ||
             (expr->kind == EXPR_CONVERT && has_variable_rows(expr->type)) ||
             (expr->type->kind == TYPE_UNKNOWN && expr->kind != EXPR_ABSENT && !is_list))
        expanding_fail(expanding, "opaque", expr_describe(expanding->arena, expr),
                       "is not understood");
    return true;
}

static bool survey_stmt(const Stmt *stmt, void *context)
{
    Survey *survey = context;
    const Symbol *declared = stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol : NULL;
    if (declared && (declared->kind != SYMBOL_LOCAL || has_variable_rows(declared->type)))
        expanding_fail(survey->expanding, "scope", declared->name,
                       "is declared in it, and is no plain local variable");
    if (declared || stmt->kind == STMT_LOOP)
        note_symbol(survey, declared ? declared : stmt->as.loop.counter);
    return true;
}

static const Expr *argument_at(const Expanding *expanding, int position)
{
    const ExprList *operands = &expanding->call->operands;
    return position + 1 < operands->count ? operands->items[position + 1] : NULL;
}

/* An optional parameter is present if it is given a value, or a variable that is surely there. */
static const Expr *answer_presence(const Expr *expr, void *context)
{
    const Expanding *expanding = context;
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    if (!callee || callee->purity != PURITY_PURE || g_ascii_strcasecmp(callee->name, "present"))
        return NULL;
    const SymbolList *parameters = &expanding->callee->routine.parameters;
    for (int i = 0; i < parameters->count; i++)
        if (parameters->items[i] == expr_variable(expr->operands.items[1]))
            return build_boolean(expanding->arena, argument_at(expanding, i) != NULL);
    return NULL;
}

static bool may_be_absent(const Unit *unit, const Expr *argument)
{
    const Expr *bare = expr_strip(argument);
    const Symbol *variable = expr_variable(bare);
    return (variable && (variable->may_be_absent || variable->is_indirect)) ||
           (bare->kind == EXPR_MEMBER && bare->as.member.is_indirect) ||
           language_is_allocatable(unit, bare) || bare->type->kind == TYPE_UNKNOWN;
}

static const Expr *decide(const Expr *condition, void *arena)
{
    bool is_true = false;
    return constant_truth(condition, &is_true) ? build_boolean(arena, is_true) : NULL;
}

static void check_argument(Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    if (parameter->is_reset_on_entry)
        expanding_fail(expanding, "argument", parameter->name,
                       "is deallocated, finalized or initialized by the call");
    else if (argument && parameter->may_be_absent && may_be_absent(expanding->unit, argument))
        expanding_fail(expanding, "argument", parameter->name,
                       "is optional, and its argument may be absent");
    else if (!argument && (!parameter->may_be_absent || stmt_mentions(expanding->body, parameter)))
        expanding_fail(expanding, "argument", parameter->name, "is given no argument");
    else if (argument && argument->type->rank && !parameter->type->rank &&
             expanding->unit->rules.has_array_syntax)
        expanding_fail(expanding, "argument", parameter->name,
                       "is a scalar that is given an array");
}

/* Scalars come first, since the bounds of the others name them. */
static void bind_parameters(Expanding *expanding)
{
    Arena *arena = expanding->arena;
    const SymbolList *parameters = &expanding->callee->routine.parameters;
    expanding->body = stmt_map_exprs(arena, expanding->body, answer_presence, expanding);
    expanding->body = dead_code_decide(arena, expanding->body, decide, arena);
    for (int i = 0; i < parameters->count; i++)
        check_argument(expanding, parameters->items[i], argument_at(expanding, i));
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < parameters->count && !expanding->expansion.refusal; i++) {
            const Symbol *parameter = parameters->items[i];
            const Expr *argument = argument_at(expanding, i);
            const bool is_pointer =
                parameter->type->kind == TYPE_POINTER && !parameter->is_indirect;
            const bool is_array = parameter->type->rank && expanding->unit->rules.has_array_syntax;
            if (!argument || round != (is_pointer || is_array) ||
                (round && !stmt_mentions(expanding->body, parameter)))
                continue;
            if (is_pointer)
                expanding_bind_pointer(expanding, parameter, argument);
            else if (is_array)
                expanding_bind_array(expanding, i, argument);
            else
                expanding_bind_scalar(expanding, parameter, argument);
        }
    expanding->body = dead_code_decide(arena, expanding->body, decide, arena);
}

/* What the last statement assigns to the result, if no other mentions that; else NULL. */
static const Expr *final_value(const Expanding *expanding, const StmtList *items)
{
    Arena *arena = expanding->arena;
    const Symbol *result = expanding->callee->routine.result;
    const Stmt *last = items->count ? items->items[items->count - 1] : NULL;
    if (!last || !result || rewrite_defined(last) != result ||
        !rewrite_is_simple(expanding->unit, last) ||
        stmt_mentions(build_sequence(arena, items->items, items->count - 1), result))
        return NULL;
    const Expr *value = rewrite_stored(arena, last);
    const Type *type = expanding_type(expanding, result->type);
    if (expr_mentions(value, result) || !type || !inliner_can_hold(type))
        return NULL;
    value = build_convert(arena, type, value);
    return value->kind == EXPR_BINARY ? build_expr(arena, EXPR_PAREN, value->type, &value, 1)
                                      : value;
}

/* Each variable has a name of its own, so a scope at the end need not be one. */
static StmtList opened_items(Arena *arena, const Stmt *block)
{
    StmtList items = stmt_items(arena, block);
    if (items.count && items.items[items.count - 1]->kind == STMT_BLOCK) {
        const StmtList last = opened_items(arena, items.items[--items.count]);
        rewrite_append(arena, &items, &last);
    }
    return items;
}

static void take_result(Expanding *expanding)
{
    Arena *arena = expanding->arena;
    const Routine *routine = &expanding->callee->routine;
    StmtList items = opened_items(arena, expanding->body);
    expanding->expansion.value = final_value(expanding, &items);
    if (expanding->expansion.value) {
        items.count--;
    } else if (routine->result) {
        const Symbol *result = localize(expanding, routine->result,
                                        arena_printf(arena, "%s_result", routine->symbol->name));
        expanding->expansion.value = build_variable(arena, result);
        items = stmt_items(arena, expanding->body);
        /* In an expression, an array's subscripts start at 1. */
        for (int i = 0; i < result->type->rank; i++)
            if (!result->type->dimensions[i].lower ||
                !expr_equal(result->type->dimensions[i].lower, build_integer(arena, 1)))
                expanding_fail(expanding, "type", routine->symbol->name,
                               "returns an array with bounds of its own");
    }
    rewrite_append(arena, &expanding->expansion.items, &items);
}

Expansion inliner_expand(const Unit *unit, const Callee *callee, const Expr *call)
{
    const Routine *routine = &callee->routine;
    Expanding expanding = {unit,
                           unit->arena,
                           callee,
                           call,
                           routine->body,
                           effects_of_stmt(unit, routine->body),
                           .outside = effects_of_expr(unit, call)};
    const StmtList items = stmt_items(unit->arena, routine->body);
    expanding.is_expression = final_value(&expanding, &items) && items.count == 1;
    if (call->operands.count - 1 > routine->parameters.count)
        expanding_fail(&expanding, "argument", routine->symbol->name,
                       "is given too many arguments");
    if (routine->result && !type_equal(routine->result->type, call->type))
        expanding_fail(&expanding, "type", routine->symbol->name, "is called as another type");
    Survey survey = {.expanding = &expanding};
    stmt_walk_exprs(routine->body, survey_expr, &survey);
    stmt_walk(routine->body, survey_stmt, &survey);
    bind_parameters(&expanding);
    for (int i = 0; i < survey.locals.count && !expanding.expansion.refusal; i++)
        if (stmt_mentions(expanding.body, survey.locals.items[i]))
            localize(&expanding, survey.locals.items[i], survey.locals.items[i]->name);
    if (!expanding.expansion.refusal)
        take_result(&expanding);
    return expanding.expansion.refusal ? (Expansion){.refusal = expanding.expansion.refusal}
                                       : expanding.expansion;
}

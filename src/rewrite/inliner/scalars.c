/* Parameters that are passed by value, and scalars and records that are passed by reference. */
#include "rewrite/inliner/expanding.h"

#include "il/record.h"
#include "rewrite/sections.h"

/* Nodes: of an integer that is repeated, and of all the copies of a value in one expression. */
enum { MOST_REPEATED = 9, MOST_SUBSTITUTED = 200 };

static bool find_work(const Expr *expr, void *found)
{
    *(bool *)found |= rewrite_is_access(expr) || expr->kind == EXPR_CALL ||
                      expr->kind == EXPR_OPAQUE || expr->kind == EXPR_CONDITIONAL ||
                      (expr->kind == EXPR_BINARY && expr->as.op > OP_MULTIPLY);
    return true;
}

/* A name, or sums and products of a few integers, as a subscript or a bound should show them. */
static bool is_cheap(const Expr *expr)
{
    bool has_work = false;
    expr_walk(expr, find_work, &has_work);
    return rewrite_size(expr_strip(expr)) == 1 ||
           (expr->type->kind == TYPE_INTEGER && !has_work && rewrite_size(expr) <= MOST_REPEATED);
}

static bool keeps_value(const Expanding *expanding, const Expr *expr)
{
    return effects_leave_alone(expanding->unit, &expanding->outside, expr);
}

static bool can_repeat(const Expanding *expanding, const Symbol *parameter, const Expr *expr)
{
    if (!keeps_value(expanding, expr) || expr_strip(expr)->kind == EXPR_OPAQUE ||
        (expr->type->kind == TYPE_RECORD && !expr_variable(expr)))
        return false;
    const int uses = rewrite_count(expanding->body, build_variable(expanding->arena, parameter));
    return is_cheap(expr) ||
           (expanding->is_expression && uses * rewrite_size(expr) <= MOST_SUBSTITUTED);
}

const Expr *expanding_steady(Expanding *expanding, const Symbol *parameter, const Expr *part)
{
    Arena *arena = expanding->arena;
    if (part->kind == EXPR_ABSENT ||
        can_repeat(expanding, parameter, sections_without_shapes(arena, part)) ||
        (part->type->kind == TYPE_POINTER && keeps_value(expanding, part)))
        return part;
    if (!inliner_can_hold(part->type)) {
        expanding_fail(expanding, "argument", parameter->name,
                       "is given a place that may change during the call");
        return part;
    }
    Type *type = arena_copy(arena, part->type, sizeof *type);
    type->is_restrict = false;
    const Symbol *copy = symbol_fresh(arena, arena_printf(arena, "%s_at", parameter->name), type);
    VECTOR_PUSH(arena, &expanding->expansion.items, build_declare(arena, copy, part));
    return build_variable(arena, copy);
}

const Expr *expanding_steady_place(Expanding *expanding, const Symbol *parameter, const Expr *place)
{
    Arena *arena = expanding->arena;
    if (place->kind == EXPR_VARIABLE)
        return place;
    const bool is_wrapped = place->kind == EXPR_MACRO || place->kind == EXPR_PAREN;
    if (!is_wrapped && !rewrite_is_access(place))
        return NULL;
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, place->operands.count);
    const Expr *whole = place->operands.items[0];
    operands[0] = whole->type->kind == TYPE_POINTER && !is_wrapped
                      ? expanding_steady(expanding, parameter, whole)
                      : expanding_steady_place(expanding, parameter, whole);
    for (int i = 1; operands[0] && i < place->operands.count; i++)
        operands[i] = expanding_steady(expanding, parameter, place->operands.items[i]);
    return operands[0] ? expr_with_operands(arena, place, operands) : NULL;
}

static void substitute(Expanding *expanding, const Symbol *parameter, const Expr *value)
{
    Arena *arena = expanding->arena;
    const Symbol *variable = expr_variable(value);
    expanding->body =
        variable && variable->kind != SYMBOL_CONSTANT && type_equal(variable->type, parameter->type)
            ? stmt_rename(arena, expanding->body, parameter, variable)
            : rewrite_substitute(arena, expanding->body, parameter, value);
    if (stmt_mentions(expanding->body, parameter) &&
        symbol_list_has(&expanding->inside.writes, parameter))
        expanding_fail(expanding, "argument", parameter->name,
                       "is a loop counter, so its argument must be a variable");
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

/* Whether the argument is surely passed itself. An accessor may give a copy, and so do
 * parentheses where all is passed by reference. */
static bool is_place(const Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    const Expr *bare = expr_strip(argument);
    const Symbol *root = expr_root(bare);
    if (!root || (root->kind == SYMBOL_CONSTANT && bare->kind == EXPR_VARIABLE) ||
        !type_equal(parameter->type, argument->type) || expr_is_bit_field(bare))
        return false;
    return bare == argument || (symbol_list_has(&expanding->inside.writes, parameter) &&
                                !expanding->unit->rules.arguments_by_reference);
}

/* Whether a parameter that is passed by reference acts as one that is passed by value. */
static bool acts_as_value(const Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    if (expanding->unit->rules.arguments_by_reference)
        return !symbol_list_has(&expanding->inside.writes, parameter) && !parameter->is_indirect &&
               type_equal(parameter->type, argument->type) &&
               (type_is_arithmetic(argument->type) || record_is_small(argument->type)) &&
               (argument->kind != EXPR_MACRO || keeps_value(expanding, argument));
    return type_is_scalar(parameter->type) &&
           (!may_be_place(argument) || (keeps_value(expanding, argument) &&
                                        !symbol_list_has(&expanding->inside.writes, parameter)));
}

static bool find_taken(const Expr *expr, void *context)
{
    const Symbol **symbol = context;
    const bool lends =
        expr->kind == EXPR_CALL || (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS);
    for (int i = 0; lends && i < expr->operands.count; i++)
        if (expr_variable(expr->operands.items[i]) == *symbol)
            *symbol = NULL;
    return *symbol != NULL;
}

static bool needs_own_storage(const Expanding *expanding, const Symbol *parameter)
{
    const Symbol *untaken = parameter;
    if (parameter->is_exposed)
        stmt_walk_exprs(expanding->body, find_taken, (void *)&untaken);
    return !untaken || symbol_list_has(&expanding->inside.writes, parameter) ||
           parameter->type->is_volatile || (parameter->is_exposed && !parameter->is_indirect);
}

static const Expr *bind_value(Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    const Type *type = parameter->type;
    const bool is_same = type_equal(type, argument->type);
    const bool are_integers = type->kind == TYPE_INTEGER && argument->type->kind == TYPE_INTEGER;
    if ((is_same || are_integers) && !needs_own_storage(expanding, parameter) &&
        can_repeat(expanding, parameter, argument)) {
        substitute(expanding, parameter, argument);
        return argument;
    }
    const bool converts = type_is_arithmetic(type) && type_is_arithmetic(argument->type);
    if (!converts && !(is_same && (type->kind == TYPE_RECORD || type->kind == TYPE_POINTER))) {
        expanding_fail(expanding, "argument", parameter->name,
                       "can be neither its argument nor a copy of it");
        return NULL;
    }
    return build_variable(expanding->arena, expanding_copy(expanding, parameter, argument));
}

void expanding_bind_scalar(Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    const bool is_reference = parameter->is_indirect || parameter->is_seen_after;
    const Expr *value = NULL;
    /* An integer may also be a bound. */
    if (!stmt_mentions(expanding->body, parameter) && parameter->type->kind != TYPE_INTEGER)
        return;
    if (parameter->type->kind == TYPE_TEXT) {
        expanding_fail(expanding, "argument", parameter->name,
                       "is a string, which may be shorter than its argument");
        return;
    }
    if (is_reference && is_place(expanding, parameter, argument))
        value = expanding_steady_place(expanding, parameter, argument);
    if (value)
        substitute(expanding, parameter, value);
    else if (!is_reference || acts_as_value(expanding, parameter, argument))
        value = bind_value(expanding, parameter, argument);
    else
        expanding_fail(expanding, "argument", parameter->name,
                       "can be neither its argument nor a copy of it");
    /* Bounds are evaluated on entry. */
    if (value && !symbol_list_has(&expanding->inside.writes, parameter) &&
        keeps_value(expanding, value)) {
        VECTOR_PUSH(expanding->arena, &expanding->bound, parameter);
        VECTOR_PUSH(expanding->arena, &expanding->values, value);
    }
}

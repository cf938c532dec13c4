/* A real number that is converted to an integer and back is truncated where it is, which takes a
 * third of the time.
 *
 * The two agree for positive numbers in the integer's range. All others, among them those that give
 * a negative zero, go through the integer as before. A branch, unlike a correction, adds nothing to
 * a recurrence. */
#include "base/wordlist.h"
#include "rewrite/repeat/builtin.h"
#include "rewrite/rewrite.h"

typedef struct {
    const Unit *unit;
    const Stmt *stmt;
    StmtList before;
    int count;
} Truncating;

/* The real number that the expression converts to an integer of at least 32 bits, or NULL. */
static const Expr *converted(const Unit *unit, const Expr *expr)
{
    expr = expr_strip(expr);
    const bool is_call = builtin_is_called(unit, expr, "int", 1) ||
                         builtin_is_called(unit, expr, "int", 2) ||
                         builtin_is_called(unit, expr, "idint", 1);
    if (expr->type->kind != TYPE_INTEGER || expr->type->size < type_int.size ||
        (!is_call && expr->kind != EXPR_CONVERT))
        return NULL;
    const Expr *real = expr->operands.items[is_call];
    return real->type->kind == TYPE_REAL && real->type->size <= type_double.size ? real : NULL;
}

/* A typedef may be wider in another build. Compilers narrow truncl to its argument's type. */
static const Expr *truncated(const Unit *unit, const Expr *value)
{
    static const Type type_widest = {
        .kind = TYPE_REAL, .size = sizeof(long double), .spelling = "long double"};
    const Type *type = value->type;
    if (unit->rules.has_array_syntax)
        return builtin_call(unit->arena, "aint", type, value);
    if (type->spelling && !wordlist_has("float double", type->spelling))
        return build_convert(unit->arena, type,
                             builtin_call(unit->arena, "__builtin_truncl", &type_widest, value));
    return builtin_call(unit->arena,
                        type->size == type_double.size ? "__builtin_trunc" : "__builtin_truncf",
                        type, value);
}

static const Expr *find_round_trip(const Expr *expr, void *context);

/* What stands for an integer that is about to become a real number of the type. */
static const Expr *as_real(Truncating *truncating, const Expr *integer, const Type *type)
{
    const Unit *unit = truncating->unit;
    Arena *arena = unit->arena;
    const Expr *real = converted(unit, integer);
    if (!real || !type_equal(real->type, type) ||
        !rewrite_always_evaluates(truncating->stmt, integer))
        return expr_map(arena, integer, find_round_trip, truncating);
    const Symbol *whole = symbol_fresh(arena, "whole", type_mutable(arena, real->type));
    const Expr *value = build_variable(arena, whole);
    real = real->kind == EXPR_PAREN ? real->operands.items[0] : real;
    const Stmt *start =
        build_declare(arena, whole, expr_map(arena, real, find_round_trip, truncating));
    const Expr *is_usual =
        build_and(arena, build_binary(arena, OP_GREATER, value, build_integer(arena, 0)),
                  build_binary(arena, OP_LESS, value, build_integer(arena, INT32_MAX)));
    VECTOR_PUSH(arena, &truncating->before, start);
    VECTOR_PUSH(arena, &truncating->before,
                build_if(arena, is_usual, rewrite_set(arena, whole, truncated(unit, value)),
                         rewrite_set(arena, whole, build_convert(arena, integer->type, value))));
    truncating->count++;
    /* Types with two names may differ in another build. */
    return type->spelling && whole->type->spelling &&
                   !g_str_equal(type->spelling, whole->type->spelling)
               ? build_expr(arena, EXPR_CONVERT, type_mutable(arena, type), &value, 1)
               : value;
}

static const Expr *find_round_trip(const Expr *expr, void *context)
{
    Truncating *truncating = context;
    const bool is_call = builtin_is_called(truncating->unit, expr, "dble", 1) ||
                         builtin_is_called(truncating->unit, expr, "real", 1) ||
                         builtin_is_called(truncating->unit, expr, "real", 2);
    const bool converts = is_call || expr->kind == EXPR_CONVERT ||
                          (expr->kind == EXPR_BINARY && expr->as.op <= OP_DIVIDE);
    if (expr->kind == EXPR_OPAQUE)
        return expr;
    if (!converts || expr->type->kind != TYPE_REAL)
        return NULL;
    const Expr *operands[3] = {0};
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = is_call && i != 1 ? expr->operands.items[i]
                                        : as_real(truncating, expr->operands.items[i], expr->type);
    return expr_with_operands(truncating->unit->arena, expr, operands);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Stmt *stmt = site->stmt;
    Arena *arena = site->unit->arena;
    const bool declares = stmt->kind == STMT_DECLARE;
    if (!rewrite_is_simple(site->unit, stmt) ||
        (declares && (!rewrite_defined(stmt) || stmt->as.declare.symbol->is_indirect ||
                      !stmt_place(stmt).source)))
        return rewrite_not_applicable(site);
    const Type *type = declares ? stmt->as.declare.symbol->type : stmt->as.assign.target->type;
    const int last = stmt_expr_count(stmt) - 1;
    if (!rewrite_can_hold(type) || expr_current_value(stmt_expr(stmt, last), &(int64_t){0}))
        return rewrite_not_applicable(site);
    Truncating truncating = {.unit = site->unit, .stmt = stmt};
    const Expr *value = as_real(&truncating, stmt_expr(stmt, last), type);
    if (!truncating.count)
        return rewrite_not_applicable(site);
    VECTOR_PUSH(arena, &truncating.before, stmt_with_expr(arena, stmt, last, value));
    return pass_accept(site,
                       declares
                           ? build_sequence(arena, truncating.before.items, truncating.before.count)
                           : rewrite_block(arena, &truncating.before),
                       "truncated without going through an integer");
}

const Pass pass_truncate = {
    .name = "truncate",
    .summary = "truncate a real number directly, instead of converting it to an integer and back",
    .reach = REACH_STATEMENT,
    .before = "x = t - (int)t;",
    .after = "double whole = t;\nif (whole > 0 && whole < 2147483647)\n    whole = trunc(whole);\n"
             "else\n    whole = (int)whole;\nx = t - whole;",
    .propose = propose,
};

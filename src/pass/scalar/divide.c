/* Division by a loop-invariant integer becomes a multiplication, which vector units have.
 *
 * With r = (1 + 2^-40) / d in double precision, x * r is x / d enlarged by a factor between
 * 1 + 2^-41 and 1 + 2^-39, in any rounding mode. For |x| < 2^32 that adds less than 1 / |d|, so the
 * product has the integer part of the quotient, whatever the signs. */
#include "rewrite/repeat/steady.h"

typedef struct {
    Arena *arena;
    ExprList divisors, reciprocals;
    StmtList items;
    const char *names;
} Dividing;

static const Expr *reciprocal_of(Dividing *dividing, const Expr *divisor, const Expr *when)
{
    Arena *arena = dividing->arena;
    for (int i = 0; i < dividing->divisors.count; i++)
        if (type_equal(dividing->divisors.items[i]->type, divisor->type) &&
            expr_equal(dividing->divisors.items[i], divisor))
            return dividing->reciprocals.items[i];
    /* With integer literals, which no flag of a compiler makes single precision. */
    const int64_t large = INT64_C(1) << 40;
    const Symbol *reciprocal = symbol_fresh(arena, "reciprocal", &type_double);
    const Expr *scaled = build_binary(arena, OP_MULTIPLY, build_variable(arena, reciprocal),
                                      build_integer(arena, large));
    const Stmt *set =
        build_if(arena, build_binary(arena, OP_NOT_EQUAL, divisor, build_integer(arena, 0)),
                 REWRITE_BLOCK(arena, rewrite_set(arena, reciprocal, divisor),
                               rewrite_set(arena, reciprocal,
                                           build_binary(arena, OP_DIVIDE,
                                                        build_integer(arena, large + 1), scaled))),
                 NULL);
    VECTOR_PUSH(arena, &dividing->items,
                build_declare(arena, reciprocal, build_zero(arena, &type_double)));
    VECTOR_PUSH(arena, &dividing->items, when ? build_if(arena, when, set, NULL) : set);
    VECTOR_PUSH(arena, &dividing->divisors, divisor);
    VECTOR_PUSH(arena, &dividing->reciprocals, build_variable(arena, reciprocal));
    dividing->names = rewrite_list(arena, dividing->names, expr_describe(arena, divisor));
    return dividing->reciprocals.items[dividing->reciprocals.count - 1];
}

/* Whether no part has a typedef or a named kind for its type, which another build may widen. */
static bool has_fixed_width(const Expr *expr)
{
    static const char fixed[] = "^((un)?signed|int|short|long|char|_?bool|(std::)?u?int\\d+_t| |"
                                "integer *([*(] *(kind *= *)?(int)?\\d+ *\\)?)?)+$";
    const char *spelling = expr->type->kind == TYPE_INTEGER ? expr->type->spelling : NULL;
    bool has = !spelling || g_regex_match_simple(fixed, spelling, G_REGEX_CASELESS, 0);
    const bool is_computed = !rewrite_is_access(expr) && expr->kind != EXPR_CONVERT;
    for (int i = 0; has && is_computed && i < expr->operands.count; i++)
        has = has_fixed_width(expr->operands.items[i]);
    return has;
}

static bool is_narrow_division(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && (expr->as.op == OP_DIVIDE || expr->as.op == OP_REMAINDER) &&
           expr->type->kind == TYPE_INTEGER && expr->type->size == type_int.size &&
           !expr_current_value(expr->operands.items[1], &(int64_t){0}) &&
           has_fixed_width(expr->operands.items[0]);
}

static const Expr *multiply(const Expr *expr, const Position *position, void *context)
{
    enum { LARGEST_DIVIDEND = 60 }; /* a remainder has it twice */
    Dividing *dividing = context;
    Arena *arena = dividing->arena;
    if (!is_narrow_division(expr))
        return NULL;
    const Expr *dividend = expr->operands.items[0], *divisor = expr->operands.items[1];
    const bool is_harmless = steady_can_speculate(position, divisor);
    if (!steady_is_invariant(position, divisor) || steady_levels_of(position, divisor).count ||
        !(is_harmless || (position->is_certain && !position->depth)) ||
        !effects_expr_is_pure(position->site->unit, dividend) ||
        (steady_is_invariant(position, dividend) && !steady_levels_of(position, dividend).count))
        return NULL;
    const Expr *inner = steady_map_operands(expr, position, multiply, context)->operands.items[0];
    dividend =
        build_convert(arena, expr->type, rewrite_size(inner) > LARGEST_DIVIDEND ? dividend : inner);
    divisor = build_convert(arena, expr->type, divisor);
    const Expr *reciprocal = reciprocal_of(dividing, divisor, is_harmless ? NULL : position->runs);
    const Expr *quotient =
        build_convert(arena, expr->type, build_binary(arena, OP_MULTIPLY, reciprocal, dividend));
    if (expr->as.op == OP_DIVIDE)
        return quotient;
    const Expr *rest = build_binary(arena, OP_SUBTRACT, dividend,
                                    build_binary(arena, OP_MULTIPLY, quotient, divisor));
    return build_expr(arena, EXPR_PAREN, expr->type, &rest, 1);
}

/* v %= m as v = v % m */
static const Stmt *spell_out(const Stmt *stmt, void *context)
{
    const Unit *unit = context;
    if (stmt->is_directed || stmt->kind == STMT_GUARD || stmt->kind == STMT_OPAQUE)
        return stmt;
    if (stmt->kind != STMT_ASSIGN || !is_narrow_division(rewrite_stored(unit->arena, stmt)) ||
        stmt->as.assign.op == OP_NONE || !rewrite_is_simple(unit, stmt))
        return NULL;
    Stmt *plain = stmt_copy(unit->arena, stmt);
    plain->as.assign.op = OP_NONE;
    plain->as.assign.value = rewrite_stored(unit->arena, stmt);
    return plain;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const Refusal *refusal = steady_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Site trial = steady_trial(site, stmt_map(arena, site->stmt, spell_out, site->unit));
    const Position start = steady_start(context, &trial);
    Dividing dividing = {.arena = arena};
    const Stmt *loop = steady_map(&start, multiply, &dividing);
    if (!dividing.names)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "this loop divides no integer that has 32 bits in every build by an "
                           "invariant variable");
    VECTOR_PUSH(arena, &dividing.items, loop);
    return pass_accept(site, rewrite_block(arena, &dividing.items),
                       "multiplied by the reciprocal of %s", dividing.names);
}

const Pass pass_divide = {
    .name = "divide",
    .summary = "divide 32-bit integers by a loop-invariant one through an exact multiplication",
    .reach = REACH_OUTERMOST,
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i] / m;",
    .after = "double reciprocal = 0;\nif (m != 0)\n    reciprocal = (1 + 0x1p-40) / m;\n"
             "for (i = 0; i < n; i++)\n    a[i] = (int)(reciprocal * b[i]);",
    .takes_any_loop = true,
    .propose = propose,
};

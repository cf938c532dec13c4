/* Unrolling by the period of i % d, or of i & (d - 1), so that each copy knows the remainder and
 * loses the branches on it. Iterations keep their order. The unrolled loop starts where the
 * dividend is not negative and its remainder is known; single iterations lead up to there. */
#include "il/polynomial.h"
#include "rewrite/dead_code.h"
#include "rewrite/trace/cursor.h"

enum { PERIOD };
enum { LONGEST_PERIOD = 32 };

typedef struct {
    const Expr *expr, *dividend;
    int64_t divisor;
    int64_t offset; /* its dividend less that of the first one */
} Remainder;

typedef struct {
    const Counted *loop;
    int64_t wanted; /* the period that was asked for, or 0 */
    int64_t period;
    VECTOR(Remainder) remainders;
    Guard needs;
    int64_t phase; /* while a copy is made: the first one's dividend, up to whole periods */
} Unrolling;

/* Whether it is the counter plus something fixed, and can be evaluated ahead of an iteration. */
static bool follows_counter(const Counted *loop, const Expr *dividend)
{
    Polynomial sum = polynomial_of_difference(loop->unit, dividend, NULL);
    if (polynomial_take(&sum, loop->counter) != 1)
        return false;
    for (int i = 0; i < sum.terms.count; i++)
        if (!counted_is_invariant(loop, sum.terms.items[i].atom))
            return false;
    return can_speculate(loop->unit, dividend) ||
           (!loop->effects.unknown_call && rewrite_always_evaluates(loop->body, dividend));
}

/* The divisor that the remainder has, or is taken to have; 0 if there is none. */
static int64_t divisor_of(const Unrolling *unrolling, const Expr *expr)
{
    const Expr *right = expr->operands.items[1];
    const bool is_mask = expr->as.op == OP_BIT_AND;
    int64_t value = 0;
    if (!counted_is_invariant(unrolling->loop, right) ||
        !can_speculate(unrolling->loop->unit, right))
        return 0;
    if (!expr_current_value(right, &value))
        value = unrolling->wanted - is_mask;
    if (value < 1 || value > LONGEST_PERIOD || (is_mask && (value & (value + 1))))
        return 0;
    return value + is_mask;
}

static int64_t common_multiple(int64_t a, int64_t b)
{
    int64_t multiple = a;
    while (multiple % b)
        multiple += a;
    return multiple;
}

static void assume_divisor(Unrolling *unrolling, const Remainder *remainder)
{
    Arena *arena = unrolling->loop->arena;
    const Expr *right = remainder->expr->operands.items[1];
    const int64_t assumed = remainder->divisor - (remainder->expr->as.op == OP_BIT_AND);
    int64_t value = 0;
    if (!expr_constant(right, &value))
        VECTOR_PUSH(arena, &unrolling->needs.conditions,
                    build_binary(arena, OP_EQUAL, right, build_integer(arena, assumed)));
}

static bool find_remainder(const Expr *expr, void *context)
{
    Unrolling *unrolling = context;
    const Counted *loop = unrolling->loop;
    if (expr->kind != EXPR_BINARY || expr->type->kind != TYPE_INTEGER ||
        (expr->as.op != OP_REMAINDER && expr->as.op != OP_BIT_AND))
        return expr->kind != EXPR_OPAQUE;
    Remainder remainder = {expr, expr->operands.items[0], divisor_of(unrolling, expr), 0};
    if (remainder.divisor < 2 || !follows_counter(loop, remainder.dividend))
        return true;
    const Remainder *first = unrolling->remainders.count ? unrolling->remainders.items : &remainder;
    const Polynomial apart =
        polynomial_of_difference(loop->unit, remainder.dividend, first->dividend);
    const int64_t period = common_multiple(unrolling->period, remainder.divisor);
    if (apart.terms.count || period > (unrolling->wanted ? unrolling->wanted : LONGEST_PERIOD) ||
        unrolling->wanted % remainder.divisor)
        return true;
    remainder.offset = apart.constant;
    unrolling->period = period;
    assume_divisor(unrolling, &remainder);
    VECTOR_PUSH(loop->arena, &unrolling->remainders, remainder);
    return false;
}

static const Remainder *lowest_remainder(const Unrolling *unrolling)
{
    const Remainder *lowest = unrolling->remainders.items;
    for (int i = 1; i < unrolling->remainders.count; i++)
        if (unrolling->remainders.items[i].offset < lowest->offset)
            lowest = &unrolling->remainders.items[i];
    return lowest;
}

static const Expr *fold_remainder(const Expr *expr, void *context)
{
    const Unrolling *unrolling = context;
    Arena *arena = unrolling->loop->arena;
    for (int i = 0; i < unrolling->remainders.count; i++) {
        const Remainder *remainder = &unrolling->remainders.items[i];
        const int64_t value = (unrolling->phase + remainder->offset) % remainder->divisor;
        if (remainder->expr == expr)
            return build_convert(arena, expr->type, build_integer(arena, value));
    }
    return NULL;
}

/* From where `loop` starts, at which the lowest dividend is `phase` more than whole periods. */
static const Stmt *unrolled(Unrolling *unrolling, const Counted *loop, int64_t phase)
{
    Arena *arena = loop->arena;
    const Expr *counter = build_variable(arena, loop->counter);
    StmtList copies = {0};
    for (int64_t i = 0; i < unrolling->period; i++) {
        Counted copy = *loop;
        unrolling->phase = phase + i - lowest_remainder(unrolling)->offset;
        copy.body = dead_code_decide(
            arena, stmt_map_exprs(arena, loop->body, fold_remainder, unrolling), NULL, NULL);
        VECTOR_PUSH(arena, &copies, counted_instance(&copy, build_offset(arena, counter, i)));
    }
    const Expr *size = build_integer(arena, unrolling->period);
    const Expr *periods = build_binary(arena, OP_DIVIDE, counted_trips(loop), size);
    const Expr *end = counted_value(loop, build_product(arena, periods, size));
    Stmt *whole = rewrite_with_body(arena, counted_part(loop, NULL, end), &copies);
    whole->as.loop.step = size;
    Stmt *rest = counted_part(loop, end, NULL);
    rest->is_finished = true; /* too short to gain by any other pass */
    return counted_if_runs(loop, REWRITE_BLOCK(arena, whole, rest));
}

static const Stmt *with_lead_in(Unrolling *unrolling, const Expr *dividend)
{
    const Counted *loop = unrolling->loop;
    Arena *arena = loop->arena;
    const Cursor next = cursor_new(loop, "next");
    const Expr *value = cursor_expr(&next, dividend, 0), *zero = build_integer(arena, 0);
    const Expr *is_off = build_binary(
        arena, OP_NOT_EQUAL,
        build_binary(arena, OP_REMAINDER, value, build_integer(arena, unrolling->period)), zero);
    if (!value->type->is_unsigned)
        is_off = build_binary(arena, OP_OR, build_binary(arena, OP_LESS, value, zero), is_off);
    const Stmt *single =
        REWRITE_BLOCK(arena, counted_instance(loop, next.value), cursor_advance(&next, 1));
    const Counted rest = counted_narrow(loop, next.value, NULL);
    return REWRITE_BLOCK(arena, build_declare(arena, next.symbol, loop->first),
                         CURSOR_WHILE(&next, single, cursor_has(&next, 1), is_off),
                         unrolled(unrolling, &rest, 0));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    if (loop.step != 1)
        return pass_refuse(site, site->stmt->span, "not-normal", "'%s' must have a step of 1",
                           loop.counter->name);
    Unrolling unrolling = {&loop, args->values[PERIOD].integers[0], .period = 1};
    stmt_walk_exprs(loop.body, find_remainder, &unrolling);
    if (unrolling.remainders.count == 0)
        return rewrite_nothing_to_do(site, "takes no remainder of its counter with such a period");
    const Expr *dividend = lowest_remainder(&unrolling)->dividend;
    int64_t phase = 0;
    const bool is_known =
        expr_constant(rewrite_substitute_expr(loop.arena, dividend, loop.counter, loop.first),
                      &phase) &&
        phase >= 0;
    Verdict verdict =
        pass_accept(site,
                    is_known ? unrolled(&unrolling, &loop, phase % unrolling.period)
                             : with_lead_in(&unrolling, dividend),
                    "unrolled %s by its period of %d", loop.counter->name, (int)unrolling.period);
    verdict.needs = unrolling.needs;
    return verdict;
}

const Pass pass_unroll_period = {
    .name = "unroll-period",
    .summary = "unroll by the period of a remainder of the counter, which each copy then knows",
    .reach = REACH_EVERY_LOOP,
    .parameters = {{"period", ARGUMENT_INTEGER, NULL, 2, LONGEST_PERIOD, NULL,
                    "the period, and the value to expect of a divisor that is a variable"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = i % 2 == 0 ? b[i] : c[i];",
    .after = "for (i = 0; i < n / 2 * 2; i += 2) {\n    a[i] = b[i];\n    a[i + 1] = c[i + 1];\n}\n"
             "/* and the last iteration as it was */",
    .propose = propose,
};

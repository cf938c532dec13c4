/* Shares the outermost independent loop among threads, when it has enough work to pay for them. */
#include "rewrite/concurrent.h"

enum { LEAST_WORK, INNERMOST };

/* The iterations assumed of a loop whose count cannot be told in advance. */
enum { GUESSED_TRIPS = 16 };

/* In nodes. A longer estimate would make the directive unreadable, so threads then always start. */
enum { LONGEST_ESTIMATE = 24 };

/* Operations in the busiest part of a statement: a number, times trip counts. */
typedef struct {
    double operations;
    const Expr *trips; /* NULL for 1 */
    int factors;
} Work;

typedef struct {
    const Counted *outer;
    bool is_unbalanced;
} Estimate;

static bool count_operation(const Expr *expr, void *operations)
{
    enum { CALL = 20 };
    *(double *)operations +=
        expr->kind == EXPR_CALL ? CALL : expr->kind == EXPR_BINARY || rewrite_is_access(expr);
    return expr->kind != EXPR_ELEMENT;
}

static bool is_known_outside(const Counted *outer, const Expr *bound)
{
    return bound->type->kind == TYPE_INTEGER &&
           can_speculate(outer->unit, speculation_widen(outer->unit, bound, &type_double)) &&
           counted_is_invariant(outer, bound);
}

/* In reals, where neither an empty range nor the product can overflow. */
static Work repeat(const Unit *unit, Work work, const Expr *first, const Expr *limit, int64_t step)
{
    Arena *arena = unit->arena;
    const Expr *high = step > 0 ? limit : first, *low = step > 0 ? first : limit;
    int64_t from = 0, to = 0;
    work.operations /= (double)ABS(step);
    bool starts_fixed = expr_constant(low, &from);
    if (starts_fixed && expr_constant(high, &to)) {
        work.operations *= MAX((double)to - (double)from, 1);
        return work;
    }
    const Expr *span =
        build_convert(arena, &type_double, speculation_widen(unit, high, &type_double));
    if (!starts_fixed)
        span = build_binary(arena, OP_SUBTRACT, span, speculation_widen(unit, low, &type_double));
    work.trips = work.trips ? build_binary(arena, OP_MULTIPLY, span, work.trips) : span;
    work.factors++;
    return work;
}

/* The length of a tile, whose limit is the lesser of first + size and the end of the range. */
static int64_t tile_length(const Loop *loop)
{
    const Expr *limit = expr_strip(loop->limit);
    bool is_lesser = limit->kind == EXPR_INTRINSIC && limit->as.intrinsic == INTRINSIC_MIN;
    for (int i = 0; i < (is_lesser ? 2 : 1); i++) {
        const Expr *end = is_lesser ? expr_strip(limit->operands.items[i]) : limit;
        int64_t length = 0;
        if (end->kind == EXPR_BINARY && end->as.op == OP_ADD &&
            expr_equal(end->operands.items[0], loop->first) &&
            expr_constant(end->operands.items[1], &length) && length > 0)
            return length;
    }
    return 0;
}

static bool find_data(const Expr *expr, void *found)
{
    const bool is_own_member = expr->kind == EXPR_MEMBER && !expr->as.member.through_pointer;
    *(bool *)found |= expr->kind == EXPR_CALL || (rewrite_is_access(expr) && !is_own_member);
    return true;
}

static Work repeat_inner(Estimate *estimate, Work work, const Stmt *stmt)
{
    const Counted *outer = estimate->outer;
    const Loop *loop = &stmt->as.loop;
    int64_t step = 1;
    if (stmt->kind == STMT_LOOP) {
        if (!expr_constant(loop->step, &step) || step == 0)
            step = 1;
        if (!tile_length(loop) && is_known_outside(outer, loop->first) &&
            is_known_outside(outer, loop->limit))
            return repeat(outer->unit, work, loop->first, loop->limit, step);
        if (tile_length(loop)) {
            work.operations *= (double)tile_length(loop) / (double)ABS(step);
            return work;
        }
    }
    estimate->is_unbalanced = true;
    bool depends_on_data = stmt->kind != STMT_LOOP;
    for (int i = 0; !depends_on_data && i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), find_data, &depends_on_data);
    if (!depends_on_data) /* a triangle */
        return repeat(outer->unit, work, outer->first, outer->limit, outer->step > 0 ? 2 : -2);
    work.operations *= GUESSED_TRIPS;
    return work;
}

static Work work_of(Estimate *estimate, const Stmt *stmt)
{
    if (stmt->kind == STMT_GUARD)
        return work_of(estimate, stmt->as.guard.fast);
    Work work = {0};
    if (stmt_loop_depth(stmt) == 0) {
        work.operations = 1;
        stmt_walk_exprs(stmt, count_operation, &work.operations);
        return work;
    }
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        Work part = work_of(estimate, stmt_child(stmt, i));
        if (part.factors == work.factors)
            part.operations += work.operations;
        if (part.factors >= work.factors)
            work = part;
    }
    return stmt_is_loop(stmt) ? repeat_inner(estimate, work, stmt) : work;
}

/* Whether another loop of the same marked nest is around the site. */
static bool is_inside_nest(const Site *site)
{
    for (int i = site->path.count - 1; i > 0 && !site->path.items[i]->handle; i--)
        if (stmt_is_loop(site->path.items[i - 1]))
            return true;
    return false;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    if (!args->values[INNERMOST].integers[0] && stmt_loop_depth(site->stmt) == 1 &&
        is_inside_nest(site))
        return pass_refuse(
            site, site->stmt->span, "too-fine",
            "threads would be started again in each iteration of the loop around it");
    Counted loop = counted_loop(context, site, COUNTED_BY_MODEL);
    const Refusal *refusal = loop.refusal ? loop.refusal : concurrent_nesting_obstacle(&loop);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Estimate estimate = {.outer = &loop};
    Work work = repeat(loop.unit, work_of(&estimate, loop.body), loop.first, loop.limit, loop.step);
    double least = (double)args->values[LEAST_WORK].integers[0] / MAX(work.operations, 1e-3);
    Stmt *marked = counted_part(&loop, NULL, NULL);
    marked->as.loop.mode = RUN_THREADS;
    marked->as.loop.is_unbalanced = estimate.is_unbalanced;
    if (least > 1 && (!work.trips || rewrite_size(work.trips) <= LONGEST_ESTIMATE))
        marked->as.loop.worth = work.trips ? build_binary(loop.arena, OP_GREATER, work.trips,
                                                          build_integer(loop.arena, (int64_t)least))
                                           : build_boolean(loop.arena, false);
    return concurrent_propose(context, &loop, marked, "parallelized");
}

const Pass pass_parallelize = {
    .name = "parallelize",
    .summary = "share the outermost independent loop among OpenMP threads",
    .reach = REACH_OUTERMOST,
    .parameters = {{"least-work", ARGUMENT_INTEGER, "50000", 0, 1000000000, NULL,
                    "operations below which the loop stays on one thread"},
                   {"innermost", ARGUMENT_SWITCH, "true", 0, 0, NULL,
                    "also take an innermost loop inside another"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i] * c[i];",
    .after = "#pragma omp parallel for if ((double)n > 10000)\nfor (i = 0; i < n; i++)\n"
             "    a[i] = b[i] * c[i];",
    .propose = propose,
};

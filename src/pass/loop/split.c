/* Index-set splitting: a loop becomes two or three over consecutive ranges, cut where a test of the
 * counter changes its outcome or where a dependence changes direction. Any cut keeps the order of
 * the iterations; a guard makes sure that it lies inside the range. */
#include "il/polynomial.h"
#include "rewrite/counted.h"
#include "rewrite/dead_code.h"

enum { AT };

/* The iteration at which the loop is cut, and the part that it goes with. */
typedef struct {
    const Expr *point; /* in the counter's type, and valid only if it lies in the range */
    const Expr *wide;  /* the same value, in a type where it cannot overflow */
    bool joins_before, joins_after;
} Cut;

typedef struct {
    const Counted *loop;
    Cut cut;
    const Expr *store; /* while looking for a dependence */
    int side;          /* while resolving tests: before, at or after the point, as -1, 0 or 1 */
} Splitting;

static bool set_point(const Counted *loop, Polynomial sum, int64_t divisor, Cut *cut)
{
    Arena *arena = loop->arena;
    const Type *type = loop->counter->type;
    for (int i = 0; i < sum.terms.count; i++) {
        const Expr *atom = sum.terms.items[i].atom;
        if (atom->type->kind != TYPE_INTEGER || atom->type->is_unsigned != type->is_unsigned ||
            atom->type->size > type->size || !counted_is_invariant(loop, atom) ||
            !can_speculate(loop->unit, atom))
            return false;
    }
    bool is_lone = sum.terms.count == 1 && sum.terms.items[0].scale == 1;
    bool is_bare = sum.terms.count == 0 || (is_lone && sum.constant == 0);
    bool may_wrap = type->is_unsigned && (!is_bare || sum.constant < 0);
    if (may_wrap || (!is_bare && !is_lone && type->size >= type_long.size))
        return false;
    cut->wide = polynomial_build(arena, &sum, is_bare ? NULL : &type_long);
    cut->point = is_lone && (divisor == 1 || sum.constant <= 0)
                     ? polynomial_build(arena, &sum, NULL)
                     : cut->wide;
    if (divisor > 1) {
        cut->wide = build_binary(arena, OP_DIVIDE, cut->wide, build_integer(arena, divisor));
        cut->point = build_binary(arena, OP_DIVIDE, cut->point, build_integer(arena, divisor));
    }
    if (cut->point->kind != EXPR_INTEGER)
        cut->point = build_convert(arena, type, cut->point);
    return true;
}

/* Solves left - right = 0 for the counter, and gives the counter's factor: 1, -1 or else 0. */
static int64_t solve(const Counted *loop, const Expr *left, const Expr *right, Cut *cut)
{
    if (type_common(left->type, right->type)->kind != TYPE_INTEGER)
        return 0;
    Polynomial sum = polynomial_of_difference(loop->unit, left, right);
    int64_t factor = polynomial_take(&sum, loop->counter);
    if (factor > 0)
        polynomial_negate(&sum);
    return ABS(factor) == 1 && set_point(loop, sum, 1, cut) ? factor : 0;
}

/* The comparison as one of the counter with the cut's point, or OP_NONE. */
static Operator solve_test(const Counted *loop, const Expr *expr, Cut *cut)
{
    if (expr->kind != EXPR_BINARY || !operator_compares(expr->as.op))
        return OP_NONE;
    const Expr *left = expr->operands.items[0], *right = expr->operands.items[1];
    int64_t factor = solve(loop, left, right, cut);
    if (!factor ||
        type_common(left->type, right->type)->is_unsigned != loop->counter->type->is_unsigned)
        return OP_NONE;
    return factor > 0 ? expr->as.op : rewrite_mirror(expr->as.op);
}

static bool outcome(Operator op, int side)
{
    if (side == 0)
        return op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
    return op == OP_NOT_EQUAL || (side < 0 ? op == OP_LESS || op == OP_LESS_EQUAL
                                           : op == OP_GREATER || op == OP_GREATER_EQUAL);
}

static bool is_outside(const Counted *loop, const Cut *cut)
{
    Polynomial before = polynomial_of_difference(loop->unit, cut->point, loop->first);
    Polynomial after = polynomial_of_difference(loop->unit, counted_last(loop), cut->point);
    return (!before.terms.count && before.constant < 0) ||
           (!after.terms.count && after.constant < 0);
}

static const Expr *find_test(const Expr *expr, void *context)
{
    Splitting *splitting = context;
    Cut cut = {0};
    Operator op = splitting->cut.point ? OP_NONE : solve_test(splitting->loop, expr, &cut);
    if (op != OP_NONE && !is_outside(splitting->loop, &cut)) {
        cut.joins_before = outcome(op, 0) == outcome(op, -1);
        cut.joins_after = outcome(op, 0) == outcome(op, 1);
        splitting->cut = cut;
    }
    return NULL;
}

static const Expr *decide_test(const Expr *expr, void *context)
{
    const Splitting *splitting = context;
    Cut cut = {0};
    Operator op = solve_test(splitting->loop, expr, &cut);
    if (op == OP_NONE || !polynomial_same(splitting->loop->unit, cut.wide, splitting->cut.wide))
        return NULL;
    bool holds_point =
        splitting->side < 0 ? splitting->cut.joins_before : splitting->cut.joins_after;
    if (holds_point && outcome(op, 0) != outcome(op, splitting->side))
        return NULL;
    return build_boolean(splitting->loop->arena, outcome(op, splitting->side));
}

/* A store that runs over one fixed element that is read, or toward a read that runs the other way.
 */
static bool cut_between(const Counted *loop, const Expr *written, const Expr *read, Cut *cut)
{
    Polynomial own = polynomial_of_difference(loop->unit, written, NULL);
    Polynomial sum = polynomial_of_difference(loop->unit, read, written);
    int64_t direction = polynomial_take(&own, loop->counter);
    int64_t closing = -polynomial_take(&sum, loop->counter);
    if (ABS(direction) != 1 || (closing != direction && closing != 2 * direction))
        return false;
    if (direction < 0)
        polynomial_negate(&sum);
    cut->joins_before = closing != direction;
    return set_point(loop, sum, ABS(closing), cut) && !is_outside(loop, cut);
}

static bool find_read(const Expr *expr, void *context)
{
    Splitting *splitting = context;
    const Expr *store = splitting->store;
    if (splitting->cut.point || expr->kind != EXPR_ELEMENT ||
        expr->operands.count != store->operands.count ||
        !expr_equal(expr->operands.items[0], store->operands.items[0]))
        return true;
    int differing = 0, differences = 0;
    for (int i = 1; i < expr->operands.count; i++)
        if (!polynomial_same(splitting->loop->unit, expr->operands.items[i],
                             store->operands.items[i])) {
            differing = i;
            differences++;
        }
    Cut cut = {0};
    if (differences == 1 && cut_between(splitting->loop, store->operands.items[differing],
                                        expr->operands.items[differing], &cut))
        splitting->cut = cut;
    return true;
}

static bool find_store(const Stmt *stmt, void *context)
{
    Splitting *splitting = context;
    if (stmt->kind == STMT_ASSIGN && expr_strip(stmt->as.assign.target)->kind == EXPR_ELEMENT) {
        splitting->store = expr_strip(stmt->as.assign.target);
        stmt_walk_exprs(splitting->loop->body, find_read, splitting);
    }
    return !splitting->cut.point;
}

static Counted resolved(Splitting *splitting, int side, const Expr *first, const Expr *end)
{
    const Counted *loop = splitting->loop;
    Counted part = counted_narrow(loop, first, end);
    splitting->side = side;
    part.body = dead_code_decide(loop->arena, loop->body, decide_test, splitting);
    part.stmt = stmt_with_child(loop->arena, part.stmt, 0, part.body);
    return part;
}

static const Stmt *assemble(Splitting *splitting)
{
    const Counted *loop = splitting->loop;
    const Cut *cut = &splitting->cut;
    const Expr *next = build_offset(loop->arena, cut->point, 1);
    const Expr *end = cut->joins_before ? next : cut->point;
    const Stmt *before = resolved(splitting, -1, NULL, end).stmt, *at = NULL;
    if (!cut->joins_before && !cut->joins_after) {
        Counted alone = resolved(splitting, 0, NULL, NULL);
        at = counted_instance(&alone, cut->point);
    }
    return REWRITE_BLOCK(loop->arena, expr_equal(end, loop->first) ? NULL : before, at,
                         resolved(splitting, 1, cut->joins_after ? cut->point : next, NULL).stmt);
}

static void require(const Counted *loop, Guard *needs, const Expr *low, Operator op,
                    const Expr *high)
{
    int64_t a = 0, b = 0;
    if (expr_constant(low, &a) && expr_constant(high, &b) && a + (op == OP_LESS) <= b)
        return;
    const Expr *condition = build_binary(loop->arena, op, low, high);
    VECTOR_PUSH(loop->arena, &needs->conditions, condition);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const Type *type = loop.counter->type, *limit = site->stmt->as.loop.limit->type;
    if (loop.step != 1 || type_common(type, limit)->is_unsigned != type->is_unsigned ||
        limit->size > type->size)
        return pass_refuse(site, site->stmt->span, "not-normal",
                           "'%s' must have a step of 1 and a limit of its own type",
                           loop.counter->name);
    Splitting splitting = {.loop = &loop};
    if (args->values[AT].is_set) {
        const Expr *point = build_integer(loop.arena, args->values[AT].integers[0]);
        splitting.cut = (Cut){point, point, .joins_after = true};
    }
    dead_code_decide(loop.arena, loop.body, find_test, &splitting);
    if (!splitting.cut.point)
        stmt_walk(loop.body, find_store, &splitting);
    if (!splitting.cut.point)
        return rewrite_nothing_to_do(site, "has no test or dependence that changes at one point");
    Verdict verdict = pass_accept(site, assemble(&splitting), "split %s at %s", loop.counter->name,
                                  expr_describe(loop.arena, splitting.cut.point));
    require(&loop, &verdict.needs, loop.first, OP_LESS_EQUAL, splitting.cut.wide);
    require(&loop, &verdict.needs, splitting.cut.wide, loop.is_inclusive ? OP_LESS_EQUAL : OP_LESS,
            loop.limit);
    return verdict;
}

const Pass pass_split = {
    .name = "split",
    .summary = "cut a loop's range where a test of the counter or a dependence changes",
    .reach = REACH_INNERMOST,
    .parameters = {{"at", ARGUMENT_INTEGER, NULL, 0, INT32_MAX - 1, NULL,
                    "the counter's first value in the second loop; found if not given"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = i < m ? b[i] : c[i];",
    .after = "if (0 <= m && m < n) {\n    for (i = 0; i < m; i++)\n        a[i] = b[i];\n"
             "    for (i = m; i < n; i++)\n        a[i] = c[i];\n} else /* the loop as it was */",
    .propose = propose,
};

/* Peels the borders off a loop with periodic or clamped subscripts, or with tests for its ends.
 *
 * The interior is the range of the counter in which no remainder wraps, no minimum or maximum
 * clamps, and each such test has its usual outcome. Its ends are computed at run time, in 64 bits,
 * from all offsets that the inner loops will use. The iterations before and after it run the body
 * as it was, and all keep their order. Which outcome is usual is a guess, and a wrong one only
 * makes the interior short. */
#include "il/polynomial.h"
#include "rewrite/dead_code.h"
#include "rewrite/repeat/builtin.h"
#include "rewrite/repeat/steady.h"
#include "rewrite/values.h"

enum { MOST_ROUNDS = 8, MOST_TERMS = 6, LARGEST_SCALE = 16, LARGEST_NUMBER = 1 << 24 };

/* slope * counter + rest */
typedef struct {
    int64_t slope;
    Polynomial rest;
} Line;

typedef struct {
    const Counted *loop;
    Arena *arena;
    const Symbol *from, *to;
    StmtList narrowings;
    ExprList known; /* a key for each of them */
    int removed;
    bool pays; /* something was removed from the innermost loops */
} Peeling;

static bool is_number(const Expr *expr, int64_t *value)
{
    return expr_constant(expr, value) && *value > -LARGEST_NUMBER && *value < LARGEST_NUMBER;
}

static bool wraps(const Unit *unit, const Type *type)
{
    return type->is_unsigned || unit->rules.signed_overflow_wraps;
}

typedef struct {
    const Counted *loop;
    const Type *type;
} Opening;

/* Arithmetic that wraps is exact too, if all of it has one type and its result is in range. */
static bool opens(const Expr *expr, void *context)
{
    const Opening *opening = context;
    if (expr->kind == EXPR_MACRO)
        return expr_mentions(expr, opening->loop->counter);
    return expr->kind == EXPR_PAREN ||
           ((expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) &&
            expr->type->kind == TYPE_INTEGER &&
            (!wraps(opening->loop->unit, expr->type) || type_equal(expr->type, opening->type)));
}

static Line line_of(const Peeling *peeling, const Expr *expr, const Type *type)
{
    const PolynomialRules rules = {.opens = opens,
                                   .is_number = is_number,
                                   .largest_scale = LARGEST_SCALE,
                                   .context = &(Opening){peeling->loop, type}};
    Polynomial all = {0};
    polynomial_expand(peeling->arena, &all, expr, 1, &rules);
    Line line = {.rest.constant = all.constant};
    for (int i = 0; i < all.terms.count; i++)
        polynomial_add(peeling->arena, &line.rest, all.terms.items[i]);
    line.slope = polynomial_take(&line.rest, peeling->loop->counter);
    return line;
}

/* a + scale * b + constant */
static Line combine(Arena *arena, Line a, int64_t scale, Line b, int64_t constant)
{
    Polynomial all = {0};
    for (int i = 0; i < a.rest.terms.count; i++)
        polynomial_add(arena, &all, a.rest.terms.items[i]);
    for (int i = 0; i < b.rest.terms.count; i++)
        polynomial_add(arena, &all,
                       (Term){.atom = b.rest.terms.items[i].atom,
                              .scale = scale * b.rest.terms.items[i].scale});
    Line sum = {a.slope + (scale * b.slope),
                {.constant = a.rest.constant + (scale * b.rest.constant) + constant}};
    for (int i = 0; i < all.terms.count; i++)
        if (all.terms.items[i].scale)
            VECTOR_PUSH(arena, &sum.rest.terms, all.terms.items[i]);
    return sum;
}

static bool counts_outside(const Site *site, const Expr *expr)
{
    for (int i = 0; i + 1 < site->path.count; i++)
        if (site->path.items[i]->kind == STMT_LOOP &&
            expr_mentions(expr, site->path.items[i]->as.loop.counter))
            return true;
    return false;
}

/* An offset that is an outer counter makes this loop a window, whose borders are that loop's. */
static bool is_usable(const Peeling *peeling, const Position *position, Line line)
{
    bool is = ABS(line.slope) <= 1 && line.rest.terms.count <= MOST_TERMS;
    for (int i = 0; is && i < line.rest.terms.count; i++) {
        const Term *term = &line.rest.terms.items[i];
        is = term->atom->type->kind == TYPE_INTEGER && ABS(term->scale) <= LARGEST_SCALE &&
             steady_is_invariant(position, term->atom) &&
             !(expr_variable(term->atom) && counts_outside(peeling->loop->site, term->atom)) &&
             (position->is_certain || steady_can_speculate(position, term->atom));
    }
    return is;
}

/* That the sum can be computed in 64 bits; NULL if it always can. */
static const Expr *is_moderate(Arena *arena, const Polynomial *sum)
{
    const Expr *condition = NULL;
    for (int i = 0; i < sum->terms.count; i++) {
        const Expr *atom = sum->terms.items[i].atom;
        const int64_t most = INT64_C(1) << 48;
        if (atom->type->size < type_long.size)
            continue;
        condition = build_and(arena, condition,
                              build_binary(arena, OP_LESS, atom, build_integer(arena, most)));
        if (!atom->type->is_unsigned)
            condition =
                build_and(arena, condition,
                          build_binary(arena, OP_GREATER, atom, build_integer(arena, -most)));
    }
    return condition;
}

static Stmt *tighten(const Peeling *peeling, const Symbol *end, const Expr *value)
{
    Arena *arena = peeling->arena;
    return rewrite_set(arena, end,
                       build_intrinsic(arena, end == peeling->from ? INTRINSIC_MAX : INTRINSIC_MIN,
                                       build_variable(arena, end), value));
}

static bool is_new(Peeling *peeling, const Expr *limit)
{
    for (int i = 0; i < peeling->known.count; i++)
        if (expr_equal(peeling->known.items[i], limit))
            return false;
    VECTOR_PUSH(peeling->arena, &peeling->known, limit);
    return true;
}

/* Narrows the interior to where the line is not negative. */
static void require(Peeling *peeling, const Position *position, Line line)
{
    Arena *arena = peeling->arena;
    const Counted *loop = peeling->loop;
    int64_t first = 0;
    if (!line.rest.terms.count &&
        (line.slope > 0 ? is_number(loop->first, &first) : line.slope == 0) &&
        first + line.rest.constant >= 0)
        return;
    const Line limit = combine(arena, (Line){0}, line.slope > 0 ? -1 : 1, line, line.slope < 0);
    const Expr *value =
        build_convert(arena, &type_long, polynomial_build(arena, &limit.rest, &type_long));
    const Stmt *empty =
        tighten(peeling, peeling->to, build_convert(arena, &type_long, loop->first));
    const Stmt *stmt =
        line.slope ? tighten(peeling, line.slope > 0 ? peeling->from : peeling->to, value)
                   : build_if(arena, build_binary(arena, OP_LESS, value, build_integer(arena, 0)),
                              empty, NULL);
    const Expr *fits = is_moderate(arena, &limit.rest);
    if (fits)
        stmt = build_if(arena, fits, stmt, empty);
    bool is_free = !steady_levels_of(position, value).count;
    for (int i = 0; i < limit.rest.terms.count; i++)
        is_free &= steady_can_speculate(position, limit.rest.terms.items[i].atom);
    const Expr *key = build_binary(arena, OP_COMMA, build_integer(arena, line.slope), value);
    for (int i = 0; !is_free && i < position->levels.count; i++)
        key = build_binary(arena, OP_COMMA, key,
                           build_variable(arena, position->levels.items[i]->twin));
    /* A test that has been decided may be all that leads here, and only in the interior. */
    const Expr *has_interior = build_binary(arena, OP_LESS, build_variable(arena, peeling->from),
                                            build_variable(arena, peeling->to));
    if (!is_free)
        stmt = build_if(arena, has_interior, steady_loops(&position->levels, stmt), NULL);
    if (is_new(peeling, key))
        VECTOR_PUSH(arena, &peeling->narrowings, stmt);
}

/* Narrows the interior to where arithmetic in the type gives the line's value. */
static void require_exact(Peeling *peeling, const Position *position, Line line, const Type *type)
{
    if (!wraps(peeling->loop->unit, type))
        return;
    const bool is_bare = line.slope == 0
                             ? line.rest.terms.count == 1 && !line.rest.constant &&
                                   line.rest.terms.items[0].scale == 1
                             : line.slope == 1 && !line.rest.terms.count && line.rest.constant <= 0;
    if (!is_bare || line.slope || !line.rest.terms.items[0].atom->type->is_unsigned)
        require(peeling, position, line);
    if (!is_bare && type->size < type_long.size)
        require(peeling, position, combine(peeling->arena, (Line){0}, -1, line, INT32_MAX));
}

static const Expr *removed(Peeling *peeling, const Position *position, const Expr *result)
{
    peeling->removed++;
    peeling->pays |= position->depth == position->levels.count &&
                     position->depth == stmt_loop_depth(peeling->loop->body);
    return result;
}

static bool shares_atom(Line a, Line b)
{
    for (int i = 0; i < a.rest.terms.count; i++)
        for (int k = 0; k < b.rest.terms.count; k++)
            if (expr_equal(a.rest.terms.items[i].atom, b.rest.terms.items[k].atom))
                return true;
    return false;
}

/* Which end of the range a value of the counter seems to lie near: -1, 1, or 0 for neither. */
static int end_near(const Peeling *peeling, const Position *position, Line point)
{
    const Counted *loop = peeling->loop;
    const Line first = line_of(peeling, loop->first, loop->first->type);
    const Line limit = line_of(peeling, loop->limit, loop->limit->type);
    const bool has_first = shares_atom(point, first), has_limit = shares_atom(point, limit);
    if (has_first != has_limit)
        return has_limit ? 1 : -1;
    for (int i = 0; i < point.rest.terms.count; i++)
        if (!steady_levels_of(position, point.rest.terms.items[i].atom).count)
            return 0;
    if (limit.rest.terms.count)
        return -1;
    return 2 * point.rest.constant > first.rest.constant + limit.rest.constant ? 1 : -1;
}

/* A line with a slope of 1 whose value is at most half the type's range, if no part of it can
 * overflow; else NULL. */
static const Expr *spell_short(const Peeling *peeling, Line line, const Type *type)
{
    Arena *arena = peeling->arena;
    if (line.rest.terms.count > 1 || ABS(line.rest.constant) >= LARGEST_NUMBER)
        return NULL;
    const Expr *sum = build_convert(arena, type, build_variable(arena, peeling->loop->counter));
    const Term *term = line.rest.terms.count ? line.rest.terms.items : NULL;
    if (term && ABS(term->scale) != 1)
        return NULL;
    if (term)
        sum = build_binary(arena, term->scale > 0 ? OP_ADD : OP_SUBTRACT, sum,
                           build_convert(arena, type, term->atom));
    return build_offset(arena, sum, line.rest.constant);
}

static const Expr *unwrapped(Peeling *peeling, const Position *position, const Expr *expr,
                             const Expr *dividend, const Expr *divisor)
{
    Arena *arena = peeling->arena;
    const Type *type = expr->type;
    const Line whole = line_of(peeling, dividend, type), period = line_of(peeling, divisor, type);
    if (whole.slope != 1 || period.slope || !is_usable(peeling, position, whole) ||
        !is_usable(peeling, position, period))
        return NULL;
    const bool has_offset = whole.rest.constant || whole.rest.terms.count;
    if (end_near(peeling, position, period) != 1 && !(has_offset && period.rest.terms.count))
        return NULL;
    const bool adds_period = period.rest.terms.count
                                 ? shares_atom(whole, period)
                                 : 2 * whole.rest.constant > period.rest.constant;
    const Line rest = combine(arena, whole, -adds_period, period, 0);
    require_exact(peeling, position, whole, type);
    require_exact(peeling, position, period, type);
    require(peeling, position, rest);
    require(peeling, position, combine(arena, period, -1, rest, -1));
    const Expr *value = dividend->kind == EXPR_PAREN ? dividend->operands.items[0] : dividend;
    if (adds_period) {
        const Expr *short_form = spell_short(peeling, rest, type);
        value = short_form ? short_form : build_difference(arena, value, divisor);
    }
    return removed(peeling, position, build_convert(arena, type, value));
}

/* left - right, if it moves with the counter and can be computed ahead. */
static bool subtract(const Peeling *peeling, const Position *position, const Expr *pair,
                     Line *sides, Line *difference)
{
    const Expr *left = pair->operands.items[0], *right = pair->operands.items[1];
    const Type *type = type_common(left->type, right->type);
    if (type->kind != TYPE_INTEGER)
        return false;
    sides[0] = line_of(peeling, left, type);
    sides[1] = line_of(peeling, right, type);
    *difference = combine(peeling->arena, sides[0], -1, sides[1], 0);
    return ABS(difference->slope) == 1 && is_usable(peeling, position, sides[0]) &&
           is_usable(peeling, position, sides[1]);
}

static void require_exact_pair(Peeling *peeling, const Position *position, const Expr *pair,
                               const Line *sides)
{
    const Type *type = type_common(pair->operands.items[0]->type, pair->operands.items[1]->type);
    require_exact(peeling, position, sides[0], type);
    require_exact(peeling, position, sides[1], type);
}

static const Expr *unclamped(Peeling *peeling, const Position *position, const Expr *expr)
{
    Line sides[2], difference;
    if (!subtract(peeling, position, expr, sides, &difference))
        return NULL;
    const int moving = sides[0].slope == 0;
    const bool is_left_larger = (expr->as.intrinsic == INTRINSIC_MAX) == (moving == 0);
    require_exact_pair(peeling, position, expr, sides);
    require(peeling, position,
            combine(peeling->arena, (Line){0}, is_left_larger ? 1 : -1, difference, 0));
    return removed(peeling, position,
                   build_convert(peeling->arena, expr->type, expr->operands.items[moving]));
}

static const Expr *decided(Peeling *peeling, const Position *position, const Expr *test)
{
    Arena *arena = peeling->arena;
    Line sides[2], difference;
    if (!subtract(peeling, position, test, sides, &difference))
        return NULL;
    const int end =
        end_near(peeling, position, combine(arena, (Line){0}, -difference.slope, difference, 0));
    if (!end)
        return NULL;
    /* The sign that left - right has in the interior, where it may be 0 if that changes nothing. */
    const int64_t sign = -end * difference.slope;
    const Operator op = sign > 0 ? test->as.op : rewrite_mirror(test->as.op);
    const bool admits_zero = op == OP_LESS || op == OP_GREATER_EQUAL;
    require_exact_pair(peeling, position, test, sides);
    require(peeling, position, combine(arena, (Line){0}, sign, difference, admits_zero ? 0 : -1));
    return removed(
        peeling, position,
        build_boolean(arena, op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_NOT_EQUAL));
}

static const Expr *simplify(const Expr *expr, const Position *position, void *context)
{
    Peeling *peeling = context;
    const Expr *const *operands = expr->operands.items;
    if (!expr_mentions(expr, peeling->loop->counter))
        return expr;
    if (expr->kind == EXPR_BINARY && operator_compares(expr->as.op))
        return decided(peeling, position, expr);
    if (expr->type->kind != TYPE_INTEGER)
        return NULL;
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_REMAINDER)
        return unwrapped(peeling, position, expr, operands[0], operands[1]);
    if (builtin_is_called(peeling->loop->unit, expr, "modulo", 2))
        return unwrapped(peeling, position, expr, operands[1], operands[2]);
    return expr->kind == EXPR_INTRINSIC && expr->as.intrinsic <= INTRINSIC_MAX
               ? unclamped(peeling, position, expr)
               : NULL;
}

static bool moves_with_counter(const Symbol *symbol, const Expr *value, void *context)
{
    const Counted *loop = context;
    return (symbol->type->kind == TYPE_INTEGER || symbol->type->kind == TYPE_BOOLEAN) &&
           expr_mentions(value, loop->counter);
}

/* Each decided test may let a scalar be written out, and so uncover the next. */
static const Stmt *interior_of(const PassContext *context, Peeling *peeling)
{
    const Counted *loop = peeling->loop;
    const Stmt *stmt = loop->stmt;
    SymbolList replaced = {0};
    for (int round = 0, before = -1; round < MOST_ROUNDS && peeling->removed > before; round++) {
        before = peeling->removed;
        Site trial = steady_trial(loop->site, stmt);
        const Forwarded forwarded = values_forward(&trial, false, moves_with_counter, (void *)loop);
        for (int i = 0; i < forwarded.replaced.count; i++)
            symbol_list_add(loop->arena, &replaced, forwarded.replaced.items[i]);
        trial = steady_trial(loop->site, forwarded.stmt);
        const Position start = steady_start(context, &trial);
        stmt = dead_code_decide(loop->arena, steady_map(&start, simplify, peeling), NULL, NULL);
    }
    return stmt_unwrap(dead_code_remove(loop->site, stmt, &replaced))->as.loop.body;
}

static const Stmt *assemble(const Peeling *peeling, const Stmt *interior)
{
    const Counted *loop = peeling->loop;
    Arena *arena = peeling->arena;
    const Expr *first = build_convert(arena, &type_long, loop->first);
    const Expr *end =
        build_offset(arena, build_convert(arena, &type_long, loop->limit), loop->is_inclusive);
    const Expr *from = build_variable(arena, peeling->from),
               *to = build_variable(arena, peeling->to);
    StmtList items = {0};
    VECTOR_PUSH(arena, &items, build_declare(arena, peeling->from, first));
    VECTOR_PUSH(arena, &items, build_declare(arena, peeling->to, end));
    rewrite_append(arena, &items, &peeling->narrowings);
    VECTOR_PUSH(arena, &items,
                build_if(arena, build_binary(arena, OP_LESS, to, from),
                         REWRITE_BLOCK(arena, rewrite_set(arena, peeling->from, first),
                                       rewrite_set(arena, peeling->to, first)),
                         NULL));
    const Expr *cuts[2];
    for (int i = 0; i < 2; i++) {
        const Symbol *cut =
            symbol_fresh(arena, arena_printf(arena, i ? "%s_end" : "%s_start", loop->counter->name),
                         type_mutable(arena, loop->counter->type));
        VECTOR_PUSH(arena, &items,
                    build_declare(arena, cut, build_convert(arena, cut->type, i ? to : from)));
        cuts[i] = build_variable(arena, cut);
    }
    VECTOR_PUSH(arena, &items, counted_part(loop, NULL, cuts[0]));
    VECTOR_PUSH(arena, &items,
                stmt_with_child(arena, counted_part(loop, cuts[0], cuts[1]), 0, interior));
    VECTOR_PUSH(arena, &items, counted_part(loop, cuts[1], NULL));
    return counted_if_runs(loop, rewrite_block(arena, &items));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    const Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const Type *type = loop.counter->type;
    if (loop.step != 1 || (type->is_unsigned != loop.limit->type->is_unsigned &&
                           !(is_number(loop.first, &(int64_t){0}) &&
                             loop.first->kind == EXPR_INTEGER && loop.first->as.integer >= 0)))
        return pass_refuse(site, site->stmt->span, "not-normal",
                           "'%s' must have a step of 1 and a limit of its own sign",
                           loop.counter->name);
    Peeling peeling = {&loop, loop.arena, .from = symbol_fresh(loop.arena, "low", &type_long),
                       .to = symbol_fresh(loop.arena, "high", &type_long)};
    const Stmt *interior = interior_of(context, &peeling);
    if (!peeling.pays)
        return rewrite_nothing_to_do(site, "has no wrap, clamp or test that only its ends need");
    return pass_accept(site, assemble(&peeling, interior), "peeled the borders off %s",
                       loop.counter->name);
}

const Pass pass_borders = {
    .name = "borders",
    .summary = "run the interior of a range without the wraps, clamps and tests that its ends need",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[(i + 1) % n];",
    .after = "for (i = 0; i < n - 1; i++)\n    a[i] = b[i + 1];\n"
             "for (i = max(0, n - 1); i < n; i++)\n    a[i] = b[(i + 1) % n];",
    .propose = propose,
};

/* Whether stores and loads of one array keep their order when all lanes run each statement at once.
 * They do if no two iterations touch one element, or if the earlier iteration also comes first in
 * the body. */
#include "matlab/vectorizer/lanes.h"

#include "il/polynomial.h"

/* factor * counter + rest + offset */
typedef struct {
    bool is_valid;
    const Symbol *counter; /* may be NULL */
    int64_t factor, offset;
    const Expr *rest; /* fixed throughout the nest; may be NULL */
} Line;

enum { LARGEST_FACTOR = 1 << 20 };

static bool opens(const Expr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_BINARY || expr != expr_strip(expr);
}

static bool add_term(const Lanes *lanes, Line *line, const Expr *atom, int64_t factor)
{
    if (ABS(factor) > LARGEST_FACTOR || atom->kind == EXPR_RANGE || form_of(atom) == FORM_COLON)
        return false;
    if (lanes_is_fixed(lanes, atom)) {
        const Expr *term = ABS(factor) == 1
                               ? atom
                               : build_binary(lanes->arena, OP_MULTIPLY,
                                              build_integer(lanes->arena, ABS(factor)), atom);
        term = factor < 0 ? build_unary(lanes->arena, OP_NEGATE, term) : term;
        line->rest = line->rest ? build_binary(lanes->arena, OP_ADD, line->rest, term) : term;
        return true;
    }
    const Symbol *counter = expr_variable(atom);
    if (!counter || !lanes_loop_of(lanes, counter) || (line->counter && line->counter != counter))
        return false;
    line->counter = counter;
    line->factor += factor;
    return true;
}

static Line line_of(const Lanes *lanes, const Expr *subscript)
{
    const PolynomialRules rules = {
        .opens = opens, .is_number = code_is_integer, .largest_scale = LARGEST_FACTOR};
    Polynomial sum = {0};
    polynomial_expand(lanes->arena, &sum, subscript, 1, &rules);
    Line line = {.offset = sum.constant};
    for (int i = 0; i < sum.terms.count; i++)
        if (!add_term(lanes, &line, sum.terms.items[i].atom, sum.terms.items[i].scale))
            return line;
    line.is_valid = !line.counter || line.factor != 0;
    return line;
}

static bool runs_along_lane(const Lanes *lanes, const Line *line)
{
    return line->is_valid && line->counter && lanes_counter(lanes, line->counter) >= 0;
}

const Symbol *lanes_linear_counter(const Lanes *lanes, const Expr *subscript)
{
    Line line = line_of(lanes, subscript);
    return runs_along_lane(lanes, &line) ? line.counter : NULL;
}

bool lanes_is_consecutive(const Lanes *lanes, const Expr *subscript)
{
    Line line = line_of(lanes, subscript);
    int64_t step = 0;
    return runs_along_lane(lanes, &line) && ABS(line.factor) == 1 &&
           code_is_integer(lanes->loops[lanes_counter(lanes, line.counter)]->step, &step) &&
           ABS(step) == 1;
}

static bool are_parallel(const Line *a, const Line *b)
{
    return a->is_valid && b->is_valid && a->counter == b->counter && a->factor == b->factor &&
           (a->rest && b->rest ? form_equal(a->rest, b->rest) : a->rest == b->rest);
}

const Expr *lanes_distance(const Lanes *lanes, const Expr *first, const Expr *last)
{
    Arena *arena = lanes->arena;
    Line from = line_of(lanes, first), to = line_of(lanes, last);
    if (!from.is_valid || !to.is_valid || from.counter != to.counter || from.factor != to.factor)
        return NULL;
    if (are_parallel(&from, &to))
        return build_integer(arena, to.offset - from.offset);
    const Expr *rest = to.rest;
    if (from.rest && to.rest && from.rest->kind == EXPR_UNARY && from.rest->as.op == OP_NEGATE)
        rest = build_binary(arena, OP_ADD, to.rest, from.rest->operands.items[0]);
    else if (from.rest)
        rest = to.rest ? build_binary(arena, OP_SUBTRACT, to.rest, from.rest)
                       : build_unary(arena, OP_NEGATE, from.rest);
    return code_offset(arena, rest, to.offset - from.offset);
}

/* A bound on a subscript over its counter's range; NULL if the direction is not known. */
static const Expr *bound(const Lanes *lanes, const Expr *subscript, bool is_upper)
{
    const Expr *range = expr_strip(subscript);
    if (range->kind == EXPR_RANGE && range->operands.items[2]->kind == EXPR_ABSENT)
        return bound(lanes, range->operands.items[is_upper], is_upper);
    Line line = line_of(lanes, subscript);
    int64_t step = 0;
    if (!line.is_valid || !line.counter)
        return line.is_valid ? subscript : NULL;
    const Loop *loop = lanes_loop_of(lanes, line.counter);
    if (!code_is_integer(loop->step, &step))
        return NULL;
    bool rises = (step > 0) == (line.factor > 0);
    return expr_substitute(lanes->arena, subscript, line.counter,
                           rises == is_upper ? loop->limit : loop->first);
}

/* Whether the guard can evaluate it without the risk of an error. */
static bool is_harmless(const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_harmless(expr->operands.items[i]))
            return false;
    return expr->kind != EXPR_ELEMENT;
}

void lanes_require_inside(Lanes *lanes, const Expr *element)
{
    Arena *arena = lanes->arena;
    const Expr *array = element->operands.items[0];
    int rank = element->operands.count - 1;
    bool may_exist = known_has(&lanes->checks.known, array, VALUE_DEFINED) ||
                     array->as.symbol->kind != SYMBOL_LOCAL;
    checks_require_defined(&lanes->checks, array, false);
    for (int i = 1; i <= rank; i++) {
        if (form_of(element->operands.items[i]) == FORM_COLON)
            continue;
        const Expr *most = bound(lanes, element->operands.items[i], true);
        const Expr *size = rank == 1
                               ? code_call(arena, "numel", EXPRS(array))
                               : code_call(arena, "size", EXPRS(array, build_integer(arena, i)));
        if (!most || !may_exist || !is_harmless(most))
            lanes_refuse(lanes, element->span, "growth",
                         "'%s' may make its array grow; make the array before the loop",
                         lanes_describe(lanes, element));
        else if (!form_equal(most, size))
            checks_add(&lanes->checks, build_binary(arena, OP_LESS_EQUAL, most, size));
    }
}

static const Expr *subscript_of(const Touch *touch, int position)
{
    return touch->element->operands.items[position];
}

/* Whether a subscript is fixed, and no slice. */
static bool is_one_place(const Lanes *lanes, const Expr *subscript)
{
    return lanes_is_fixed(lanes, subscript) && line_of(lanes, subscript).is_valid;
}

bool lanes_is_earlier(const Lanes *lanes, const Expr *expr, const Expr *store)
{
    int moving = 0;
    int64_t step = 0;
    if (expr->kind != EXPR_ELEMENT || expr->operands.count != store->operands.count ||
        !form_equal(expr->operands.items[0], store->operands.items[0]) ||
        !code_is_integer(lanes->loops[0]->step, &step) || ABS(step) > LARGEST_FACTOR)
        return false;
    for (int i = 1; i < store->operands.count; i++) {
        const Expr *own = expr->operands.items[i], *stored = store->operands.items[i];
        const Line a = line_of(lanes, own), b = line_of(lanes, stored);
        if (is_one_place(lanes, own) && form_equal(own, stored))
            continue;
        if (!runs_along_lane(lanes, &a) || !are_parallel(&a, &b) ||
            b.offset - a.offset != a.factor * step)
            return false;
        moving++;
    }
    return moving == 1;
}

/* Whether they can be the same element only within one iteration of this lane loop. For example,
 * a(i, j) is a(j, i) only where j is i. */
static bool share_lane(const Lanes *lanes, const Touch *a, const Touch *b, int lane)
{
    int count = a->element->operands.count;
    for (int i = 1; i < count; i++) {
        Line line = line_of(lanes, subscript_of(a, i));
        if (!line.is_valid || line.counter != lanes->loops[lane]->counter)
            continue;
        for (int k = 1; k < count; k++) {
            Line other = line_of(lanes, subscript_of(b, k));
            if (are_parallel(&line, &other) && line.offset == other.offset &&
                (k == i || (is_one_place(lanes, subscript_of(a, k)) &&
                            form_equal(subscript_of(a, k), subscript_of(b, i)))))
                return true;
        }
    }
    return false;
}

/* Whether one subscript decides it: there is no dependence, or only a forward one. */
static bool is_ordered(const Lanes *lanes, const Touch *store, const Touch *other, int position)
{
    Line own = line_of(lanes, subscript_of(store, position)),
         line = line_of(lanes, subscript_of(other, position));
    int64_t apart = own.offset - line.offset, step = 0;
    if (!are_parallel(&own, &line) || apart == 0)
        return false;
    if (!own.counter)
        return true;
    if (!runs_along_lane(lanes, &own) ||
        !code_is_integer(lanes_loop_of(lanes, own.counter)->step, &step) || step == 0)
        return false;
    if (apart % (own.factor * step) != 0)
        return true;
    bool store_is_earlier = apart / (own.factor * step) > 0;
    return lanes->count == 1 && !store->is_repeated && !other->is_repeated &&
           store_is_earlier == (store->order < other->order);
}

/* A condition under which a fixed subscript is none of the values that another takes; or NULL. */
static const Expr *apart_when(const Lanes *lanes, const Expr *fixed, const Expr *other)
{
    Arena *arena = lanes->arena;
    const Expr *least = bound(lanes, other, false), *most = bound(lanes, other, true);
    int64_t a = 0, b = 0;
    if (!is_one_place(lanes, fixed) || !least || !most || form_equal(fixed, least) ||
        form_equal(fixed, most) || !is_harmless(fixed) || !is_harmless(least) ||
        !is_harmless(most) || (code_is_integer(fixed, &a) && code_is_integer(least, &b) && a >= b))
        return NULL;
    if (least == most)
        return build_binary(arena, OP_NOT_EQUAL, fixed, other);
    return build_binary(arena, OP_OR, build_binary(arena, OP_LESS, fixed, least),
                        build_binary(arena, OP_GREATER, fixed, most));
}

static bool can_reorder(Lanes *lanes, const Touch *store, const Touch *other)
{
    int count = store->element->operands.count;
    if (count != other->element->operands.count)
        return false;
    bool is_private = true;
    for (int lane = 0; lane < lanes->count; lane++)
        is_private &= share_lane(lanes, store, other, lane);
    if (is_private)
        return true;
    /* One assignment stores in the order of its subscripts, so the last iteration wins. */
    if (store == other)
        return !store->is_repeated && (lanes->is_flat || lanes_fold(lanes, store->stmt));
    for (int i = 1; i < count; i++)
        if (is_ordered(lanes, store, other, i))
            return true;
    for (int i = 1; i < count; i++) {
        const Expr *own = subscript_of(store, i), *theirs = subscript_of(other, i);
        const Expr *condition = is_one_place(lanes, own) ? apart_when(lanes, own, theirs)
                                                         : apart_when(lanes, theirs, own);
        if (condition) {
            checks_add(&lanes->checks, condition);
            return true;
        }
    }
    return false;
}

/* By how many iterations of each of two lane loops `other` reaches an element after `store` does.
 * Returns false unless that is the same for all elements. */
static bool find_distance(const Lanes *lanes, const Touch *store, const Touch *other,
                          int64_t *distance)
{
    unsigned seen = 0;
    if (store->element->operands.count != other->element->operands.count)
        return false;
    for (int i = 1; i < store->element->operands.count; i++) {
        const Expr *own = subscript_of(store, i), *theirs = subscript_of(other, i);
        const Line a = line_of(lanes, own), b = line_of(lanes, theirs);
        if (is_one_place(lanes, own) && form_equal(own, theirs))
            continue;
        const int lane = runs_along_lane(lanes, &a) ? lanes_counter(lanes, a.counter) : -1;
        if (lane < 0 || seen >> lane & 1 || !are_parallel(&a, &b) || ABS(a.factor) != 1)
            return false;
        seen |= 1U << lane;
        distance[lane] = (a.offset - b.offset) * a.factor;
    }
    return seen == 3;
}

/* Of two iterations that touch one element, the earlier must lie on an earlier diagonal. Diagonals
 * pay only if the inner loop cannot be vectorized alone. */
static bool suits_diagonals(Lanes *lanes)
{
    bool is_needed = false;
    for (int i = 0; i < lanes->touches.count; i++) {
        const Touch *store = &lanes->touches.items[i];
        if (store->is_store)
            lanes_require_inside(lanes, store->element);
        for (int k = 0; store->is_store && k < lanes->touches.count; k++) {
            const Touch *other = &lanes->touches.items[k];
            int64_t apart[2] = {0, 0};
            if (changes_root(other->element) != changes_root(store->element))
                continue;
            if (!find_distance(lanes, store, other, apart) ||
                (apart[0] != 0 && apart[0] * (apart[0] + apart[1]) <= 0))
                return false;
            is_needed |= apart[0] == 0 && apart[1] > 0;
        }
    }
    return is_needed && lanes->folds.count == 0 && !lanes->generator;
}

void lanes_check_order(Lanes *lanes)
{
    if (lanes->by_diagonals) {
        if (!suits_diagonals(lanes))
            lanes_refuse(lanes, NOWHERE, "dependence", "its diagonals depend on each other");
        return;
    }
    for (int i = 0; i < lanes->touches.count && !lanes->refusal; i++) {
        const Touch *store = &lanes->touches.items[i];
        const Symbol *array = changes_root(store->element);
        if (store->is_store && symbol_list_has(&lanes->measured, array))
            lanes_require_inside(lanes, store->element);
        for (int k = 0; store->is_store && k < lanes->touches.count; k++) {
            const Touch *other = &lanes->touches.items[k];
            if (changes_root(other->element) == array && !can_reorder(lanes, store, other))
                lanes_refuse(lanes, other->element->span, "dependence",
                             "'%s' may be the '%s' that another iteration writes",
                             lanes_describe(lanes, other->element),
                             lanes_describe(lanes, store->element));
        }
    }
}

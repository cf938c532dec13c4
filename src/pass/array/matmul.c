/* Writes an assignment with small MATMULs, TRANSPOSEs, DOT_PRODUCTs or SUMs as loops.
 *
 * A sum of a known, small length is written out, so that it stays in a register and joins the rest
 * of the assignment. Operands that are computed or transposed go into arrays of a fixed size on the
 * stack, where the compiler would use the heap. Each sum starts from zero and adds its terms in
 * order, as gfortran's own loops do. Its library does not, so the pass leaves alone, and the guard
 * leaves to the original, whatever gfortran gives to the library. */
#include "il/tidy.h"
#include "lang/language.h"
#include "rewrite/overlap.h"
#include "rewrite/repeat/builtin.h"
#include "rewrite/sections.h"

/* gfortran calls its library for a product of more than SIDE cubed terms. */
enum { SIDE = 30, MOST_WRITTEN_OUT = 24, MOST_ELEMENTS = 4096 };

/* A scalar, a vector or a matrix, by its element at the subscripts `Lowering.places`, from 1. */
typedef struct {
    const Expr *element; /* NULL if the value cannot be taken apart */
    int rank;
    const Expr *extents[2];
    bool is_stored;     /* an element is a load, and the first subscript steps along a column */
    bool is_transposed; /* a TRANSPOSE as it stands */
    bool is_mixed;      /* an element depends on others of the target */
} Value;

typedef struct {
    const Unit *unit;
    Arena *arena;
    const Stmt *stmt;
    bool keeps_bits;
    const Symbol *places[2];
    StmtList items;
    Guard needs;
    int products;
    const Expr *obstacle;
    Value shape; /* the target's, while the expression at hand must have it too */
} Lowering;

static Value lower(Lowering *lowering, const Expr *expr);

static Value give_up(Lowering *lowering, const Expr *expr)
{
    if (!lowering->obstacle)
        lowering->obstacle = expr;
    return (Value){0};
}

static const Expr *place(const Lowering *lowering, int index)
{
    return build_variable(lowering->arena, lowering->places[index]);
}

static const Expr *element_at(const Lowering *lowering, Value value, const Expr *row,
                              const Expr *column)
{
    Arena *arena = lowering->arena;
    const Symbol *spare = symbol_fresh(arena, "spare", &type_int);
    const Expr *element =
        expr_substitute(arena, value.element, lowering->places[1], build_variable(arena, spare));
    element = rewrite_substitute_expr(arena, element, lowering->places[0], row);
    return column ? rewrite_substitute_expr(arena, element, spare, column) : element;
}

static bool is_known(const Expr *extent, int64_t *value)
{
    return expr_current_value(extent, value) && *value > 0;
}

static const Expr *better_extent(const Expr *a, const Expr *b)
{
    return is_known(a, &(int64_t){0}) ? a : b;
}

/* The most that the extent can be behind the guard. */
static int64_t bound(Lowering *lowering, const Expr *extent, Operator op)
{
    int64_t most = SIDE;
    if (!is_known(extent, &most))
        most = SIDE;
    const Expr *condition =
        build_binary(lowering->arena, op, extent, build_integer(lowering->arena, most));
    if (!expr_constant(extent, &(int64_t){0}))
        VECTOR_PUSH(lowering->arena, &lowering->needs.conditions, condition);
    return most;
}

static const Stmt *count_to(const Lowering *lowering, const Symbol *counter, const Expr *extent,
                            const Stmt *body)
{
    Arena *arena = lowering->arena;
    Stmt *loop = build_loop(arena, counter, build_integer(arena, 1),
                            build_convert(arena, &type_int, extent), build_integer(arena, 1), body);
    loop->as.loop.compare = OP_LESS_EQUAL;
    loop->span = lowering->stmt->span;
    return loop;
}

/* Adds loops over the value's shape around a statement about one element. */
static void add_loops(Lowering *lowering, Value shape, const Stmt *body)
{
    Arena *arena = lowering->arena;
    for (int i = 0; i < shape.rank; i++) {
        const Symbol *counter = symbol_fresh(arena, i ? "column" : "row", &type_int);
        body = count_to(
            lowering, counter, shape.extents[i],
            stmt_substitute(arena, body, lowering->places[i], build_variable(arena, counter)));
    }
    VECTOR_PUSH(arena, &lowering->items, body);
}

/* A new variable with room for the value. */
static Value temporary(Lowering *lowering, Value value, const char *name)
{
    Arena *arena = lowering->arena;
    const Type *type = type_mutable(arena, value.element->type);
    Dimension dimensions[2] = {0};
    int64_t elements = 1;
    for (int i = 0; i < value.rank; i++) {
        const int64_t most = bound(lowering, value.extents[i], OP_LESS_EQUAL);
        dimensions[i] = (Dimension){build_integer(arena, 1), build_integer(arena, most)};
        elements *= MIN(most, MOST_ELEMENTS + 1);
    }
    if (elements > MOST_ELEMENTS)
        give_up(lowering, lowering->stmt->as.assign.value);
    const Symbol *symbol = symbol_fresh(
        arena, name, value.rank ? type_array(arena, type, dimensions, value.rank) : type);
    VECTOR_PUSH(arena, &lowering->items, build_declare(arena, symbol, NULL));
    const Expr *operands[] = {build_variable(arena, symbol), place(lowering, 0),
                              place(lowering, 1)};
    return (Value){value.rank ? build_expr(arena, EXPR_ELEMENT, type, operands, value.rank + 1)
                              : operands[0],
                   value.rank,
                   {value.extents[0], value.extents[1]},
                   .is_stored = true};
}

static Value stored(Lowering *lowering, Value value)
{
    if (value.is_stored || !value.element)
        return value;
    const Value copy = temporary(lowering, value, value.rank ? "operand" : "value");
    add_loops(lowering, value, build_assign(lowering->arena, copy.element, value.element));
    return copy;
}

static Value lower_array(Lowering *lowering, const Expr *array)
{
    Arena *arena = lowering->arena;
    Traversal traversal = {lowering->unit, sections_triplets(lowering->unit, array), {0}};
    Value value = {.rank = traversal.ranges.count, .is_stored = true};
    if (value.rank > 2 || value.rank != array->type->rank)
        return give_up(lowering, array);
    for (int i = 0; i < value.rank; i++) {
        value.extents[i] = tidy_sums(arena, sections_extent(arena, traversal.ranges.items[i]));
        traversal.ranges.items[i].first = build_integer(arena, 1);
        VECTOR_PUSH(arena, &traversal.counters, lowering->places[i]);
    }
    for (int i = 1; array->kind == EXPR_ELEMENT && i < array->operands.count; i++)
        if (overlap_may_read(lowering->unit, array->operands.items[i],
                             lowering->stmt->as.assign.target))
            return give_up(lowering, array);
    value.element = sections_element(&traversal, array);
    value.is_mixed = lowering->stmt->as.assign.target->type->rank &&
                     overlap_safe_orders(lowering->unit, lowering->stmt->as.assign.target, array) !=
                         OVERLAP_EITHER;
    return value;
}

static bool reads_target(const Lowering *lowering, Value value)
{
    return overlap_may_read(lowering->unit, value.element, lowering->stmt->as.assign.target);
}

/* The sum of a term over `counter`, for each element of the shape. */
static Value contract(Lowering *lowering, Value term, const Symbol *counter, const Expr *length)
{
    Arena *arena = lowering->arena;
    const Expr *sum = build_zero(arena, term.element->type);
    int64_t count = 0;
    lowering->products++;
    if (is_known(length, &count) && count <= MOST_WRITTEN_OUT) {
        bound(lowering, length, OP_EQUAL);
        for (int64_t k = 1; k <= count; k++) {
            const Expr *more = build_binary(
                arena, OP_ADD, sum,
                rewrite_substitute_expr(arena, term.element, counter, build_integer(arena, k)));
            sum = build_expr(arena, EXPR_PAREN, more->type, &more, 1);
        }
        term.is_mixed = reads_target(lowering, term);
        term.element = sum;
        return term;
    }
    const Value result = temporary(lowering, term, "product");
    add_loops(lowering, result, build_assign(arena, result.element, sum));
    const Stmt *update = build_assign(arena, result.element,
                                      build_binary(arena, OP_ADD, result.element, term.element));
    const int known = lowering->items.count;
    add_loops(lowering, result, update);
    lowering->items.items[known] =
        count_to(lowering, counter, length, lowering->items.items[known]);
    return result;
}

static bool is_real(Value value, int least_rank, int most_rank)
{
    return value.element && value.element->type->kind == TYPE_REAL &&
           value.element->type->size <= type_double.size && value.rank >= least_rank &&
           value.rank <= most_rank;
}

static bool goes_to_library(Lowering *lowering, Value a, Value b, const Expr *length)
{
    if (a.rank + b.rank < 4)
        return a.is_transposed || b.is_transposed;
    double terms = (double)bound(lowering, length, OP_LESS_EQUAL);
    terms *= (double)bound(lowering, a.extents[0], OP_LESS_EQUAL);
    terms *= (double)bound(lowering, b.extents[1], OP_LESS_EQUAL);
    return (a.is_transposed && b.is_transposed) || terms > SIDE * SIDE * SIDE;
}

static Value lower_operand(Lowering *lowering, const Expr *call, int operand)
{
    const Value shape = lowering->shape;
    lowering->shape = (Value){0};
    const Value value = lower(lowering, call->operands.items[operand]);
    lowering->shape = shape;
    return value;
}

static Value lower_product(Lowering *lowering, const Expr *call, bool is_dot)
{
    Arena *arena = lowering->arena;
    Value a = lower_operand(lowering, call, 1), b = lower_operand(lowering, call, 2);
    if (!is_real(a, 1, 2) || !is_real(b, 1, 2) || (a.rank + b.rank == 2) != is_dot)
        return give_up(lowering, call);
    if (lowering->shape.rank == a.rank + b.rank - 2 && a.rank == 2)
        a.extents[0] = better_extent(lowering->shape.extents[0], a.extents[0]);
    if (lowering->shape.rank == a.rank + b.rank - 2 && b.rank == 2)
        b.extents[1] = better_extent(lowering->shape.extents[a.rank - 1], b.extents[1]);
    const Expr *length = better_extent(a.extents[a.rank - 1], b.extents[0]);
    if (lowering->keeps_bits && !is_dot && goes_to_library(lowering, a, b, length))
        return give_up(lowering, call);
    a = b.rank == 2 || (a.rank == 1 && !is_dot) ? stored(lowering, a) : a;
    b = a.rank == 2 && !b.is_transposed ? stored(lowering, b) : b;
    const Symbol *counter = symbol_fresh(arena, "term", &type_int);
    const Expr *k = build_variable(arena, counter);
    const Expr *left = a.rank == 2 ? element_at(lowering, a, place(lowering, 0), k)
                                   : element_at(lowering, a, k, NULL);
    const Expr *right =
        element_at(lowering, b, k, b.rank == 2 ? place(lowering, a.rank - 1) : NULL);
    const Value term = {build_binary(arena, OP_MULTIPLY, left, right), a.rank + b.rank - 2,
                        .extents = {a.rank == 2 ? a.extents[0] : b.extents[1], b.extents[1]}};
    return contract(lowering, term, counter, length);
}

static Value lower_sum(Lowering *lowering, const Expr *call)
{
    const Value terms = lower_operand(lowering, call, 1);
    if (!is_real(terms, 1, 1))
        return give_up(lowering, call);
    const Symbol *counter = symbol_fresh(lowering->arena, "term", &type_int);
    const Expr *term = element_at(lowering, terms, build_variable(lowering->arena, counter), NULL);
    return contract(
        lowering, (Value){.element = build_expr(lowering->arena, EXPR_PAREN, term->type, &term, 1)},
        counter, terms.extents[0]);
}

static Value lower_transpose(Lowering *lowering, const Expr *call)
{
    const Value value = lower_operand(lowering, call, 1);
    if (!value.element || value.rank != 2)
        return give_up(lowering, call);
    return (Value){element_at(lowering, value, place(lowering, 1), place(lowering, 0)),
                   2,
                   {value.extents[1], value.extents[0]},
                   .is_transposed = true,
                   .is_mixed = reads_target(lowering, value)};
}

/* An operator, or an elemental function whose result has a known type. */
static Value lower_elementwise(Lowering *lowering, const Expr *expr)
{
    Arena *arena = lowering->arena;
    const int count = expr->operands.count, first = expr->kind == EXPR_CALL;
    Value *parts = ARENA_ARRAY(arena, Value, count), whole = {0};
    for (int i = first; i < count; i++) {
        parts[i] = lower(lowering, expr->operands.items[i]);
        if (!parts[i].element || (whole.rank && parts[i].rank && parts[i].rank != whole.rank))
            return give_up(lowering, expr);
        for (int d = 0; d < parts[i].rank; d++)
            whole.extents[d] = better_extent(parts[i].extents[d],
                                             whole.rank ? whole.extents[d] : parts[i].extents[d]);
        whole.rank = MAX(whole.rank, parts[i].rank);
    }
    Expr *element =
        build_expr(arena, expr->kind, expr->type->rank ? expr->type->element : expr->type,
                   expr->operands.items, count);
    element->as = expr->as;
    element->span = expr->span;
    for (int i = first; i < count; i++) {
        if (whole.rank && !parts[i].rank)
            parts[i] = stored(lowering, parts[i]);
        element->operands.items[i] = parts[i].element;
        whole.is_mixed |= parts[i].is_mixed;
    }
    if (!first && !type_is_arithmetic(element->type))
        element->type =
            expr->kind == EXPR_BINARY
                ? build_binary(arena, expr->as.op, parts[0].element, parts[1].element)->type
                : parts[0].element->type;
    whole.element = element;
    whole.is_transposed = expr->kind == EXPR_PAREN && parts[0].is_transposed;
    return type_is_arithmetic(element->type) ? whole : give_up(lowering, expr);
}

static bool is_product(const Unit *unit, const Expr *expr)
{
    return builtin_is_called(unit, expr, "matmul", 2) ||
           builtin_is_called(unit, expr, "dot_product", 2) ||
           builtin_is_called(unit, expr, "sum", 1);
}

static bool has_product(const Unit *unit, const Expr *expr)
{
    bool has = is_product(unit, expr);
    for (int i = 0; !has && i < expr->operands.count; i++)
        has = has_product(unit, expr->operands.items[i]);
    return has;
}

static Value lower(Lowering *lowering, const Expr *expr)
{
    const Unit *unit = lowering->unit;
    if (is_product(unit, expr) && !rewrite_always_evaluates(lowering->stmt, expr))
        return give_up(lowering, expr);
    if (is_product(unit, expr))
        return expr->operands.count == 2
                   ? lower_sum(lowering, expr)
                   : lower_product(lowering, expr, builtin_is_called(unit, expr, "dot_product", 2));
    if (builtin_is_called(unit, expr, "transpose", 1))
        return lower_transpose(lowering, expr);
    if (rewrite_can_hold(expr->type) && !has_product(unit, expr))
        return (Value){expr, .is_stored =
                                 (expr->kind == EXPR_INTEGER || expr->kind == EXPR_LITERAL ||
                                  expr->kind == EXPR_VARIABLE) &&
                                 !overlap_may_read(unit, expr, lowering->stmt->as.assign.target)};
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_PAREN ||
        (expr->kind == EXPR_CALL && language_is_elemental(unit, expr)))
        return lower_elementwise(lowering, expr);
    Operands operands = {0};
    sections_add_operands(unit, expr, &operands);
    const bool is_array =
        !operands.obstacle && operands.arrays.count == 1 && operands.arrays.items[0] == expr;
    return is_array && !has_product(unit, expr) ? lower_array(lowering, expr)
                                                : give_up(lowering, expr);
}

/* Assignment gives an allocatable the shape of the right side, so it must have that already. */
static void require_shape(Lowering *lowering, const Expr *target, Value own, Value value)
{
    Arena *arena = lowering->arena;
    VECTOR_PUSH(arena, &lowering->needs.conditions, sections_is_allocated(arena, target));
    for (int i = 0; i < value.rank; i++)
        VECTOR_PUSH(arena, &lowering->needs.conditions,
                    build_binary(arena, OP_EQUAL, own.extents[i], value.extents[i]));
}

static void assign(Lowering *lowering, bool may_reshape)
{
    const Expr *target = lowering->stmt->as.assign.target;
    Value own = target->type->rank ? lower(lowering, target) : (Value){.element = target};
    if (!may_reshape)
        lowering->shape = own;
    Value value = lower(lowering, lowering->stmt->as.assign.value);
    if (!value.element || !own.element || (value.rank && value.rank != own.rank)) {
        give_up(lowering, target);
        return;
    }
    if (may_reshape)
        require_shape(lowering, target, own, value);
    if (own.rank && (value.is_mixed || !value.rank)) {
        value.is_stored = false;
        value = stored(lowering, value);
    }
    for (int i = 0; i < value.rank; i++)
        own.extents[i] = better_extent(value.extents[i], own.extents[i]);
    Stmt *store = build_assign(lowering->arena, own.element, value.element);
    store->span = lowering->stmt->span;
    add_loops(lowering, own, store);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    const Unit *unit = site->unit;
    Arena *arena = unit->arena;
    const Stmt *masked = language_masked(unit, site->stmt), *stmt = masked ? masked : site->stmt;
    if (stmt->kind != STMT_ASSIGN || !has_product(unit, stmt->as.assign.value))
        return rewrite_not_applicable(site);
    if (!context->may_reassociate &&
        (!unit->language->inlines_products(unit) || rewrite_may_be_caught(site)))
        return pass_refuse(site, stmt->span, "library-rounds",
                           "the compiler may call its library here, which rounds differently; "
                           "--reassociate allows that");
    Lowering lowering = {unit, arena, stmt, !context->may_reassociate,
                         .places = {symbol_fresh(arena, "row", &type_int),
                                    symbol_fresh(arena, "column", &type_int)}};
    if (!effects_expr_is_pure(unit, stmt->as.assign.value) ||
        !effects_expr_is_pure(unit, stmt->as.assign.target) || rewrite_is_concurrent(site))
        give_up(&lowering, stmt->as.assign.value);
    else
        assign(&lowering, masked);
    if (lowering.obstacle)
        return pass_refuse(site, lowering.obstacle->span, "not-elemental",
                           "'%s' cannot be written as small loops of real numbers with the same "
                           "result",
                           expr_describe(arena, lowering.obstacle));
    Verdict verdict =
        pass_accept(site, rewrite_block(arena, &lowering.items), "wrote %s as loops",
                    lowering.products == 1 ? "a sum of products" : "sums of products");
    verdict.needs = lowering.needs;
    return verdict;
}

const Pass pass_matmul = {
    .name = "matmul",
    .summary =
        "write Fortran's small MATMUL, DOT_PRODUCT and SUM as loops without heap temporaries",
    .reach = REACH_STATEMENT,
    .before = "c = c + matmul(a(:, 1:2), b)",
    .after = "do j = 1, n\n    do i = 1, m\n"
             "        c(i,j) = c(i,j) + ((0 + a(i,1)*b(1,j)) + a(i,2)*b(2,j))\n    end do\nend do",
    .propose = propose,
};

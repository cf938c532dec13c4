/* Induction variables. An integer or pointer that every iteration moves by the same amount is
 * computed from the counter instead, which removes its loop-carried dependence. */
#include "effects/liveness.h"
#include "rewrite/counted.h"
#include "rewrite/dead_code.h"
#include "rewrite/values.h"

typedef struct {
    Arena *arena;
    const Stmt *stmt;
    StmtList before, after;
} Lifting;

static const Expr *lift_step(const Expr *expr, void *context)
{
    Lifting *lifting = context;
    Arena *arena = lifting->arena;
    bool branches = expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_OPAQUE ||
                    (expr->kind == EXPR_BINARY && expr->as.op >= OP_AND);
    if (branches)
        return expr;
    if (expr->kind != EXPR_UNARY || !operator_steps(expr->as.op))
        return NULL;
    const Expr *variable = expr->operands.items[0];
    const Symbol *symbol = expr_variable(variable);
    if (!symbol || effects_escapes(symbol) || rewrite_count(lifting->stmt, variable) != 1 ||
        (symbol->type->kind != TYPE_INTEGER && symbol->type->kind != TYPE_POINTER))
        return expr;
    Operator op = expr->as.op;
    Stmt *step = build_assign(arena, variable, build_integer(arena, 1));
    step->as.assign.op = op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
    bool is_early = op == OP_PRE_INCREMENT || op == OP_PRE_DECREMENT;
    VECTOR_PUSH(arena, is_early ? &lifting->before : &lifting->after, step);
    return variable;
}

/* Makes a statement of each ++ or -- in an assignment, as in *p++ = a[k++]. */
static const Stmt *lift_steps(const Stmt *stmt, void *arena)
{
    if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF)
        return stmt->is_directed ? stmt : NULL;
    if ((stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DECLARE) || stmt->is_directed)
        return stmt;
    Lifting lifting = {.arena = arena, .stmt = stmt};
    const Stmt *rest = stmt_map_exprs(arena, stmt, lift_step, &lifting);
    if (rest == stmt)
        return stmt;
    VECTOR_PUSH(arena, &lifting.before, rest);
    rewrite_append(arena, &lifting.before, &lifting.after);
    return build_sequence(arena, lifting.before.items, lifting.before.count);
}

/* The type in which multiples of the stride are exact, or wrap as the variable does. */
static const Type *stride_type(const Symbol *symbol)
{
    return symbol->type->is_unsigned ? symbol->type : &type_long;
}

/* Only whet's own arithmetic has this very type; the user's conversions may cut bits off. */
static bool is_exact_narrowing(const Expr *conversion)
{
    const Expr *sum = conversion->operands.items[0];
    return !sum->span.source && sum->type == &type_long;
}

/* s, if the value is the variable + s. */
static const Expr *stride_of(const Counted *loop, const Symbol *symbol, const Expr *value)
{
    Arena *arena = loop->arena;
    value = expr_strip(value);
    if (expr_variable(value) == symbol)
        return build_integer(arena, 0);
    /* What an inner loop has left: a sum that was made in a wider type. */
    if (value->kind == EXPR_CONVERT && is_exact_narrowing(value))
        return stride_of(loop, symbol, value->operands.items[0]);
    if (value->kind != EXPR_BINARY || (value->as.op != OP_ADD && value->as.op != OP_SUBTRACT) ||
        !(type_equal(value->type, symbol->type) || value->type == &type_long))
        return NULL;
    int side = value->as.op == OP_ADD && expr_mentions(value->operands.items[1], symbol);
    const Expr *term = value->operands.items[!side];
    const Expr *rest = stride_of(loop, symbol, value->operands.items[side]);
    if (!rest || term->type->kind != TYPE_INTEGER || !counted_is_invariant(loop, term))
        return NULL;
    term = speculation_widen(loop->unit, term, stride_type(symbol));
    if (!can_speculate(loop->unit, term))
        return NULL;
    if (term->kind != EXPR_INTEGER || !type_equal(term->type, &type_int))
        term = build_convert(arena, stride_type(symbol), term);
    return value->as.op == OP_ADD ? build_sum(arena, rest, term)
                                  : build_difference(arena, rest, term);
}

/* start + count * stride, in a type in which that cannot overflow. */
static const Expr *advance(Arena *arena, const Symbol *symbol, const Expr *start, const Expr *count,
                           const Expr *stride)
{
    int64_t size = 0;
    bool is_constant = expr_constant(stride, &size) && size > INT32_MIN;
    bool is_unit = is_constant && ABS(size) == 1;
    if (!is_unit || count->type->is_unsigned != symbol->type->is_unsigned)
        count = build_convert(arena, stride_type(symbol), count);
    if (is_constant && size < 0)
        return build_difference(arena, start,
                                build_product(arena, count, build_integer(arena, -size)));
    return build_sum(arena, start, build_product(arena, count, stride));
}

typedef struct {
    Arena *arena;
    const Expr *narrowed;
} Widening;

/* A subscript without the conversion to the variable's type, which never changes the value. */
static const Expr *widen(const Widening *widening, const Expr *expr)
{
    if (expr_equal(expr, widening->narrowed))
        return widening->narrowed->operands.items[0];
    if (expr->kind != EXPR_BINARY || expr->type->is_unsigned || expr->type->kind != TYPE_INTEGER ||
        (expr->as.op != OP_ADD && expr->as.op != OP_SUBTRACT && expr->as.op != OP_MULTIPLY))
        return expr;
    const Expr *left = widen(widening, expr->operands.items[0]);
    const Expr *right = widen(widening, expr->operands.items[1]);
    if (left == expr->operands.items[0] && right == expr->operands.items[1])
        return expr;
    return expr->as.op == OP_ADD ? build_sum(widening->arena, left, right)
                                 : build_binary(widening->arena, expr->as.op, left, right);
}

static const Expr *widen_subscripts(const Expr *expr, void *context)
{
    const Widening *widening = context;
    if (expr->kind != EXPR_ELEMENT)
        return NULL;
    const Expr **operands = ARENA_ARRAY(widening->arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = expr_map(widening->arena, widen(widening, expr->operands.items[i]),
                               widen_subscripts, context);
    return expr_with_operands(widening->arena, expr, operands);
}

/* The number of iterations, which is 0 if there are none; NULL if that takes a branch. */
static const Expr *trips_or_zero(const Counted *loop)
{
    if (!counted_runs(loop))
        return counted_trips(loop);
    const Type *type = loop->counter->type;
    if (ABS(loop->step) != 1 || !type_equal(loop->stmt->as.loop.limit->type, type) ||
        (loop->is_inclusive && type->is_unsigned))
        return NULL;
    Counted clamped = *loop;
    const Expr *empty =
        build_offset(loop->arena, loop->first, loop->is_inclusive ? -loop->step : 0);
    int64_t first = 0;
    if (loop->is_inclusive && !(expr_constant(loop->first, &first) && ABS(first) < INT32_MAX))
        return NULL;
    clamped.limit = build_intrinsic(loop->arena, loop->step > 0 ? INTRINSIC_MAX : INTRINSIC_MIN,
                                    loop->limit, empty);
    return counted_trips(&clamped);
}

static const Stmt *final_value(const Counted *loop, const Symbol *symbol, const Expr *stride)
{
    Arena *arena = loop->arena;
    const Expr *trips = trips_or_zero(loop);
    const Stmt *update = rewrite_set(arena, symbol,
                                     advance(arena, symbol, build_variable(arena, symbol),
                                             trips ? trips : counted_trips(loop), stride));
    return trips ? update : build_if(arena, counted_runs(loop), update, NULL);
}

typedef struct {
    const Counted *loop;
    const Stmt *body;
    StmtList starts, finals;
    SymbolList copies;
    ExprList narrowed;
    const char *names;
} Inductions;

static void substitute(Inductions *inductions, const Symbol *symbol, const Expr *stride)
{
    const Counted *loop = inductions->loop;
    Arena *arena = loop->arena;
    Type *type = arena_copy(arena, symbol->type, sizeof *type);
    type->is_restrict = false;
    const Symbol *copy = symbol_fresh(arena, arena_printf(arena, "%s_now", symbol->name), type);
    const Expr *start = values_before(loop->site, symbol);
    int64_t constant = 0;
    start = start && expr_constant(start, &constant)
                ? build_convert(arena, symbol->type, build_integer(arena, constant))
                : build_variable(arena, symbol);
    const Expr *value = advance(arena, symbol, start, counted_iteration(loop), stride);
    const Expr *narrowed = build_convert(arena, type, value);
    if (narrowed != value && !type->is_unsigned && !loop->unit->rules.signed_overflow_wraps)
        VECTOR_PUSH(arena, &inductions->narrowed, narrowed);
    VECTOR_PUSH(arena, &inductions->starts, build_declare(arena, copy, narrowed));
    VECTOR_PUSH(arena, &inductions->copies, copy);
    if (liveness_after(loop->site, symbol))
        VECTOR_PUSH(arena, &inductions->finals, final_value(loop, symbol, stride));
    inductions->body = stmt_rename(arena, inductions->body, symbol, copy);
    inductions->names = rewrite_list(arena, inductions->names, symbol->name);
}

static bool is_integer_or_copy(const Symbol *symbol, const Expr *value, void *copies)
{
    return symbol_list_has(copies, symbol) ||
           (symbol->type->kind == TYPE_INTEGER && !rewrite_is_access(expr_strip(value)));
}

static const Stmt *assemble(Inductions *inductions)
{
    const Counted *loop = inductions->loop;
    Arena *arena = loop->arena;
    StmtList items = stmt_items(arena, inductions->body), whole = {0};
    rewrite_append(arena, &inductions->starts, &items);
    Site trial =
        rewrite_trial(loop->site, rewrite_with_body(arena, loop->stmt, &inductions->starts));
    Forwarded forwarded = values_forward(&trial, false, is_integer_or_copy, &inductions->copies);
    for (int i = 0; i < inductions->copies.count; i++)
        symbol_list_add(arena, &forwarded.replaced, inductions->copies.items[i]);
    const Stmt *result = dead_code_remove(loop->site, forwarded.stmt, &forwarded.replaced);
    for (int i = 0; i < inductions->narrowed.count; i++)
        result = stmt_map_exprs(arena, result, widen_subscripts,
                                &(Widening){arena, inductions->narrowed.items[i]});
    VECTOR_PUSH(arena, &whole, result);
    rewrite_append(arena, &whole, &inductions->finals);
    return whole.count == 1 ? result : rewrite_block(arena, &whole);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Inductions inductions = {&loop,
                             .body = stmt_map(loop.arena, loop.body, lift_steps, loop.arena)};
    StmtList items = stmt_items(loop.arena, inductions.body);
    for (int i = 0; i < loop.effects.writes.count; i++) {
        const Symbol *symbol = loop.effects.writes.items[i];
        bool can_count =
            symbol->type->kind == TYPE_POINTER ||
            (symbol->type->kind == TYPE_INTEGER && symbol->type->size >= type_int.size);
        if (!can_count || symbol == loop.counter || stmt_declares(loop.body, symbol) ||
            !rewrite_is_plain(loop.unit, loop.body, symbol) ||
            (loop.effects.unknown_call && rewrite_may_be_caught(site)))
            continue;
        const Expr *next = values_rewind(loop.unit, &items, build_variable(loop.arena, symbol));
        const Expr *stride = next ? stride_of(&loop, symbol, next) : NULL;
        if (stride)
            substitute(&inductions, symbol, stride);
    }
    if (!inductions.names)
        return rewrite_nothing_to_do(site, "has no induction variable to replace");
    return pass_accept(site, assemble(&inductions), "computed %s from %s", inductions.names,
                       loop.counter->name);
}

const Pass pass_induction = {
    .name = "induction",
    .summary = "compute induction variables, integers or pointers, from the loop counter",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++) {\n    a[k] = *p++;\n    k += 2;\n}",
    .after = "for (i = 0; i < n; i++)\n    a[k + (long)i * 2] = p[i];",
    .propose = propose,
};

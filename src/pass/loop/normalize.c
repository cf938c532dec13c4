/* Normalization. A while loop that counts becomes a counted loop, with its test and its increment
 * in the header; a counted loop with another step than 1 gets a counter that runs up from 0. */
#include "effects/liveness.h"
#include "rewrite/counted.h"
#include "rewrite/values.h"

enum { STEPS };

/* A while loop, taken apart. */
typedef struct {
    const PassContext *context;
    const Site *site;
    Arena *arena;
    StmtList start, body; /* the body ends with what `next` does */
    const Expr *condition;
    bool tests_last;
} Shape;

static void add_expression(Arena *arena, StmtList *items, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    Stmt *stmt = build_stmt(arena, STMT_EVALUATE);
    stmt->as.evaluate = expr;
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_COMMA) {
        add_expression(arena, items, operands[0]);
        add_expression(arena, items, operands[1]);
        return;
    }
    if (expr->kind == EXPR_ASSIGN) {
        stmt = build_assign(arena, operands[0], operands[1]);
        stmt->as.assign.op = expr->as.op;
    } else if (expr->kind == EXPR_UNARY && operator_steps(expr->as.op) &&
               type_is_scalar(expr->type)) {
        bool rises = expr->as.op == OP_PRE_INCREMENT || expr->as.op == OP_POST_INCREMENT;
        stmt = build_assign(arena, operands[0], build_integer(arena, 1));
        stmt->as.assign.op = rises ? OP_ADD : OP_SUBTRACT;
    }
    VECTOR_PUSH(arena, items, stmt);
}

/* Header statements are rebuilt, because their text has no terminator of its own. */
static void add_header(Arena *arena, StmtList *items, const Stmt *stmt)
{
    StmtList parts = stmt ? stmt_items(arena, stmt) : (StmtList){0};
    for (int i = 0; i < parts.count; i++)
        if (parts.items[i]->kind == STMT_EVALUATE)
            add_expression(arena, items, parts.items[i]->as.evaluate);
        else
            VECTOR_PUSH(arena, items, stmt_copy(arena, parts.items[i]));
}

static const Expr *step_of(const Shape *shape, const Stmt *stmt, const Symbol *counter)
{
    if (stmt->kind != STMT_ASSIGN || rewrite_defined(stmt) != counter)
        return NULL;
    const Expr *sum = expr_strip(rewrite_stored(shape->arena, stmt));
    int64_t step = 0;
    if (sum->kind != EXPR_BINARY || (sum->as.op != OP_ADD && sum->as.op != OP_SUBTRACT) ||
        expr_variable(sum->operands.items[0]) != counter ||
        !expr_constant(sum->operands.items[1], &step) || step <= 0)
        return NULL;
    return build_integer(shape->arena, sum->as.op == OP_ADD ? step : -step);
}

/* Removes the increment from the body; what follows it must not look at the counter. */
static const Expr *take_step(Shape *shape, const Symbol *counter)
{
    StmtList *body = &shape->body;
    for (int i = body->count - 1; i >= 0; i--) {
        const Expr *step = step_of(shape, body->items[i], counter);
        Effects effects = effects_of_stmt(shape->site->unit, body->items[i]);
        if (step) {
            StmtList kept = rewrite_slice(body, 0, i),
                     rest = rewrite_slice(body, i + 1, body->count);
            rewrite_append(shape->arena, &kept, &rest);
            *body = kept;
            return step;
        }
        if (effects_may_read(shape->site->unit, &effects, counter) ||
            effects_may_write(shape->site->unit, &effects, counter))
            break;
    }
    return NULL;
}

/* Lets the counter's start sink below the others that have nothing to do with it. */
static void sink_start(Shape *shape, const Symbol *counter)
{
    const Unit *unit = shape->site->unit;
    StmtList start = {0};
    rewrite_append(shape->arena, &start, &shape->start);
    for (int i = 0; i + 1 < start.count; i++) {
        const Stmt *own = start.items[i], *other = start.items[i + 1];
        Effects first = effects_of_stmt(unit, own), second = effects_of_stmt(unit, other);
        if (rewrite_defined(own) == counter && !stmt_mentions(other, counter) &&
            effects_commute(unit, &first, &second)) {
            start.items[i] = other;
            start.items[i + 1] = own;
        }
    }
    shape->start = start;
}

/* Moves the start's last assignment into the header, or else finds or saves the first value. */
static void take_first(Shape *shape, Loop *header)
{
    const Unit *unit = shape->site->unit;
    const Symbol *counter = header->counter;
    StmtList *start = &shape->start;
    Stmt loop = {.kind = STMT_BLOCK, .as.block.items = shape->body};
    Effects effects = effects_of_stmt(unit, &loop);
    const Stmt *last = start->count ? start->items[start->count - 1] : NULL;
    bool sets = last && rewrite_defined(last) == counter;
    const Expr *first = sets           ? rewrite_stored(shape->arena, last)
                        : start->count ? NULL
                                       : values_before(shape->site, counter);
    if (first && !expr_mentions(first, counter) && effects_expr_is_pure(unit, first) &&
        effects_leave_alone(unit, &effects, first)) {
        header->first = first;
        header->declares_counter = sets && last->kind == STMT_DECLARE;
        start->count -= sets;
        return;
    }
    const Expr *value = build_variable(shape->arena, counter);
    const Symbol *saved = rewrite_temporary(shape->arena, value, "first");
    VECTOR_PUSH(shape->arena, start, build_declare(shape->arena, saved, value));
    header->first = build_variable(shape->arena, saved);
}

static Stmt *new_loop(const Shape *shape, const Loop *header)
{
    Stmt *loop = build_stmt(shape->arena, STMT_LOOP);
    loop->span = shape->site->stmt->span;
    loop->as.loop = *header;
    loop->as.loop.body = build_scope(shape->arena, shape->body.items, shape->body.count);
    return loop;
}

/* The start and the loop together, if the loop is one that other passes can count. */
static Verdict finish(Shape *shape, const Stmt *loop, const Stmt *around, const char *name)
{
    VECTOR_PUSH(shape->arena, &shape->start, around);
    const Stmt *result = REWRITE_BLOCK(shape->arena, rewrite_block(shape->arena, &shape->start));
    Site trial = rewrite_trial(shape->site, result), inner = site_find(&trial, loop);
    const Refusal *refusal = counted_loop(shape->context, &inner, COUNTED_ONLY).refusal;
    if (refusal)
        return (Verdict){.refusal = refusal};
    return pass_accept(shape->site, shape->start.count == 1 ? around : stmt_child(result, 0),
                       "made a counted loop over %s", name);
}

/* while (i-- > k): a new counter takes the values that i has before each decrement. */
static Verdict count_down(Shape *shape, const Expr *variable, Operator op, const Expr *limit)
{
    Arena *arena = shape->arena;
    const Unit *unit = shape->site->unit;
    const Symbol *symbol = expr_variable(variable);
    Stmt body = {.kind = STMT_BLOCK, .as.block.items = shape->body};
    Effects effects = effects_of_stmt(unit, &body);
    int64_t value = 0;
    bool ends = op == OP_GREATER || (op == OP_NOT_EQUAL && expr_constant(limit, &value) && !value &&
                                     !effects.unknown_call && !unit->rules.signed_overflow_wraps);
    if (!symbol || !ends || shape->tests_last || symbol->type->kind != TYPE_INTEGER ||
        expr_mentions(limit, symbol) || effects_may_write(unit, &effects, symbol) ||
        !rewrite_is_plain(unit, &body, symbol) || rewrite_may_be_caught(shape->site))
        return rewrite_not_applicable(shape->site);
    const Symbol *above = rewrite_temporary(arena, variable, "above");
    const Expr *current = build_offset(arena, build_variable(arena, above), -1);
    for (int i = 0; i < shape->body.count; i++)
        shape->body.items[i] = rewrite_substitute(arena, shape->body.items[i], symbol, current);
    const Stmt *loop = new_loop(shape, &(Loop){above, true, variable, limit,
                                               build_integer(arena, -1), .compare = OP_GREATER});
    if (!liveness_after(shape->site, symbol))
        return finish(shape, loop, loop, symbol->name);
    const Stmt *reach = build_if(arena, build_binary(arena, OP_GREATER, variable, limit),
                                 build_assign(arena, variable, limit), NULL);
    const Stmt *pass = build_assign(arena, variable, build_offset(arena, variable, -1));
    return finish(shape, loop, REWRITE_BLOCK(arena, loop, reach, pass), symbol->name);
}

/* A loop that tests last runs once even if it starts beyond its limit. */
static bool run_once(Arena *arena, Loop *header)
{
    int64_t step = 0;
    expr_constant(header->step, &step);
    bool is_strict = header->compare == OP_LESS || header->compare == OP_GREATER;
    const Type *type = header->counter->type;
    if (header->compare == OP_NOT_EQUAL || type->is_unsigned ||
        !type_equal(header->limit->type, type) || !type_equal(header->first->type, type))
        return false;
    const Expr *least = build_offset(arena, header->first, is_strict ? (step > 0 ? 1 : -1) : 0);
    header->limit =
        build_intrinsic(arena, step > 0 ? INTRINSIC_MAX : INTRINSIC_MIN, header->limit, least);
    return true;
}

/* i + c < n holds when i < n - c does, if it held at the start; else n - c may wrap. */
static Verdict count_up(Shape *shape, const Expr *left, Operator op, const Expr *limit)
{
    Arena *arena = shape->arena;
    int64_t offset = 0, step = 0, first = 0;
    bool has_offset = left->kind == EXPR_BINARY && left->as.op == OP_ADD &&
                      expr_constant(left->operands.items[1], &offset);
    Loop header = {.counter = expr_variable(has_offset ? left->operands.items[0] : left),
                   .limit = limit,
                   .compare = op};
    Shape taken = *shape;
    sink_start(&taken, header.counter);
    header.step = header.counter ? take_step(&taken, header.counter) : NULL;
    if (!header.step || header.counter->type->kind != TYPE_INTEGER)
        return rewrite_not_applicable(shape->site);
    take_first(&taken, &header);
    if (shape->tests_last && (has_offset || !run_once(arena, &header)))
        return rewrite_not_applicable(shape->site);
    if (!has_offset) {
        const Stmt *loop = new_loop(&taken, &header);
        return finish(&taken, loop, loop, header.counter->name);
    }
    expr_constant(header.step, &step);
    const Type *type = header.counter->type;
    bool is_exact = !type->is_unsigned ? !shape->site->unit->rules.signed_overflow_wraps
                                       : step == 1 && op == OP_LESS &&
                                             expr_constant(header.first, &first) && first >= 0;
    if (!is_exact || offset <= 0 || offset > INT16_MAX || first > INT16_MAX || step < 0 ||
        op == OP_NOT_EQUAL || !type_equal(type_common(left->type, limit->type), type))
        return rewrite_not_applicable(shape->site);
    header.limit = build_offset(arena, build_convert(arena, type, limit), -offset);
    const Stmt *loop = new_loop(&taken, &header);
    const Expr *runs =
        rewrite_substitute_expr(arena, shape->condition, header.counter, header.first);
    bool is_live = !header.declares_counter && liveness_after(shape->site, header.counter);
    const Stmt *skip = is_live ? rewrite_set(arena, header.counter, header.first) : NULL;
    return finish(&taken, loop, build_if(arena, runs, loop, skip), header.counter->name);
}

static Verdict count_while(const PassContext *context, const Site *site)
{
    Arena *arena = site->unit->arena;
    const While *repeat = &site->stmt->as.repeat;
    if (!repeat->condition)
        return rewrite_not_applicable(site);
    Shape shape = {context,
                   site,
                   arena,
                   .body = stmt_items(arena, repeat->body),
                   .condition = expr_strip(repeat->condition),
                   .tests_last = repeat->tests_last};
    add_header(arena, &shape.start, repeat->start);
    add_header(arena, &shape.body, repeat->next);
    const Expr *test = shape.condition;
    bool compares = test->kind == EXPR_BINARY && operator_compares(test->as.op);
    const Expr *left = compares ? expr_strip(test->operands.items[0]) : test;
    const Expr *right = compares ? test->operands.items[1] : build_integer(arena, 0);
    Operator op = compares ? test->as.op : OP_NOT_EQUAL;
    if (left->kind == EXPR_UNARY && left->as.op == OP_POST_DECREMENT)
        return count_down(&shape, left->operands.items[0], op, right);
    if (op == OP_EQUAL)
        return rewrite_not_applicable(site);
    Verdict verdict = count_up(&shape, left, op, right);
    if (!verdict.refusal || !compares || !expr_variable(right))
        return verdict;
    Verdict mirrored =
        count_up(&shape, expr_strip(right), rewrite_mirror(op), test->operands.items[0]);
    return mirrored.refusal ? verdict : mirrored;
}

static Verdict count_from_zero(const PassContext *context, const Site *site)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    if (loop.step == 1)
        return rewrite_not_applicable(site);
    Arena *arena = loop.arena;
    const Expr *trips = counted_trips(&loop);
    const Symbol *count = symbol_fresh(arena, arena_printf(arena, "%s_count", loop.counter->name),
                                       type_common(trips->type, loop.counter->type));
    const Stmt *body = counted_instance(&loop, counted_value(&loop, build_variable(arena, count)));
    Stmt *result =
        build_loop(arena, count, build_integer(arena, 0), trips, build_integer(arena, 1), body);
    result->span = site->stmt->span;
    const Stmt *whole = loop.is_live ? REWRITE_BLOCK(arena, result, counted_finish(&loop)) : result;
    return pass_accept(site, counted_if_runs(&loop, whole), "counted %s from 0 in steps of 1",
                       loop.counter->name);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    int64_t step = 0;
    if (site->stmt->kind == STMT_WHILE)
        return count_while(context, site);
    if (site->stmt->kind != STMT_LOOP || !args->values[STEPS].integers[0] ||
        (expr_constant(site->stmt->as.loop.step, &step) && step == 1))
        return rewrite_not_applicable(site);
    return count_from_zero(context, site);
}

const Pass pass_normalize = {
    .name = "normalize",
    .summary = "turn while loops into counted loops, and other steps into steps of 1",
    .reach = REACH_STATEMENT,
    .parameters = {{"steps", ARGUMENT_SWITCH, "true", 0, 0, NULL,
                    "also rewrite counted loops whose step is not 1"}},
    .before = "i = 0;\nwhile (i < n) {\n    a[i] = b[i];\n    i++;\n}",
    .after = "i = 0;\nfor (i = 0; i < n; i++)\n    a[i] = b[i];",
    .propose = propose,
};

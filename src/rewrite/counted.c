/* Counted loops. */
#include "rewrite/counted.h"

#include "base/diag.h"
#include "effects/liveness.h"
#include "model/needs.h"
#include "rewrite/dead_code.h"
#include "rewrite/sections.h"

enum { LARGEST_STEP = 1 << 16 };

static Counted refuse(const Site *site, Span span, const char *code, const char *format,
                      const char *name)
{
    g_autoptr(GString) message = g_string_new(format);
    g_string_replace(message, "NAME", name, 1);
    return (Counted){.refusal = pass_refuse(site, span, code, "%s", message->str).refusal};
}

/* A literal that is not negative means the same in every integer type. */
static const Expr *convert(Arena *arena, const Type *type, const Expr *expr)
{
    bool is_neutral =
        expr->kind == EXPR_INTEGER && expr->as.integer >= 0 && type_equal(expr->type, &type_int);
    return is_neutral ? expr : build_convert(arena, type, expr);
}

static bool heads_for_limit(const Counted *loop, Operator compare)
{
    if (compare == OP_NOT_EQUAL) {
        int64_t first = 0;
        bool wraps = loop->counter->type->is_unsigned || loop->limit->type->is_unsigned ||
                     loop->unit->rules.signed_overflow_wraps;
        bool starts_lowest = loop->step == 1 && loop->limit->type->is_unsigned &&
                             expr_constant(loop->first, &first) && first == 0;
        return ABS(loop->step) == 1 && (!wraps || starts_lowest) && !loop->effects.unknown_call;
    }
    return compare == OP_NONE ||
           (loop->step > 0 ? compare == OP_LESS || compare == OP_LESS_EQUAL
                           : compare == OP_GREATER || compare == OP_GREATER_EQUAL);
}

/* A counter that wraps in steps of a power of two never reaches its limit, nor does one of 64 bits
 * in any time that matters; with other steps the loop may wrap and still end. */
static bool may_wrap(const Counted *loop)
{
    const Type *type = loop->counter->type;
    int64_t size = ABS(loop->step), limit = 0;
    if (!type->is_unsigned && !loop->unit->rules.signed_overflow_wraps)
        return false;
    if (expr_constant(loop->limit, &limit) && limit >= size && limit < INT32_MAX - size)
        return false;
    bool may_end_inside = loop->effects.unknown_call && (size > 1 || loop->is_inclusive);
    return may_end_inside || (type->size < type_long.size && (size & (size - 1)) != 0);
}

bool counted_is_invariant(const Counted *loop, const Expr *expr)
{
    const bool keeps_shapes = !loop->effects.opaque && !loop->effects.unknown_call;
    return effects_expr_is_pure(loop->unit, expr) && !rewrite_uses_local(loop->stmt, expr) &&
           effects_leave_alone(loop->unit, &loop->effects,
                               keeps_shapes ? sections_without_shapes(loop->arena, expr) : expr);
}

/* Where a store might hit a bound only by another name, the affine model may know better. */
static bool has_fixed_bounds(const PassContext *context, const Counted *loop, unsigned demands)
{
    if (counted_is_invariant(loop, loop->first) && counted_is_invariant(loop, loop->limit))
        return true;
    const Expr *both = build_binary(loop->arena, OP_COMMA, loop->first, loop->limit);
    for (int i = 0; i < loop->effects.writes.count; i++)
        if (expr_mentions(both, loop->effects.writes.items[i]) &&
            !loop->effects.writes.items[i]->is_indirect)
            return false;
    if (!effects_expr_is_pure(loop->unit, both) || loop->unit->rules.bounds_fixed_on_entry)
        return false;
    g_autoptr(NestModel) model =
        model_build_with_calls(context->analysis, loop->site, MODEL_AS_WRITTEN);
    if (model->refusal || !model->loops.count || model->loops.items[0]->stmt != loop->stmt)
        return false;
    Guard needs = (demands & COUNTED_BY_MODEL) ? (Guard){0} : needs_guard(model);
    return guard_is_empty(&needs) && !model_refusal(model);
}

static Counted check_body(Counted loop)
{
    const Site *site = loop.site;
    const char *name = loop.counter->name;
    Effects body = effects_of_stmt(loop.unit, loop.body);
    if (body.jump || body.label)
        return refuse(site, (body.jump ? body.jump : body.label)->span, "jump",
                      "a jump may exit the loop over 'NAME' early; the pass 'structure' may help",
                      name);
    if (body.opaque)
        return refuse(site, body.opaque->span, "opaque", "NAME is in the way",
                      body.opaque->as.opaque.form);
    if (effects_may_write(loop.unit, &body, loop.counter) || loop.counter->type->is_volatile)
        return refuse(site, loop.stmt->span, "counter-changes",
                      "the body may change the counter 'NAME'", name);
    loop.is_live = !loop.stmt->as.loop.declares_counter && liveness_after(site, loop.counter);
    if (loop.is_live && rewrite_is_concurrent(site))
        return refuse(site, loop.stmt->span, "counter-live",
                      "'NAME' is read after its loop, inside a parallel one", name);
    return loop;
}

static Counted check_header(const Site *site)
{
    const Stmt *stmt = site->stmt;
    Arena *arena = site->unit->arena;
    if (stmt->kind != STMT_LOOP)
        return refuse(site, stmt->span, "not-counted",
                      "this is not a counted loop; the pass 'normalize' may make it one", "");
    const Loop *header = &stmt->as.loop;
    const Type *type = header->counter->type;
    const char *name = header->counter->name;
    if (stmt->is_directed)
        return refuse(site, stmt->span, "directive", "a directive applies to the loop over 'NAME'",
                      name);
    Counted loop = {.site = site,
                    .unit = site->unit,
                    .arena = arena,
                    .stmt = stmt,
                    .body = header->body,
                    .counter = header->counter,
                    .is_inclusive = header->compare == OP_NONE ||
                                    header->compare == OP_LESS_EQUAL ||
                                    header->compare == OP_GREATER_EQUAL,
                    .effects = effects_of_stmt(site->unit, stmt)};
    if (type->kind != TYPE_INTEGER || type->size < type_int.size ||
        header->first->type->kind != TYPE_INTEGER || header->limit->type->kind != TYPE_INTEGER)
        return refuse(site, stmt->span, "not-counted",
                      "'NAME' must be an int or wider, with integer bounds", name);
    if (!expr_constant(header->step, &loop.step) || loop.step == 0 || loop.step > LARGEST_STEP ||
        loop.step < -LARGEST_STEP)
        return refuse(site, stmt->span, "unknown-step",
                      "the step of 'NAME' is not a small constant; the pass 'specialize' may help",
                      name);
    loop.first = convert(arena, type, header->first);
    loop.limit = convert(arena, type_common(type, header->limit->type), header->limit);
    if (!heads_for_limit(&loop, header->compare) || may_wrap(&loop))
        return refuse(site, stmt->span, "may-wrap", "'NAME' may wrap around before the loop ends",
                      name);
    return loop;
}

static Counted check_copying(Counted loop, unsigned demands)
{
    loop.refusal = rewrite_copy_obstacle(loop.unit, loop.body);
    if (!loop.refusal && (!rewrite_is_plain(loop.unit, loop.body, loop.counter) ||
                          (loop.is_live && loop.effects.unknown_call)))
        return refuse(loop.site, loop.stmt->span, "counter-escapes",
                      "the body needs 'NAME' as a variable, not only its value",
                      loop.counter->name);
    if (!loop.refusal && (demands & COUNTED_TO_RESHAPE) == COUNTED_TO_RESHAPE)
        loop.refusal = rewrite_obstacle(loop.unit, loop.body);
    return loop;
}

Counted counted_loop(const PassContext *context, const Site *site, unsigned demands)
{
    if (site->stmt->kind == STMT_LOOP && site->stmt->as.loop.mode != RUN_SERIAL)
        return refuse(site, site->stmt->span, "already-parallel",
                      "the iterations over 'NAME' already run in parallel",
                      site->stmt->as.loop.counter->name);
    Counted loop = check_header(site);
    if (!loop.refusal)
        loop = check_body(loop);
    if (!loop.refusal && !has_fixed_bounds(context, &loop, demands))
        return refuse(site, site->stmt->span, "bounds-change",
                      "the bounds of 'NAME' may change while the loop runs; if they never do, copy "
                      "them to local "
                      "variables, or apply the pass 'guard' first",
                      loop.counter->name);
    return !loop.refusal && (demands & COUNTED_TO_COPY) ? check_copying(loop, demands) : loop;
}

static Operator comparison(const Counted *loop)
{
    Operator upward = loop->is_inclusive ? OP_LESS_EQUAL : OP_LESS;
    return loop->step > 0 ? upward : rewrite_mirror(upward);
}

bool counted_constant_trips(const Counted *loop, int64_t *trips)
{
    int64_t first = 0, limit = 0, span = 0;
    if (!expr_constant(loop->first, &first) || !expr_constant(loop->limit, &limit) ||
        (first < 0 && type_common(loop->first->type, loop->limit->type)->is_unsigned) ||
        (first < 0 && loop->stmt->as.loop.limit->type->is_unsigned) ||
        __builtin_sub_overflow(limit, first, &span) || span > INT32_MAX - LARGEST_STEP ||
        span < LARGEST_STEP - INT32_MAX)
        return false;
    ASSERT(loop->step != 0);
    span = (loop->step > 0 ? span : -span) - !loop->is_inclusive;
    *trips = span < 0 ? 0 : span / ABS(loop->step) + 1;
    return true;
}

bool counted_is_short(const Counted *loop)
{
    enum { MOST_UNROLLED = 16 };
    int64_t first = 0, limit = 0;
    return expr_current_value(loop->first, &first) && expr_current_value(loop->limit, &limit) &&
           (double)MAX(first, limit) - (double)MIN(first, limit) <= MOST_UNROLLED;
}

/* The limit in the type in which the header compares. */
static const Expr *typed_limit(const Counted *loop)
{
    const Type *type = type_common(loop->counter->type, loop->stmt->as.loop.limit->type);
    return type_equal(type, loop->first->type) ? loop->limit
                                               : build_convert(loop->arena, type, loop->limit);
}

const Expr *counted_runs(const Counted *loop)
{
    int64_t trips = 0;
    if (counted_constant_trips(loop, &trips) && trips > 0)
        return NULL;
    return build_binary(loop->arena, rewrite_mirror(comparison(loop)), typed_limit(loop),
                        loop->first);
}

/* Whether the whole way that the counter goes fits its type, as it does from 0 upward. */
static bool way_fits(const Counted *loop)
{
    int64_t low = 0, margin = 0;
    if (!expr_constant(loop->step > 0 ? loop->first : loop->limit, &low) || low < 0)
        return false;
    const Expr *first = expr_strip(loop->first);
    bool starts_below_top = first->kind == EXPR_BINARY && first->as.op == OP_SUBTRACT &&
                            expr_constant(first->operands.items[1], &margin) && margin > 0;
    return loop->step > 0 ||
           MIN(low, LARGEST_STEP) + starts_below_top + !loop->is_inclusive >= -loop->step;
}

/* high - low + extra, for two values in the loop's range, widened if that may not fit. */
static const Expr *distance(const Counted *loop, const Expr *high, const Expr *low, int64_t extra)
{
    Arena *arena = loop->arena;
    const Type *type = type_common(high->type, low->type);
    if (type->size < type_long.size && !type->is_unsigned && !way_fits(loop))
        high = build_convert(arena, &type_long, high);
    return build_offset(arena, build_difference(arena, high, low), extra);
}

static const Expr *divide(Arena *arena, const Expr *dividend, int64_t divisor)
{
    return divisor == 1 ? dividend
                        : build_binary(arena, OP_DIVIDE, dividend, build_integer(arena, divisor));
}

const Expr *counted_trips(const Counted *loop)
{
    Arena *arena = loop->arena;
    int64_t trips = 0, size = ABS(loop->step);
    if (counted_constant_trips(loop, &trips))
        return build_integer(arena, trips);
    const Expr *limit = typed_limit(loop);
    const Expr *high = loop->step > 0 ? limit : loop->first;
    const Expr *low = loop->step > 0 ? loop->first : limit;
    if (size == 1)
        return distance(loop, high, low, loop->is_inclusive);
    return build_offset(arena, divide(arena, distance(loop, high, low, -!loop->is_inclusive), size),
                        1);
}

const Expr *counted_value(const Counted *loop, const Expr *iterations)
{
    Arena *arena = loop->arena;
    const Expr *way = build_product(arena, iterations, build_integer(arena, ABS(loop->step)));
    const Expr *first = loop->first;
    if (first->kind == EXPR_INTEGER && way->kind != EXPR_INTEGER &&
        way->type->size < loop->counter->type->size)
        way = build_convert(arena, loop->counter->type, way);
    return convert(arena, loop->counter->type,
                   loop->step > 0 ? build_sum(arena, first, way)
                                  : build_difference(arena, first, way));
}

const Expr *counted_last(const Counted *loop)
{
    Arena *arena = loop->arena;
    if (ABS(loop->step) > 1)
        return counted_value(loop, build_offset(arena, counted_trips(loop), -1));
    return convert(arena, loop->counter->type,
                   build_offset(arena, loop->limit, loop->is_inclusive ? 0 : -loop->step));
}

const Expr *counted_iteration(const Counted *loop)
{
    Arena *arena = loop->arena;
    const Expr *counter = build_variable(arena, loop->counter);
    return divide(arena,
                  loop->step > 0 ? distance(loop, counter, loop->first, 0)
                                 : distance(loop, loop->first, counter, 0),
                  ABS(loop->step));
}

Stmt *counted_part(const Counted *loop, const Expr *first, const Expr *end)
{
    Stmt *part = stmt_copy(loop->arena, loop->stmt);
    Loop *header = &part->as.loop;
    if (first)
        header->first = first;
    if (end)
        header->limit = end;
    if (end || header->compare == OP_NOT_EQUAL)
        header->compare = loop->step > 0 ? OP_LESS : OP_GREATER;
    return part;
}

const Stmt *counted_instance(const Counted *loop, const Expr *value)
{
    const Stmt *body = expr_variable(value) == loop->counter
                           ? loop->body
                           : rewrite_substitute(loop->arena, loop->body, loop->counter, value);
    int64_t constant = 0;
    if (expr_constant(value, &constant))
        body = dead_code_decide(loop->arena, body, NULL, NULL);
    StmtList items = stmt_items(loop->arena, body);
    return rewrite_block(loop->arena, &items);
}

const Stmt *counted_if_runs(const Counted *loop, const Stmt *stmt)
{
    const Expr *runs = counted_runs(loop);
    if (!runs)
        return stmt;
    return build_if(loop->arena, runs, stmt,
                    loop->is_live ? rewrite_set(loop->arena, loop->counter, loop->first) : NULL);
}

const Stmt *counted_finish(const Counted *loop)
{
    if (!loop->is_live)
        return NULL;
    return rewrite_set(loop->arena, loop->counter,
                       build_offset(loop->arena, counted_last(loop), loop->step));
}

typedef struct {
    const Counted *loop;
    const Symbol *found;
} Leak;

static bool find_leak(const Stmt *stmt, void *context)
{
    Leak *leak = context;
    const Counted *loop = leak->loop;
    const Symbol *counter = stmt->kind == STMT_LOOP ? stmt->as.loop.counter : NULL;
    if (counter && !stmt_declares(loop->body, counter) &&
        (liveness_after(loop->site, counter) ||
         liveness_reads_first(loop->unit, loop->body, counter)))
        leak->found = counter;
    return !leak->found;
}

const Refusal *counted_leak(const Counted *loop, const SymbolList *privates)
{
    Leak leak = {.loop = loop};
    stmt_walk(loop->body, find_leak, &leak);
    for (int i = 0; i < privates->count; i++)
        if (liveness_after(loop->site, privates->items[i]))
            leak.found = privates->items[i];
    if (!leak.found)
        return NULL;
    return refusal_new(loop->arena, loop->stmt->span, "live-out",
                       "the last value of '%s' may be read after the loop", leak.found->name);
}

Counted counted_narrow(const Counted *loop, const Expr *first, const Expr *end)
{
    Counted part = *loop;
    part.stmt = counted_part(loop, first, end);
    part.first = first ? first : loop->first;
    part.limit = end ? end : loop->limit;
    part.is_inclusive = loop->is_inclusive && !end;
    return part;
}

const Expr *counted_second(const Counted *loop)
{
    return counted_value(loop, build_integer(loop->arena, 1));
}

const Stmt *counted_peel(const Counted *loop, const Stmt *rest)
{
    return counted_if_runs(loop,
                           REWRITE_BLOCK(loop->arena, counted_instance(loop, loop->first), rest));
}

Strips counted_strips(const Counted *loop, int64_t size)
{
    Arena *arena = loop->arena;
    const Symbol *strip =
        symbol_fresh(arena, arena_printf(arena, "%s_strip", loop->counter->name), &type_long);
    const Expr *start = build_variable(arena, strip);
    const Expr *trips = build_convert(arena, &type_long, counted_trips(loop));
    const Expr *end =
        build_intrinsic(arena, INTRINSIC_MIN, build_offset(arena, start, size), trips);
    return (Strips){
        build_loop(arena, strip, build_integer(arena, 0), trips, build_integer(arena, size), NULL),
        counted_value(loop, start), counted_value(loop, end)};
}

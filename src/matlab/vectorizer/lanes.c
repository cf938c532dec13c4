/* Puts a vectorized nest together: its guard, its counters, its body and its last values. */
#include "matlab/vectorizer/lanes.h"

void lanes_refuse(Lanes *lanes, Span span, const char *code, const char *format, ...)
{
    if (lanes->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(lanes->arena, format, arguments);
    va_end(arguments);
    lanes->refusal = pass_refuse(lanes->checks.site, span, code, "%s", message).refusal;
}

const char *lanes_describe(const Lanes *lanes, const Expr *expr)
{
    if (expr->is_verbatim)
        return expr_describe(lanes->arena, expr);
    GString *text = arena_string(lanes->arena);
    lanes->unit->language->print_expr(lanes->unit, expr, text);
    return text->str;
}

/* A range with fractions may round differently as an array than in a loop. */
static void require_range(Lanes *lanes, const Loop *loop, bool is_lane)
{
    const Expr *parts[] = {loop->first, loop->step, loop->limit};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        lanes_value(lanes, parts[i]);
        if (lanes_require_class(lanes, parts[i], NULL) != CLASS_DOUBLE)
            lanes_refuse(lanes, parts[i]->span, "class", "'%s' is logical, not a number",
                         lanes_describe(lanes, parts[i]));
        if (is_lane && i < 2 && expr_strip(parts[i])->kind == EXPR_LITERAL &&
            !known_has(&lanes->checks.known, parts[i], VALUE_WHOLE))
            lanes_refuse(
                lanes, parts[i]->span, "fraction",
                "'%s' takes fractional values; loop over integers and compute it from them",
                loop->counter->name);
        if (is_lane && i < 2)
            checks_require_whole(&lanes->checks, parts[i]);
    }
}

static void require_count(Lanes *lanes, const Expr *count, Operator op, int64_t limit)
{
    int64_t constant = 0;
    if (!code_is_integer(count, &constant))
        checks_add(&lanes->checks,
                   build_binary(lanes->arena, op, count, build_integer(lanes->arena, limit)));
    else if (op == OP_GREATER_EQUAL ? constant < limit : constant > limit)
        lanes_refuse(lanes, NOWHERE, "trips", "%" G_GINT64_FORMAT " iterations are too %s",
                     constant,
                     op == OP_GREATER_EQUAL ? "few to gain" : "many to hold in memory at once");
}

static const Expr *times(Arena *arena, const Expr *left, const Expr *right)
{
    int64_t a = 0, b = 0;
    if (left && code_is_integer(left, &a) && code_is_integer(right, &b))
        return build_integer(arena, CLAMP(a * b, 0, G_MAXINT32));
    return left ? build_binary(arena, OP_MULTIPLY, left, right) : right;
}

/* Each range is looked at only once the loops around it are known to run. With two values or more
 * along each dimension, no array of lanes is mistaken for one of another shape. */
static void require_trips(Lanes *lanes, const LanePlan *plan)
{
    const Expr *total = NULL;
    for (int i = 0; i < lanes->count; i++) {
        const Expr *trips = code_trips(lanes->arena, lanes->loops[i]);
        require_range(lanes, lanes->loops[i], true);
        require_count(lanes, trips, OP_GREATER_EQUAL,
                      lanes->count == 1 || lanes->by_diagonals ? plan->least_trips : 2);
        checks_settle(&lanes->checks);
        total = times(lanes->arena, total, trips);
    }
    lanes->trips = total;
    if (lanes->count > 1 && plan->least_trips > 1 << lanes->count)
        require_count(lanes, total, OP_GREATER_EQUAL, plan->least_trips);
    checks_settle(&lanes->checks);
    lanes->depth++;
    for (int i = 0; i < lanes->inner_loops.count; i++) {
        const Loop *loop = lanes->inner_loops.items[i];
        if (!lanes_cannot_fail(lanes, code_loop_range(lanes->arena, loop)))
            lanes_refuse(lanes, NOWHERE, "uneven",
                         "the range of '%s' cannot be evaluated before the nest",
                         loop->counter->name);
        require_range(lanes, loop, false);
        require_count(lanes, code_trips(lanes->arena, loop), OP_GREATER_EQUAL, 1);
    }
    lanes->depth--;
    bool draws_once =
        !lanes->draws_each || form_equal(lanes->draws_each, build_integer(lanes->arena, 1));
    require_count(lanes, draws_once ? total : times(lanes->arena, total, lanes->draws_each),
                  OP_LESS_EQUAL, plan->most_trips);
    checks_settle(&lanes->checks);
}

static const Expr *counter_of(const Lanes *lanes, int lane)
{
    return build_variable(lanes->arena, lanes->loops[lane]->counter);
}

static void start_counters(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    const Expr *one = build_integer(arena, 1), *any = code_literal(arena, "[]");
    ExprList counters = {0}, ranges = {0};
    for (int i = lanes->count - 1; i >= 0; i--) {
        VECTOR_PUSH(arena, &counters, counter_of(lanes, i));
        VECTOR_PUSH(arena, &ranges, code_loop_range(arena, lanes->loops[i]));
    }
    bool is_listed = lanes->is_flat && lanes->count > 1;
    if (is_listed)
        lanes_emit(lanes, code_row(arena, FORM_MATRIX, counters),
                   code_call(arena, "ndgrid", ranges));
    for (int i = 0; i < lanes->count; i++) {
        const Expr *range = code_loop_range(arena, lanes->loops[i]);
        lanes_emit(lanes, counter_of(lanes, i),
                   is_listed ? code_all(arena, counter_of(lanes, i))
                   : i == 0
                       ? code_form(arena, FORM_TRANSPOSE, EXPRS(range))
                       : code_call(arena, "reshape",
                                   i == 1 ? EXPRS(range, one, any) : EXPRS(range, one, one, any)));
    }
}

/* The generator gives the same numbers in the same order, many at a time. */
static void start_draws(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    if (!lanes->draws_each || form_equal(lanes->draws_each, build_integer(arena, 1)))
        return;
    lanes->draws = checks_fresh(&lanes->checks, "draws");
    lanes->drawn = checks_fresh(&lanes->checks, "drawn");
    const Expr *all =
        code_call(arena, lanes->generator, EXPRS(lanes->draws_each, lanes_size(lanes, 1).items[0]));
    lanes_emit(lanes, lanes->draws, code_form(arena, FORM_TRANSPOSE, EXPRS(all)));
    lanes_emit(lanes, lanes->drawn, build_integer(arena, 0));
}

/* Lanes that are assigned at different times share one array, and so one class. */
static void start_private(Lanes *lanes, Private *local)
{
    Arena *arena = lanes->arena;
    const Expr *variable = build_variable(arena, local->symbol);
    const char *name = local->symbol->name;
    if (!local->is_total)
        local->storage = variable;
    if (!local->is_masked || !local->storage)
        return;
    unsigned classes = lanes_require_class(lanes, variable, NULL);
    if (classes != CLASS_DOUBLE && classes != CLASS_LOGICAL)
        lanes_refuse(lanes, NOWHERE, "class",
                     "'%s' is a number in some iterations and logical in others", name);
    if (!local->is_total && !local->is_certain &&
        (local->record || summary_is_seen(lanes->checks.site, local->symbol))) {
        local->storage = checks_fresh(&lanes->checks, arena_printf(arena, "%s_all", name));
        local->last = checks_fresh(&lanes->checks, arena_printf(arena, "%s_last", name));
        lanes_emit(lanes, local->last, build_integer(arena, 0));
    }
    if (local->starts_masked && local->lie)
        lanes_emit(lanes, local->storage,
                   code_call(arena, classes == CLASS_DOUBLE ? "zeros" : "false",
                             EXPRS(build_integer(arena, 0))));
    else if (local->starts_masked)
        lanes_emit(
            lanes, local->storage,
            code_call(arena, classes == CLASS_DOUBLE ? "zeros" : "false", lanes_size(lanes, 1)));
}

static void leave_last(Lanes *lanes, const Symbol *symbol)
{
    const Expr *variable = build_variable(lanes->arena, symbol);
    const Private *local = lanes_private(lanes, symbol);
    if (summary_is_seen(lanes->checks.site, symbol))
        lanes_emit(lanes, variable,
                   local && local->lie
                       ? rows_one(lanes->arena, local, form_build(lanes->arena, FORM_END, NULL, 0))
                       : code_last(lanes->arena, variable));
}

static void leave_last_values(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    for (int i = 0; i < lanes->privates.count; i++) {
        const Private *local = &lanes->privates.items[i];
        if (local->last) {
            const Stmt *leave =
                build_assign(arena, build_variable(arena, local->symbol),
                             local->lie ? rows_one(arena, local, local->last)
                                        : code_index(arena, local->storage, EXPRS(local->last)));
            VECTOR_PUSH(
                arena, lanes->out,
                build_if(arena,
                         build_binary(arena, OP_GREATER, local->last, build_integer(arena, 0)),
                         leave, NULL));
        } else if (local->spread && !local->is_total) {
            leave_last(lanes, local->symbol);
        }
    }
    for (int i = 0; i < lanes->count; i++)
        leave_last(lanes, lanes->loops[i]->counter);
}

static void write_body(Lanes *lanes)
{
    start_draws(lanes);
    for (int i = 0; i < lanes->privates.count; i++)
        start_private(lanes, &lanes->privates.items[i]);
    lanes_write(lanes, lanes->body);
}

/* On a diagonal the two counters have a fixed sum. The last holds the last iteration alone, which
 * need not be the last to assign to a variable under a condition. */
static void write_diagonals(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    const Loop *outer = lanes->loops[0], *inner = lanes->loops[1];
    const Expr *sum = checks_fresh(&lanes->checks, "diagonal");
    const Expr *first = code_call(
        arena, "max", EXPRS(outer->first, build_binary(arena, OP_SUBTRACT, sum, inner->limit)));
    const Expr *last = code_call(
        arena, "min", EXPRS(outer->limit, build_binary(arena, OP_SUBTRACT, sum, inner->first)));
    for (int i = 0; i < 2; i++) {
        const Loop *loop = lanes->loops[i];
        if (!code_is_one(loop->step))
            lanes_refuse(lanes, NOWHERE, "dependence", "'%s' does not count in ones",
                         loop->counter->name);
        checks_require_whole(&lanes->checks, loop->limit);
        require_count(lanes, loop->first, OP_GREATER_EQUAL, 1);
    }
    StmtList *around = lanes->out, inside = {0};
    lanes->out = &inside;
    lanes->repeats++;
    lanes_emit(lanes, counter_of(lanes, 0),
               code_form(arena, FORM_TRANSPOSE, EXPRS(code_range(arena, first, last, NULL))));
    lanes_emit(lanes, counter_of(lanes, 1),
               build_binary(arena, OP_SUBTRACT, sum, counter_of(lanes, 0)));
    write_body(lanes);
    for (int i = 0; i < lanes->privates.count; i++)
        if (lanes->privates.items[i].last)
            lanes_refuse(lanes, NOWHERE, "dependence", "'%s' is assigned in some iterations only",
                         lanes->privates.items[i].symbol->name);
    lanes->out = around;
    VECTOR_PUSH(arena, around,
                code_loop(arena, sum, build_binary(arena, OP_ADD, outer->first, inner->first),
                          build_binary(arena, OP_ADD, outer->limit, inner->limit),
                          build_sequence(arena, inside.items, inside.count)));
}

static Verdict finish(Lanes *lanes, const StmtList *code)
{
    GString *summary = g_string_append(arena_string(lanes->arena), "vectorized ");
    for (int i = 0; i < lanes->count; i++)
        g_string_append_printf(summary, "%s%s", i ? ", " : "", lanes->loops[i]->counter->name);
    g_string_append(summary, lanes->by_diagonals ? " by diagonals" : "");
    if (lanes->checks.guard.flag)
        lanes->checks.guard.probe = build_sequence(lanes->arena, code->items, lanes->probe_length);
    const Stmt *fast = build_sequence(lanes->arena, code->items + lanes->probe_length,
                                      code->count - lanes->probe_length);
    return checks_accept(&lanes->checks, fields_close(lanes, fast), summary->str);
}

Verdict lanes_rewrite(const Site *site, const LanePlan *plan)
{
    StmtList code = {0};
    Lanes lanes = {.arena = site->unit->arena,
                   .unit = site->unit,
                   .checks = checks_new(site),
                   .may_reassociate = plan->may_reassociate,
                   .trips = build_integer(site->unit->arena, 1),
                   .most_elements = plan->most_trips,
                   .count = plan->loops,
                   .is_flat = plan->is_flat,
                   .by_diagonals = plan->by_diagonals,
                   .out = &code};
    const Stmt *stmt = fields_open(&lanes, site->stmt);
    lanes.changes = changes_of_stmt(site->unit, stmt);
    for (int i = 0; i < lanes.count; i++) {
        lanes.loops[i] = &stmt_unwrap(stmt)->as.loop;
        stmt = lanes.loops[i]->body;
    }
    lanes.body = lanes_normalize(&lanes, stmt);
    lanes_survey(&lanes);
    if (!lanes.refusal) {
        /* These conditions speak of the body's variables, which are checked later. */
        ExprList waiting = lanes.checks.late;
        lanes.checks.late = (ExprList){0};
        lanes.has_committed = true;
        require_trips(&lanes, plan);
        lanes.has_committed = false;
        lanes.checks.late = waiting;
        lanes_check_order(&lanes);
    }
    if (lanes.refusal)
        return (Verdict){.refusal = lanes.refusal};
    if (lanes.by_diagonals) {
        write_diagonals(&lanes);
    } else {
        start_counters(&lanes);
        write_body(&lanes);
    }
    leave_last_values(&lanes);
    return lanes.refusal ? (Verdict){.refusal = lanes.refusal} : finish(&lanes, &code);
}

/* Liveness of one variable: a backward pass over the tree, repeated to a fixed point over the
 * labels. */
#include "effects/liveness.h"

#include "base/diag.h"
#include "effects/effects.h"

/* A loop or a switch, and whether the variable is live where jumps out of it land. */
typedef struct Target Target;
struct Target {
    Target *outer;
    bool is_switch;
    bool after_break, after_continue;
    bool at_a_case, has_default;
};

typedef struct {
    Unit unit; /* a copy with a scratch arena */
    const Symbol *symbol;
    bool at_return, outside; /* live when the routine ends, and where a jump leaves the code */
    bool everywhere;         /* inside an opaque statement, whose control flow is unknown */
    GHashTable *labels, *live_labels;
    Target *targets;
    const Site *site; /* where the answer is wanted, or NULL */
    bool after_site;
} Flow;

/* How far down the site's path a statement is; OFF_PATH if it is not on it. */
enum { OFF_PATH = -1 };

static bool live_before(Flow *flow, const Stmt *stmt, int level, bool live);

static bool is_whole(const Flow *flow, const Expr *target)
{
    return expr_variable(target) == flow->symbol && !flow->symbol->is_indirect;
}

static bool reads(Flow *flow, const Expr *expr)
{
    if (!expr)
        return false;
    if (expr_mentions(expr, flow->symbol))
        return true;
    if (!effects_escapes(flow->symbol))
        return false;
    Effects effects = effects_of_expr(&flow->unit, expr);
    return effects_may_read(&flow->unit, &effects, flow->symbol);
}

static bool live_before_expr(Flow *flow, const Expr *expr, bool live);

static bool live_before_store(Flow *flow, const Expr *target, Operator op, const Expr *value,
                              bool live)
{
    if (is_whole(flow, target))
        return live_before_expr(flow, value, op != OP_NONE);
    return reads(flow, target) || live_before_expr(flow, value, live);
}

/* Whether a call surely sets the variable, which neither it nor its arguments read before. */
static bool call_overwrites(Flow *flow, const Expr *call)
{
    const Unit *unit = &flow->unit;
    if (!expr_mentions(call, flow->symbol) || flow->symbol->is_indirect)
        return false;
    const Effects effects = effects_of_expr(unit, call);
    if (effects.unknown_call || effects.reading_call)
        return false;
    const TouchList touches =
        effects_touches(unit, &(Stmt){.kind = STMT_EVALUATE, .as.evaluate = call}, false);
    bool overwrites = false;
    for (int i = 0; i < touches.count; i++) {
        const Touch *touch = &touches.items[i];
        if (!touch->is_write &&
            places_overlap(unit, effects_place(unit, touch), place_of_variable(flow->symbol)))
            return false;
        overwrites |= touch->overwrites && touch->call == call && is_whole(flow, touch->lvalue);
    }
    return overwrites;
}

static bool live_before_expr(Flow *flow, const Expr *expr, bool live)
{
    if (!expr)
        return live;
    expr = expr_strip(expr);
    const Expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_ASSIGN)
        return live_before_store(flow, operands[0], expr->as.op, operands[1], live);
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_COMMA)
        return live_before_expr(flow, operands[0], live_before_expr(flow, operands[1], live));
    if (expr->kind == EXPR_CALL && call_overwrites(flow, expr))
        return false;
    return live || reads(flow, expr);
}

/* An extent that the reader could not keep may be any integer. */
static bool reads_extents(Flow *flow, const Type *type)
{
    bool may_be_extent = flow->symbol->type->kind == TYPE_INTEGER;
    for (; type; type = type->element)
        for (int i = 0; type->kind == TYPE_ARRAY && type->dimensions && i < type->rank; i++)
            if ((may_be_extent && !type->dimensions[i].extent) ||
                reads(flow, type->dimensions[i].lower) || reads(flow, type->dimensions[i].extent))
                return true;
    return false;
}

static bool reads_own_exprs(Flow *flow, const Stmt *stmt)
{
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        if (reads(flow, stmt_expr(stmt, i)))
            return true;
    return false;
}

static bool live_before_child(Flow *flow, const Stmt *stmt, int level, int index, bool live)
{
    bool stays = level != OFF_PATH && level + 1 < flow->site->path.count &&
                 flow->site->route.items[level + 1] == index;
    return live_before(flow, stmt_child(stmt, index), stays ? level + 1 : OFF_PATH, live);
}

static bool live_before_body(Flow *flow, const Stmt *loop, int level, bool after_loop, bool live)
{
    Target target = {.outer = flow->targets, .after_break = after_loop, .after_continue = live};
    flow->targets = &target;
    live = live_before_child(flow, loop, level, stmt_child_count(loop) - 1, live);
    flow->targets = target.outer;
    return live;
}

static bool live_before_loop(Flow *flow, const Stmt *stmt, int level, bool live)
{
    const Loop *loop = &stmt->as.loop;
    const Rules *rules = &flow->unit.rules;
    bool counts = loop->counter == flow->symbol;
    bool in_bounds =
        reads(flow, loop->limit) || reads(flow, loop->step) || reads(flow, loop->worth);
    bool at_test = live || counts || (in_bounds && !rules->bounds_fixed_on_entry);
    if (live_before_body(flow, stmt, level, live, at_test) && !at_test) {
        at_test = true;
        live_before_body(flow, stmt, level, live, true);
    }
    if (counts)
        at_test = (rules->counter_stays_at_last || stmt->is_directed ||
                   symbol_list_has(&loop->privates, loop->counter)) &&
                  live; /* OpenMP's is a copy */
    return live_before_expr(flow, loop->first,
                            at_test || (in_bounds && rules->bounds_fixed_on_entry));
}

static bool live_before_round(Flow *flow, const Stmt *stmt, int level, bool live, bool at_test)
{
    const While *repeat = &stmt->as.repeat;
    if (repeat->next)
        at_test = live_before_child(flow, stmt, level, repeat->start != NULL, at_test);
    return live_before_body(flow, stmt, level, live, at_test);
}

static bool live_before_while(Flow *flow, const Stmt *stmt, int level, bool live)
{
    const While *repeat = &stmt->as.repeat;
    bool at_test = live_before_expr(flow, repeat->condition, live);
    bool at_body = live_before_round(flow, stmt, level, live, at_test);
    if (!at_test && live_before_expr(flow, repeat->condition, at_body)) {
        at_test = true;
        at_body = live_before_round(flow, stmt, level, live, true);
    }
    live = repeat->tests_last ? at_body : at_test;
    return repeat->start ? live_before_child(flow, stmt, level, 0, live) : live;
}

static bool live_before_switch(Flow *flow, const Stmt *stmt, int level, bool live)
{
    Target target = {.outer = flow->targets, .is_switch = true, .after_break = live};
    flow->targets = &target;
    live_before_child(flow, stmt, level, 0, live);
    flow->targets = target.outer;
    return live_before_expr(flow, stmt->as.choice.selector,
                            target.at_a_case || (live && !target.has_default));
}

static bool live_before_label(Flow *flow, const Stmt *stmt, bool live)
{
    if (stmt->as.label.name) {
        if (live)
            g_hash_table_add(flow->live_labels, (void *)stmt->as.label.name);
        return live;
    }
    Target *target = flow->targets;
    while (target && !target->is_switch)
        target = target->outer;
    if (!target)
        return live || flow->outside;
    target->at_a_case |= live;
    target->has_default |= stmt->as.label.cases.count == 0;
    return flow->unit.rules.switch_falls_through ? live : target->after_break;
}

static bool live_at_labels(const Flow *flow, const StringList *labels)
{
    for (int i = 0; i < labels->count; i++)
        if (g_hash_table_contains(flow->labels, labels->items[i])
                ? g_hash_table_contains(flow->live_labels, labels->items[i])
                : flow->outside)
            return true;
    return false;
}

static bool live_at_target(const Flow *flow, const Jump *jump)
{
    bool is_break = jump->kind == JUMP_BREAK;
    int levels = jump->levels;
    for (const Target *target = flow->targets; target; target = target->outer) {
        bool counts = !target->is_switch || (is_break && flow->unit.rules.switch_falls_through);
        if (counts && levels-- == 0)
            return is_break ? target->after_break : target->after_continue;
    }
    return flow->outside;
}

static bool live_after_jump(const Flow *flow, const Jump *jump)
{
    switch (jump->kind) {
    case JUMP_BREAK:
    case JUMP_CONTINUE:
        return live_at_target(flow, jump);
    case JUMP_GOTO:
        if (jump->labels.count == 0)
            return flow->outside || g_hash_table_size(flow->live_labels) > 0;
        return live_at_labels(flow, &jump->labels);
    case JUMP_RETURN:
    case JUMP_STOP:
        return flow->at_return;
    }
    UNREACHABLE();
}

bool liveness_runs_once(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_ASSOCIATE);
}

/* It may jump out, and its bodies may start, stop and repeat anywhere, so nothing in them kills the
 * value. */
static bool live_before_opaque(Flow *flow, const Stmt *stmt, int level, bool live)
{
    if (stmt->as.opaque.is_inert)
        return live || reads_own_exprs(flow, stmt);
    if (liveness_runs_once(stmt))
        return live_before_child(flow, stmt, level, 0, live) || reads_own_exprs(flow, stmt);
    /* A variable that lives and dies within one body is none of its concern. */
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        const Stmt *body = stmt_child(stmt, i);
        if (body->kind == STMT_BLOCK && body->as.block.is_scope && flow->symbol->is_generated &&
            stmt_declares(body, flow->symbol))
            return live_before_child(flow, stmt, level, i, false);
    }
    live = live || flow->at_return || live_at_labels(flow, &stmt->as.opaque.labels) ||
           effects_escapes(flow->symbol) || stmt_mentions(stmt, flow->symbol);
    for (const Target *target = flow->targets; target; target = target->outer)
        live |= target->after_break || target->after_continue;
    bool everywhere = flow->everywhere;
    for (int round = 0; round < 2; round++) {
        flow->everywhere = everywhere || live;
        for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
            live |= live_before_child(flow, stmt, level, i, live);
        if (flow->everywhere || !live)
            break;
    }
    flow->everywhere = everywhere;
    return live;
}

static bool live_before_guard(Flow *flow, const Stmt *stmt, int level, bool live)
{
    const Guard *guard = &stmt->as.guard;
    int fast = guard->probe != NULL;
    bool before = live_before_child(flow, stmt, level, fast, live);
    before |= live_before_child(flow, stmt, level, fast + 1, live);
    if (guard->probe)
        before |= live_before_child(flow, stmt, level, 0, before || guard->flag == flow->symbol);
    for (int i = 0; i < guard->buffers.count; i++)
        before |= reads_extents(flow, guard->buffers.items[i]->type);
    return before || reads_own_exprs(flow, stmt);
}

static bool live_before_declare(Flow *flow, const Stmt *stmt, bool live)
{
    const Symbol *symbol = stmt->as.declare.symbol;
    bool is_new = symbol == flow->symbol && symbol->kind == SYMBOL_LOCAL && !symbol->is_indirect;
    return reads_extents(flow, symbol->type) ||
           live_before_expr(flow, stmt->as.declare.value, live && !is_new);
}

static bool live_before_if(Flow *flow, const Stmt *stmt, int level, bool live)
{
    bool then = live_before_child(flow, stmt, level, 0, live);
    if (stmt->as.branch.otherwise)
        live = live_before_child(flow, stmt, level, 1, live);
    return live_before_expr(flow, stmt->as.branch.condition, then || live);
}

static bool live_before_kind(Flow *flow, const Stmt *stmt, int level, bool live)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return live_before_store(flow, stmt->as.assign.target, stmt->as.assign.op,
                                 stmt->as.assign.value, live);
    case STMT_EVALUATE:
        return live_before_expr(flow, stmt->as.evaluate, live);
    case STMT_DECLARE:
        return live_before_declare(flow, stmt, live);
    case STMT_BLOCK:
        for (int i = stmt->as.block.items.count - 1; i >= 0; i--)
            live = live_before_child(flow, stmt, level, i, live);
        return live;
    case STMT_LOOP:
        return live_before_loop(flow, stmt, level, live);
    case STMT_WHILE:
        return live_before_while(flow, stmt, level, live);
    case STMT_IF:
        return live_before_if(flow, stmt, level, live);
    case STMT_SWITCH:
        return live_before_switch(flow, stmt, level, live);
    case STMT_LABEL:
        return live_before_label(flow, stmt, live);
    case STMT_JUMP:
        return reads(flow, stmt->as.jump.value) || (live && stmt->as.jump.may_fall) ||
               live_after_jump(flow, &stmt->as.jump);
    case STMT_GUARD:
        return live_before_guard(flow, stmt, level, live);
    case STMT_OPAQUE:
        return live_before_opaque(flow, stmt, level, live);
    }
    UNREACHABLE();
}

static bool live_before(Flow *flow, const Stmt *stmt, int level, bool live)
{
    live |= flow->everywhere;
    if (level != OFF_PATH && level == flow->site->path.count - 1)
        flow->after_site |= live;
    return live_before_kind(flow, stmt, level, live) || flow->everywhere;
}

static bool collect_label(const Stmt *stmt, void *labels)
{
    if (stmt->kind == STMT_LABEL && stmt->as.label.name)
        g_hash_table_add(labels, (void *)stmt->as.label.name);
    return true;
}

static bool solve(Flow *flow, const Stmt *stmt, bool live)
{
    Arena *scratch = flow->unit.arena = arena_new();
    flow->labels = arena_string_table(scratch);
    flow->live_labels = arena_string_table(scratch);
    stmt_walk(stmt, collect_label, flow->labels);
    bool before = false;
    guint known = 0;
    do {
        known = g_hash_table_size(flow->live_labels);
        before = live_before(flow, stmt, flow->site ? 0 : OFF_PATH, live);
    } while (known != g_hash_table_size(flow->live_labels));
    arena_free(scratch);
    return before;
}

static bool find_object(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt_hides_declaration(stmt);
    return !*(bool *)found;
}

bool liveness_after(const Site *site, const Symbol *symbol)
{
    bool has_destructor = false; /* which may read it wherever a scope ends */
    if (effects_escapes(symbol))
        stmt_walk(site->path.items[0], find_object, &has_destructor);
    if (has_destructor || symbol->type->is_volatile || symbol->is_indirect || symbol->overlay)
        return true;
    bool outlives =
        symbol->kind == SYMBOL_GLOBAL || symbol->is_seen_after || symbol == site->routine->result;
    Flow flow = {.unit = *site->unit,
                 .symbol = symbol,
                 .at_return = outlives,
                 .outside = true,
                 .site = site};
    solve(&flow, site->path.items[0], outlives);
    return flow.after_site;
}

bool liveness_reads_first(const Unit *unit, const Stmt *stmt, const Symbol *symbol)
{
    return solve(&(Flow){.unit = *unit, .symbol = symbol}, stmt, false);
}

bool liveness_overwrites(const Unit *unit, const Stmt *body, const Symbol *symbol)
{
    return !solve(&(Flow){.unit = *unit, .symbol = symbol, .at_return = true, .outside = true},
                  body, true);
}

/* Running fewer time steps of a long nest. A time loop is an outermost loop whose counter is in no
 * assignment's target: each step sweeps the same data, so fewer steps behave like more. */
#include "tune/replay/shorten.h"

#include "il/build.h"

#include <string.h>

/* Enough steps for tiles in time to pay as they would in full, unless so many take too long. */
enum { ENOUGH_STEPS = 32, LEAST_STEPS = 8 };
static const double wanted_seconds = 0.25, most_seconds = 1;

typedef struct {
    Arena *arena;
    const Expr *wanted;
    int count;
    int64_t value;
} Finder;

static bool is_leaf(const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE || (expr->kind == EXPR_MACRO && expr->span.source &&
                                           expr_strip(expr)->kind == EXPR_INTEGER);
}

static bool is_same_leaf(const Expr *a, const Expr *b)
{
    if (a->kind != b->kind || !is_leaf(a))
        return false;
    if (a->kind == EXPR_VARIABLE)
        return a->as.symbol == b->as.symbol;
    int length = a->span.end - a->span.begin;
    return length == b->span.end - b->span.begin &&
           memcmp(a->span.source->text + a->span.begin, b->span.source->text + b->span.begin,
                  (size_t)length) == 0;
}

static bool count_uses(const Expr *expr, void *context)
{
    Finder *finder = context;
    finder->count += is_same_leaf(expr, finder->wanted);
    return true;
}

static bool count_in_targets(const Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_ASSIGN)
        expr_walk(stmt->as.assign.target, count_uses, context);
    return true;
}

/* The name in a limit of the form NAME, NAME + 1 or NAME - 1. */
static const Expr *limit_leaf(const Expr *limit)
{
    int64_t offset = 0;
    while (!is_leaf(limit)) {
        bool is_sum = limit->kind == EXPR_BINARY &&
                      (limit->as.op == OP_ADD || limit->as.op == OP_SUBTRACT) &&
                      expr_constant(limit->operands.items[1], &offset);
        if (!is_sum && limit->kind != EXPR_PAREN && limit->kind != EXPR_MACRO)
            return NULL;
        limit = limit->operands.items[0];
    }
    return limit;
}

static const Expr *time_steps(const Site *site, const Loop *loop)
{
    int64_t first = 0;
    int64_t step = 0;
    const Expr *leaf = limit_leaf(loop->limit);
    if (!leaf || !expr_constant(loop->first, &first) || first > 2 || first < 0 ||
        !expr_constant(loop->step, &step) || step != 1 || stmt_loop_depth(loop->body) == 0)
        return NULL;
    Finder uses = {.wanted = leaf};
    stmt_walk_exprs(site->stmt, count_uses, &uses);
    Finder targets = {.wanted = build_variable(site->unit->arena, loop->counter)};
    stmt_walk(loop->body, count_in_targets, &targets);
    return uses.count == 1 && targets.count == 0 ? leaf : NULL;
}

static int64_t value_of(const Expr *leaf, const Interface *interface, const Slot *slots)
{
    for (int i = 0; i < interface->variables.count; i++)
        if (interface->variables.items[i].symbol == expr_variable(leaf))
            return leaf->type->kind == TYPE_INTEGER && !(slots[i].flags & DATA_OBJECT)
                       ? interface_slot_integer(&slots[i])
                       : 0;
    int64_t value = 0;
    return expr_current_value(leaf, &value) ? value : 0;
}

Shortening shorten_find(const Site *site, const Interface *interface, const Slot *slots,
                        double seconds)
{
    StmtList items = stmt_items(site->unit->arena, site->stmt);
    for (int i = 0; i < items.count; i++) {
        const Stmt *item = items.items[i];
        const Expr *steps = item->kind == STMT_LOOP ? time_steps(site, &item->as.loop) : NULL;
        double full = steps ? (double)value_of(steps, interface, slots) : 0;
        const double least = CLAMP(full * most_seconds / seconds, LEAST_STEPS, ENOUGH_STEPS);
        double fewer = MAX(full * wanted_seconds / seconds, least);
        if (2 * fewer <= full)
            return (Shortening){steps, (int64_t)fewer};
    }
    return (Shortening){0};
}

static const Expr *replace_steps(const Expr *expr, void *context)
{
    const Finder *finder = context;
    if (!is_same_leaf(expr, finder->wanted))
        return NULL;
    return build_convert(finder->arena, expr->type, build_integer(finder->arena, finder->value));
}

Site shorten_apply(const Site *site, const Shortening *shortening)
{
    Arena *arena = site->unit->arena;
    Finder finder = {.arena = arena, .wanted = shortening->steps, .value = shortening->value};
    return unit_replace(site, stmt_map_exprs(arena, site->stmt, replace_steps, &finder));
}

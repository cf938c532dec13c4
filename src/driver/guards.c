/* Guards: gives a replacement the run-time checks and buffers that it relies on. */
#include "driver/guards.h"

#include "effects/effects.h"
#include "il/build.h"
#include "rewrite/rewrite.h"

/* A site, and the guard above it that its needs may join. */
typedef struct {
    const Site *site;
    int level; /* of the guard, in the site's path */
    const Guard *guard;
    bool is_whole;   /* the site is all of the fast branch */
    bool is_reached; /* every run of the fast branch gets to the site */
    bool crosses_parallel_loop;
    Effects fast;
} Join;

static bool is_operator(const Expr *expr, Operator op)
{
    return (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) && expr->as.op == op;
}

/* Whether evaluating `whole` is sure to evaluate `part`. */
static bool evaluates(const Expr *whole, bool located, const Expr *part)
{
    if (!located && expr_equal(whole, part))
        return true;
    bool is_lazy =
        whole->kind == EXPR_CONDITIONAL || is_operator(whole, OP_OR) || is_operator(whole, OP_AND);
    for (int i = 0; i < (is_lazy ? 1 : whole->operands.count); i++)
        if (evaluates(whole->operands.items[i], speculation_only_locates(whole, located, i), part))
            return true;
    return false;
}

static bool guard_evaluates(const Expr *part, const void *context)
{
    const Guard *guard = context;
    for (int i = 0; i < guard->conditions.count; i++)
        if (evaluates(guard->conditions.items[i], false, part))
            return true;
    return false;
}

static bool can_run_at_guard(const Join *join, const Expr *expr)
{
    return join->is_reached ||
           can_speculate_given(join->site->unit, expr, guard_evaluates, join->guard);
}

static bool can_move(const Join *join, const Expr *expr)
{
    return !rewrite_uses_local(join->site->path.items[join->level], expr) &&
           (join->is_whole || (effects_leave_alone(join->site->unit, &join->fast, expr) &&
                               can_run_at_guard(join, expr)));
}

static bool has_condition(const Guard *guard, const Expr *condition)
{
    for (int i = 0; i < guard->conditions.count; i++)
        if (expr_equal(guard->conditions.items[i], condition))
            return true;
    return false;
}

static bool can_move_buffer(const Join *join, const Symbol *buffer)
{
    bool can = !join->crosses_parallel_loop;
    for (int i = 0; can && i < buffer->type->rank; i++) {
        const Dimension *dimension = &buffer->type->dimensions[i];
        can = (!dimension->lower || can_move(join, dimension->lower)) &&
              (!dimension->extent || can_move(join, dimension->extent));
    }
    return can;
}

static bool may_not_end(const Unit *unit, const Stmt *stmt)
{
    Effects effects = effects_of_stmt(unit, stmt);
    return effects.jump || effects.unknown_call || effects.opaque || effects.label;
}

/* Looks at what lies between the guard and the site. */
static void survey(Join *join)
{
    const Site *site = join->site;
    join->is_whole = join->is_reached = true;
    for (int level = join->level + 1; level < site->path.count - 1; level++) {
        const Stmt *stmt = site->path.items[level];
        join->crosses_parallel_loop |=
            stmt->is_directed || (stmt->kind == STMT_LOOP && stmt->as.loop.mode != RUN_SERIAL);
        join->is_reached &= stmt->kind == STMT_BLOCK;
        join->is_whole &= stmt->kind == STMT_BLOCK && stmt->as.block.items.count == 1;
        for (int i = 0; join->is_reached && i < site->route.items[level + 1]; i++)
            join->is_reached = !may_not_end(site->unit, stmt_child(stmt, i));
    }
    join->fast = effects_of_stmt(site->unit, join->guard->fast);
}

/* The level of the guard that the needs can join, or -1. What a probe finds holds only for the
 * statement that it was made for. */
static int joinable_level(const Site *site, const Guard *needs)
{
    Join join = {.site = site, .level = site->path.count - 2};
    while (join.level >= 0 && site->path.items[join.level]->kind != STMT_GUARD)
        join.level--;
    if (join.level < 0 || needs->probe || needs->apart.count)
        return -1;
    join.guard = &site->path.items[join.level]->as.guard;
    survey(&join);
    bool can = true;
    for (int i = 0; can && i < needs->conditions.count; i++)
        can = can_move(&join, needs->conditions.items[i]);
    for (int i = 0; can && i < needs->buffers.count; i++)
        can = can_move_buffer(&join, needs->buffers.items[i]);
    return can ? join.level : -1;
}

static bool find_unique(const Stmt *stmt, void *found)
{
    if ((stmt->kind == STMT_LABEL && stmt->as.label.name) ||
        (stmt->kind == STMT_DECLARE && stmt->as.declare.symbol->kind == SYMBOL_GLOBAL))
        *(const Stmt **)found = stmt;
    return true;
}

const Refusal *guards_check(const Site *site, const Verdict *verdict)
{
    Arena *arena = site->unit->arena;
    if (joinable_level(site, &verdict->needs) >= 0)
        return NULL;
    const Stmt *unique = NULL;
    stmt_walk(verdict->replacement, find_unique, (void *)&unique);
    if (unique)
        return refusal_new(arena, unique->span, "cannot-guard",
                           "needs a run-time check with a second copy of the code, but this %s "
                           "cannot be duplicated",
                           unique->kind == STMT_LABEL ? "label" : "static variable");
    if (site->path.count == 1)
        return NULL;
    StmtList items = stmt_items(arena, site->stmt);
    for (int i = 0; i < items.count; i++) {
        const Stmt *item = items.items[i];
        if (item->kind == STMT_DECLARE && site_mentions_beside(site, item->as.declare.symbol))
            return refusal_new(arena, item->span, "cannot-guard",
                               "needs a run-time check, which would hide '%s' from later code; "
                               "declare it above the loops",
                               item->as.declare.symbol->name);
    }
    return NULL;
}

static void add_needs(Arena *arena, Guard *guard, const Guard *needs)
{
    for (int i = 0; i < needs->conditions.count; i++)
        if (!has_condition(guard, needs->conditions.items[i]))
            VECTOR_PUSH(arena, &guard->conditions, needs->conditions.items[i]);
    for (int i = 0; i < needs->buffers.count; i++)
        symbol_list_add(arena, &guard->buffers, needs->buffers.items[i]);
}

static Site join_guard(const Site *site, int level, const Guard *needs)
{
    Site at = site_above(site, site->path.count - 1 - level);
    Stmt *joined = stmt_copy(site->unit->arena, at.stmt);
    add_needs(site->unit->arena, &joined->as.guard, needs);
    at = unit_replace(&at, joined);
    for (level++; level < site->path.count; level++)
        at = site_child(&at, site->route.items[level]);
    return at;
}

Site guards_install(const Site *site, const Verdict *verdict)
{
    Arena *arena = site->unit->arena;
    int level = joinable_level(site, &verdict->needs);
    if (level >= 0) {
        Site replaced = unit_replace(site, verdict->replacement);
        return join_guard(&replaced, level, &verdict->needs);
    }
    Stmt *guard = build_stmt(arena, STMT_GUARD);
    const Guard *needs = &verdict->needs;
    guard->as.guard = (Guard){.flag = needs->flag, .probe = needs->probe, .apart = needs->apart};
    add_needs(arena, &guard->as.guard, needs);
    guard->span = site->stmt->span;
    guard->as.guard.fast = verdict->replacement;
    guard->as.guard.fallback = site->stmt;
    const Stmt *replacement = guard;
    return unit_replace(site, site->path.count == 1 ? build_scope(arena, &replacement, 1) : guard);
}

/* Runs a slice of a loop ahead of it, strip by strip, to prefetch what lies behind index arrays and
 * pointers. The slice has the scalar assignments and the branches that those addresses depend on,
 * and is short enough for the processor to have many misses under way at once.
 *
 * It has variables of its own and reads nothing that the loop writes, so it evaluates only what the
 * strip goes on to evaluate, and changes nothing. */
#include "effects/liveness.h"
#include "il/polynomial.h"
#include "rewrite/counted.h"
#include "rewrite/repeat/builtin.h"

#include <string.h>

enum { SIZE };
enum { MOST_TARGETS = 16 };

/* How a value depends on the counter. */
typedef enum { FIXED, COUNTED, LOADED } Variation;

typedef struct {
    const Stmt *stmt;
    const Expr *access;
} Target;

typedef struct {
    const Counted *loop;
    const Unit *unit;
    Arena *arena;
    Effects body;
    SymbolList varying[LOADED + 1]; /* the variables that are at least so */
    VECTOR(Target) candidates, targets;
    const Stmt *current;
    SymbolList needed;
    bool has_failed;
} Slicing;

static Variation variation_of(const Slicing *slicing, const Expr *expr);

static Variation address_variation(const Slicing *slicing, const Expr *expr)
{
    Variation most = FIXED;
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *operand = expr_strip(expr->operands.items[i]);
        const bool is_located =
            rewrite_is_access(operand) &&
            (operand->type->kind == TYPE_ARRAY || operand->type->kind == TYPE_RECORD ||
             (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS));
        const Variation own = (is_located ? address_variation : variation_of)(slicing, operand);
        most = MAX(most, own);
    }
    return most;
}

static Variation variation_of(const Slicing *slicing, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return symbol_list_has(&slicing->varying[LOADED], expr->as.symbol)    ? LOADED
               : symbol_list_has(&slicing->varying[COUNTED], expr->as.symbol) ? COUNTED
                                                                              : FIXED;
    const Variation address = address_variation(slicing, expr);
    return address && (rewrite_is_access(expr) || expr->kind == EXPR_CALL) ? LOADED : address;
}

static void spread(Slicing *slicing, const Stmt *stmt, Variation control, bool is_in_loop)
{
    /* What a search finds depends on its tests. */
    for (int i = 0; (stmt->kind != STMT_IF || is_in_loop) && i < stmt_expr_count(stmt); i++) {
        const Variation own = variation_of(slicing, stmt_expr(stmt, i));
        control = MAX(control, own);
    }
    if (rewrite_defined(stmt))
        symbol_list_add(slicing->arena, &slicing->varying[control], rewrite_defined(stmt));
    for (int i = 0; i < stmt_child_count(stmt); i++)
        spread(slicing, stmt_child(stmt, i), control, is_in_loop || stmt_is_loop(stmt));
}

/* Whether two accesses are probably in neighbouring bytes. */
static bool are_neighbours(const Unit *unit, const Expr *a, const Expr *b)
{
    if (a->kind != b->kind || a->operands.count != b->operands.count)
        return false;
    const int last = a->operands.count - 1;
    for (int i = 0; i < MAX(last, 1); i++)
        if (!expr_equal(a->operands.items[i], b->operands.items[i]))
            return false;
    return !last ||
           !polynomial_of_difference(unit, a->operands.items[last], b->operands.items[last])
                .terms.count;
}

/* Of a group of neighbours, the first and the last stand for all. */
static bool find_access(const Expr *expr, void *context)
{
    Slicing *slicing = context;
    const bool has_address = expr->kind != EXPR_MEMBER ||
                             (!expr->as.member.is_bit_field && !strchr(expr->as.member.name, '('));
    if (!rewrite_is_access(expr) || !type_is_scalar(expr->type) || !has_address ||
        address_variation(slicing, expr) != LOADED)
        return expr->kind != EXPR_UNARY || expr->as.op != OP_ADDRESS;
    int seen = 0, place = slicing->candidates.count;
    for (int i = 0; i < slicing->candidates.count; i++) {
        if (expr_equal(slicing->candidates.items[i].access, expr))
            return false;
        if (are_neighbours(slicing->unit, slicing->candidates.items[i].access, expr) && ++seen == 2)
            place = i;
    }
    if (place == slicing->candidates.count)
        VECTOR_PUSH(slicing->arena, &slicing->candidates, (Target){0});
    slicing->candidates.items[place] = (Target){slicing->current, expr};
    return false;
}

static bool find_candidates(const Stmt *stmt, void *context)
{
    Slicing *slicing = context;
    slicing->current = stmt;
    /* A prefetch goes before its statement, and evaluates the address a second time. */
    bool is_pure = stmt->kind != STMT_BLOCK;
    for (int i = 0; is_pure && i < stmt_expr_count(stmt); i++)
        is_pure = effects_expr_is_pure(slicing->unit, stmt_expr(stmt, i));
    if (is_pure)
        rewrite_walk_certain(stmt, find_access, slicing);
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF;
}

static void need_symbol(Slicing *slicing, const Symbol *symbol)
{
    const Stmt *body = slicing->loop->body;
    const bool is_set =
        type_is_scalar(symbol->type) && symbol_list_has(&slicing->body.writes, symbol);
    if (symbol_list_has(&slicing->needed, symbol) || !(is_set || stmt_declares(body, symbol)))
        return;
    slicing->has_failed |=
        !type_is_scalar(symbol->type) || effects_escapes(symbol) || symbol->type->is_restrict ||
        (!stmt_declares(body, symbol) && liveness_reads_first(slicing->unit, body, symbol));
    symbol_list_add(slicing->arena, &slicing->needed, symbol);
}

static bool need_variables(const Expr *expr, void *slicing)
{
    if (expr->kind == EXPR_VARIABLE)
        need_symbol(slicing, expr->as.symbol);
    return true;
}

static bool writes_needed(const Slicing *slicing, const Effects *effects)
{
    for (int i = 0; i < effects->writes.count; i++)
        if (symbol_list_has(&slicing->needed, effects->writes.items[i]))
            return true;
    return false;
}

/* A statement without branches, or a whole inner loop, if the slice needs it. */
static const Stmt *keep_whole(Slicing *slicing, const Stmt *stmt)
{
    const Effects effects = effects_of_stmt(slicing->unit, stmt);
    if (!writes_needed(slicing, &effects) &&
        !(stmt->kind == STMT_DECLARE && symbol_list_has(&slicing->needed, stmt->as.declare.symbol)))
        return NULL;
    stmt_walk_exprs(stmt, need_variables, slicing);
    for (int i = 0; i < effects.writes.count; i++)
        need_symbol(slicing, effects.writes.items[i]);
    return stmt;
}

static const Stmt *slice(Slicing *slicing, const Stmt *stmt);

static const Stmt *slice_branch(Slicing *slicing, const Stmt *stmt)
{
    Arena *arena = slicing->arena;
    const Stmt *then = slice(slicing, stmt->as.branch.then);
    const Stmt *otherwise =
        stmt->as.branch.otherwise ? slice(slicing, stmt->as.branch.otherwise) : NULL;
    const Effects test = effects_of_expr(slicing->unit, stmt->as.branch.condition);
    if (!then && !otherwise && !writes_needed(slicing, &test))
        return NULL;
    expr_walk(stmt->as.branch.condition, need_variables, slicing);
    return build_if(arena, stmt->as.branch.condition, then ? then : build_scope(arena, NULL, 0),
                    otherwise);
}

/* NULL if nothing is left. */
static const Stmt *slice(Slicing *slicing, const Stmt *stmt)
{
    Arena *arena = slicing->arena;
    StmtList items = {0};
    for (int i = 0; i < slicing->targets.count; i++) {
        const Target *target = &slicing->targets.items[i];
        if (target->stmt != stmt)
            continue;
        expr_walk(target->access, need_variables, slicing);
        VECTOR_PUSH(arena, &items,
                    builtin_prefetch(arena, build_unary(arena, OP_ADDRESS, target->access)));
    }
    const bool is_block = stmt->kind == STMT_BLOCK;
    for (int i = 0; i < (is_block ? stmt_child_count(stmt) : 1); i++) {
        const Stmt *part = is_block                ? slice(slicing, stmt_child(stmt, i))
                           : stmt->kind == STMT_IF ? slice_branch(slicing, stmt)
                                                   : keep_whole(slicing, stmt);
        if (part)
            VECTOR_PUSH(arena, &items, part);
    }
    if (!items.count)
        return NULL;
    return (is_block && stmt->as.block.is_scope ? build_scope : build_sequence)(arena, items.items,
                                                                                items.count);
}

/* The body of the loop that runs ahead with this counter; NULL if there can be none. */
static const Stmt *helper_body(Slicing *slicing, const Symbol *counter)
{
    Arena *arena = slicing->arena;
    const Stmt *body = NULL;
    slicing->needed = (SymbolList){0};
    slicing->has_failed = false;
    for (int count = -1; count != slicing->needed.count;) {
        count = slicing->needed.count;
        body = slice(slicing, slicing->loop->body);
    }
    if (slicing->has_failed || !body)
        return NULL;
    StmtList items = {0};
    body = stmt_rename(arena, body, slicing->loop->counter, counter);
    for (int i = 0; i < slicing->needed.count; i++) {
        const Symbol *old = slicing->needed.items[i];
        const Symbol *own = symbol_fresh(arena, old->name, old->type);
        if (!stmt_declares(body, old))
            VECTOR_PUSH(arena, &items, build_declare(arena, own, NULL));
        body = stmt_rename(arena, body, old, own);
    }
    const StmtList rest = stmt_items(arena, body);
    rewrite_append(arena, &items, &rest);
    body = build_scope(arena, items.items, items.count);
    const Effects effects = effects_of_stmt(slicing->unit, body);
    bool is_harmless = !effects.written_places.count && !effects.jump &&
                       effects_commute(slicing->unit, &effects, &slicing->loop->effects);
    for (int i = 0; i < effects.writes.count; i++)
        is_harmless &= stmt_declares(body, effects.writes.items[i]);
    return is_harmless ? body : NULL;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *refusal = builtin_prefetch_obstacle(site);
    const Counted loop =
        refusal ? (Counted){.refusal = refusal} : counted_loop(context, site, COUNTED_TO_COPY);
    refusal = loop.refusal ? loop.refusal : rewrite_motion_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Arena *arena = loop.arena;
    if (counted_is_short(&loop))
        return rewrite_nothing_to_do(site, "is too short to run ahead of");
    Slicing slicing = {&loop, loop.unit, arena, .body = effects_of_stmt(loop.unit, loop.body)};
    symbol_list_add(arena, &slicing.varying[COUNTED], loop.counter);
    for (int count = 0; count != slicing.varying[COUNTED].count + slicing.varying[LOADED].count;) {
        count = slicing.varying[COUNTED].count + slicing.varying[LOADED].count;
        spread(&slicing, loop.body, FIXED, false);
    }
    stmt_walk(loop.body, find_candidates, &slicing);
    const Symbol *counter = symbol_fresh(arena, "ahead", loop.counter->type);
    const Stmt *body = NULL;
    const char *names = NULL;
    for (int i = 0; i < slicing.candidates.count && slicing.targets.count < MOST_TARGETS; i++) {
        VECTOR_PUSH(arena, &slicing.targets, slicing.candidates.items[i]);
        const Stmt *longer = helper_body(&slicing, counter);
        slicing.targets.count -= !longer;
        body = longer ? longer : body;
        if (longer)
            names = rewrite_list(arena, names,
                                 expr_describe(arena, slicing.candidates.items[i].access));
    }
    if (!body)
        return rewrite_nothing_to_do(site,
                                     "has no indirect access whose address can be computed ahead");
    const Strips strips = counted_strips(&loop, args->values[SIZE].integers[0]);
    const Stmt *strip = counted_part(&loop, strips.first, strips.end);
    Stmt *helper =
        build_loop(arena, counter, strips.first, strips.end, site->stmt->as.loop.step, body);
    helper->as.loop.compare = strip->as.loop.compare;
    strips.outer->as.loop.body = build_scope(arena, (const Stmt *[]){helper, strip}, 2);
    return pass_accept(site, counted_if_runs(&loop, strips.outer), "prefetched %s a strip ahead",
                       names);
}

const Pass pass_run_ahead = {
    .name = "run-ahead",
    .summary =
        "prefetch a strip's indirect accesses first, with a slice of the loop that finds them",
    .reach = REACH_EVERY_LOOP,
    .parameters = {{"size", ARGUMENT_INTEGER, "64", 1, 4096, NULL, "iterations in a strip"}},
    .before = "for (i = 0; i < n; i++) {\n    p = &table[index[i]];\n    work(p->x);\n}",
    .after = "for (strip = 0; strip < n; strip += 64) {\n"
             "    for (i = strip; i < min(strip + 64, n); i++) {\n        p = &table[index[i]];\n"
             "        __builtin_prefetch(&p->x);\n    }\n    /* the strip, as it was */\n}",
    .propose = propose,
};

/* Inlining of small routines of the same file, where a loop calls them. A routine that is one
 * expression takes the call's place. Any other runs just before the statement, which is legal if
 * the statement always calls it and nothing else in the statement can observe the order. */
#include "rewrite/inliner.h"
#include "rewrite/rewrite.h"

#include <string.h>

enum { MOST, EXPRESSIONS };

/* In one statement. */
enum { MOST_CALLS = 16 };

typedef struct {
    const Site *site;
    int64_t most;
    bool opens_expressions;
    const Stmt *stmt;
    StmtList before;
    const Refusal *refusal;
    const char *names;
    int calls;
} Inlining;

static bool count_statement(const Stmt *stmt, void *count)
{
    *(int *)count += stmt->kind != STMT_BLOCK;
    return true;
}

static bool is_whole(const Stmt *stmt, const Expr *call)
{
    if (stmt->kind == STMT_EVALUATE)
        return expr_strip(stmt->as.evaluate) == call;
    return rewrite_defined(stmt) && (stmt->kind == STMT_DECLARE || stmt->as.assign.op == OP_NONE) &&
           expr_strip(stmt_expr(stmt, stmt_expr_count(stmt) - 1)) == call;
}

static bool can_run_before(const Inlining *inlining, const Expr *call)
{
    const Unit *unit = inlining->site->unit;
    const Stmt *stmt = inlining->stmt;
    if (is_whole(stmt, call))
        return true;
    bool is_pure = stmt->kind == STMT_IF ? effects_expr_is_pure(unit, stmt->as.branch.condition)
                                         : rewrite_is_simple(unit, stmt);
    Stmt own = {.kind = STMT_EVALUATE, .as.evaluate = stmt_expr(stmt, stmt_expr_count(stmt) - 1)};
    return is_pure && rewrite_always_evaluates(&own, call);
}

static const Expr *as_expression(const Unit *unit, const Expansion *expansion)
{
    const Stmt *only = expansion->items.count == 1 ? expansion->items.items[0] : NULL;
    if (!only || !expansion->result || rewrite_defined(only) != expansion->result ||
        !rewrite_is_simple(unit, only))
        return NULL;
    const Expr *value = rewrite_stored(unit->arena, only);
    value = build_convert(unit->arena, expansion->result->type, value);
    return value->kind == EXPR_BINARY ? build_expr(unit->arena, EXPR_PAREN, value->type, &value, 1)
                                      : value;
}

static Expansion expand(const Inlining *inlining, const Routine *callee, const Expr *call)
{
    const Site *site = inlining->site;
    Arena *arena = site->unit->arena;
    int size = 0;
    stmt_walk(callee->body, count_statement, &size);
    if (size > inlining->most || callee == site->routine || inlining->calls >= MOST_CALLS)
        return (Expansion){.refusal = refusal_new(arena, call->span, "too-large",
                                                  "'%s' is recursive or has over %d statements",
                                                  callee->symbol->name, (int)inlining->most)};
    if (callee->symbol->is_replaceable)
        return (Expansion){.refusal = refusal_new(arena, call->span, "call",
                                                  "another build may give '%s' another body",
                                                  callee->symbol->name)};
    for (int i = 1; i < call->operands.count; i++)
        if (!effects_expr_is_pure(site->unit, call->operands.items[i]))
            return (Expansion){.refusal = refusal_new(arena, call->span, "argument",
                                                      "an argument of '%s' has side effects",
                                                      callee->symbol->name)};
    return inliner_expand(site, callee, call);
}

/* The routine of this file whose body a reader has already read for this call, or NULL. */
static const Routine *seen_through(const Unit *unit, const Expr *expr)
{
    if (expr->kind != EXPR_MACRO || !expr->span.source)
        return NULL;
    char *name = span_text(unit->arena, expr->span);
    name[strcspn(name, "(")] = '\0';
    return unit_routine(unit, g_strchomp(name));
}

static const Expr *inline_call(const Expr *expr, void *context)
{
    Inlining *inlining = context;
    const Unit *unit = inlining->site->unit;
    Arena *arena = unit->arena;
    const Routine *callee = inlining->opens_expressions ? seen_through(unit, expr) : NULL;
    if (callee) {
        inlining->names = rewrite_list(arena, inlining->names, callee->symbol->name);
        return expr_map(arena, expr->operands.items[0], inline_call, context);
    }
    callee = expr->kind == EXPR_CALL ? effects_callee(unit, expr) : NULL;
    if (!callee)
        return expr->kind == EXPR_OPAQUE ? expr : NULL;
    Expansion expansion = expand(inlining, callee, expr);
    const Expr *value = expansion.refusal ? NULL : as_expression(unit, &expansion);
    if (!value && !expansion.refusal && !can_run_before(inlining, expr))
        expansion.refusal =
            refusal_new(arena, expr->span, "call",
                        "'%s' cannot run before the rest of this statement", callee->symbol->name);
    if (expansion.refusal) {
        inlining->refusal = expansion.refusal;
        return NULL;
    }
    inlining->names = rewrite_list(arena, inlining->names, callee->symbol->name);
    inlining->calls++;
    if (value)
        return value;
    if (expansion.result)
        VECTOR_PUSH(arena, &inlining->before, build_declare(arena, expansion.result, NULL));
    rewrite_append(arena, &inlining->before, &expansion.items);
    return expansion.result ? build_variable(arena, expansion.result) : build_integer(arena, 0);
}

static bool is_in_loop(const Site *site)
{
    for (int i = 0; i < site->path.count - 1; i++)
        if (stmt_is_loop(site->path.items[i]))
            return true;
    return false;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    Arena *arena = site->unit->arena;
    const Stmt *stmt = site->stmt;
    bool calls = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_EVALUATE ||
                 stmt->kind == STMT_IF ||
                 (rewrite_defined(stmt) && !rewrite_defined(stmt)->is_indirect);
    if (!calls || !is_in_loop(site))
        return rewrite_not_applicable(site);
    Inlining inlining = {site, args->values[MOST].integers[0],
                         args->values[EXPRESSIONS].integers[0] != 0, .stmt = stmt};
    int last = stmt_expr_count(stmt) - 1;
    for (int i = 0; i <= last; i++)
        stmt = stmt_with_expr(arena, stmt, i,
                              expr_map(arena, stmt_expr(stmt, i), inline_call, &inlining));
    if (!inlining.names)
        return inlining.refusal ? (Verdict){.refusal = inlining.refusal}
                                : rewrite_not_applicable(site);
    if (stmt->kind != STMT_EVALUATE || !effects_expr_is_pure(site->unit, stmt->as.evaluate))
        VECTOR_PUSH(arena, &inlining.before, stmt);
    Stmt *result = build_sequence(arena, inlining.before.items, inlining.before.count);
    if (stmt->kind != STMT_DECLARE)
        result = rewrite_block(arena, &inlining.before);
    return pass_accept(site, stmt_unwrap(result), "inlined %s", inlining.names);
}

const Pass pass_inline = {
    .name = "inline",
    .summary = "replace calls in loops by the bodies of small routines from the same file",
    .reach = REACH_STATEMENT,
    .parameters =
        {{"most", ARGUMENT_INTEGER, "30", 1, 1000, NULL, "statements in a routine"},
         {"expressions", ARGUMENT_SWITCH, "true", 0, 0, NULL,
          "also routines that only return an expression, whose bodies the analysis reads anyway"}},
    .before =
        "void add(double *a, int i) { a[i] += 1; }\n\nfor (k = 0; k < n; k++)\n    add(x, k);",
    .after = "for (k = 0; k < n; k++)\n    x[k] += 1;",
    .propose = propose,
};

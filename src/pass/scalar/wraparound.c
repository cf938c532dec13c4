/* Wraparound variables: a scalar that carries into each iteration a value of the one before. After
 * the first iteration is peeled off, that value is recomputed from the counter. That is legal
 * if the loop changes nothing else that the value depends on. */
#include "effects/liveness.h"
#include "rewrite/counted.h"
#include "rewrite/dead_code.h"
#include "rewrite/values.h"

/* One variable may hand its value to the next, which takes another peeled iteration each time. */
enum { LONGEST_CHAIN = 4 };

typedef struct {
    SymbolList variables;
    const char *names;
} Found;

/* What the previous iteration left in the variable, or NULL. */
static const Expr *carried_value(const Counted *loop, const Symbol *symbol)
{
    Arena *arena = loop->arena;
    if (symbol == loop->counter || !type_is_arithmetic(symbol->type) ||
        stmt_declares(loop->body, symbol) || !rewrite_is_plain(loop->unit, loop->body, symbol) ||
        !liveness_reads_first(loop->unit, loop->body, symbol))
        return NULL;
    StmtList items = stmt_items(arena, loop->body);
    const Expr *value = values_rewind(loop->unit, &items, build_variable(arena, symbol));
    Effects effects = effects_of_stmt(loop->unit, loop->body);
    if (!value || rewrite_uses_local(loop->body, value) ||
        !effects_leave_alone(loop->unit, &effects, value))
        return NULL;
    const Expr *previous = build_offset(arena, build_variable(arena, loop->counter), -loop->step);
    return rewrite_substitute_expr(arena, value, loop->counter, previous);
}

static const Stmt *unwrap(const Counted *loop, Found *found, int depth)
{
    Arena *arena = loop->arena;
    StmtList items = {0};
    for (int i = 0; i < loop->effects.writes.count && depth < LONGEST_CHAIN; i++) {
        const Symbol *symbol = loop->effects.writes.items[i];
        const Expr *value = carried_value(loop, symbol);
        if (!value)
            continue;
        VECTOR_PUSH(arena, &items, rewrite_set(arena, symbol, value));
        VECTOR_PUSH(arena, &found->variables, symbol);
        found->names = rewrite_list(arena, found->names, symbol->name);
    }
    if (!items.count)
        return loop->stmt;
    StmtList body = stmt_items(arena, loop->body);
    rewrite_append(arena, &items, &body);
    Counted rest = counted_narrow(loop, counted_second(loop), NULL);
    rest.stmt = rewrite_with_body(arena, rest.stmt, &items);
    rest.body = rest.stmt->as.loop.body;
    return counted_peel(loop, unwrap(&rest, found, depth + 1));
}

static bool is_found(const Symbol *symbol, const Expr *value, void *variables)
{
    (void)value;
    return symbol_list_has(variables, symbol);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Found found = {0};
    const Stmt *peeled = unwrap(&loop, &found, 0);
    if (!found.names)
        return rewrite_nothing_to_do(site, "has no wraparound variable that can be recomputed");
    Site trial = rewrite_trial(site, peeled);
    Forwarded forwarded = values_forward(&trial, false, is_found, &found.variables);
    return pass_accept(site, dead_code_remove(site, forwarded.stmt, &found.variables),
                       "recomputed %s in each iteration", found.names);
}

const Pass pass_wraparound = {
    .name = "wraparound",
    .summary = "peel a loop so that a scalar from the previous iteration can be recomputed",
    .reach = REACH_INNERMOST,
    .before = "for (i = 0; i < n; i++) {\n    a[i] = b[i] + b[last];\n    last = i;\n}",
    .after = "if (n > 0) {\n    a[0] = b[0] + b[last];\n    for (i = 1; i < n; i++)\n"
             "        a[i] = b[i] + b[i - 1];\n}",
    .propose = propose,
};

/* Finding a loop's branches, and telling how early their tests can be evaluated. */
#include "rewrite/trace/fork.h"

#include "model/dependence.h"
#include "rewrite/dead_code.h"
#include "rewrite/values.h"

typedef struct {
    Fork fork;
    ForkList found;
} Search;

static bool is_constant(const Expr *test)
{
    int64_t value = 0;
    return expr_current_value(test, &value);
}

static bool find_choice(const Expr *expr, void *context)
{
    Search *search = context;
    if (expr->kind == EXPR_CONDITIONAL && type_is_arithmetic(expr->type) &&
        !is_constant(expr->operands.items[0])) {
        Fork fork = search->fork;
        fork.choice = expr;
        fork.test = expr->operands.items[0];
        VECTOR_PUSH(fork.loop->arena, &search->found, fork);
    }
    return true;
}

static ForkList find_forks(const Counted *loop)
{
    Search search = {.fork = {.loop = loop, .items = stmt_items(loop->arena, loop->body)}};
    for (Fork *fork = &search.fork; fork->index < fork->items.count; fork->index++) {
        const Stmt *item = fork->items.items[fork->index];
        fork->test = item->kind == STMT_IF ? item->as.branch.condition : NULL;
        if (fork->test && !item->is_directed && !is_constant(fork->test))
            VECTOR_PUSH(loop->arena, &search.found, *fork);
        else if (rewrite_is_simple(loop->unit, item))
            rewrite_walk_certain(item, find_choice, &search);
    }
    return search.found;
}

static bool stands_on(const Fork *fork, int line)
{
    Span span = fork->items.items[fork->index]->span;
    return span.source && span_line(span) <= line &&
           line <= (fork->choice ? span_last_line(span) : span_line(span));
}

Verdict fork_propose(const PassContext *context, const Site *site, const PassArgs *args,
                     const PassValue *branch, ForkRewrite *rewrite)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const ForkList forks = find_forks(&loop);
    const int line = span_line(site->stmt->span) + (int)branch->integers[0];
    Verdict first = {0};
    for (int i = 0; i < forks.count; i++) {
        if (branch->is_set && !stands_on(&forks.items[i], line))
            continue;
        Verdict verdict = rewrite(context, &forks.items[i], args);
        if (!verdict.refusal)
            return verdict;
        first = first.refusal ? first : verdict;
    }
    return first.refusal ? first
                         : rewrite_nothing_to_do(site, "has no such branch in every iteration");
}

typedef struct {
    const Fork *fork;
    bool outcome;
} Taking;

static const Expr *take_choice(const Expr *expr, void *context)
{
    const Taking *taking = context;
    if (expr != taking->fork->choice)
        return NULL;
    return build_convert(taking->fork->loop->arena, expr->type,
                         expr->operands.items[taking->outcome ? 1 : 2]);
}

StmtList fork_rest(const Fork *fork, bool outcome)
{
    Arena *arena = fork->loop->arena;
    const Stmt *item = fork->items.items[fork->index];
    const Stmt *taken = fork->choice
                            ? stmt_map_exprs(arena, item, take_choice, &(Taking){fork, outcome})
                        : outcome ? item->as.branch.then
                                  : item->as.branch.otherwise;
    StmtList rest = {0};
    if (taken && !fork->choice) {
        const StmtList inside = stmt_items(arena, taken);
        taken = rewrite_block(arena, &inside);
    }
    if (taken)
        VECTOR_PUSH(arena, &rest, taken);
    const StmtList after = rewrite_slice(&fork->items, fork->index + 1, fork->items.count);
    rewrite_append(arena, &rest, &after);
    return rest;
}

Counted fork_side(const Fork *fork, bool outcome)
{
    Counted side = *fork->loop;
    StmtList items = rewrite_slice(&fork->items, 0, fork->index);
    const StmtList rest = fork_rest(fork, outcome);
    rewrite_append(side.arena, &items, &rest);
    if (items.count == 1)
        items = stmt_items(side.arena, items.items[0]);
    side.stmt = rewrite_with_body(side.arena, side.stmt, &items);
    side.body = side.stmt->as.loop.body;
    return side;
}

const Expr *fork_early_test(const Fork *fork)
{
    const Counted *loop = fork->loop;
    const StmtList before = rewrite_slice(&fork->items, 0, fork->index);
    if (!effects_expr_is_pure(loop->unit, fork->test))
        return NULL;
    const Expr *test = values_rewind(loop->unit, &before, fork->test);
    if (!test || rewrite_uses_local(loop->body, test))
        return NULL;
    /* A call may end the program before a test that would trap. */
    const Effects effects = effects_of_stmt(loop->unit, rewrite_block(loop->arena, &before));
    return effects.unknown_call && !rewrite_can_speculate(loop->unit, test) ? NULL : test;
}

static Foresight refuse_lookahead(const Fork *fork, const char *code, const char *why)
{
    const Counted *loop = fork->loop;
    return (Foresight){.refusal = refusal_new(loop->arena, fork->items.items[fork->index]->span,
                                              code, "'%s' cannot be tested ahead, as %s",
                                              expr_describe(loop->arena, fork->test), why)};
}

/* What reals are computed from has no bearing on where a body writes, and the less it reads, the
 * fewer arrays a guard has to keep apart. */
static const Stmt *without_real_values(const Stmt *stmt, void *context)
{
    const Counted *loop = context;
    if (stmt->kind != STMT_ASSIGN || stmt->as.assign.target->type->kind != TYPE_REAL ||
        !rewrite_is_simple(loop->unit, stmt))
        return NULL;
    return stmt_with_expr(loop->arena, stmt, 1,
                          build_zero(loop->arena, stmt->as.assign.target->type));
}

/* Asks whether any iteration writes what a later one's test reads. */
static Foresight lookahead_by_model(const PassContext *context, const Fork *fork, const Expr *test)
{
    const Counted *loop = fork->loop;
    Arena *arena = loop->arena;
    const Stmt *probe = build_declare(arena, symbol_fresh(arena, "answer", test->type), test);
    StmtList items = {0};
    VECTOR_PUSH(arena, &items, probe);
    for (int i = 0; i < fork->items.count; i++)
        VECTOR_PUSH(arena, &items,
                    stmt_map(arena, fork->items.items[i], without_real_values, (void *)loop));
    const Site trial = rewrite_trial(loop->site, rewrite_with_body(arena, loop->stmt, &items));
    const Dependences dependences = dependence_list(context->analysis, &trial);
    if (dependences.refusal)
        return (Foresight){.refusal = dependences.refusal};
    for (int i = 0; i < dependences.list.count; i++) {
        const Dependence *dependence = &dependences.list.items[i];
        if (dependence->kind == DEPENDENCE_FLOW && dependence->sink_stmt == probe)
            return refuse_lookahead(fork, "dependence",
                                    arena_printf(arena, "an earlier iteration may write '%s'",
                                                 expr_describe(arena, dependence->variable)));
    }
    return (Foresight){.test = test, .needs = dependences.needs};
}

Foresight fork_foresee(const PassContext *context, const Fork *fork)
{
    const Counted *loop = fork->loop;
    const Effects body = effects_of_stmt(loop->unit, loop->body);
    if (body.unknown_call)
        return refuse_lookahead(fork, "call",
                                arena_printf(loop->arena, "'%s' may have side effects",
                                             expr_describe(loop->arena, body.unknown_call)));
    const Expr *test = fork_early_test(fork);
    if (!test || body.volatile_access)
        return refuse_lookahead(fork, "dependence",
                                "it depends on earlier statements of its own iteration");
    if (effects_leave_alone(loop->unit, &body, test))
        return (Foresight){.test = test};
    for (int i = 0; i < body.writes.count; i++)
        if (type_is_scalar(body.writes.items[i]->type) && expr_mentions(test, body.writes.items[i]))
            return refuse_lookahead(fork, "dependence",
                                    arena_printf(loop->arena, "an earlier iteration may write '%s'",
                                                 body.writes.items[i]->name));
    return lookahead_by_model(context, fork, test);
}

const Stmt *fork_tidy(const Fork *fork, const Stmt *replacement)
{
    const Counted *loop = fork->loop;
    SymbolList inputs = {0};
    for (int i = 0; i < fork->index; i++) {
        const Symbol *symbol = rewrite_defined(fork->items.items[i]);
        if (symbol && expr_mentions(fork->test, symbol))
            symbol_list_add(loop->arena, &inputs, symbol);
    }
    return inputs.count ? dead_code_remove(loop->site, replacement, &inputs) : replacement;
}

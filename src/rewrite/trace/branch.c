/* Finding a loop's branches, and telling how early their tests can be evaluated. */
#include "rewrite/trace/branch.h"

#include "model/dependence.h"
#include "rewrite/dead_code.h"
#include "rewrite/values.h"

typedef struct {
    Branch branch;
    BranchList found;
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
        Branch branch = search->branch;
        branch.choice = expr;
        branch.test = expr->operands.items[0];
        VECTOR_PUSH(branch.loop->arena, &search->found, branch);
    }
    return true;
}

static BranchList find_forks(const Counted *loop)
{
    Search search = {.branch = {.loop = loop, .items = stmt_items(loop->arena, loop->body)}};
    for (Branch *branch = &search.branch; branch->index < branch->items.count; branch->index++) {
        const Stmt *item = branch->items.items[branch->index];
        branch->test = item->kind == STMT_IF ? item->as.branch.condition : NULL;
        if (branch->test && !item->is_directed && !is_constant(branch->test))
            VECTOR_PUSH(loop->arena, &search.found, *branch);
        else if (rewrite_is_simple(loop->unit, item))
            rewrite_walk_certain(item, find_choice, &search);
    }
    return search.found;
}

static bool stands_on(const Branch *branch, int line)
{
    Span span = branch->items.items[branch->index]->span;
    return span.source && span_line(span) <= line &&
           line <= (branch->choice ? span_last_line(span) : span_line(span));
}

Verdict branch_propose(const PassContext *context, const Site *site, const PassArgs *args,
                       const PassValue *branch, BranchRewrite *rewrite)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const BranchList branches = find_forks(&loop);
    const int line = span_line(site->stmt->span) + (int)branch->integers[0];
    Verdict first = {0};
    for (int i = 0; i < branches.count; i++) {
        if (branch->is_set && !stands_on(&branches.items[i], line))
            continue;
        Verdict verdict = rewrite(context, &branches.items[i], args);
        if (!verdict.refusal)
            return verdict;
        first = first.refusal ? first : verdict;
    }
    return first.refusal ? first
                         : rewrite_nothing_to_do(site, "has no such branch in every iteration");
}

typedef struct {
    const Branch *branch;
    bool outcome;
} Taking;

static const Expr *take_choice(const Expr *expr, void *context)
{
    const Taking *taking = context;
    if (expr != taking->branch->choice)
        return NULL;
    return build_convert(taking->branch->loop->arena, expr->type,
                         expr->operands.items[taking->outcome ? 1 : 2]);
}

StmtList branch_rest(const Branch *branch, bool outcome)
{
    Arena *arena = branch->loop->arena;
    const Stmt *item = branch->items.items[branch->index];
    const Stmt *taken = branch->choice
                            ? stmt_map_exprs(arena, item, take_choice, &(Taking){branch, outcome})
                        : outcome ? item->as.branch.then
                                  : item->as.branch.otherwise;
    StmtList rest = {0};
    if (taken && !branch->choice) {
        const StmtList inside = stmt_items(arena, taken);
        taken = rewrite_block(arena, &inside);
    }
    if (taken)
        VECTOR_PUSH(arena, &rest, taken);
    const StmtList after = rewrite_slice(&branch->items, branch->index + 1, branch->items.count);
    rewrite_append(arena, &rest, &after);
    return rest;
}

Counted branch_side(const Branch *branch, bool outcome)
{
    Counted side = *branch->loop;
    StmtList items = rewrite_slice(&branch->items, 0, branch->index);
    const StmtList rest = branch_rest(branch, outcome);
    rewrite_append(side.arena, &items, &rest);
    if (items.count == 1)
        items = stmt_items(side.arena, items.items[0]);
    side.stmt = rewrite_with_body(side.arena, side.stmt, &items);
    side.body = side.stmt->as.loop.body;
    return side;
}

const Expr *branch_early_test(const Branch *branch)
{
    const Counted *loop = branch->loop;
    const StmtList before = rewrite_slice(&branch->items, 0, branch->index);
    if (!effects_expr_is_pure(loop->unit, branch->test))
        return NULL;
    const Expr *test = values_rewind(loop->unit, &before, branch->test);
    if (!test || rewrite_uses_local(loop->body, test))
        return NULL;
    /* A call may end the program before a test that would trap. */
    const Effects effects = effects_of_stmt(loop->unit, rewrite_block(loop->arena, &before));
    return effects.unknown_call && !can_speculate(loop->unit, test) ? NULL : test;
}

static Lookahead refuse_lookahead(const Branch *branch, const char *code, const char *why)
{
    const Counted *loop = branch->loop;
    return (Lookahead){.refusal = refusal_new(loop->arena, branch->items.items[branch->index]->span,
                                              code, "'%s' cannot be tested ahead, as %s",
                                              expr_describe(loop->arena, branch->test), why)};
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
static Lookahead lookahead_by_model(const PassContext *context, const Branch *branch,
                                    const Expr *test)
{
    const Counted *loop = branch->loop;
    Arena *arena = loop->arena;
    const Stmt *probe = build_declare(arena, symbol_fresh(arena, "answer", test->type), test);
    StmtList items = {0};
    VECTOR_PUSH(arena, &items, probe);
    for (int i = 0; i < branch->items.count; i++)
        VECTOR_PUSH(arena, &items,
                    stmt_map(arena, branch->items.items[i], without_real_values, (void *)loop));
    const Site trial = rewrite_trial(loop->site, rewrite_with_body(arena, loop->stmt, &items));
    const Dependences dependences = dependence_list(context->analysis, &trial);
    if (dependences.refusal)
        return (Lookahead){.refusal = dependences.refusal};
    for (int i = 0; i < dependences.list.count; i++) {
        const Dependence *dependence = &dependences.list.items[i];
        if (dependence->kind == DEPENDENCE_FLOW && dependence->sink_stmt == probe)
            return refuse_lookahead(branch, "dependence",
                                    arena_printf(arena, "an earlier iteration may write '%s'",
                                                 expr_describe(arena, dependence->variable)));
    }
    return (Lookahead){.test = test, .needs = dependences.needs};
}

Lookahead branch_look_ahead(const PassContext *context, const Branch *branch)
{
    const Counted *loop = branch->loop;
    const Effects body = effects_of_stmt(loop->unit, loop->body);
    if (body.unknown_call)
        return refuse_lookahead(branch, "call",
                                arena_printf(loop->arena, "'%s' may have side effects",
                                             expr_describe(loop->arena, body.unknown_call)));
    const Expr *test = branch_early_test(branch);
    if (!test || body.volatile_access)
        return refuse_lookahead(branch, "dependence",
                                "it depends on earlier statements of its own iteration");
    if (effects_leave_alone(loop->unit, &body, test))
        return (Lookahead){.test = test};
    for (int i = 0; i < body.writes.count; i++)
        if (type_is_scalar(body.writes.items[i]->type) && expr_mentions(test, body.writes.items[i]))
            return refuse_lookahead(branch, "dependence",
                                    arena_printf(loop->arena, "an earlier iteration may write '%s'",
                                                 body.writes.items[i]->name));
    return lookahead_by_model(context, branch, test);
}

const Stmt *branch_tidy(const Branch *branch, const Stmt *replacement)
{
    const Counted *loop = branch->loop;
    SymbolList inputs = {0};
    for (int i = 0; i < branch->index; i++) {
        const Symbol *symbol = rewrite_defined(branch->items.items[i]);
        if (symbol && expr_mentions(branch->test, symbol))
            symbol_list_add(loop->arena, &inputs, symbol);
    }
    return inputs.count ? dead_code_remove(loop->site, replacement, &inputs) : replacement;
}

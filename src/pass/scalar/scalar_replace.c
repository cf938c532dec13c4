/* Keeps an element in a scalar: around an innermost loop if it is the same in every iteration, else
 * through one iteration if several statements use it. That is legal if nothing else touches the
 * element in that time. It is loaded only if the loop would load or store it, and stored only if
 * the loop would store it. */
#include "model/dependence.h"
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    const Dependences *dependences;
    Effects body_effects;
    ExprList seen;
    ExprList elements, scalars;
    StmtList loads[2], stores[2]; /* inside the loop, and around it */
    const Expr *blocked;
    SymbolList arrays; /* those in names */
    const char *names;
} Replacing;

typedef struct {
    const Unit *unit;
    const Expr *element;
    int uses, writes;
    bool is_located; /* its address is taken, or it is passed by reference */
} Counts;

static bool count_use(const Expr *expr, void *context)
{
    Counts *counts = context;
    bool writes =
        expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op));
    counts->writes += writes && expr_equal(expr->operands.items[0], counts->element);
    const bool is_call = expr->kind == EXPR_CALL;
    const CallEffects call = is_call ? call_effects(counts->unit, expr) : (CallEffects){0};
    for (int i = 0; i < expr->operands.count; i++)
        if (is_call ? !call_takes_value(&call, i)
                    : expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS)
            counts->is_located |= expr_equal(expr->operands.items[i], counts->element);
    counts->uses += rewrite_is_access(expr) && expr_equal(expr, counts->element);
    return true;
}

static bool stores_to(const Stmt *stmt, const Expr *element)
{
    return stmt->kind == STMT_ASSIGN && expr_equal(stmt->as.assign.target, element);
}

static bool count_store(const Stmt *stmt, void *context)
{
    Counts *counts = context;
    counts->writes += stores_to(stmt, counts->element);
    return true;
}

static bool always_stores(const Stmt *stmt, const Expr *element)
{
    for (int i = 0; stmt->kind == STMT_BLOCK && i < stmt->as.block.items.count; i++)
        if (always_stores(stmt->as.block.items.items[i], element))
            return true;
    return stores_to(stmt, element);
}

/* Whether an access is the element, or a record or row that holds it or is part of it. */
static bool involves(const Expr *access, const Expr *element)
{
    access = expr_strip(access);
    return expr_equal(access, element) ||
           (access->kind == EXPR_MEMBER && involves(access->operands.items[0], element)) ||
           (element->kind == EXPR_MEMBER && !element->as.member.through_pointer &&
            involves(access, expr_strip(element->operands.items[0])));
}

static bool is_alone(const Replacing *replacing, const Expr *element, bool across_iterations)
{
    for (int i = 0; i < replacing->dependences->list.count; i++) {
        const Dependence *dependence = &replacing->dependences->list.items[i];
        const Expr *source = dependence->source_access, *sink = dependence->sink_access;
        if (dependence->carrier >= 0 && !across_iterations)
            continue;
        bool is_involved =
            (source && involves(source, element)) || (sink && involves(sink, element));
        if (is_involved &&
            !(source && sink && expr_equal(source, element) && expr_equal(sink, element)))
            return false;
    }
    return true;
}

static bool is_candidate(Replacing *replacing, const Expr *expr)
{
    if (!rewrite_is_access(expr) || !rewrite_can_hold(expr->type) ||
        (expr->kind == EXPR_MEMBER && expr->as.member.is_bit_field) ||
        rewrite_uses_local(replacing->loop->body, expr))
        return false;
    for (int i = 0; i < replacing->seen.count; i++)
        if (expr_equal(replacing->seen.items[i], expr))
            return false;
    VECTOR_PUSH(replacing->loop->arena, &replacing->seen, expr);
    return rewrite_address_is_fixed(replacing->loop->unit, &replacing->body_effects, expr);
}

static bool consider(const Expr *expr, void *context)
{
    Replacing *replacing = context;
    const Counted *loop = replacing->loop;
    Arena *arena = loop->arena;
    if (!is_candidate(replacing, expr))
        return !rewrite_is_access(expr);
    Counts counts = {.unit = loop->unit, .element = expr};
    stmt_walk_exprs(loop->body, count_use, &counts);
    stmt_walk(loop->body, count_store, &counts);
    bool around = !expr_mentions(expr, loop->counter);
    if (counts.is_located || (!around && counts.uses < 2) ||
        (counts.writes && !always_stores(loop->body, expr)) ||
        (!counts.writes && expr->kind != EXPR_ELEMENT))
        return false;
    if (!is_alone(replacing, expr, around)) {
        replacing->blocked = expr;
        return false;
    }
    const Symbol *scalar = rewrite_temporary(arena, expr, "value");
    const Expr *value = build_variable(arena, scalar);
    VECTOR_PUSH(arena, &replacing->elements, expr);
    VECTOR_PUSH(arena, &replacing->scalars, value);
    VECTOR_PUSH(arena, &replacing->loads[around], build_declare(arena, scalar, expr));
    if (counts.writes)
        VECTOR_PUSH(arena, &replacing->stores[around], build_assign(arena, expr, value));
    const Symbol *array = expr_root(expr);
    if (!array || !symbol_list_has(&replacing->arrays, array))
        replacing->names =
            rewrite_list(arena, replacing->names, array ? array->name : expr_describe(arena, expr));
    symbol_list_add(arena, &replacing->arrays, array);
    return false;
}

/* All at once, because one element may stand in the subscript of another. */
static const Expr *replace_element(const Expr *expr, void *context)
{
    const Replacing *replacing = context;
    for (int i = 0; i < replacing->elements.count; i++)
        if (expr_equal(expr, replacing->elements.items[i]))
            return replacing->scalars.items[i];
    return NULL;
}

static const Stmt *assemble(Replacing *replacing)
{
    const Counted *loop = replacing->loop;
    Arena *arena = loop->arena;
    StmtList inside = replacing->loads[false], around = replacing->loads[true];
    StmtList items =
        stmt_items(arena, stmt_map_exprs(arena, loop->body, replace_element, replacing));
    rewrite_append(arena, &inside, &items);
    rewrite_append(arena, &inside, &replacing->stores[false]);
    const Stmt *result = rewrite_with_body(arena, loop->stmt, &inside);
    if (!around.count)
        return result;
    VECTOR_PUSH(arena, &around, result);
    rewrite_append(arena, &around, &replacing->stores[true]);
    return counted_if_runs(loop, rewrite_block(arena, &around));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_BY_MODEL);
    const Refusal *refusal =
        loop.refusal ? loop.refusal : rewrite_motion_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Dependences dependences = dependence_list(context->analysis, site);
    if (dependences.refusal)
        return (Verdict){.refusal = dependences.refusal};
    Replacing replacing = {.loop = &loop,
                           .dependences = &dependences,
                           .body_effects = effects_of_stmt(site->unit, loop.body)};
    rewrite_walk_certain(loop.body, consider, &replacing);
    if (!replacing.names && replacing.blocked)
        return pass_refuse(site, replacing.blocked->span, "dependence",
                           "another access in the loop may touch '%s'",
                           expr_describe(loop.arena, replacing.blocked));
    if (!replacing.names)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "the loop over '%s' uses no element twice", loop.counter->name);
    Verdict verdict =
        pass_accept(site, assemble(&replacing), "kept elements of %s in scalars", replacing.names);
    verdict.needs = dependences.needs;
    return verdict;
}

const Pass pass_scalar_replace = {
    .name = "scalar-replace",
    .summary = "keep the array elements that an innermost loop reuses in scalars",
    .reach = REACH_INNERMOST,
    .before = "for (k = 0; k < n; k++)\n    y[i] += a[i][k] * x[k];",
    .after = "if (n > 0) {\n    double y_value = y[i];\n    for (k = 0; k < n; k++)\n"
             "        y_value += a[i][k] * x[k];\n    y[i] = y_value;\n}",
    .propose = propose,
};

/* Forward data-flow analysis of variables' traits (class and shape). Where paths join, it keeps
 * what holds on all of them. */
#include "matlab/analysis/traits.h"

#include "il/build.h"
#include "matlab/analysis/changes.h"

/* Loops nested deeper than this forget what they assign, instead of being iterated to a fixed
 * point. */
enum { DEEPEST_FOLLOWED = 4 };

typedef struct {
    const Site *site;
    Known *jumps; /* what holds at the breaks and continues of the current loop */
    Known found;
    int depth;
} Flow;

/* `level` is the statement's on the site's path, or -1 if it is not on it. */
static void follow(Flow *flow, Known *known, const Stmt *stmt, int level);

Known known_copy(const Known *known)
{
    Known copy = *known;
    copy.variables.capacity = known->variables.count;
    copy.variables.items = arena_copy(known->unit->arena, known->variables.items,
                                      sizeof(Fixed) * (size_t)known->variables.count);
    return copy;
}

/* Any call may change a global variable. */
void known_set(Known *known, const Symbol *symbol, ValueTraits traits)
{
    traits &= symbol->kind == SYMBOL_GLOBAL ? VALUE_DEFINED : ~0U;
    for (int i = 0; i < known->variables.count; i++)
        if (known->variables.items[i].symbol == symbol) {
            known->variables.items[i].traits = traits;
            return;
        }
    VECTOR_PUSH(known->unit->arena, &known->variables, (Fixed){symbol, traits});
}

/* Returns whether it lost anything. */
static bool meet(Known *known, const Known *other)
{
    if (other->is_dead)
        return false;
    if (known->is_dead) {
        *known = known_copy(other);
        return true;
    }
    bool has_lost = other->is_open && !known->is_open;
    known->is_open |= other->is_open;
    for (int i = 0; i < known->variables.count; i++) {
        Fixed *own = &known->variables.items[i];
        ValueTraits shared = own->traits & known_traits(other, &(Expr){.kind = EXPR_VARIABLE,
                                                                       .as.symbol = own->symbol});
        has_lost |= shared != own->traits;
        own->traits = shared;
    }
    return has_lost;
}

static void forget(Known *known, const Changes *changes)
{
    known->is_open |= changes->opener != NULL;
    if (changes->opener || changes->clearer)
        known->variables.count = 0;
    for (int i = 0; i < known->variables.count; i++)
        if (symbol_list_has(&changes->written, known->variables.items[i].symbol))
            known->variables.items[i].traits &= VALUE_DEFINED;
}

static void forget_stmt(Known *known, const Stmt *stmt)
{
    Changes changes = changes_of_stmt(known->unit, stmt);
    forget(known, &changes);
}

static void evaluate(Known *known, const Stmt *stmt)
{
    for (int i = 0; i < stmt_expr_count(stmt); i++) {
        Changes changes = changes_of_expr(known->unit, stmt_expr(stmt, i));
        forget(known, &changes);
    }
}

static void assign(Known *known, const Expr *target, ValueTraits value)
{
    const Symbol *root = changes_root(target);
    for (int i = 0; !root && i < target->operands.count; i++)
        assign(known, target->operands.items[i], 0);
    if (!root)
        return;
    if (target->kind == EXPR_ELEMENT && expr_variable(target->operands.items[0]))
        value &= known_traits(known, target->operands.items[0]) & ~(ValueTraits)VALUE_SCALAR;
    else if (target->kind != EXPR_VARIABLE)
        value = 0;
    known_set(known, root, VALUE_DEFINED | (value & VALUE_ARRAY ? value : 0));
}

static void follow_assignment(Known *known, const Stmt *stmt)
{
    const Expr *target = stmt->as.assign.target, *value = stmt->as.assign.value;
    if (stmt->as.assign.op != OP_NONE)
        value = build_binary(known->unit->arena, stmt->as.assign.op, target, value);
    evaluate(known, stmt);
    assign(known, target, known_traits(known, value));
}

static void follow_child(Flow *flow, Known *known, const Stmt *stmt, int level, int index)
{
    const Site *site = flow->site;
    bool is_on_path =
        level >= 0 && level + 1 < site->path.count && site->route.items[level + 1] == index;
    follow(flow, known, stmt_child(stmt, index), is_on_path ? level + 1 : -1);
}

static ValueTraits counter_traits(const Known *known, const Loop *loop)
{
    const Expr *parts[] = {loop->first, loop->limit, loop->step};
    ValueTraits range =
        known_traits(known, build_expr(known->unit->arena, EXPR_RANGE, &type_unknown, parts, 3));
    return VALUE_DEFINED | (range ? range | VALUE_SCALAR : 0);
}

/* A loop that does not run may leave its counter empty. */
static void follow_loop(Flow *flow, Known *known, const Stmt *stmt, int level)
{
    evaluate(known, stmt);
    const Symbol *counter = stmt->kind == STMT_LOOP ? stmt->as.loop.counter : NULL;
    ValueTraits traits = counter ? counter_traits(known, &stmt->as.loop) : 0;
    Known *outer = flow->jumps, jumps = {known->unit, .is_dead = true};
    flow->jumps = &jumps;
    if (++flow->depth > DEEPEST_FOLLOWED || stmt->kind == STMT_OPAQUE)
        forget_stmt(known, stmt);
    for (bool has_lost = true; has_lost;) {
        Known inside = known_copy(known);
        if (counter)
            known_set(&inside, counter, traits);
        follow_child(flow, &inside, stmt, level, 0);
        meet(&inside, &jumps);
        evaluate(&inside, stmt);
        has_lost = meet(known, &inside) && flow->depth <= DEEPEST_FOLLOWED;
    }
    if (counter)
        known_set(known, counter, 0);
    flow->depth--;
    flow->jumps = outer;
}

static void follow_branches(Flow *flow, Known *known, const Stmt *stmt, int level)
{
    int count = stmt_child_count(stmt), first = stmt->kind == STMT_GUARD ? count - 2 : 0;
    evaluate(known, stmt);
    if (first > 0)
        forget_stmt(known, stmt_child(stmt, 0));
    Known other = known_copy(known);
    follow_child(flow, known, stmt, level, first);
    if (first + 1 < count)
        follow_child(flow, &other, stmt, level, first + 1);
    meet(known, &other);
}

/* Its bodies may run in any order, and stop anywhere. */
static void follow_opaque(Flow *flow, Known *known, const Stmt *stmt, int level)
{
    const Expr *shown = g_str_equal(stmt->as.opaque.form, FORM_SHOWN) ? stmt_expr(stmt, 0) : NULL;
    forget_stmt(known, stmt);
    if (shown && shown->kind == EXPR_ASSIGN)
        assign(known, shown->operands.items[0], 0);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        Known inside = known_copy(known);
        follow_child(flow, &inside, stmt, level, i);
    }
    if (flow->jumps && changes_of_stmt(known->unit, stmt).jump)
        meet(flow->jumps, known);
}

static void follow(Flow *flow, Known *known, const Stmt *stmt, int level)
{
    if (level == flow->site->path.count - 1)
        meet(&flow->found, known);
    if (known->is_dead)
        return;
    if (stmt_is_loop(stmt) ||
        (stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_FOR_EACH))) {
        follow_loop(flow, known, stmt, level);
    } else if (stmt->kind == STMT_BLOCK) {
        for (int i = 0; i < stmt_child_count(stmt); i++)
            follow_child(flow, known, stmt, level, i);
    } else if (stmt->kind == STMT_ASSIGN) {
        follow_assignment(known, stmt);
    } else if (stmt->kind == STMT_IF || stmt->kind == STMT_GUARD) {
        follow_branches(flow, known, stmt, level);
    } else if (stmt->kind == STMT_JUMP) {
        if (flow->jumps && stmt->as.jump.kind != JUMP_RETURN)
            meet(flow->jumps, known);
        known->is_dead = true;
    } else if (stmt->kind == STMT_OPAQUE) {
        follow_opaque(flow, known, stmt, level);
    } else {
        forget_stmt(known, stmt);
    }
}

/* A function that uses assignin or evalin can change its caller's variables. */
Known known_at(const Site *site)
{
    const Unit *unit = site->unit;
    const Workspace *workspace = site->routine->details;
    Known known = {unit, .is_open = workspace->is_shared};
    if (g_hash_table_contains(unit->names, "assignin") ||
        g_hash_table_contains(unit->names, "evalin"))
        return (Known){unit, .is_open = true};
    Flow flow = {site, .found = {unit, .is_dead = true}};
    follow(&flow, &known, site->routine->body, 0);
    return flow.found;
}

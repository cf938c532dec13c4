/* Forward data-flow analysis of variables' traits (class and shape). Where paths join, it keeps
 * what holds on all of them. */
#include "matlab/analysis/traits.h"

#include "il/build.h"
#include "matlab/analysis/summary.h"

/* Loops that nest deeper than this, or take more rounds, forget what they assign instead of being
 * iterated to a fixed point. */
enum { DEEPEST_FOLLOWED = 4, MOST_ROUNDS = 8 };

typedef struct {
    const Site *site;   /* what holds there goes into `found`; may be NULL */
    GHashTable *places; /* gets what holds at each place of the text; may be NULL */
    Known *jumps;       /* what holds at the breaks and continues of the current loop */
    Known found;
    int depth;
} Flow;

/* `level` is the statement's on the site's path, or -1 if it is not on it. */
static void follow(Flow *flow, Known *known, const Stmt *stmt, int level);

static void forget(Known *known, const Changes *changes)
{
    known->is_open |= changes->opener != NULL;
    if (changes->opener || changes->clearer)
        known->variables = NULL;
    for (int i = 0; i < changes->written.count; i++) {
        const Symbol *symbol = changes->written.items[i];
        known_set(known, symbol, known_get(known, symbol) & VALUE_DEFINED);
    }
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
    ValueTraits kept = VALUE_DEFINED;
    if (target->kind == EXPR_ELEMENT && expr_variable(target->operands.items[0])) {
        kept |= known_get(known, root) & VALUE_ORDINARY;
        value &= known_get(known, root) & ~(ValueTraits)VALUE_SCALAR;
    } else if (target->kind != EXPR_VARIABLE) {
        value = 0;
    }
    known_set(known, root, kept | (value & VALUE_ARRAY ? value : 0));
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
    bool has_lost = true;
    for (int round = 0; has_lost; round++) {
        if (round == MOST_ROUNDS)
            forget_stmt(known, stmt);
        Known inside = *known;
        if (counter)
            known_set(&inside, counter, traits);
        follow_child(flow, &inside, stmt, level, 0);
        known_meet(&inside, &jumps);
        evaluate(&inside, stmt);
        has_lost = known_meet(known, &inside) && flow->depth <= DEEPEST_FOLLOWED;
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
    Known other = *known;
    follow_child(flow, known, stmt, level, first);
    if (first + 1 < count)
        follow_child(flow, &other, stmt, level, first + 1);
    known_meet(known, &other);
}

/* Its bodies may run in any order, and stop anywhere. */
static void follow_opaque(Flow *flow, Known *known, const Stmt *stmt, int level)
{
    const Expr *shown = g_str_equal(stmt->as.opaque.form, FORM_SHOWN) ? stmt_expr(stmt, 0) : NULL;
    forget_stmt(known, stmt);
    if (shown && shown->kind == EXPR_ASSIGN)
        assign(known, shown->operands.items[0], 0);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        Known inside = *known;
        follow_child(flow, &inside, stmt, level, i);
    }
    if (flow->jumps && changes_of_stmt(known->unit, stmt).jump)
        known_meet(flow->jumps, known);
}

static void record(GHashTable *places, const Known *known, const Stmt *stmt)
{
    void *place = GINT_TO_POINTER(stmt->span.begin);
    Known *there = g_hash_table_lookup(places, place);
    if (there)
        known_meet(there, known);
    else
        g_hash_table_insert(places, place, arena_copy(known->unit->arena, known, sizeof *known));
}

static void follow(Flow *flow, Known *known, const Stmt *stmt, int level)
{
    if (level >= 0 && level == flow->site->path.count - 1)
        known_meet(&flow->found, known);
    if (flow->places)
        record(flow->places, known, stmt);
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
            known_meet(flow->jumps, known);
        known->is_dead = true;
    } else if (stmt->kind == STMT_OPAQUE) {
        follow_opaque(flow, known, stmt, level);
    } else {
        forget_stmt(known, stmt);
    }
}

static Known known_as_read(const Site *site, Span place)
{
    const Workspace *workspace = site->routine->details;
    RoutineSummary *summary = summary_of(site);
    if (!summary->known) {
        summary->known = arena_pointer_table(summary->unit.arena);
        follow(&(Flow){.places = summary->known},
               &(Known){&summary->unit, .is_open = workspace->is_shared}, workspace->as_read, -1);
    }
    const Known *there = g_hash_table_lookup(summary->known, GINT_TO_POINTER(place.begin));
    Known known = there ? *there : (Known){.is_dead = true};
    known.unit = site->unit;
    return known;
}

typedef struct {
    const Known *from;
    Known to;
} Excerpt;

static bool copy_variable(const Expr *expr, void *context)
{
    Excerpt *excerpt = context;
    if (expr->kind == EXPR_VARIABLE)
        known_set(&excerpt->to, expr->as.symbol, known_get(excerpt->from, expr->as.symbol));
    return true;
}

/* Follows new code down from the statement at `level`, and keeps what bears on the site. */
static Known known_in_new_code(const Site *site, int level, Known known)
{
    Unit scratch = *site->unit;
    scratch.arena = arena_new();
    known.unit = &scratch;
    Flow flow = {site, .found = {&scratch, .is_dead = true}};
    follow(&flow, &known, site->path.items[level], level);
    Excerpt excerpt = {&flow.found, {site->unit, NULL, flow.found.is_open, flow.found.is_dead}};
    stmt_walk_exprs(site->stmt, copy_variable, &excerpt);
    arena_free(scratch.arena);
    return excerpt.to;
}

/* A function that uses assignin or evalin can change its caller's variables. */
Known known_at(const Site *site)
{
    const Unit *unit = site->unit;
    if (g_hash_table_contains(unit->names, "assignin") ||
        g_hash_table_contains(unit->names, "evalin"))
        return (Known){unit, .is_open = true};
    Span place;
    int level = summary_anchor(site, &place);
    Known known = known_as_read(site, place);
    return level == site->path.count - 1 ? known : known_in_new_code(site, level, known);
}

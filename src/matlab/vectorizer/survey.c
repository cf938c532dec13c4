/* Classifies each variable of a nest, and refuses loop-carried dependences that cannot be
 * vectorized. */
#include "matlab/vectorizer/lanes.h"

enum { LARGEST_COUNT = 10000 };

typedef struct {
    Lanes *lanes;
    SymbolList assigned; /* on every path through this iteration so far */
    const Stmt *stmt;
    int order;
    int masks, repeats; /* conditions and loops around */
    const Expr *times;  /* how often an iteration comes here, without conditions; NULL is once */
} Walk;

Private *lanes_private(const Lanes *lanes, const Symbol *symbol)
{
    for (int i = 0; i < lanes->privates.count; i++)
        if (lanes->privates.items[i].symbol == symbol)
            return &lanes->privates.items[i];
    return NULL;
}

const Fold *lanes_fold(const Lanes *lanes, const Stmt *stmt)
{
    for (int i = 0; i < lanes->folds.count; i++)
        if (lanes->folds.items[i].stmt == stmt)
            return &lanes->folds.items[i];
    return NULL;
}

int lanes_counter(const Lanes *lanes, const Symbol *symbol)
{
    for (int i = 0; i < lanes->count; i++)
        if (lanes->loops[i]->counter == symbol)
            return i;
    return -1;
}

const Loop *lanes_loop_of(const Lanes *lanes, const Symbol *counter)
{
    int lane = lanes_counter(lanes, counter);
    const Loop *found = lane >= 0 ? lanes->loops[lane] : NULL;
    for (int i = 0; i < lanes->inner_loops.count; i++) {
        const Loop *loop = lanes->inner_loops.items[i];
        if (loop->counter == counter && found)
            return NULL;
        found = loop->counter == counter ? loop : found;
    }
    return found;
}

Spread lanes_all(const Lanes *lanes)
{
    return lanes->is_flat ? 1 : (1U << lanes->count) - 1;
}

static bool is_builtin(const Lanes *lanes, const Expr *expr, BuiltinKind kind)
{
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    return builtin && builtin->kind == kind;
}

Spread lanes_spread(const Lanes *lanes, const Expr *expr)
{
    if (is_builtin(lanes, expr, BUILTIN_RANDOM))
        return lanes_all(lanes);
    Spread spread = 0;
    for (int i = 0; i < expr->operands.count; i++)
        spread |= lanes_spread(lanes, expr->operands.items[i]);
    if (expr->kind != EXPR_VARIABLE)
        return spread;
    int lane = lanes_counter(lanes, expr->as.symbol);
    const Private *local = lanes_private(lanes, expr->as.symbol);
    if (lane >= 0)
        return lanes->is_flat ? 1 : 1U << lane;
    return local ? local->spread : 0;
}

/* The stored array whose size an expression asks for, or NULL. */
static const Symbol *measured_array(const Lanes *lanes, const Expr *expr)
{
    const Symbol *array = expr->kind == EXPR_CALL && expr->operands.count > 1 &&
                                  is_builtin(lanes, expr, BUILTIN_SHAPE)
                              ? expr_variable(expr->operands.items[1])
                              : NULL;
    return array && symbol_list_has(&lanes->stored, array) ? array : NULL;
}

bool lanes_is_fixed(const Lanes *lanes, const Expr *expr)
{
    for (int i = measured_array(lanes, expr) ? 2 : 0; i < expr->operands.count; i++)
        if (!lanes_is_fixed(lanes, expr->operands.items[i]))
            return false;
    return expr->kind != EXPR_VARIABLE ||
           !(symbol_list_has(&lanes->changes.written, expr->as.symbol) ||
             is_builtin(lanes, expr, BUILTIN_RANDOM));
}

bool lanes_is_place(const Lanes *lanes, const Expr *expr)
{
    if (expr->kind == EXPR_MEMBER)
        return lanes_is_place(lanes, expr->operands.items[0]);
    if (expr->kind != EXPR_VARIABLE)
        return false;
    if (expr->as.symbol->kind != SYMBOL_ROUTINE)
        return !lanes_private(lanes, expr->as.symbol) && lanes_counter(lanes, expr->as.symbol) < 0;
    const Workspace *workspace = lanes->checks.site->routine->details;
    return (workspace->is_script || lanes->checks.known.is_open) &&
           !builtin_of(lanes->unit, expr) &&
           !g_hash_table_contains(((const MatlabFile *)lanes->unit->details)->functions,
                                  expr->as.symbol->name);
}

static void note_draw(Walk *walk, const Expr *call)
{
    Lanes *lanes = walk->lanes;
    const char *name = form_callee(call);
    if (walk->masks > 0 || !lanes->is_flat ||
        (lanes->generator && !g_str_equal(lanes->generator, name)))
        lanes_refuse(lanes, call->span, "random",
                     "'%s' would give other random numbers, as they are not drawn in every "
                     "iteration from one generator",
                     name);
    const Expr *times = walk->times ? walk->times : build_integer(lanes->arena, 1);
    lanes->generator = name;
    lanes->draws_each =
        lanes->draws_each ? build_sum(lanes->arena, lanes->draws_each, times) : times;
}

static void note_touch(Walk *walk, const Expr *element, bool is_store)
{
    VECTOR_PUSH(walk->lanes->arena, &walk->lanes->touches,
                (Touch){element, walk->stmt, walk->order, is_store, walk->repeats > 0});
}

static void read_expr(Walk *walk, const Expr *expr)
{
    Lanes *lanes = walk->lanes;
    const Symbol *measured = measured_array(lanes, expr);
    const Symbol *array =
        expr->kind == EXPR_ELEMENT ? expr_variable(expr->operands.items[0]) : NULL;
    bool is_stored = array && symbol_list_has(&lanes->stored, array);
    if (is_builtin(lanes, expr, BUILTIN_RANDOM)) {
        note_draw(walk, expr);
        return;
    }
    if (measured)
        symbol_list_add(lanes->arena, &lanes->measured, measured);
    if (is_stored && rows_run_of(expr))
        symbol_list_add(lanes->arena, &lanes->measured, array);
    if (is_stored)
        note_touch(walk, expr, false);
    bool is_lazy = expr->kind == EXPR_BINARY && infix_of(expr)->binding <= BIND_EACH_AND;
    for (int i = measured ? 2 : is_stored; i < expr->operands.count; i++) {
        walk->masks += is_lazy && i > 0;
        read_expr(walk, expr->operands.items[i]);
        walk->masks -= is_lazy && i > 0;
    }
    if (expr->kind != EXPR_VARIABLE)
        return;
    const Symbol *symbol = expr->as.symbol;
    if (symbol_list_has(&lanes->stored, symbol))
        lanes_refuse(lanes, expr->span, "dependence",
                     "all of '%s' is read while the loop is changing it", symbol->name);
    else if (symbol_list_has(&lanes->changes.written, symbol) &&
             !symbol_list_has(&walk->assigned, symbol))
        lanes_refuse(lanes, expr->span, "dependence",
                     "'%s' carries a value from one iteration to the next", symbol->name);
    Private *local = lanes_private(lanes, symbol);
    if (local && local->is_total && !local->storage)
        local->storage =
            checks_fresh(&lanes->checks, arena_printf(lanes->arena, "%s_all", symbol->name));
}

static Private *note_private(Walk *walk, const Symbol *symbol)
{
    Lanes *lanes = walk->lanes;
    if (!lanes_private(lanes, symbol))
        VECTOR_PUSH(lanes->arena, &lanes->privates,
                    (Private){symbol, .starts_masked = walk->masks > 0});
    Private *local = lanes_private(lanes, symbol);
    VECTOR_PUSH(lanes->arena, &local->assignments, walk->stmt);
    local->is_masked |= walk->masks > 0;
    local->spread |= walk->masks > 0;
    symbol_list_add(lanes->arena, &walk->assigned, symbol);
    return local;
}

static int count_folds(const Lanes *lanes, const Symbol *symbol)
{
    int count = 0;
    for (int i = 0; i < lanes->folds.count; i++)
        count += changes_root(lanes->folds.items[i].target) == symbol;
    return count;
}

/* Sums of whole numbers are the same in any order, as long as they stay exact. */
static bool is_order_free(Lanes *lanes, const Symbol *symbol)
{
    bool counts = true, may_mix = true;
    FoldKind kind = FOLD_NONE;
    int64_t term = 0;
    for (int i = 0; i < lanes->folds.count; i++) {
        const Fold *fold = &lanes->folds.items[i];
        if (changes_root(fold->target) != symbol)
            continue;
        may_mix &= fold->kind <= FOLD_EXTREME && !fold->factor &&
                   (kind == FOLD_NONE || (kind == fold->kind && kind != FOLD_EXTREME));
        kind = fold->kind;
        for (int k = 0; k < fold->terms.count; k++)
            counts &= kind == FOLD_SUM && code_is_integer(fold->terms.items[k], &term) &&
                      ABS(term) <= LARGEST_COUNT;
    }
    if (may_mix && counts && !lanes->may_reassociate) {
        Arena *arena = lanes->arena;
        const Expr *start = build_variable(arena, symbol);
        checks_require_whole(&lanes->checks, start);
        checks_add(&lanes->checks, code_test_small(arena, start));
    }
    return may_mix && (counts || lanes->may_reassociate);
}

static void read_subscripts(Walk *walk, const Expr *element)
{
    for (int i = 1; i < element->operands.count; i++)
        read_expr(walk, element->operands.items[i]);
}

static void walk_fold(Walk *walk, const Fold *fold)
{
    Lanes *lanes = walk->lanes;
    const Symbol *symbol = changes_root(fold->target);
    bool is_alone = walk->repeats == 0 && count_folds(lanes, symbol) == 1;
    for (int i = 0; i < fold->terms.count; i++)
        read_expr(walk, fold->terms.items[i]);
    if (fold->target->kind == EXPR_ELEMENT) {
        read_subscripts(walk, fold->target);
        note_touch(walk, fold->target, true);
    }
    if (!is_alone && (fold->target->kind == EXPR_ELEMENT || !is_order_free(lanes, symbol)))
        lanes_refuse(lanes, fold->stmt->span, "reassociation",
                     "'%s' would be accumulated in another order%s", symbol->name,
                     fold->kind <= FOLD_PRODUCT && !fold->factor ? "; --reassociate allows that"
                                                                 : "");
    if (is_alone && lanes->is_flat && fold->kind <= FOLD_PRODUCT && fold->terms.count == 1 &&
        fold->target->kind == EXPR_VARIABLE) {
        Private *total = note_private(walk, symbol);
        total->is_total = true;
        total->spread = 1;
    }
}

/* Under a mask, a vector keeps the length that it has in the other lanes. */
static void note_value(Walk *walk, const Expr *variable, const Expr *value)
{
    Lanes *lanes = walk->lanes;
    Lie lie = rows_lie(lanes, value);
    Private *local = note_private(walk, variable->as.symbol);
    const Expr *update = expr_strip(value);
    bool is_update = infix_of(update) && form_equal(update->operands.items[0], variable);
    if (local->assignments.count > 1 &&
        (lie != local->lie || (lie && local->is_masked && !is_update)))
        lanes_refuse(lanes, variable->span, "not-scalar",
                     "'%s' may change its size within an iteration", variable->as.symbol->name);
    local->lie = lie;
    local->spread |= lie != LIE_NONE;
}

static void walk_assignment(Walk *walk, const Stmt *stmt)
{
    const Expr *target = stmt->as.assign.target;
    const Fold *fold = lanes_fold(walk->lanes, stmt);
    if (fold) {
        walk_fold(walk, fold);
        return;
    }
    const bool may_scan = target->kind == EXPR_ELEMENT && walk->masks + walk->repeats == 0;
    const Fold scan = may_scan ? scan_of_store(walk->lanes, stmt) : (Fold){0};
    if (scan.kind)
        VECTOR_PUSH(walk->lanes->arena, &walk->lanes->scans, scan);
    read_expr(walk, scan.kind ? scan.terms.items[0] : stmt->as.assign.value);
    if (target->kind == EXPR_VARIABLE) {
        note_value(walk, target, stmt->as.assign.value);
        return;
    }
    walk->masks++;
    read_subscripts(walk, target);
    walk->masks--;
    note_touch(walk, target, true);
}

static void walk_stmt(Walk *walk, const Stmt *stmt);

/* Returns what is assigned at its end, and leaves the walk's own list as it was. */
static SymbolList walk_masked(Walk *walk, const Stmt *stmt)
{
    SymbolList before = walk->assigned;
    walk->assigned.capacity = 0;
    walk->masks++;
    if (stmt)
        walk_stmt(walk, stmt);
    walk->masks--;
    SymbolList after = walk->assigned;
    walk->assigned = before;
    return after;
}

static void walk_if(Walk *walk, const Stmt *stmt)
{
    const Expr *condition = expr_strip(stmt->as.branch.condition);
    const Symbol *record = walk->repeats == 0 ? fold_record(walk->lanes, stmt) : NULL;
    if (record)
        read_expr(walk,
                  condition->operands.items[expr_variable(condition->operands.items[0]) == record]);
    else
        read_expr(walk, condition);
    SymbolList then = walk_masked(walk, stmt->as.branch.then);
    SymbolList otherwise = walk_masked(walk, stmt->as.branch.otherwise);
    for (int i = 0; i < then.count; i++)
        if (symbol_list_has(&otherwise, then.items[i]))
            symbol_list_add(walk->lanes->arena, &walk->assigned, then.items[i]);
    if (record)
        lanes_private(walk->lanes, record)->record = stmt;
}

/* The guard makes sure that the loop runs, so what it assigns is assigned. */
static void walk_loop(Walk *walk, const Stmt *stmt)
{
    Lanes *lanes = walk->lanes;
    const Loop *loop = &stmt->as.loop;
    const Expr *range = code_loop_range(lanes->arena, loop), *times = walk->times;
    if (!lanes_is_fixed(lanes, range) || stmt->is_directed)
        lanes_refuse(lanes, stmt->span, "uneven", "the range of '%s' changes inside the nest",
                     loop->counter->name);
    if (symbol_list_has(&walk->assigned, loop->counter) ||
        (walk->masks > 0 && !lanes_loop_of(lanes, loop->counter)))
        lanes_refuse(lanes, stmt->span, "counter-changes", "'%s' counts more than one loop",
                     loop->counter->name);
    read_expr(walk, range);
    const Expr *trips = code_call(lanes->arena, "numel", EXPRS(range));
    walk->times = times ? build_binary(lanes->arena, OP_MULTIPLY, times, trips) : trips;
    int place = walk->assigned.count;
    VECTOR_PUSH(lanes->arena, &walk->assigned, loop->counter);
    walk->repeats++;
    walk_stmt(walk, loop->body);
    walk->repeats--;
    walk->assigned.items[place] = NULL;
    walk->times = times;
}

static void walk_stmt(Walk *walk, const Stmt *stmt)
{
    walk->stmt = stmt;
    walk->order++;
    if (stmt->kind == STMT_ASSIGN) {
        walk_assignment(walk, stmt);
    } else if (stmt->kind == STMT_IF) {
        walk_if(walk, stmt);
    } else if (stmt->kind == STMT_LOOP) {
        walk_loop(walk, stmt);
    } else if (stmt->kind == STMT_WHILE) {
        walk->repeats++;
        walk->masks++;
        read_expr(walk, stmt->as.repeat.condition);
        walk->masks--;
        walk_masked(walk, stmt->as.repeat.body);
        walk->repeats--;
    } else {
        for (int i = 0; i < stmt_child_count(stmt); i++)
            walk_stmt(walk, stmt_child(stmt, i));
    }
}

typedef struct {
    Lanes *lanes;
    SymbolList replaced; /* variables that some assignment gives a whole new value */
} Listing;

static void list_assignment(Listing *listing, const Stmt *stmt)
{
    Lanes *lanes = listing->lanes;
    const Expr *target = stmt->as.assign.target;
    const Symbol *symbol =
        expr_variable(target->kind == EXPR_ELEMENT ? target->operands.items[0] : target);
    Fold fold = symbol ? fold_match(lanes, stmt) : (Fold){0};
    if (!symbol || target->kind == EXPR_PAREN)
        lanes_refuse(lanes, target->span, "not-numeric",
                     "'%s' is neither a variable nor an element of one",
                     lanes_describe(lanes, target));
    else if (lanes_counter(lanes, symbol) >= 0)
        lanes_refuse(lanes, target->span, "counter-changes", "the body assigns to the counter '%s'",
                     symbol->name);
    else if (target->kind == EXPR_ELEMENT && fold.kind != FOLD_APPEND)
        symbol_list_add(lanes->arena, &lanes->stored, symbol);
    else if (fold.kind == FOLD_NONE)
        symbol_list_add(lanes->arena, &listing->replaced, symbol);
    if (fold.kind != FOLD_NONE)
        VECTOR_PUSH(lanes->arena, &lanes->folds, fold);
}

static const char *describe_stmt(const Stmt *stmt)
{
    if (stmt->kind == STMT_OPAQUE)
        return stmt->as.opaque.form;
    if (stmt->kind == STMT_JUMP)
        return "a jump";
    return stmt->kind == STMT_EVALUATE ? "a call with side effects"
                                       : "a statement that cannot be vectorized";
}

static bool list_stmt(const Stmt *stmt, void *context)
{
    Listing *listing = context;
    Lanes *lanes = listing->lanes;
    bool branches =
        stmt->kind == STMT_IF || (stmt->kind == STMT_WHILE && !stmt->as.repeat.tests_last);
    if (stmt->kind == STMT_ASSIGN)
        list_assignment(listing, stmt);
    else if (stmt->kind == STMT_LOOP)
        VECTOR_PUSH(lanes->arena, &lanes->inner_loops, &stmt->as.loop);
    else if (stmt->kind != STMT_BLOCK && !(branches && lanes->is_flat))
        lanes_refuse(lanes, stmt->span, "statement", "the loop holds %s", describe_stmt(stmt));
    return !lanes->refusal;
}

/* s = s + x is no fold where the iteration reinitializes s, nor a(i) = a(i) + x where each lane has
 * an element of its own. */
static void drop_false_folds(Lanes *lanes, const SymbolList *replaced)
{
    int kept = 0;
    for (int i = 0; i < lanes->folds.count; i++) {
        const Fold *fold = &lanes->folds.items[i];
        bool is_false = symbol_list_has(replaced, changes_root(fold->target));
        for (int k = 1; k < fold->target->operands.count; k++) {
            const Expr *subscript = fold->target->operands.items[k];
            is_false |= !lanes_is_fixed(lanes, subscript) &&
                        (fold->kind != FOLD_SUM || fold->target->operands.count > 2 ||
                         fold->terms.count > 1 || lanes_linear_counter(lanes, subscript));
        }
        if (!is_false)
            lanes->folds.items[kept++] = *fold;
    }
    lanes->folds.count = kept;
}

static void check_roles(Lanes *lanes, const SymbolList *replaced)
{
    for (int i = 0; i < lanes->changes.written.count; i++) {
        const Symbol *symbol = lanes->changes.written.items[i];
        bool is_folded = false, counts = false;
        for (int k = 0; k < lanes->folds.count; k++)
            is_folded |= expr_variable(lanes->folds.items[k].target) == symbol;
        for (int k = 0; k < lanes->inner_loops.count; k++)
            counts |= lanes->inner_loops.items[k]->counter == symbol;
        if (is_folded + counts + symbol_list_has(replaced, symbol) +
                symbol_list_has(&lanes->stored, symbol) >
            1)
            lanes_refuse(lanes, NOWHERE, "not-scalar", "the loop changes '%s' in more than one way",
                         symbol->name);
    }
}

static void settle_spreads(Lanes *lanes)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int i = 0; i < lanes->privates.count; i++) {
            Private *local = &lanes->privates.items[i];
            Spread before = local->spread;
            for (int k = 0; k < local->assignments.count; k++)
                local->spread |= lanes_spread(lanes, local->assignments.items[k]->as.assign.value);
            has_grown |= local->spread != before;
        }
    }
}

void lanes_survey(Lanes *lanes)
{
    Listing listing = {.lanes = lanes};
    stmt_walk(lanes->body, list_stmt, &listing);
    drop_false_folds(lanes, &listing.replaced);
    check_roles(lanes, &listing.replaced);
    if (lanes->refusal)
        return;
    Walk walk = {.lanes = lanes};
    for (int i = 0; i < lanes->count; i++) {
        const Expr *range = code_loop_range(lanes->arena, lanes->loops[i]);
        if (!lanes_is_fixed(lanes, range) ||
            symbol_list_has(&walk.assigned, lanes->loops[i]->counter))
            lanes_refuse(lanes, NOWHERE, "uneven",
                         "the range of '%s' depends on what the loop changes",
                         lanes->loops[i]->counter->name);
        if (i > 0)
            read_expr(&walk, range);
        VECTOR_PUSH(lanes->arena, &walk.assigned, lanes->loops[i]->counter);
    }
    walk_stmt(&walk, lanes->body);
    for (int i = 0; i < lanes->privates.count; i++)
        lanes->privates.items[i].is_certain =
            symbol_list_has(&walk.assigned, lanes->privates.items[i].symbol);
    settle_spreads(lanes);
}

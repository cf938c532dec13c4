/* Finds ahead of a nest which addresses it reaches through index arrays. The scan is a slice of the
 * nest: its loops, tests and index variables, without its stores.
 *
 *     for (t ...)                              if (0 < steps)
 *         for (i ...) {                            for (i ...) {
 *             j = next[i];                             j2 = next[i];
 *             if (x[j] > 0) y[i] += x[j];              widen(&x[j2]);
 *         }                                        }
 *
 * What depends on the nest's stores is unknown to it. It leaves out a test that is unknown, and so
 * may find more than the nest touches; under such a test it must read nothing. A loop on which no
 * address depends runs once.
 *
 * An index array that a store may reach under another name counts as unchanged, since the guard
 * checks just that. No address is then read through it, in case the check fails. */
#include "model/overlap/overlap.h"

#include "base/diag.h"
#include "effects/effects.h"
#include "effects/liveness.h"
#include "il/build.h"

typedef struct {
    const NestModel *model;
    const Unit *unit;
    Arena *arena;
    const Extents *extents;
    Effects nest;
    SymbolList unknown, needed;
    bool is_doubtful; /* an unknown test decides whether this place is reached */
    bool reads_suspect, reads_unbounded;
    bool has_failed;
} Scan;

static bool is_operator(const Expr *expr, Operator op)
{
    return (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) && expr->as.op == op;
}

static bool is_access(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
           is_operator(expr, OP_DEREFERENCE);
}

/* The variable or the pointer that a place is reached from, as an Array's base is. */
static const Expr *base_of(const Expr *place)
{
    place = expr_strip(place);
    if (!is_access(place) || (place->kind == EXPR_MEMBER && place->as.member.is_indirect))
        return place;
    const Expr *whole = expr_strip(place->operands.items[0]);
    while (is_operator(whole, OP_ADD) || is_operator(whole, OP_SUBTRACT))
        whole =
            expr_strip(whole->operands.items[whole->operands.items[0]->type->kind == TYPE_INTEGER]);
    if (is_operator(whole, OP_ADDRESS))
        return base_of(whole->operands.items[0]);
    return whole->type->kind == TYPE_POINTER ? whole : base_of(whole);
}

static bool may_change(const Scan *scan, const Expr *load)
{
    const Place place = place_of(scan->unit, load);
    bool may = false;
    for (int i = 0; i < scan->nest.written_places.count; i++)
        may |= places_overlap(scan->unit, place, scan->nest.written_places.items[i]);
    for (int i = 0; i < scan->nest.writes.count; i++)
        may |= places_overlap(scan->unit, place, place_of_variable(scan->nest.writes.items[i]));
    return may;
}

/* What the model says of the accesses from the same base. */
typedef struct {
    bool is_modelled, is_written, is_bounded;
} Origin;

static Origin origin_of(const Scan *scan, const Expr *load)
{
    Origin origin = {.is_bounded = true};
    for (int i = 0; i < scan->model->accesses.count; i++) {
        const Access *access = scan->model->accesses.items[i];
        if (!expr_equal(access->array->base, base_of(load)))
            continue;
        origin.is_modelled = true;
        origin.is_written |= access->is_write;
        origin.is_bounded &= access->is_certain;
    }
    origin.is_bounded &= origin.is_modelled;
    return origin;
}

static bool is_own_scalar(const Scan *scan, const Symbol *symbol)
{
    return symbol && symbol_list_has(&scan->nest.writes, symbol) && type_is_scalar(symbol->type) &&
           !effects_escapes(symbol);
}

static bool is_load(const Scan *scan, const Expr *expr)
{
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    return expr->type->kind != TYPE_ARRAY &&
           (is_access(expr) ||
            (symbol && symbol->kind <= SYMBOL_GLOBAL && !is_own_scalar(scan, symbol)));
}

/* Whether the scan can compute the value, or with `is_located` the address. */
static bool is_known(const Scan *scan, const Expr *expr, bool is_located)
{
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_OPAQUE ||
        (expr->kind == EXPR_UNARY && operator_steps(expr->as.op)) ||
        (expr->kind == EXPR_CALL && !call_is_pure(scan->unit, expr)) ||
        (expr->kind == EXPR_VARIABLE && (symbol_list_has(&scan->unknown, expr->as.symbol) ||
                                         (!is_own_scalar(scan, expr->as.symbol) &&
                                          stmt_declares(scan->model->site.stmt, expr->as.symbol)))))
        return false;
    if (!is_located && is_load(scan, expr) && may_change(scan, expr)) {
        const Origin origin = origin_of(scan, expr);
        if (!origin.is_modelled || origin.is_written)
            return false;
    }
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_known(scan, expr->operands.items[i],
                      speculation_only_locates(expr, is_located || is_access(expr), i)))
            return false;
    return true;
}

static bool need(const Expr *expr, void *context)
{
    Scan *scan = context;
    if (expr->kind == EXPR_VARIABLE && is_own_scalar(scan, expr->as.symbol))
        symbol_list_add(scan->arena, &scan->needed, expr->as.symbol);
    if (is_load(scan, expr) && type_is_scalar(expr->type)) {
        scan->reads_suspect |= may_change(scan, expr);
        scan->reads_unbounded |= expr->kind == EXPR_ELEMENT && !origin_of(scan, expr).is_bounded;
    }
    return true;
}

static void need_address(Scan *scan, const Expr *place)
{
    place = expr_strip(place);
    for (int i = 0; i < place->operands.count; i++)
        if (speculation_only_locates(place, true, i))
            need_address(scan, place->operands.items[i]);
        else
            expr_walk(place->operands.items[i], need, scan);
}

/* The arithmetic of a subscript does not count as a trap, nor a base that the nest surely reads. */
static bool is_evaluated(const Expr *part, const void *context)
{
    const Scan *scan = context;
    for (int i = 0; i < scan->extents->count; i++) {
        const Array *array = scan->extents->items[i].array;
        if (array->witness && expr_equal(part, array->base))
            return true;
    }
    return part->kind == EXPR_BINARY && part->as.op <= OP_MULTIPLY &&
           part->type->kind == TYPE_INTEGER &&
           can_speculate_given(scan->unit, part->operands.items[0], is_evaluated, scan) &&
           can_speculate_given(scan->unit, part->operands.items[1], is_evaluated, scan);
}

static bool can_locate_anywhere(const Scan *scan, const Expr *place)
{
    place = expr_strip(place);
    bool can = true;
    for (int i = 0; i < place->operands.count; i++)
        can &= speculation_only_locates(place, true, i)
                   ? can_locate_anywhere(scan, place->operands.items[i])
                   : can_speculate_given(scan->unit, place->operands.items[i], is_evaluated, scan);
    return can;
}

static const Stmt *widen(Arena *arena, const Expr *bound, Intrinsic extreme, const Expr *address)
{
    return build_assign(arena, bound, build_intrinsic(arena, extreme, bound, address));
}

static bool is_through(const Expr *place, const Array *array)
{
    const bool is_variable = expr_strip(place)->kind == EXPR_VARIABLE;
    return expr_equal(base_of(place), array->base) &&
           (is_variable ? expr_variable(place)->is_indirect || !array->is_pointee
                        : array->is_pointee || array->base->type->kind != TYPE_POINTER);
}

static void note_place(Scan *scan, const Expr *place, bool is_doubtful, ExprList *seen,
                       StmtList *out)
{
    Arena *arena = scan->arena;
    for (int i = 0; i < seen->count; i++)
        if (expr_equal(seen->items[i], place))
            return;
    for (int i = 0; i < scan->extents->count; i++) {
        const Extent *extent = &scan->extents->items[i];
        if (!is_through(place, extent->array))
            continue;
        scan->has_failed |= !is_known(scan, place, true) || expr_is_bit_field(place) ||
                            (is_doubtful && !can_locate_anywhere(scan, place));
        need_address(scan, place);
        VECTOR_PUSH(arena, seen, place);
        VECTOR_PUSH(arena, out,
                    widen(arena, extent->low, INTRINSIC_MIN, overlap_address(arena, place, false)));
        VECTOR_PUSH(arena, out,
                    widen(arena, extent->high, INTRINSIC_MAX, overlap_address(arena, place, true)));
    }
}

static void note_places(Scan *scan, const Expr *expr, bool is_located, bool is_doubtful,
                        ExprList *seen, StmtList *out)
{
    const bool is_place = is_access(expr) || expr->kind == EXPR_VARIABLE;
    if (is_place && !is_located && expr->type->kind != TYPE_ARRAY)
        note_place(scan, expr, is_doubtful, seen, out);
    const bool chooses =
        expr->kind == EXPR_CONDITIONAL || is_operator(expr, OP_AND) || is_operator(expr, OP_OR);
    for (int i = 0; i < expr->operands.count; i++)
        note_places(scan, expr->operands.items[i],
                    speculation_only_locates(expr, is_located || is_place, i),
                    is_doubtful || (chooses && i > 0), seen, out);
}

static void forget(Scan *scan, const SymbolList *symbols)
{
    for (int i = 0; i < symbols->count; i++)
        if (is_own_scalar(scan, symbols->items[i]))
            symbol_list_add(scan->arena, &scan->unknown, symbols->items[i]);
}

static const Stmt *scope_of(Arena *arena, const StmtList *items)
{
    const Stmt *scope = build_scope(arena, items->items, items->count);
    return scope->as.block.items.count ? scope : NULL;
}

static const Stmt *slice(Scan *scan, const Stmt *stmt);

static const Stmt *slice_children(Scan *scan, const Stmt *stmt)
{
    StmtList items = {0};
    for (int i = 0; i < stmt_child_count(stmt); i++)
        VECTOR_PUSH(scan->arena, &items, slice(scan, stmt_child(stmt, i)));
    Stmt *block = (Stmt *)scope_of(scan->arena, &items);
    if (block && stmt->kind == STMT_BLOCK)
        block->as.block.is_scope = stmt->as.block.is_scope;
    return block;
}

static const Stmt *slice_definition(Scan *scan, const Stmt *stmt)
{
    const bool declares = stmt->kind == STMT_DECLARE;
    const Symbol *symbol =
        declares ? stmt->as.declare.symbol : expr_variable(stmt->as.assign.target);
    const Expr *value = declares ? stmt->as.declare.value : stmt->as.assign.value;
    /* A pointer into one of the arrays would hide accesses. */
    for (int i = 0;
         symbol && value && symbol->type->kind == TYPE_POINTER && i < scan->extents->count; i++) {
        const Expr *base = scan->extents->items[i].array->base;
        scan->has_failed |= expr_equal(
            base_of(build_unary(scan->arena, OP_DEREFERENCE,
                                value->kind == EXPR_CONVERT ? value->operands.items[0] : value)),
            base);
    }
    if (!is_own_scalar(scan, symbol))
        return NULL;
    if (value && (scan->is_doubtful || !is_known(scan, value, false)))
        symbol_list_add(scan->arena, &scan->unknown, symbol);
    if (!symbol_list_has(&scan->needed, symbol))
        return NULL;
    if (value)
        expr_walk(value, need, scan);
    Stmt *copy = stmt_copy(scan->arena, stmt);
    copy->span = NOWHERE;
    copy->note = NULL;
    return copy;
}

static const Stmt *slice_branch(Scan *scan, const Stmt *stmt)
{
    const Expr *condition = stmt->as.branch.condition;
    const Stmt *then = slice(scan, stmt->as.branch.then);
    const Stmt *otherwise =
        stmt->as.branch.otherwise ? slice(scan, stmt->as.branch.otherwise) : NULL;
    if (!then && !otherwise)
        return NULL;
    expr_walk(condition, need, scan);
    return build_if(scan->arena, condition, then ? then : build_scope(scan->arena, NULL, 0),
                    otherwise);
}

static bool repeats_itself(const Scan *scan, const Loop *loop, const Stmt *body)
{
    const Effects effects = effects_of_stmt(scan->unit, body);
    bool repeats = !stmt_mentions(body, loop->counter) && loop->compare != OP_NONE &&
                   (loop->declares_counter || !symbol_list_has(&scan->needed, loop->counter));
    for (int i = 0; repeats && i < scan->needed.count; i++)
        repeats = !symbol_list_has(&effects.writes, scan->needed.items[i]) ||
                  (!liveness_reads_first(scan->unit, body, scan->needed.items[i]) &&
                   !expr_mentions(loop->limit, scan->needed.items[i]));
    return repeats && !expr_mentions(loop->limit, loop->counter);
}

static const Stmt *slice_loop(Scan *scan, const Stmt *stmt)
{
    Arena *arena = scan->arena;
    const Loop *loop = &stmt->as.loop;
    const Stmt *body = slice(scan, loop->body);
    if (!body && (loop->declares_counter || !symbol_list_has(&scan->needed, loop->counter)))
        return NULL;
    body = body ? body : build_scope(arena, NULL, 0);
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), need, scan);
    const Effects effects = effects_of_stmt(scan->unit, loop->body);
    if (symbol_list_has(&effects.writes, loop->counter))
        symbol_list_add(arena, &scan->needed, loop->counter);
    if (repeats_itself(scan, loop, body))
        return build_if(arena,
                        build_binary(arena, loop->compare,
                                     build_convert(arena, loop->counter->type, loop->first),
                                     loop->limit),
                        body, NULL);
    Stmt *own = build_loop(arena, loop->counter, loop->first, loop->limit, loop->step, body);
    own->as.loop.compare = loop->compare;
    own->as.loop.declares_counter = loop->declares_counter;
    return own;
}

static bool find_break(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_JUMP && stmt->as.jump.kind != JUMP_CONTINUE;
    return !stmt_is_loop(stmt);
}

static bool is_header_known(const Scan *scan, const Stmt *stmt)
{
    bool is = !scan->is_doubtful && (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP);
    for (int i = 0; is && i < stmt_expr_count(stmt); i++)
        is = is_known(scan, stmt_expr(stmt, i), false);
    if (!is || stmt->kind == STMT_IF)
        return is;
    bool breaks = false;
    stmt_walk(stmt->as.loop.body, find_break, &breaks);
    return !breaks && is_own_scalar(scan, stmt->as.loop.counter) &&
           !symbol_list_has(&scan->unknown, stmt->as.loop.counter);
}

/* After a jump in it, the rest of a loop's body is doubtful. */
static const Stmt *slice_structure(Scan *scan, const Stmt *stmt)
{
    const bool was_doubtful = scan->is_doubtful;
    const Stmt *own = NULL;
    if (is_header_known(scan, stmt)) {
        own = stmt->kind == STMT_IF ? slice_branch(scan, stmt) : slice_loop(scan, stmt);
    } else {
        if (stmt->kind == STMT_LOOP)
            symbol_list_add(scan->arena, &scan->unknown, stmt->as.loop.counter);
        scan->is_doubtful = true;
        own = slice_children(scan, stmt);
    }
    scan->is_doubtful = was_doubtful || effects_of_stmt(scan->unit, stmt).jump;
    return own;
}

static const Stmt *slice(Scan *scan, const Stmt *stmt)
{
    Arena *arena = scan->arena;
    StmtList items = {0};
    ExprList seen = {0};
    for (int i = 0; i < stmt_expr_count(stmt); i++) {
        const Expr *expr = stmt_expr(stmt, i);
        const Effects effects = effects_of_expr(scan->unit, expr);
        const int count = items.count;
        forget(scan, &effects.writes);
        note_places(scan, expr, false, scan->is_doubtful || stmt->kind == STMT_WHILE, &seen,
                    &items);
        /* A loop's test is evaluated again and again. */
        if (stmt_is_loop(stmt) && items.count > count && (i > 0 || stmt->kind == STMT_WHILE))
            scan->has_failed = true;
    }
    scan->has_failed |=
        stmt->kind == STMT_GUARD || (stmt->kind == STMT_LABEL && stmt->as.label.name);
    scan->is_doubtful |= stmt->kind == STMT_JUMP;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DECLARE)
        VECTOR_PUSH(arena, &items, slice_definition(scan, stmt));
    else if (stmt->kind == STMT_BLOCK)
        VECTOR_PUSH(arena, &items, slice_children(scan, stmt));
    else if (stmt_child_count(stmt))
        VECTOR_PUSH(arena, &items, slice_structure(scan, stmt));
    const Stmt *sequence = build_sequence(arena, items.items, items.count);
    const StmtList *own = &sequence->as.block.items;
    return own->count > 1 ? sequence : own->count ? own->items[0] : NULL;
}

/* The scan has its own copy of each variable that it sets. */
static const Stmt *with_own_variables(const Scan *scan, const Stmt *stmt)
{
    Arena *arena = scan->arena;
    const Effects effects = effects_of_stmt(scan->unit, stmt);
    StmtList items = {0};
    for (int i = 0; i < scan->nest.writes.count; i++) {
        const Symbol *symbol = scan->nest.writes.items[i];
        if (!is_own_scalar(scan, symbol) ||
            (!symbol_list_has(&effects.writes, symbol) && !stmt_declares(stmt, symbol)))
            continue;
        Type *type = arena_copy(arena, symbol->type, sizeof *type);
        type->is_restrict = false;
        const Symbol *own = symbol_fresh(arena, symbol->name, type);
        if (!stmt_declares(stmt, symbol))
            VECTOR_PUSH(arena, &items,
                        build_declare(arena, own,
                                      liveness_reads_first(scan->unit, stmt, symbol)
                                          ? build_variable(arena, symbol)
                                          : NULL));
        stmt = stmt_rename(arena, stmt, symbol, own);
    }
    VECTOR_PUSH(arena, &items, stmt);
    return items.count > 1 ? scope_of(arena, &items) : stmt;
}

/* Whether each access of the arrays stands in the nest's own text, and names their base. */
static bool sees_all_accesses(const Scan *scan)
{
    bool sees = true;
    for (int i = 0; i < scan->model->accesses.count; i++)
        for (int k = 0; k < scan->extents->count; k++) {
            const Access *access = scan->model->accesses.items[i];
            const Array *array = scan->extents->items[k].array;
            sees &= access->array != array || (access->expr && is_through(access->expr, array));
        }
    return sees;
}

const Stmt *overlap_scan(const NestModel *model, const Extents *extents)
{
    const Unit *unit = model->site.unit;
    Scan scan = {model, unit, unit->arena, extents,
                 .nest = effects_of_stmt(unit, model->site.stmt)};
    const Stmt *stmt = NULL;
    if (!sees_all_accesses(&scan))
        return NULL;
    for (int known = -1; !scan.has_failed && known < scan.unknown.count + scan.needed.count;) {
        known = scan.unknown.count + scan.needed.count;
        const int unknown = scan.unknown.count;
        scan.is_doubtful = scan.reads_suspect = scan.reads_unbounded = false;
        stmt = slice(&scan, model->site.stmt);
        /* A test that has turned out unknown needs nothing any longer. */
        if (scan.unknown.count > unknown) {
            scan.needed.count = 0;
            known = -1;
        }
    }
    if (scan.has_failed || !stmt || (scan.reads_suspect && scan.reads_unbounded))
        return NULL;
    return with_own_variables(&scan, stmt);
}

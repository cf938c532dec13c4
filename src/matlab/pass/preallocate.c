/* Keeps an array from being copied each time that a loop adds to it.
 *
 * Where the loop stores r(k) or r(:, k), an early iteration also stores the last place. That
 * cannot be observed, since the loop asks for no size, cannot have read a place that did not exist,
 * and goes on to overwrite it. Where it appends by r = [r, x] and reads r nowhere else, the pieces
 * wait in a cell array and are joined once. */
#include "matlab/analysis/builtins.h"
#include "matlab/analysis/changes.h"
#include "matlab/rewrite/slices.h"

typedef struct {
    const Symbol *array;
    const Expr *store; /* NULL if no use is harmless */
    int position;      /* of the counter among its subscripts */
    int others;        /* uses that could tell how large the array is */
    const Stmt *loop;
    const Unit *unit;
    ExprList inputs; /* variables in those subscripts, which must be numbers before the loop */
} Uses;

static bool is_number(Uses *uses, const Expr *expr);

typedef struct {
    Uses *uses;
    const Symbol *symbol;
    bool holds;
} Tracing;

static bool assigns_number(const Stmt *stmt, void *context)
{
    Tracing *tracing = context;
    Changes changes = changes_of_header(tracing->uses->unit, stmt);
    if (!symbol_list_has(&changes.written, tracing->symbol))
        return true;
    const Expr *value = stmt->kind == STMT_LOOP     ? stmt->as.loop.first
                        : stmt->kind == STMT_ASSIGN ? stmt->as.assign.value
                                                    : NULL;
    tracing->holds &= value && changes.written.count == 1 && is_number(tracing->uses, value);
    return true;
}

/* Whether a subscript cannot be ':', which selects all as a colon does, nor a list of several. */
static bool is_number(Uses *uses, const Expr *expr)
{
    expr = expr_strip(expr);
    const Builtin *builtin = builtin_of(uses->unit, expr);
    if (builtin)
        return builtin->kind != BUILTIN_PURE;
    if (expr->kind == EXPR_RANGE || expr->kind == EXPR_ELEMENT)
        return is_number(uses, expr->operands.items[0]);
    if (expr->kind != EXPR_VARIABLE)
        return infix_of(expr) || expr->kind == EXPR_INTEGER;
    const Symbol *symbol = expr->as.symbol;
    if (symbol->kind == SYMBOL_ROUTINE || symbol->kind == SYMBOL_GLOBAL)
        return false;
    for (int i = 0; i < uses->inputs.count; i++)
        if (uses->inputs.items[i]->as.symbol == symbol)
            return true;
    VECTOR_PUSH(uses->unit->arena, &uses->inputs, expr);
    Tracing tracing = {uses, symbol, true};
    stmt_walk(uses->loop, assigns_number, &tracing);
    return tracing.holds;
}

static void require_numbers(Checks *checks, const Uses *uses)
{
    Arena *arena = checks->arena;
    for (int i = 0; i < uses->inputs.count; i++) {
        const Expr *input = uses->inputs.items[i];
        if (input->as.symbol == uses->loop->as.loop.counter ||
            known_has(&checks->known, input, VALUE_DOUBLE))
            continue;
        const Expr *is_absent = build_unary(arena, OP_NOT, checks_exists(checks, input->as.symbol));
        checks_add(checks, build_binary(arena, OP_OR, is_absent,
                                        code_call(arena, "isnumeric", EXPRS(input))));
    }
}

static bool count_uses(const Expr *expr, void *context)
{
    Uses *uses = context;
    uses->others += expr->kind == EXPR_VARIABLE && expr->as.symbol == uses->array;
    if (!uses->store || expr->kind != EXPR_ELEMENT ||
        expr_variable(expr->operands.items[0]) != uses->array ||
        expr->operands.count != uses->store->operands.count)
        return true;
    const Expr *subscript = expr->operands.items[uses->position];
    bool is_placed = !code_has_loose_end(subscript) && is_number(uses, subscript);
    for (int i = 1; i < expr->operands.count; i++)
        is_placed &= form_of(expr->operands.items[i]) != FORM_CONTENT;
    uses->others -= is_placed;
    return true;
}

/* Whether nothing in the loop but this statement changes the array. */
static bool is_sole_writer(const Site *site, const Stmt *body, int index, const Symbol *array)
{
    for (int i = 0; i < stmt_child_count(body); i++) {
        Changes changes = i == index
                              ? changes_of_expr(site->unit, stmt_child(body, i)->as.assign.value)
                              : changes_of_stmt(site->unit, stmt_child(body, i));
        if (symbol_list_has(&changes.written, array))
            return false;
    }
    return true;
}

/* Storing [] or '' deletes. */
static bool may_delete(const Expr *value)
{
    return value->operands.count == 0 &&
           (value->kind == EXPR_OPAQUE ||
            (value->kind == EXPR_LITERAL && value->type->kind != TYPE_REAL));
}

/* Where the counter stands in r(:, k), if the other subscripts are colons; else 0. */
static int counter_position(const Stmt *stmt, const Symbol *counter)
{
    const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->as.assign.target : NULL;
    if (!target || target->kind != EXPR_ELEMENT ||
        target->operands.items[0]->kind != EXPR_VARIABLE || stmt->as.assign.op != OP_NONE ||
        may_delete(stmt->as.assign.value))
        return 0;
    int position = 0;
    for (int i = 1; i < target->operands.count; i++) {
        const Expr *subscript = target->operands.items[i];
        if (expr_variable(subscript) == counter && position == 0)
            position = i;
        else if (form_of(subscript) != FORM_COLON)
            return 0;
    }
    return position;
}

static const Stmt *extend(Checks *checks, const Loop *loop, const Expr *store, int position)
{
    Arena *arena = checks->arena;
    const Expr *array = store->operands.items[0];
    const Expr *size = store->operands.count == 2
                           ? code_call(arena, "numel", EXPRS(array))
                           : code_call(arena, "size", EXPRS(array, build_integer(arena, position)));
    const Expr *last = known_has(&checks->known, loop->limit, VALUE_WHOLE)
                           ? loop->limit
                           : code_call(arena, "floor", EXPRS(loop->limit));
    /* Part of a scalar has the shape of its subscript, so a vector waits for its second element. */
    const Expr *is_first =
        build_binary(arena, OP_EQUAL, build_variable(arena, loop->counter),
                     code_offset(arena, loop->first, store->operands.count == 2));
    const Expr *is_short =
        build_binary(arena, OP_AND, is_first, build_binary(arena, OP_LESS, size, last));
    const Stmt *grow =
        build_assign(arena, expr_substitute(arena, store, loop->counter, last), store);
    return build_if(
        arena, build_binary(arena, OP_AND, is_short, code_call(arena, "isnumeric", EXPRS(array))),
        grow, NULL);
}

/* Whether the array is known to start empty, or not known to exist. */
static bool starts_small(const Site *site, const Known *known, const Expr *array)
{
    const Stmt *block = site->path.items[site->path.count - 2];
    for (int i = site->route.items[site->path.count - 1] - 1; i >= 0; i--) {
        const Stmt *stmt = stmt_child(block, i);
        if (stmt->kind == STMT_ASSIGN && form_equal(stmt->as.assign.target, array))
            return form_of(stmt->as.assign.value) == FORM_MATRIX ||
                   stmt->as.assign.value->kind == EXPR_INTEGER;
    }
    return !known_has(known, array, VALUE_DEFINED) && array->as.symbol->kind == SYMBOL_LOCAL;
}

static Verdict reserve(const Site *site, const Changes *changes)
{
    const Loop *loop = &site->stmt->as.loop;
    Checks checks = checks_new(site);
    const Expr *range = code_loop_range(checks.arena, loop);
    const Stmt *body = loop->body;
    Changes of_body = changes_of_stmt(site->unit, body);
    int64_t trips = 0;
    if ((code_is_integer(code_trips(checks.arena, loop), &trips) && trips < 3) ||
        body->kind != STMT_BLOCK || range->operands.items[2]->kind != EXPR_ABSENT ||
        changes->jump || changes_reach(changes, range) || changes_of_expr(site->unit, range).call ||
        symbol_list_has(&of_body.written, loop->counter))
        return (Verdict){0};
    const char *names = NULL;
    for (int i = 0; i < stmt_child_count(loop->body); i++) {
        const Stmt *item = stmt_child(loop->body, i);
        int position = counter_position(item, loop->counter);
        const Expr *store = position ? item->as.assign.target : NULL;
        Uses uses = {
            store ? changes_root(store) : NULL, store, position, 0, site->stmt, site->unit, {0}};
        if (store)
            stmt_walk_exprs(loop->body, count_uses, &uses);
        if (!store || uses.others > 0 || uses.array->kind == SYMBOL_GLOBAL ||
            !is_sole_writer(site, loop->body, i, uses.array) ||
            !starts_small(site, &checks.known, store->operands.items[0]))
            continue;
        require_numbers(&checks, &uses);
        const Stmt *both[] = {item, extend(&checks, loop, store, position)};
        body = stmt_with_child(checks.arena, body, i, build_sequence(checks.arena, both, 2));
        names = names ? arena_printf(checks.arena, "%s, %s", names, uses.array->name)
                      : uses.array->name;
    }
    if (!names)
        return (Verdict){0};
    checks_require_arrays(&checks, range);
    checks_require(&checks, loop->first, VALUE_SCALAR);
    checks_require(&checks, loop->limit, VALUE_SCALAR | VALUE_DOUBLE);
    return checks_accept(&checks, stmt_with_child(checks.arena, site->stmt, 0, body),
                         arena_printf(checks.arena, "preallocated %s", names));
}

/* The x of r = [r, x] or r = [r; x]; else NULL. */
static const Expr *appended(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind != STMT_ASSIGN || stmt->as.assign.op != OP_NONE ||
        stmt->as.assign.target->kind != EXPR_VARIABLE ||
        form_of(stmt->as.assign.value) != FORM_MATRIX)
        return NULL;
    const ExprList *rows = &stmt->as.assign.value->operands;
    if (rows->count == 0 || rows->count > 2 || rows->items[0]->operands.count != 3 - rows->count ||
        !form_equal(rows->items[0]->operands.items[0], stmt->as.assign.target))
        return NULL;
    return code_row(arena, FORM_MATRIX,
                    rows->count == 1 ? EXPRS(rows->items[0]->operands.items[1])
                                     : rows->items[1]->operands);
}

typedef struct {
    const Site *site;
    const Stmt *found, *replacement;
    bool may_leave;
} Append;

static bool find_append(const Stmt *stmt, void *context)
{
    Append *append = context;
    append->may_leave |= stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_RETURN;
    /* An error in joining must not escape a block that would have caught it. */
    append->may_leave |=
        stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_PROTECTED);
    if (append->found || !appended(append->site->unit->arena, stmt))
        return true;
    Uses uses = {.array = stmt->as.assign.target->as.symbol};
    stmt_walk_exprs(append->site->stmt, count_uses, &uses);
    if (uses.others == 2 && uses.array->kind != SYMBOL_GLOBAL)
        append->found = stmt;
    return true;
}

static const Stmt *replace_append(const Stmt *stmt, void *context)
{
    const Append *append = context;
    return stmt == append->found ? append->replacement : NULL;
}

static const Stmt *join(Arena *arena, const Stmt *append, const Expr *pieces)
{
    const Expr *list = append->as.assign.target;
    const char *name = append->as.assign.value->operands.count == 1 ? "horzcat" : "vertcat";
    return build_assign(arena, list, code_call(arena, name, EXPRS(list, pieces)));
}

/* Pieces of other classes convert what has been joined so far, so their order counts. */
static const Stmt *join_in_turn(Checks *checks, const Stmt *append, const Expr *pieces)
{
    Arena *arena = checks->arena;
    const Expr *place = checks_fresh(checks, "piece");
    const Expr *piece = code_form(arena, FORM_CONTENT, EXPRS(pieces, place));
    const Expr *list = append->as.assign.target;
    const Stmt *step = build_assign(arena, list,
                                    append->as.assign.value->operands.count == 1
                                        ? code_row(arena, FORM_MATRIX, EXPRS(list, piece))
                                        : code_stack(arena, EXPRS(list, piece)));
    Stmt *loop = build_loop(arena, place->as.symbol, build_integer(arena, 1),
                            code_call(arena, "numel", EXPRS(pieces)), build_integer(arena, 1),
                            build_sequence(arena, &step, 1));
    loop->as.loop.compare = OP_NONE;
    loop->as.loop.declares_counter = false;
    return loop;
}

static Verdict gather(const Site *site)
{
    Append append = {.site = site};
    stmt_walk(site->stmt, find_append, &append);
    if (!append.found || append.may_leave)
        return (Verdict){0};
    Checks checks = checks_new(site);
    Arena *arena = checks.arena;
    const Expr *list = append.found->as.assign.target, *piece = appended(arena, append.found);
    const Expr *pieces =
        checks_fresh(&checks, arena_printf(arena, "%s_pieces", list->as.symbol->name));
    const Expr *next = code_offset(arena, form_build(arena, FORM_END, NULL, 0), 1);
    Stmt *add = build_assign(arena, code_form(arena, FORM_CONTENT, EXPRS(pieces, next)), piece);
    add->span = append.found->span;
    append.replacement = add;
    checks_require_defined(&checks, list, false);
    checks_require(&checks, list, VALUE_REAL | VALUE_DOUBLE);
    const Expr *all =
        code_form(arena, FORM_CONTENT, EXPRS(pieces, form_build(arena, FORM_COLON, NULL, 0)));
    const Expr *are_alike = code_call(
        arena, "all",
        EXPRS(code_call(arena, "cellfun",
                        EXPRS(code_quote(arena, "isclass"), pieces, code_quote(arena, "double")))));
    const Stmt *items[] = {build_assign(arena, pieces, form_build(arena, FORM_CELL, NULL, 0)),
                           stmt_map(arena, site->stmt, replace_append, &append),
                           build_if(arena, are_alike, join(arena, append.found, all),
                                    join_in_turn(&checks, append.found, pieces))};
    return checks_accept(
        &checks, build_sequence(arena, items, G_N_ELEMENTS(items)),
        arena_printf(arena, "joined the pieces of %s once, after the loop", list->as.symbol->name));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Changes changes = changes_of_stmt(site->unit, site->stmt);
    Verdict verdict = {.refusal = checks_plain_loop(site)};
    const Expr *hidden = changes.opener ? changes.opener : changes.clearer;
    if (verdict.refusal)
        return verdict;
    if (hidden || (changes.call && ((const Workspace *)site->routine->details)->is_inspected))
        return pass_refuse(site, NOWHERE, "call", "'%s' may read any variable",
                           expr_describe(site->unit->arena, hidden ? hidden : changes.call));
    verdict = gather(site);
    if (!verdict.replacement && site->stmt->kind == STMT_LOOP)
        verdict = reserve(site, &changes);
    if (!verdict.replacement && !verdict.refusal)
        return pass_refuse(site, NOWHERE, "no-growth",
                           "no array grows in this loop, or the loop reads its size");
    return verdict;
}

const Pass pass_preallocate = {
    .name = "preallocate",
    .summary = "keep a MATLAB array from being copied each time that a loop adds to it",
    .reach = REACH_OUTERMOST,
    .before = "for k = 1:n\n    R(:, k) = f(k);\nend",
    .after = "for k = 1:n\n    R(:, k) = f(k);\n    if k == 1 && size(R, 2) < n\n        R(:, n) = "
             "R(:, k);\n    end\nend",
    .takes_arrays_that_grow = true,
    .takes_any_loop = true,
    .propose = propose,
};

/* Simplifying a loop's body. Every step keeps what one iteration does. */
#include "rewrite/lanes/body.h"

#include "effects/liveness.h"
#include "rewrite/dead_code.h"
#include "rewrite/jumps.h"
#include "rewrite/values.h"

enum { MOST_STATEMENTS = 120, MOST_ELEMENTS = 64, COSTLY_SIZE = 16 };

const Symbol *body_new_scalar(LoopBody *body, const char *name, const Type *type)
{
    Arena *arena = body->site->unit->arena;
    Type *plain = arena_copy(arena, type_mutable(arena, type), sizeof(Type));
    plain->is_restrict = false;
    const Symbol *symbol = symbol_fresh(arena, name, plain);
    VECTOR_PUSH(arena, &body->own, symbol);
    return symbol;
}

Stmt *body_loop(const LoopBody *body)
{
    Arena *arena = body->site->unit->arena;
    StmtList items = {0};
    for (int i = 0; i < body->own.count; i++)
        VECTOR_PUSH(arena, &items, build_declare(arena, body->own.items[i], NULL));
    const StmtList rest = stmt_items(arena, body->stmt);
    rewrite_append(arena, &items, &rest);
    return rewrite_with_body(arena, body->site->stmt, &items);
}

typedef struct {
    StmtList items;
    GHashTable *continues;
} Turn;

static bool find_continue(const Stmt *stmt, void *continues)
{
    if (stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_CONTINUE && !stmt->as.jump.levels)
        g_hash_table_add(continues, (void *)stmt);
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF;
}

static int end_of_turn(const Stmt *stmt, void *context)
{
    const Turn *turn = context;
    return g_hash_table_contains(turn->continues, stmt) ? turn->items.count : -1;
}

static const Stmt *without_continue(const Unit *unit, const Stmt *stmt)
{
    Arena *arena = unit->arena;
    if (stmt->is_directed || stmt->kind == STMT_GUARD || stmt->kind == STMT_OPAQUE)
        return stmt;
    const int count = stmt_child_count(stmt);
    for (int i = 0; i < count; i++)
        stmt = stmt_with_child(arena, stmt, i, without_continue(unit, stmt_child(stmt, i)));
    if (!stmt_is_loop(stmt))
        return stmt;
    const Stmt *body = stmt_child(stmt, count - 1);
    Turn turn = {stmt_items(arena, body), arena_pointer_table(arena)};
    stmt_walk(body, find_continue, turn.continues);
    StmtList items = turn.items;
    return g_hash_table_size(turn.continues) && jumps_remove(unit, &items, end_of_turn, &turn)
               ? rewrite_with_body(arena, stmt, &items)
               : stmt;
}

LoopBody body_open(const Site *site)
{
    return (LoopBody){.site = site, .stmt = without_continue(site->unit, site->stmt)->as.loop.body};
}

static bool is_bound_in(const Unit *unit, const Stmt *stmt, const Symbol *counter)
{
    const bool counts = stmt->kind == STMT_LOOP && stmt->as.loop.counter == counter;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        if (expr_mentions(stmt_expr(stmt, i), counter))
            return false;
    if (counts) {
        const Effects effects = effects_of_stmt(unit, stmt->as.loop.body);
        return !effects_may_write(unit, &effects, counter);
    }
    for (int i = 0; i < stmt_child_count(stmt); i++)
        if (!is_bound_in(unit, stmt_child(stmt, i), counter))
            return false;
    return true;
}

/* The loop's own header comes between its iterations, but neither in its body nor after it. */
static bool header_reads(const LoopBody *body, const Symbol *symbol)
{
    const Site *site = body->site;
    for (int i = 0; i < stmt_expr_count(site->stmt); i++) {
        const Effects effects = effects_of_expr(site->unit, stmt_expr(site->stmt, i));
        if (effects_may_read(site->unit, &effects, symbol))
            return true;
    }
    return false;
}

bool body_binds_counter(const LoopBody *body, const Symbol *counter)
{
    const Unit *unit = body->site->unit;
    return is_bound_in(unit, body->stmt, counter) && rewrite_is_plain(unit, body->stmt, counter) &&
           (stmt_declares(body->stmt, counter) ||
            (!header_reads(body, counter) && !liveness_after(body->site, counter)));
}

/* A guard's fallback does not count if the guard runs only once. */
bool body_confines(const LoopBody *body, const Symbol *symbol)
{
    const Site *site = body->site;
    const Expr *use = build_variable(site->unit->arena, symbol);
    const bool has_labels = effects_of_stmt(site->unit, site->path.items[0]).label;
    for (int level = 0; level < site->path.count && !has_labels; level++) {
        const Stmt *above = site->path.items[level];
        if (above->kind == STMT_GUARD) {
            const Site guard = site_above(site, site->path.count - 1 - level);
            return rewrite_is_confined(&guard, symbol) &&
                   rewrite_count(above->as.guard.fast, use) == rewrite_count(site->stmt, use);
        }
        if (above->kind != STMT_BLOCK && above->kind != STMT_IF)
            break;
    }
    return rewrite_is_confined(site, symbol);
}

/* Notes that the code relies on today's value of a constant. */
static void pin(LoopBody *body, const Expr *constant)
{
    Arena *arena = body->site->unit->arena;
    int64_t value = 0;
    if (expr_constant(constant, &value) || !expr_current_value(constant, &value))
        return;
    const Expr *holds = build_binary(arena, OP_EQUAL, constant, build_integer(arena, value));
    for (int i = 0; i < body->pins.count; i++)
        if (expr_equal(body->pins.items[i], holds))
            return;
    VECTOR_PUSH(arena, &body->pins, holds);
}

/* Whether it is a small constant that a guard above the loop can name. */
static bool can_pin(const LoopBody *body, const Expr *expr, int64_t *value)
{
    return expr->type->kind == TYPE_INTEGER && expr_current_value(expr, value) &&
           *value > INT16_MIN && *value < INT16_MAX && !rewrite_uses_local(body->site->stmt, expr);
}

static bool count_statement(const Stmt *stmt, void *count)
{
    *(int *)count += stmt->kind != STMT_BLOCK;
    return true;
}

static int size_of(const Stmt *stmt)
{
    int count = 0;
    stmt_walk(stmt, count_statement, &count);
    return count;
}

/* How often a short loop runs; 0 for any other statement. */
static int64_t short_trips(const LoopBody *body, const Stmt *stmt, int64_t *first, int64_t *step)
{
    const Loop *loop = &stmt->as.loop;
    int64_t limit = 0;
    if (stmt->kind != STMT_LOOP || stmt->is_directed || loop->mode != RUN_SERIAL ||
        loop->counter->type->kind != TYPE_INTEGER || loop->counter->type->size < type_int.size ||
        !can_pin(body, loop->first, first) || !can_pin(body, loop->limit, &limit) ||
        !expr_constant(loop->step, step) || (*step != 1 && *step != -1))
        return 0;
    const Operator strict = *step > 0 ? OP_LESS : OP_GREATER;
    const Operator loose = *step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL;
    if (loop->compare != strict && loop->compare != loose && loop->compare != OP_NONE)
        return 0;
    const int64_t trips = ((limit - *first) * *step) + (loop->compare != strict);
    const bool wraps = (loop->counter->type->is_unsigned || loop->limit->type->is_unsigned) &&
                       MIN(MIN(*first, limit), *first + (trips * *step)) < 0;
    return trips > 0 && trips <= BODY_SHORT_LOOP && !wraps ? trips : 0;
}

typedef struct {
    LoopBody *body;
    int spare; /* statements */
} Unrolling;

static const Stmt *unroll(const Stmt *stmt, void *context)
{
    Unrolling *unrolling = context;
    LoopBody *body = unrolling->body;
    const Unit *unit = body->site->unit;
    Arena *arena = unit->arena;
    const Loop *loop = &stmt->as.loop;
    if (stmt->is_directed || stmt->kind == STMT_GUARD || stmt->kind == STMT_OPAQUE)
        return stmt;
    int64_t first = 0, step = 0;
    const int trips = (int)short_trips(body, stmt, &first, &step);
    if (!trips || (trips - 1) * size_of(loop->body) > unrolling->spare ||
        effects_of_stmt(unit, loop->body).jump || rewrite_copy_obstacle(unit, loop->body) ||
        !body_binds_counter(body, loop->counter))
        return NULL;
    unrolling->spare -= (trips - 1) * size_of(loop->body);
    body->is_reshaped = true;
    pin(body, loop->first);
    pin(body, loop->limit);
    StmtList copies = {0};
    for (int i = 0; i < trips; i++) {
        const Stmt *copy = rewrite_substitute(arena, loop->body, loop->counter,
                                              build_integer(arena, first + (i * step)));
        const StmtList items = stmt_items(
            arena, stmt_map(arena, dead_code_decide(arena, copy, NULL, NULL), unroll, unrolling));
        VECTOR_PUSH(arena, &copies, rewrite_block(arena, &items));
    }
    return rewrite_block(arena, &copies);
}

void body_unroll(LoopBody *body)
{
    Unrolling unrolling = {body, MOST_STATEMENTS - size_of(body->stmt)};
    body->stmt = stmt_map(body->site->unit->arena, body->stmt, unroll, &unrolling);
}

/* One array on its way to being scalars. */
typedef struct {
    LoopBody body;
    const Symbol *array;
    GHashTable *scalars; /* by the subscripts' values */
    bool has_failed;
} Splitting;

/* Whether a subscript cannot name an element of another row. */
static bool is_in_row(const Type *array, int dimension, int64_t value)
{
    const Dimension *range = array->dimensions ? &array->dimensions[dimension] : NULL;
    int64_t lower = 0, extent = 0;
    return array->rank == 1 ||
           (range && range->extent && expr_current_value(range->extent, &extent) && range->lower &&
            expr_current_value(range->lower, &lower) && value >= lower && value < lower + extent);
}

/* Whoever is given an element's place may go on to its neighbours. */
static bool lends_element(const Unit *unit, const Expr *expr, const Symbol *array)
{
    if (expr->kind != EXPR_CALL)
        return expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS && expr_mentions(expr, array);
    const CallEffects effects = call_effects(unit, expr);
    for (int i = 1; i < expr->operands.count; i++)
        if (expr_root(expr->operands.items[i]) == array && !call_takes_value(&effects, i))
            return true;
    return false;
}

static const Expr *split_element(const Expr *expr, void *context)
{
    Splitting *splitting = context;
    const Symbol *array = splitting->array;
    Arena *arena = splitting->body.site->unit->arena;
    splitting->has_failed |= (expr->kind == EXPR_VARIABLE && expr->as.symbol == array) ||
                             lends_element(splitting->body.site->unit, expr, array);
    if (expr->kind != EXPR_ELEMENT || expr_variable(expr->operands.items[0]) != array ||
        expr->operands.count != array->type->rank + 1)
        return NULL;
    const char *name = array->name;
    for (int i = 1; i < expr->operands.count; i++) {
        int64_t value = 0;
        if (!can_pin(&splitting->body, expr->operands.items[i], &value) ||
            !is_in_row(array->type, i - 1, value))
            return NULL;
        pin(&splitting->body, expr->operands.items[i]);
        name = arena_printf(arena, "%s_%s%d", name, value < 0 ? "m" : "", (int)ABS(value));
    }
    const Symbol *scalar = g_hash_table_lookup(splitting->scalars, name);
    if (!scalar) {
        scalar = body_new_scalar(&splitting->body, name, array->type->element);
        g_hash_table_insert(splitting->scalars, (void *)name, (void *)scalar);
    }
    return build_variable(arena, scalar);
}

static const Stmt *drop_declaration(const Stmt *stmt, void *context)
{
    Splitting *splitting = context;
    if (stmt->kind != STMT_DECLARE || stmt->as.declare.symbol != splitting->array)
        return NULL;
    splitting->has_failed |= stmt->as.declare.value || splitting->array->kind != SYMBOL_LOCAL;
    return build_sequence(splitting->body.site->unit->arena, NULL, 0);
}

static void split_array(LoopBody *body, const Symbol *array)
{
    const Unit *unit = body->site->unit;
    Arena *arena = unit->arena;
    if (array->type->kind != TYPE_ARRAY || !rewrite_can_hold(array->type->element) ||
        (array->kind == SYMBOL_PARAMETER && unit->rules.has_pointers) ||
        !rewrite_is_plain(unit, body->stmt, array) || header_reads(body, array) ||
        (effects_of_stmt(unit, body->stmt).touching_call && unit->rules.has_pointers))
        return;
    Splitting splitting = {*body, array, .scalars = arena_string_table(arena)};
    LoopBody *split = &splitting.body;
    split->stmt = stmt_map_exprs(arena, stmt_map(arena, body->stmt, drop_declaration, &splitting),
                                 split_element, &splitting);
    if (splitting.has_failed || split->own.count - body->own.count > MOST_ELEMENTS)
        return;
    const bool is_inside = stmt_declares(body->stmt, array);
    const bool is_seen = !is_inside && !body_confines(body, array);
    for (int i = body->own.count; i < split->own.count && !is_inside; i++)
        if (liveness_reads_first(unit, split->stmt, split->own.items[i]) ||
            (is_seen && !liveness_overwrites(unit, split->stmt, split->own.items[i])))
            return;
    split->keeps_last |= is_seen;
    split->is_reshaped = true;
    *body = *split;
}

void body_split_arrays(LoopBody *body)
{
    const SymbolList writes = effects_of_stmt(body->site->unit, body->stmt).writes;
    for (int i = 0; i < writes.count; i++)
        split_array(body, writes.items[i]);
}

static bool find_real(const Expr *expr, void *found)
{
    *(bool *)found |= expr->type->kind == TYPE_REAL;
    return true;
}

static bool is_index(const Symbol *symbol, const Expr *value, void *context)
{
    (void)context;
    bool has_real = false;
    expr_walk(value, find_real, &has_real);
    return symbol->type->kind == TYPE_POINTER || (symbol->type->kind == TYPE_INTEGER && !has_real);
}

typedef struct {
    Arena *arena;
    const ExprList *pins;
} Pinning;

/* The model takes a named constant for an unknown, and so could not tell rows apart. */
static const Expr *pin_subscripts(const Expr *expr, void *context)
{
    const Pinning *pinning = context;
    if (expr->kind != EXPR_ELEMENT)
        return NULL;
    for (int i = 0; i < pinning->pins->count; i++) {
        const Expr *const *sides = pinning->pins->items[i]->operands.items;
        if (sides[0]->kind == EXPR_VARIABLE)
            expr = rewrite_substitute_expr(pinning->arena, expr, sides[0]->as.symbol, sides[1]);
    }
    return expr;
}

void body_forward_indices(LoopBody *body)
{
    Arena *arena = body->site->unit->arena;
    LoopBody undeclared = {.site = body->site, .stmt = body->stmt};
    const Site loop = rewrite_trial(body->site, body_loop(&undeclared));
    const Site inside = site_child(&loop, 0);
    const Forwarded forwarded = values_forward(&inside, false, is_index, NULL);
    if (forwarded.replaced.count)
        body->stmt = dead_code_remove(&inside, forwarded.stmt, &forwarded.replaced);
    body->stmt = stmt_map_exprs(arena, body->stmt, pin_subscripts, &(Pinning){arena, &body->pins});
}

static bool find_costly(const Expr *expr, void *found)
{
    *(bool *)found |=
        expr->kind == EXPR_CALL || (expr->kind == EXPR_BINARY && expr->type->kind == TYPE_REAL &&
                                    (expr->as.op == OP_DIVIDE || expr->as.op == OP_POWER));
    return expr->kind != EXPR_ELEMENT;
}

/* What `x += term` or `x = x + term` adds, else NULL. */
static const Expr *term_of(const Stmt *stmt)
{
    const Expr *target = stmt->as.assign.target, *value = expr_strip(stmt->as.assign.value);
    if (stmt->as.assign.op != OP_NONE)
        return stmt->as.assign.value;
    return value->kind == EXPR_BINARY && value->as.op <= OP_MULTIPLY &&
                   expr_equal(value->operands.items[0], target)
               ? value->operands.items[1]
               : NULL;
}

static const Stmt *split_term(const Stmt *stmt, void *context)
{
    LoopBody *body = context;
    const Unit *unit = body->site->unit;
    Arena *arena = unit->arena;
    if (stmt->kind != STMT_ASSIGN || !rewrite_is_simple(unit, stmt))
        return NULL;
    const Expr *term = term_of(stmt);
    if (!term || term->type->kind != TYPE_REAL || !rewrite_can_hold(term->type))
        return NULL;
    bool is_costly = rewrite_size(term) >= COSTLY_SIZE && !rewrite_is_access(expr_strip(term));
    expr_walk(term, find_costly, &is_costly);
    if (!is_costly)
        return NULL;
    const Symbol *value = body_new_scalar(body, "term", term->type);
    Stmt *compute = rewrite_set(arena, value, term);
    compute->span = stmt->span;
    return REWRITE_BLOCK(arena, compute,
                         rewrite_replace_equal(arena, stmt, term, build_variable(arena, value)));
}

void body_split_terms(LoopBody *body)
{
    body->stmt = stmt_map(body->site->unit->arena, body->stmt, split_term, body);
}

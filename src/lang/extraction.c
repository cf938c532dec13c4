/* What all languages need to move tuned code into a routine of its own. */
#include "lang/extraction.h"

#include "effects/effects.h"
#include "effects/liveness.h"
#include "il/build.h"

typedef struct {
    const Site *site;
    Span plain;
    StringList labels; /* in the plain code */
    const char *problem;
} Survey;

static bool note_inside(const Stmt *stmt, void *context)
{
    Survey *survey = context;
    if (!span_contains(survey->plain, stmt->span))
        return true;
    if (stmt->kind == STMT_LABEL && stmt->as.label.name)
        VECTOR_PUSH(survey->site->unit->arena, &survey->labels, stmt->as.label.name);
    if (stmt->kind == STMT_DECLARE && stmt->as.declare.symbol->kind == SYMBOL_GLOBAL)
        survey->problem = "it declares a static variable";
    return true;
}

static bool note_entry(const Stmt *stmt, void *context)
{
    Survey *survey = context;
    const bool is_goto = stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_GOTO;
    if (span_contains(survey->plain, stmt->span) || (!is_goto && stmt->kind != STMT_OPAQUE))
        return true;
    const StringList *targets = is_goto ? &stmt->as.jump.labels : &stmt->as.opaque.labels;
    for (int i = 0; i < survey->labels.count; i++)
        for (int k = 0; k < MAX(targets->count, is_goto); k++)
            if (!targets->count || g_str_equal(targets->items[k], survey->labels.items[i]))
                survey->problem = "a jump from outside leads into it";
    return true;
}

static bool find_declared(const Stmt *stmt, void *context)
{
    Survey *survey = context;
    if (stmt->kind == STMT_BLOCK && !stmt->as.block.is_scope)
        return true;
    if (span_contains(survey->plain, stmt->span) || stmt->text == TEXT_GENERATED) {
        if (stmt_hides_declaration(stmt) ||
            (stmt->kind == STMT_DECLARE &&
             site_mentions_beside(survey->site, stmt->as.declare.symbol)))
            survey->problem = "it declares something for the code after it";
        if (stmt->kind == STMT_LABEL && !stmt->as.label.name)
            survey->problem = "it holds a case of a switch";
    }
    return false;
}

const char *extraction_obstacle(const Extraction *extraction)
{
    const Site *site = &extraction->site;
    const Unit *unit = site->unit;
    const Stmt *read = unit->as_read->routines.items[site->routine - unit->routines.items].body;
    Survey survey = {site, .plain = extraction->plain};
    stmt_walk(read, note_inside, &survey);
    stmt_walk(read, note_entry, &survey);
    stmt_walk(site->stmt, find_declared, &survey);
    for (int i = 0; i < site->path.count - 1; i++) {
        const Stmt *around = site->path.items[i];
        if (around->kind == STMT_OPAQUE || around->is_directed ||
            (around->kind == STMT_LOOP && around->as.loop.mode != RUN_SERIAL))
            survey.problem =
                "it stands under a directive, or in a construct that whet does not read";
    }
    return effects_of_stmt(unit, site->stmt).jump ? "a jump leaves it" : survey.problem;
}

static bool is_size(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARE && stmt->as.declare.symbol->is_generated &&
           stmt->as.declare.symbol->kind == SYMBOL_CONSTANT;
}

/* The child that holds all of a block's work, or -1. */
static int working_child(const Stmt *block)
{
    if (block->kind != STMT_BLOCK || block->is_directed)
        return -1;
    int found = -1;
    for (int i = 0; i < block->as.block.items.count; i++) {
        const Stmt *item = block->as.block.items.items[i];
        if (is_size(item) || (item->kind == STMT_BLOCK && item->as.block.items.count == 0))
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

const Stmt *extraction_guard(const Stmt *stmt)
{
    const int child = working_child(stmt);
    return child >= 0                 ? extraction_guard(stmt_child(stmt, child))
           : stmt->kind == STMT_GUARD ? stmt
                                      : NULL;
}

static const Stmt *with_guard(Arena *arena, const Stmt *stmt, const Stmt *guard)
{
    const int child = working_child(stmt);
    return child < 0 ? guard
                     : stmt_with_child(arena, stmt, child,
                                       with_guard(arena, stmt_child(stmt, child), guard));
}

const Stmt *extraction_with_fallback(Arena *arena, const Stmt *stmt, const Stmt *fallback)
{
    Stmt *guard = stmt_copy(arena, extraction_guard(stmt));
    guard->as.guard.fallback = fallback;
    guard->covers = extraction_guard(stmt)->covers;
    return with_guard(arena, stmt, guard);
}

typedef struct {
    const Unit *unit;
    StmtList sizes;
    SymbolList buffers;
    int allocations; /* guards that only allocate */
} Lifting;

static bool find_variable(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_VARIABLE &&
                      !(expr->as.symbol->is_generated && expr->as.symbol->kind == SYMBOL_CONSTANT);
    return true;
}

static bool only_allocates(const Stmt *stmt)
{
    const Guard *guard = &stmt->as.guard;
    if (stmt->kind != STMT_GUARD || guard->conditions.count || guard->flag)
        return false;
    bool varies = false;
    for (int i = 0; i < guard->buffers.count; i++)
        for (int k = 0; k < guard->buffers.items[i]->type->rank; k++)
            expr_walk(guard->buffers.items[i]->type->dimensions[k].extent, find_variable, &varies);
    return !varies;
}

/* Takes the sizes out of the code that is sure to run, and the first buffers of fixed size. A
 * failure to allocate those then needs no copy of the loops. */
static const Stmt *lift(Lifting *lifting, const Stmt *stmt)
{
    Arena *arena = lifting->unit->arena;
    if (stmt->text != TEXT_GENERATED && stmt->kind != STMT_BLOCK)
        return stmt;
    if (only_allocates(stmt) && lifting->allocations++ == 0) {
        lifting->buffers = stmt->as.guard.buffers;
        return lift(lifting, stmt->as.guard.fast);
    }
    if (stmt->kind != STMT_BLOCK || stmt->is_directed || stmt->text == TEXT_VERBATIM)
        return stmt;
    Stmt *block = stmt_copy(arena, stmt);
    block->as.block.items = (StmtList){0};
    for (int i = 0; i < stmt->as.block.items.count; i++) {
        const Stmt *item = stmt->as.block.items.items[i];
        bool varies = !is_size(item);
        if (!varies)
            expr_walk(item->as.declare.symbol->value, find_variable, &varies);
        for (int k = 0; !varies && k < lifting->sizes.count; k++)
            varies = lifting->sizes.items[k]->as.declare.symbol == item->as.declare.symbol;
        if (varies)
            item = lift(lifting, item);
        VECTOR_PUSH(arena, varies ? &block->as.block.items : &lifting->sizes, item);
    }
    const StmtList items = stmt_items(arena, block);
    bool declares = false;
    for (int i = 0; i < items.count; i++)
        declares |= items.items[i]->kind == STMT_DECLARE || items.items[i]->kind == STMT_OPAQUE;
    block->as.block.is_scope &= declares || stmt->text != TEXT_GENERATED;
    return block;
}

static bool is_plain_assignment(const Stmt *stmt)
{
    return stmt && stmt->kind == STMT_ASSIGN && stmt->text == TEXT_GENERATED && !stmt->note &&
           stmt->as.assign.op == OP_NONE &&
           type_equal(stmt->as.assign.target->type, stmt->as.assign.value->type);
}

/* Says the same in fewer lines: a choice between a value and zero is one assignment, and a scope
 * that ends another is a part of it. */
static const Stmt *shorten(Arena *arena, const Stmt *stmt)
{
    if (stmt->text != TEXT_GENERATED || stmt->kind == STMT_OPAQUE)
        return stmt;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        stmt = stmt_with_child(arena, stmt, i, shorten(arena, stmt_child(stmt, i)));
    const int last = stmt_child_count(stmt) - 1;
    if (stmt->kind == STMT_BLOCK && stmt->as.block.is_scope && last > 0) {
        const Stmt *inner = stmt_child(stmt, last);
        if (inner->kind != STMT_BLOCK || inner->text != TEXT_GENERATED || inner->is_directed ||
            inner->span.source)
            return stmt;
        Stmt *open = stmt_copy(arena, inner);
        open->as.block.is_scope = false;
        return stmt_with_child(arena, stmt, last, open);
    }
    if (stmt->kind != STMT_IF || stmt->span.source || !is_plain_assignment(stmt->as.branch.then) ||
        !is_plain_assignment(stmt->as.branch.otherwise))
        return stmt;
    const Stmt *then = stmt->as.branch.then, *otherwise = stmt->as.branch.otherwise;
    const Expr *target = then->as.assign.target, *zero = otherwise->as.assign.value;
    if (!expr_equal(target, otherwise->as.assign.target) || !type_is_arithmetic(zero->type) ||
        !expr_equal(zero, build_zero(arena, zero->type)))
        return stmt;
    return build_assign(
        arena, target,
        build_conditional(arena, stmt->as.branch.condition, then->as.assign.value, zero));
}

const Stmt *extraction_body(const Unit *unit, const Stmt *stmt, const Stmt *give_up)
{
    Arena *arena = unit->arena;
    Lifting lifting = {.unit = unit};
    stmt = lift(&lifting, unit->rules.has_pointers ? shorten(arena, stmt) : stmt);
    const Stmt *top = lifting.buffers.count ? NULL : extraction_guard(stmt);
    Stmt *guard = top ? stmt_copy(arena, top) : build_stmt(arena, STMT_GUARD);
    const Stmt *fast = top ? lift(&lifting, top->as.guard.fast) : stmt;
    guard->as.guard.fast = fast;
    guard->as.guard.fallback = give_up;
    for (int i = 0; i < lifting.buffers.count; i++)
        symbol_list_add(arena, &guard->as.guard.buffers, lifting.buffers.items[i]);
    VECTOR_PUSH(arena, &lifting.sizes,
                top                                ? with_guard(arena, stmt, guard)
                : guard_is_empty(&guard->as.guard) ? stmt
                                                   : guard);
    return build_sequence(arena, lifting.sizes.items, lifting.sizes.count);
}

typedef struct {
    Arena *arena;
    SymbolList found;
} Variables;

static bool note_variable(const Expr *expr, void *context)
{
    Variables *variables = context;
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind != SYMBOL_ROUTINE)
        symbol_list_add(variables->arena, &variables->found, expr->as.symbol);
    return true;
}

static bool note_counter(const Stmt *stmt, void *context)
{
    Variables *variables = context;
    if (stmt->kind == STMT_LOOP)
        symbol_list_add(variables->arena, &variables->found, stmt->as.loop.counter);
    return true;
}

SymbolList extraction_variables(Arena *arena, const Stmt *stmt)
{
    Variables all = {.arena = arena};
    stmt_walk(stmt, note_counter, &all);
    stmt_walk_exprs(stmt, note_variable, &all);
    SymbolList free = {0};
    for (int i = 0; i < all.found.count; i++)
        if (!stmt_declares(stmt, all.found.items[i]))
            VECTOR_PUSH(arena, &free, all.found.items[i]);
    return free;
}

typedef struct {
    const Unit *unit;
    const Symbol *size;
    int from;
    bool is_changed;
} Writes;

static bool find_write(const Stmt *stmt, void *context)
{
    Writes *writes = context;
    if (stmt->span.source && stmt->span.begin < writes->from)
        return stmt->span.end > writes->from;
    const Effects effects = effects_of_stmt(writes->unit, stmt);
    /* A callee that could change the size of an array in use would break the language's rules. */
    writes->is_changed |= writes->unit->rules.arguments_disjoint && writes->size->is_seen_after
                              ? symbol_list_has(&effects.writes, writes->size)
                              : effects_may_write(writes->unit, &effects, writes->size);
    return false;
}

bool extraction_keeps_bounds(const Site *site, const Symbol *symbol)
{
    const Unit *unit = site->unit;
    Variables sizes = {.arena = unit->arena};
    bool is_pure = true;
    for (const Type *type = symbol->type; type; type = type->element)
        for (int i = 0; type->kind == TYPE_ARRAY && type->dimensions && i < 2 * type->rank; i++) {
            const Dimension *dimension = &type->dimensions[i / 2];
            const Expr *bound = i % 2 ? dimension->extent : dimension->lower;
            if (!bound)
                continue;
            const Effects effects = effects_of_expr(unit, bound);
            is_pure &= effects_expr_is_pure(unit, bound) && !effects.read_places.count;
            expr_walk(bound, note_variable, &sizes);
        }
    Writes writes = {unit, .from = unit->rules.has_pointers ? symbol->span.end : 0};
    for (int i = 0; i < sizes.found.count; i++) {
        writes.size = sizes.found.items[i];
        if (writes.size->kind != SYMBOL_CONSTANT && !writes.size->type->is_const &&
            writes.size != symbol)
            stmt_walk(site->routine->body, find_write, &writes);
    }
    return is_pure && !writes.is_changed;
}

bool extraction_is_scratch(const Site *site, const Stmt *body, const Symbol *symbol)
{
    return type_is_scalar(symbol->type) && !effects_escapes(symbol) && !symbol->is_indirect &&
           !liveness_after(site, symbol) && !liveness_reads_first(site->unit, body, symbol);
}

/* Gives each number in a small record a variable of its own.
 *
 *     Vec3 d = p[j] - p[i];        double d_x = p[j].x - p[i].x;
 *     f += s * d;             ->   ...
 *                                  f_x += s * d_x;
 *
 * The passes on scalars, and those that keep a copy for each lane or thread, can then treat them.
 * A variable that has no other name, and of which only single numbers are used, is no more than
 * those numbers. One that the nest does not declare is copied in before it and out after it. */
#include "effects/liveness.h"
#include "il/record.h"
#include "rewrite/rewrite.h"

typedef struct {
    const Site *site;
    const Unit *unit;
    SymbolList records;
    StmtList before, after;
    const Refusal *refusal;
} Splitting;

static bool is_place(const Expr *expr)
{
    return expr_variable(expr) || rewrite_is_access(expr_strip(expr));
}

/* Whether assigning the whole may also allocate it. */
static bool may_allocate(const Expr *target)
{
    target = expr_strip(target);
    return target->kind == EXPR_MEMBER ? target->as.member.is_indirect
                                       : expr_variable(target) && target->as.symbol->may_be_absent;
}

/* The numbers of a value that is a place, or is constructed from numbers and such values. */
static bool add_values(const Unit *unit, const Expr *value, ExprList *values)
{
    const Expr *bare = expr_strip(value);
    if (value->type->kind != TYPE_RECORD) {
        VECTOR_PUSH(unit->arena, values, value);
        return type_is_arithmetic(value->type);
    }
    if (!record_is_small(value->type))
        return false;
    const ExprList places = is_place(bare) ? record_scalars(unit, bare) : (ExprList){0};
    for (int i = 0; i < places.count; i++)
        VECTOR_PUSH(unit->arena, values, places.items[i]);
    bool constructs = bare->kind == EXPR_CALL && value->type->record->constructor &&
                      expr_variable(bare->operands.items[0]) == value->type->record->constructor;
    for (int i = 1; constructs && i < bare->operands.count; i++)
        constructs = add_values(unit, bare->operands.items[i], values);
    return places.count || constructs;
}

/* A value that an earlier store may change is saved first. */
static StmtList store_values(const Unit *unit, const ExprList *places, const ExprList *values)
{
    Arena *arena = unit->arena;
    StmtList items = {0}, stores = {0};
    for (int i = 0; i < places->count; i++) {
        const Effects effects = effects_of_stmt(unit, build_sequence(arena, stores.items, i));
        const Expr *value = values->items[i];
        if (!effects_leave_alone(unit, &effects, value)) {
            const Symbol *saved = rewrite_temporary(arena, places->items[i], "new");
            VECTOR_PUSH(arena, &items, build_declare(arena, saved, value));
            value = build_variable(arena, saved);
        }
        VECTOR_PUSH(arena, &stores, build_assign(arena, places->items[i], value));
    }
    rewrite_append(arena, &items, &stores);
    return items;
}

/* The copies of a record's numbers, if they do what the copy of the whole does; else none. */
static StmtList copy_by_fields(const Unit *unit, const Expr *target, const Expr *source)
{
    ExprList values = {0};
    if (!record_is_small(target->type) || !is_place(target) || may_allocate(target) ||
        !effects_expr_is_pure(unit, target) || !effects_expr_is_pure(unit, source) ||
        !add_values(unit, source, &values))
        return (StmtList){0};
    const ExprList places = record_scalars(unit, target);
    if (places.count != values.count)
        return (StmtList){0};
    const StmtList items =
        is_place(source) ? record_copy(unit, target, source) : store_values(unit, &places, &values);
    const Effects effects =
        effects_of_stmt(unit, build_sequence(unit->arena, items.items, items.count));
    const bool is_fixed =
        (expr_variable(target) || rewrite_address_is_fixed(unit, &effects, expr_strip(target))) &&
        (!rewrite_is_access(expr_strip(source)) ||
         rewrite_address_is_fixed(unit, &effects, expr_strip(source)));
    return is_fixed ? items : (StmtList){0};
}

static const Stmt *copy_fields(const Stmt *stmt, void *context)
{
    Splitting *splitting = context;
    Arena *arena = splitting->unit->arena;
    const Symbol *declared = stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol : NULL;
    if (stmt->is_directed || (declared ? !stmt->as.declare.value : stmt->kind != STMT_ASSIGN))
        return NULL;
    const Expr *target = declared ? build_variable(arena, declared) : stmt->as.assign.target;
    const StmtList copies =
        copy_by_fields(splitting->unit, target, stmt_expr(stmt, stmt_expr_count(stmt) - 1));
    if (copies.count == 0 || (declared && !symbol_list_has(&splitting->records, declared)))
        return NULL;
    StmtList items = {0};
    if (declared)
        VECTOR_PUSH(arena, &items, build_declare(arena, declared, NULL));
    rewrite_append(arena, &items, &copies);
    Stmt *sequence =
        declared ? build_sequence(arena, items.items, items.count) : rewrite_block(arena, &items);
    sequence->span = stmt->span;
    return sequence;
}

static bool find_record(const Expr *expr, void *context)
{
    Splitting *splitting = context;
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    if (symbol && record_is_small(symbol->type) && !symbol->is_indirect && !symbol->overlay &&
        !symbol->may_be_absent &&
        (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER))
        symbol_list_add(splitting->unit->arena, &splitting->records, symbol);
    return true;
}

static bool find_declared_value(const Stmt *stmt, void *context)
{
    const Symbol **symbol = context;
    if (stmt->kind == STMT_DECLARE && stmt->as.declare.symbol == *symbol && stmt->as.declare.value)
        *symbol = NULL;
    return true;
}

/* Why the variable cannot be split in the nest, whose copies of records have been; else NULL. */
static const Refusal *obstacle_to(const Splitting *splitting, const Stmt *nest,
                                  const Symbol *record)
{
    const Unit *unit = splitting->unit;
    const Expr *use = record_whole_use(unit, nest, record);
    const Symbol *without_value = record;
    stmt_walk(nest, find_declared_value, (void *)&without_value);
    if (use || !without_value)
        return refusal_new(
            unit->arena, use ? use->span : record->span, "whole-record",
            "'%s' is used as a whole, by its address or with a subscript that varies",
            record->name);
    if (stmt_declares(nest, record))
        return NULL;
    const Effects effects = effects_of_stmt(unit, nest);
    if (effects_escapes(record) || effects.jump || effects.label ||
        rewrite_may_be_caught(splitting->site) || rewrite_is_concurrent(splitting->site))
        return refusal_new(unit->arena, record->span, "whole-record",
                           "other code may see '%s' before the loop has ended", record->name);
    return NULL;
}

static void copy_in_and_out(Splitting *splitting, const Stmt *nest, const Symbol *record,
                            const SymbolList *scalars)
{
    const Unit *unit = splitting->unit;
    Arena *arena = unit->arena;
    const ExprList places = record_scalars(unit, build_variable(arena, record));
    const Effects effects = effects_of_stmt(unit, nest);
    const bool is_live = liveness_after(splitting->site, record);
    for (int i = 0; i < scalars->count; i++) {
        const Symbol *scalar = scalars->items[i];
        if (!stmt_mentions(nest, scalar))
            continue;
        const bool goes_out = is_live && symbol_list_has(&effects.writes, scalar);
        const bool comes_in = goes_out || liveness_reads_first(unit, nest, scalar);
        VECTOR_PUSH(arena, &splitting->before,
                    build_declare(arena, scalar, comes_in ? places.items[i] : NULL));
        if (goes_out)
            VECTOR_PUSH(arena, &splitting->after,
                        build_assign(arena, places.items[i], build_variable(arena, scalar)));
    }
}

/* A call may keep the address of a number that it is given by reference. */
static void inherit_exposure(const Unit *unit, const Stmt *nest, const Symbol *record,
                             const SymbolList *scalars)
{
    for (int i = 0; i < scalars->count; i++)
        ((Symbol *)scalars->items[i])->is_exposed =
            record->is_exposed && !rewrite_is_plain(unit, nest, scalars->items[i]);
}

/* Keeps the variables that the nest declares or writes, and that nothing stands in the way of. */
static void choose_records(Splitting *splitting, const Stmt *nest)
{
    const Effects effects = effects_of_stmt(splitting->unit, nest);
    SymbolList chosen = {0};
    for (int i = 0; i < splitting->records.count; i++) {
        const Symbol *record = splitting->records.items[i];
        if (!symbol_list_has(&effects.writes, record))
            continue;
        const Refusal *obstacle = obstacle_to(splitting, nest, record);
        if (!obstacle)
            VECTOR_PUSH(splitting->unit->arena, &chosen, record);
        else if (!splitting->refusal)
            splitting->refusal = obstacle;
    }
    splitting->records = chosen;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Unit *unit = site->unit;
    Arena *arena = unit->arena;
    Splitting splitting = {.site = site, .unit = unit};
    stmt_walk_exprs(site->stmt, find_record, &splitting);
    choose_records(&splitting, stmt_map(arena, site->stmt, copy_fields, &splitting));
    const Stmt *nest = stmt_map(arena, site->stmt, copy_fields, &splitting);
    const char *names = NULL;
    for (int i = 0; i < splitting.records.count; i++) {
        const Symbol *record = splitting.records.items[i];
        if (record_whole_use(unit, nest, record))
            continue;
        const SymbolList scalars = record_variables(unit, record);
        const bool is_declared = stmt_declares(nest, record);
        const Stmt *split = record_split(unit, nest, record, &scalars);
        if (stmt_mentions(split, record))
            continue;
        nest = split;
        inherit_exposure(unit, nest, record, &scalars);
        if (!is_declared)
            copy_in_and_out(&splitting, nest, record, &scalars);
        names = rewrite_list(arena, names, record->name);
    }
    if (nest == site->stmt)
        return splitting.refusal ? (Verdict){.refusal = splitting.refusal}
                                 : rewrite_nothing_to_do(site, "sets no small record");
    VECTOR_PUSH(arena, &splitting.before, nest);
    rewrite_append(arena, &splitting.before, &splitting.after);
    nest = stmt_unwrap(rewrite_block(arena, &splitting.before));
    return names ? pass_accept(site, nest, "split %s into scalars", names)
                 : pass_accept(site, nest, "copied records field by field");
}

const Pass pass_split_records = {
    .name = "split-records",
    .summary = "give each number in a small struct, class or derived type a variable of its own",
    .reach = REACH_OUTERMOST,
    .takes_any_loop = true,
    .before = "for (j = 0; j < n; j++) {\n    Vec2 d = p[j] - q;\n    r[j] = dot(d, d);\n}",
    .after = "for (j = 0; j < n; j++) {\n    double d_x = p[j].x - q.x;\n"
             "    double d_y = p[j].y - q.y;\n    r[j] = d_x * d_x + d_y * d_y;\n}",
    .propose = propose,
};

/* Walking and rebuilding statements. */
#include "il/stmt.h"

#include "base/diag.h"
#include "il/build.h"

/* Where a statement keeps its children or its expressions: a list, then up to four fields. */
typedef struct {
    const StmtList *list;
    const Stmt *const *fields[3];
} ChildSlots;

typedef struct {
    const ExprList *list;
    const Expr *const *fields[4];
} ExprSlots;

static ChildSlots child_slots(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BLOCK:
        return (ChildSlots){.list = &stmt->as.block.items};
    case STMT_OPAQUE:
        return (ChildSlots){.list = &stmt->as.opaque.bodies};
    case STMT_LOOP:
        return (ChildSlots){.fields = {&stmt->as.loop.body}};
    case STMT_WHILE:
        return (ChildSlots){
            .fields = {&stmt->as.repeat.start, &stmt->as.repeat.next, &stmt->as.repeat.body}};
    case STMT_IF:
        return (ChildSlots){.fields = {&stmt->as.branch.then, &stmt->as.branch.otherwise}};
    case STMT_SWITCH:
        return (ChildSlots){.fields = {&stmt->as.choice.body}};
    case STMT_GUARD:
        return (ChildSlots){
            .fields = {&stmt->as.guard.probe, &stmt->as.guard.fast, &stmt->as.guard.fallback}};
    case STMT_ASSIGN:
    case STMT_EVALUATE:
    case STMT_DECLARE:
    case STMT_LABEL:
    case STMT_JUMP:
        return (ChildSlots){0};
    }
    UNREACHABLE();
}

static ExprSlots expr_slots(const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return (ExprSlots){.fields = {&stmt->as.assign.target, &stmt->as.assign.value}};
    case STMT_EVALUATE:
        return (ExprSlots){.fields = {&stmt->as.evaluate}};
    case STMT_DECLARE:
        return (ExprSlots){.fields = {&stmt->as.declare.value}};
    case STMT_LOOP:
        return (ExprSlots){.fields = {&loop->first, &loop->limit, &loop->step, &loop->worth}};
    case STMT_WHILE:
        return (ExprSlots){.fields = {&stmt->as.repeat.condition}};
    case STMT_IF:
        return (ExprSlots){.fields = {&stmt->as.branch.condition}};
    case STMT_SWITCH:
        return (ExprSlots){.fields = {&stmt->as.choice.selector}};
    case STMT_JUMP:
        return (ExprSlots){.fields = {&stmt->as.jump.value}};
    case STMT_LABEL:
        return (ExprSlots){.list = &stmt->as.label.cases};
    case STMT_GUARD:
        return (ExprSlots){.list = &stmt->as.guard.conditions};
    case STMT_OPAQUE:
        return (ExprSlots){.list = &stmt->as.opaque.parts};
    case STMT_BLOCK:
        return (ExprSlots){0};
    }
    UNREACHABLE();
}

/* The address of a child, or NULL past the last. */
static const Stmt *const *child_slot(const Stmt *stmt, int index)
{
    ChildSlots slots = child_slots(stmt);
    if (slots.list)
        return index < slots.list->count ? &slots.list->items[index] : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(slots.fields); i++)
        if (slots.fields[i] && *slots.fields[i] && index-- == 0)
            return slots.fields[i];
    return NULL;
}

static const Expr *const *expr_slot(const Stmt *stmt, int index)
{
    ExprSlots slots = expr_slots(stmt);
    if (slots.list)
        return index < slots.list->count ? &slots.list->items[index] : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(slots.fields); i++)
        if (slots.fields[i] && *slots.fields[i] && index-- == 0)
            return slots.fields[i];
    return NULL;
}

int stmt_child_count(const Stmt *stmt)
{
    const StmtList *list = child_slots(stmt).list;
    int count = list ? list->count : 0;
    while (child_slot(stmt, count))
        count++;
    return count;
}

int stmt_expr_count(const Stmt *stmt)
{
    const ExprList *list = expr_slots(stmt).list;
    int count = list ? list->count : 0;
    while (expr_slot(stmt, count))
        count++;
    return count;
}

const Stmt *stmt_child(const Stmt *stmt, int index)
{
    const Stmt *const *slot = child_slot(stmt, index);
    ASSERT(slot);
    return *slot;
}

const Expr *stmt_expr(const Stmt *stmt, int index)
{
    const Expr *const *slot = expr_slot(stmt, index);
    ASSERT(slot);
    return *slot;
}

#define UNSHARE(arena, vector)                                                                     \
    ((vector)->capacity = 0,                                                                       \
     (vector)->items = arena_copy((arena), (const void *)(vector)->items,                          \
                                  sizeof((vector)->items[0]) * (size_t)(vector)->count))

Stmt *stmt_copy(Arena *arena, const Stmt *stmt)
{
    Stmt *copy = arena_copy(arena, stmt, sizeof *stmt);
    copy->text = TEXT_GENERATED;
    copy->covers = NOWHERE;
    copy->handle = 0;
    StmtList *children = (StmtList *)child_slots(copy).list;
    ExprList *exprs = (ExprList *)expr_slots(copy).list;
    if (children)
        UNSHARE(arena, children);
    if (exprs)
        UNSHARE(arena, exprs);
    if (copy->kind == STMT_LOOP) {
        UNSHARE(arena, &copy->as.loop.privates);
        UNSHARE(arena, &copy->as.loop.reductions);
    } else if (copy->kind == STMT_GUARD) {
        UNSHARE(arena, &copy->as.guard.apart);
        UNSHARE(arena, &copy->as.guard.buffers);
    }
    return copy;
}

/* Stores into *copy, which is made from stmt at the first change. */
static void put_child(Arena *arena, const Stmt *stmt, Stmt **copy, int index, const Stmt *child)
{
    if (child == stmt_child(stmt, index))
        return;
    if (!*copy)
        *copy = stmt_copy(arena, stmt);
    const Stmt **slot = (const Stmt **)child_slot(*copy, index);
    ASSERT(slot && child);
    *slot = child;
}

static void put_expr(Arena *arena, const Stmt *stmt, Stmt **copy, int index, const Expr *expr)
{
    if (expr == stmt_expr(stmt, index))
        return;
    if (!*copy)
        *copy = stmt_copy(arena, stmt);
    const Expr **slot = (const Expr **)expr_slot(*copy, index);
    ASSERT(slot && expr);
    *slot = expr;
}

const Stmt *stmt_with_child(Arena *arena, const Stmt *stmt, int index, const Stmt *child)
{
    Stmt *copy = NULL;
    put_child(arena, stmt, &copy, index, child);
    return copy ? copy : stmt;
}

const Stmt *stmt_with_expr(Arena *arena, const Stmt *stmt, int index, const Expr *expr)
{
    Stmt *copy = NULL;
    put_expr(arena, stmt, &copy, index, expr);
    return copy ? copy : stmt;
}

void stmt_walk(const Stmt *stmt, StmtVisitor *visit, void *context)
{
    if (visit(stmt, context))
        for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
            stmt_walk(stmt_child(stmt, i), visit, context);
}

void stmt_walk_exprs(const Stmt *stmt, ExprVisitor *visit, void *context)
{
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        expr_walk(stmt_expr(stmt, i), visit, context);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        stmt_walk_exprs(stmt_child(stmt, i), visit, context);
}

const Stmt *stmt_map(Arena *arena, const Stmt *stmt, StmtMapper *replace, void *context)
{
    const Stmt *replacement = replace(stmt, context);
    if (replacement)
        return replacement;
    Stmt *copy = NULL;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        put_child(arena, stmt, &copy, i, stmt_map(arena, stmt_child(stmt, i), replace, context));
    return copy ? copy : stmt;
}

const Stmt *stmt_map_exprs(Arena *arena, const Stmt *stmt, ExprMapper *replace, void *context)
{
    Stmt *copy = NULL;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        put_expr(arena, stmt, &copy, i, expr_map(arena, stmt_expr(stmt, i), replace, context));
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        put_child(arena, stmt, &copy, i,
                  stmt_map_exprs(arena, stmt_child(stmt, i), replace, context));
    return copy ? copy : stmt;
}

const Stmt *stmt_substitute(Arena *arena, const Stmt *stmt, const Symbol *symbol, const Expr *value)
{
    Stmt *copy = NULL;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        put_expr(arena, stmt, &copy, i, expr_substitute(arena, stmt_expr(stmt, i), symbol, value));
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        put_child(arena, stmt, &copy, i,
                  stmt_substitute(arena, stmt_child(stmt, i), symbol, value));
    return copy ? copy : stmt;
}

/* The addresses of the symbols that a statement names outside its expressions. */
static GPtrArray *symbol_slots(const Stmt *stmt)
{
    GPtrArray *slots = g_ptr_array_new();
    if (stmt->kind == STMT_DECLARE)
        g_ptr_array_add(slots, (void *)&stmt->as.declare.symbol);
    if (stmt->kind == STMT_LOOP) {
        const Loop *loop = &stmt->as.loop;
        g_ptr_array_add(slots, (void *)&loop->counter);
        for (int i = 0; i < loop->privates.count; i++)
            g_ptr_array_add(slots, (void *)&loop->privates.items[i]);
        for (int i = 0; i < loop->reductions.count; i++)
            g_ptr_array_add(slots, (void *)&loop->reductions.items[i].symbol);
    }
    return slots;
}

static bool names_symbol(const Stmt *stmt, const Symbol *symbol)
{
    if (stmt->kind != STMT_DECLARE && stmt->kind != STMT_LOOP)
        return false;
    g_autoptr(GPtrArray) slots = symbol_slots(stmt);
    for (guint i = 0; i < slots->len; i++)
        if (*(const Symbol **)slots->pdata[i] == symbol)
            return true;
    return false;
}

static const Stmt *rename_headers(Arena *arena, const Stmt *stmt, const Symbol *from,
                                  const Symbol *to)
{
    Stmt *copy = NULL;
    if (names_symbol(stmt, from)) {
        copy = stmt_copy(arena, stmt);
        g_autoptr(GPtrArray) slots = symbol_slots(copy);
        for (guint i = 0; i < slots->len; i++)
            if (*(const Symbol **)slots->pdata[i] == from)
                *(const Symbol **)slots->pdata[i] = to;
    }
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        put_child(arena, stmt, &copy, i, rename_headers(arena, stmt_child(stmt, i), from, to));
    return copy ? copy : stmt;
}

const Stmt *stmt_rename(Arena *arena, const Stmt *stmt, const Symbol *from, const Symbol *to)
{
    stmt = stmt_substitute(arena, stmt, from, build_variable(arena, to));
    return rename_headers(arena, stmt, from, to);
}

bool stmt_mentions(const Stmt *stmt, const Symbol *symbol)
{
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        if (expr_mentions(stmt_expr(stmt, i), symbol))
            return true;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        if (stmt_mentions(stmt_child(stmt, i), symbol))
            return true;
    return names_symbol(stmt, symbol) ||
           (stmt->kind == STMT_DECLARE && type_mentions(stmt->as.declare.symbol->type, symbol));
}

bool stmt_declares(const Stmt *stmt, const Symbol *symbol)
{
    if (stmt->kind == STMT_DECLARE)
        return stmt->as.declare.symbol == symbol;
    if (stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter &&
        stmt->as.loop.counter == symbol)
        return true;
    if (stmt->kind == STMT_GUARD &&
        (stmt->as.guard.flag == symbol || symbol_list_has(&stmt->as.guard.buffers, symbol)))
        return true;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        if (stmt_declares(stmt_child(stmt, i), symbol))
            return true;
    return false;
}

bool stmt_hides_declaration(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && g_str_has_prefix(stmt->as.opaque.form, FORM_DECLARATION);
}

static bool lives_in_memory(const Symbol *symbol)
{
    return !type_is_scalar(symbol->type) || symbol->is_exposed;
}

static bool find_memory(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_DECLARE && lives_in_memory(stmt->as.declare.symbol);
    return true;
}

bool stmt_has_private_memory(const Stmt *loop)
{
    bool found = false;
    for (int i = 0; i < loop->as.loop.privates.count; i++)
        found |= lives_in_memory(loop->as.loop.privates.items[i]) ||
                 loop->as.loop.privates.items[i]->kind != SYMBOL_LOCAL;
    for (int i = 0; i < loop->as.loop.reductions.count; i++)
        found |= lives_in_memory(loop->as.loop.reductions.items[i].symbol) ||
                 loop->as.loop.reductions.items[i].symbol->kind != SYMBOL_LOCAL;
    stmt_walk(loop, find_memory, &found);
    return found;
}

bool stmt_is_intrinsic(const Stmt *stmt, Intrinsic intrinsic)
{
    const Expr *expr = stmt->kind == STMT_EVALUATE ? stmt->as.evaluate : NULL;
    return expr && expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == intrinsic;
}

bool stmt_synchronizes(const Stmt *stmt)
{
    return stmt_is_intrinsic(stmt, INTRINSIC_AWAIT) || stmt_is_intrinsic(stmt, INTRINSIC_POST);
}

/* Whether an #if that opens in the block holds the child. */
static bool is_conditional(const Stmt *block, const Stmt *child)
{
    if (block->span.source != child->span.source)
        return false;
    g_autoptr(GRegex) regex =
        g_regex_new("^[ \\t]*#[ \\t]*(?:if|(endif))", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int depth = 0;
    for (g_regex_match_full(regex, child->span.source->text, child->span.begin, block->span.begin,
                            0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL))
        depth = g_match_info_get_match_count(match) > 1 ? MAX(depth - 1, 0) : depth + 1;
    return depth > 0;
}

int stmt_first_action(const Stmt *block)
{
    for (int i = 0; i < stmt_child_count(block); i++) {
        const Stmt *child = stmt_child(block, i);
        if (child->kind != STMT_DECLARE && child->kind != STMT_OPAQUE &&
            child->kind != STMT_LABEL && !child->is_directed && child->span.source &&
            !is_conditional(block, child))
            return i;
    }
    return -1;
}

bool stmt_is_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP || stmt->kind == STMT_WHILE;
}

int stmt_loop_depth(const Stmt *stmt)
{
    if (stmt->kind == STMT_GUARD)
        return stmt_loop_depth(stmt->as.guard.fast);
    int deepest = 0;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        int depth = stmt_loop_depth(stmt_child(stmt, i));
        deepest = MAX(deepest, depth);
    }
    return deepest + stmt_is_loop(stmt);
}

static void add_items(Arena *arena, StmtList *items, const Stmt *block)
{
    for (int i = 0; i < block->as.block.items.count; i++) {
        const Stmt *item = block->as.block.items.items[i];
        if (item->kind == STMT_BLOCK && !item->as.block.is_scope && !item->is_directed)
            add_items(arena, items, item);
        else
            VECTOR_PUSH(arena, items, item);
    }
}

StmtList stmt_items(Arena *arena, const Stmt *stmt)
{
    StmtList items = {0};
    if (stmt->kind == STMT_BLOCK)
        add_items(arena, &items, stmt);
    else
        VECTOR_PUSH(arena, &items, stmt);
    return items;
}

const Stmt *stmt_unwrap(const Stmt *stmt)
{
    while (stmt->kind == STMT_BLOCK && stmt->as.block.items.count == 1 && !stmt->is_directed)
        stmt = stmt->as.block.items.items[0];
    return stmt;
}

Span stmt_place(const Stmt *stmt)
{
    return stmt->covers.source || stmt->text == TEXT_GENERATED ? stmt->covers : stmt->span;
}

bool guard_is_empty(const Guard *needs)
{
    return !needs->conditions.count && !needs->probe && !needs->apart.count &&
           !needs->buffers.count;
}

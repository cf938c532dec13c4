/* What running a piece of code may read and write, by variable. */
#include "effects/effects.h"

#include "base/diag.h"
#include "il/facts.h"

#include <string.h>

/* How many callees' bodies one question may look into. */
enum { MOST_SUMMARIES = 64 };

typedef struct {
    const Routine *routine;
    Purity purity; /* unknown while its body is read, so recursion ends */
} Summary;

typedef struct {
    Summary items[MOST_SUMMARIES];
    int count;
} Summaries;

typedef struct {
    const Unit *unit;
    Arena *arena;
    Summaries *summaries;
    Effects effects;
    const Stmt *root;
    int loops, breakables; /* around the current statement, within root */
    bool wants_purity;     /* and nothing else */
} Scan;

typedef enum { USE_ADDRESS = 0, USE_READ = 1, USE_WRITE = 2, USE_UPDATE = 3 } Use;

static void scan_expr(Scan *scan, const Expr *expr, Use use);
static void scan_stmt(Scan *scan, const Stmt *stmt);

static const Type *cell_type(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->element : type;
}

static void add_type(Arena *arena, TypeList *types, const Type *type)
{
    for (int i = 0; i < types->count; i++)
        if (types->items[i] == type || type_equal(types->items[i], type))
            return;
    VECTOR_PUSH(arena, types, type);
}

static void touch_memory(Scan *scan, const Type *type, Use use)
{
    Effects *effects = &scan->effects;
    if (use & USE_READ) {
        effects->reads_memory = true;
        add_type(scan->arena, &effects->read_types, cell_type(type));
    }
    if (use & USE_WRITE) {
        effects->writes_memory = true;
        add_type(scan->arena, &effects->written_types, cell_type(type));
    }
}

static void scan_variable(Scan *scan, const Expr *expr, Use use)
{
    const Symbol *symbol = expr->as.symbol;
    if (symbol->kind == SYMBOL_ROUTINE || symbol->kind == SYMBOL_CONSTANT)
        return;
    if ((use & USE_READ) || symbol->is_indirect)
        symbol_list_add(scan->arena, &scan->effects.reads, symbol);
    if (use & USE_WRITE)
        symbol_list_add(scan->arena, &scan->effects.writes, symbol);
    bool is_passed_array = symbol->kind == SYMBOL_PARAMETER && symbol->type->kind == TYPE_ARRAY &&
                           scan->unit->rules.has_pointers;
    if (symbol->is_indirect || is_passed_array)
        touch_memory(scan, symbol->type, use);
}

/* An element, a member or a dereference. */
static void scan_part(Scan *scan, const Expr *expr, Use use)
{
    const Expr *whole = expr->operands.items[0];
    const Rules *rules = &scan->unit->rules;
    bool is_unknown = whole->type->kind == TYPE_UNKNOWN && !rules->arrays_grow;
    bool is_member = expr->kind == EXPR_MEMBER;
    bool follows =
        whole->type->kind == TYPE_POINTER ||
        (is_member && expr->as.member.through_pointer && whole->type->kind != TYPE_ARRAY);
    const Type *container = follows && whole->type->element ? whole->type->element : whole->type;
    if (follows || is_unknown || (is_member && expr->as.member.is_indirect))
        touch_memory(scan, container->is_union ? &type_unknown : expr->type, use);
    scan_expr(scan, whole, follows ? USE_READ : is_unknown ? use | USE_READ : use);
    for (int i = 1; i < expr->operands.count; i++)
        scan_expr(scan, expr->operands.items[i], USE_READ);
}

static void scan_operands(Scan *scan, const Expr *expr, Use use)
{
    for (int i = 0; i < expr->operands.count; i++)
        scan_expr(scan, expr->operands.items[i], use);
}

static void scan_extents(Scan *scan, const Type *type)
{
    for (; type; type = type->element)
        for (int i = 0; type->kind == TYPE_ARRAY && type->dimensions && i < type->rank; i++) {
            if (type->dimensions[i].lower)
                scan_expr(scan, type->dimensions[i].lower, USE_READ);
            if (type->dimensions[i].extent)
                scan_expr(scan, type->dimensions[i].extent, USE_READ);
        }
}

const Routine *effects_callee(const Unit *unit, const Expr *call)
{
    const Symbol *symbol = expr_variable(call->operands.items[0]);
    for (int i = 0; symbol && i < unit->routines.count; i++)
        if (unit->routines.items[i].symbol == symbol)
            return &unit->routines.items[i];
    return NULL;
}

static bool find_stop(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_STOP;
    return true;
}

static Purity purity_of_body(const Routine *routine, const Effects *effects)
{
    bool stops = false;
    stmt_walk(routine->body, find_stop, &stops);
    if (stops || effects->unknown_call || effects->opaque || effects->volatile_access ||
        effects->writes_memory)
        return PURITY_UNKNOWN;
    for (int i = 0; i < effects->writes.count; i++) {
        const Symbol *symbol = effects->writes.items[i];
        if (symbol != routine->result && (symbol->kind == SYMBOL_GLOBAL || symbol->is_seen_after))
            return PURITY_UNKNOWN;
    }
    bool reads = effects->reads_memory || effects->reading_call;
    for (int i = 0; i < effects->reads.count; i++) {
        const Symbol *symbol = effects->reads.items[i];
        reads |= symbol->kind == SYMBOL_GLOBAL && !cell_type(symbol->type)->is_const;
        /* An element that is passed may stand for the rest of its array. */
        reads |= symbol->kind == SYMBOL_PARAMETER && symbol->type->kind == TYPE_ARRAY;
    }
    return reads ? PURITY_READS : PURITY_PURE;
}

static bool takes_only_numbers(const Expr *call)
{
    for (int i = 1; i < call->operands.count; i++)
        if (!type_is_arithmetic(call->operands.items[i]->type))
            return false;
    return true;
}

static Purity routine_purity(const Unit *unit, Summaries *summaries, const Routine *routine)
{
    const Purity declared = routine->symbol->purity;
    for (int i = 0; i < summaries->count; i++)
        if (summaries->items[i].routine == routine)
            return summaries->items[i].purity;
    if (summaries->count == MOST_SUMMARIES)
        return declared;
    Summary *summary = &summaries->items[summaries->count++];
    *summary = (Summary){routine, declared};
    Scan scan = {.unit = unit,
                 .arena = arena_new(),
                 .summaries = summaries,
                 .root = routine->body,
                 .wants_purity = true};
    scan_stmt(&scan, routine->body);
    Purity found = purity_of_body(routine, &scan.effects);
    summary->purity = MAX(found, declared);
    arena_free(scan.arena);
    return summary->purity;
}

static Purity call_purity(const Unit *unit, Summaries *summaries, const Expr *call)
{
    const Symbol *symbol = expr_variable(call->operands.items[0]);
    if (!symbol || symbol->kind != SYMBOL_ROUTINE)
        return PURITY_UNKNOWN;
    if (symbol->purity != PURITY_PURE && facts_pure(unit, call))
        return takes_only_numbers(call) ? PURITY_PURE : PURITY_READS;
    const Routine *routine = effects_callee(unit, call);
    if (symbol->purity == PURITY_PURE || !routine)
        return MAX(symbol->purity, symbol->summary);
    return routine_purity(unit, summaries, routine);
}

Purity effects_routine_purity(const Unit *unit, const Routine *routine)
{
    return routine_purity(unit, &(Summaries){.count = 0}, routine);
}

Purity effects_call_purity(const Unit *unit, const Expr *call)
{
    return call_purity(unit, &(Summaries){.count = 0}, call);
}

static void scan_call(Scan *scan, const Expr *call, Use use)
{
    if (scan->wants_purity && (scan->effects.unknown_call || scan->effects.opaque))
        return;
    Purity purity = call_purity(scan->unit, scan->summaries, call);
    if (purity == PURITY_UNKNOWN && !scan->effects.unknown_call)
        scan->effects.unknown_call = call;
    if (purity == PURITY_READS && !scan->effects.reading_call)
        scan->effects.reading_call = call;
    bool by_reference = scan->unit->rules.arguments_by_reference;
    if (use == USE_WRITE || (use == USE_UPDATE && !by_reference))
        touch_memory(scan, call->type, use);
    for (int i = 0; i < call->operands.count; i++) {
        const Expr *operand = call->operands.items[i];
        bool may_write = i > 0 && by_reference && purity == PURITY_UNKNOWN && expr_root(operand);
        scan_expr(scan, operand, may_write ? USE_UPDATE : USE_READ);
    }
}

static void scan_unary(Scan *scan, const Expr *expr, Use use)
{
    if (expr->as.op == OP_DEREFERENCE)
        scan_part(scan, expr, use);
    else if (expr->as.op == OP_ADDRESS)
        scan_operands(scan, expr, USE_ADDRESS);
    else
        scan_operands(scan, expr, operator_steps(expr->as.op) ? USE_UPDATE : USE_READ);
}

static void scan_assignment(Scan *scan, const Expr *target, Operator op, const Expr *value)
{
    scan_expr(scan, value, USE_READ);
    scan_expr(scan, target, op == OP_NONE ? USE_WRITE : USE_UPDATE);
}

static void scan_expr(Scan *scan, const Expr *expr, Use use)
{
    if (use != USE_ADDRESS && cell_type(expr->type)->is_volatile && !scan->effects.volatile_access)
        scan->effects.volatile_access = expr;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        scan_variable(scan, expr, use);
        break;
    case EXPR_ELEMENT:
    case EXPR_MEMBER:
        scan_part(scan, expr, use);
        break;
    case EXPR_UNARY:
        scan_unary(scan, expr, use);
        break;
    case EXPR_ASSIGN:
        scan_assignment(scan, expr->operands.items[0], expr->as.op, expr->operands.items[1]);
        break;
    case EXPR_CALL:
        scan_call(scan, expr, use);
        break;
    case EXPR_PAREN:
    case EXPR_MACRO:
        scan_operands(scan, expr, use);
        break;
    case EXPR_INTRINSIC:
        /* A memory fence: writes become visible between threads here. */
        if (expr->as.intrinsic >= INTRINSIC_AWAIT && !scan->effects.unknown_call)
            scan->effects.unknown_call = expr;
        scan_operands(scan, expr,
                      expr->as.intrinsic == INTRINSIC_DISJOINT ? USE_ADDRESS : USE_READ);
        break;
    case EXPR_OPAQUE:
        if (!expr->as.opaque.is_pure && !scan->effects.unknown_call)
            scan->effects.unknown_call = expr;
        touch_memory(scan, expr->type, use & USE_WRITE);
        scan_operands(scan, expr, expr->as.opaque.is_pure ? use | USE_READ : USE_UPDATE);
        break;
    case EXPR_CONVERT:
    case EXPR_CONDITIONAL:
        /* C++ can assign to both. */
        scan_extents(scan, expr->type);
        scan_operands(scan, expr, use | USE_READ);
        break;
    case EXPR_INTEGER:
    case EXPR_LITERAL:
    case EXPR_BINARY:
    case EXPR_RANGE:
    case EXPR_ABSENT:
        scan_operands(scan, expr, USE_READ);
        break;
    }
}

static bool holds_label(const Stmt *stmt, const char *name)
{
    if (stmt->kind == STMT_LABEL)
        return stmt->as.label.name && strcmp(stmt->as.label.name, name) == 0;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        if (holds_label(stmt_child(stmt, i), name))
            return true;
    return false;
}

static bool holds_labels(const Stmt *stmt, const StringList *names)
{
    for (int i = 0; i < names->count; i++)
        if (!holds_label(stmt, names->items[i]))
            return false;
    return true;
}

static bool jump_leaves(const Scan *scan, const Jump *jump)
{
    switch (jump->kind) {
    case JUMP_BREAK:
        return jump->levels >= scan->breakables;
    case JUMP_CONTINUE:
        return jump->levels >= scan->loops;
    case JUMP_GOTO:
        return jump->labels.count == 0 || !holds_labels(scan->root, &jump->labels);
    case JUMP_RETURN:
    case JUMP_STOP:
        return true;
    }
    UNREACHABLE();
}

static void note_first(const Stmt **first, const Stmt *stmt, bool applies)
{
    if (applies && !*first)
        *first = stmt;
}

static void scan_symbol(Scan *scan, const Symbol *symbol, Use use)
{
    scan_expr(scan, &(Expr){.kind = EXPR_VARIABLE, .type = &type_void, .as.symbol = symbol}, use);
}

/* What a statement does besides evaluating its expressions and running its children. */
static void scan_own(Scan *scan, const Stmt *stmt)
{
    Effects *effects = &scan->effects;
    if (stmt->kind == STMT_DECLARE) {
        const Symbol *symbol = stmt->as.declare.symbol;
        scan_extents(scan, symbol->type);
        if (stmt->as.declare.value && symbol->kind != SYMBOL_CONSTANT)
            symbol_list_add(scan->arena, &effects->writes, symbol);
    } else if (stmt->kind == STMT_LOOP) {
        scan_symbol(scan, stmt->as.loop.counter, USE_UPDATE);
    } else if (stmt->kind == STMT_GUARD) {
        for (int i = 0; i < stmt->as.guard.buffers.count; i++)
            scan_extents(scan, stmt->as.guard.buffers.items[i]->type);
    } else if (stmt->kind == STMT_JUMP) {
        note_first(&effects->jump, stmt, jump_leaves(scan, &stmt->as.jump));
    } else if (stmt->kind == STMT_LABEL) {
        bool is_own_case = !stmt->as.label.name && (scan->breakables > scan->loops ||
                                                    !scan->unit->rules.switch_falls_through);
        note_first(&effects->label, stmt, !is_own_case);
    } else if (stmt->kind == STMT_OPAQUE) {
        note_first(&effects->opaque, stmt, !stmt->as.opaque.is_inert);
        note_first(&effects->jump, stmt, !holds_labels(scan->root, &stmt->as.opaque.labels));
    }
}

static void scan_stmt(Scan *scan, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN) {
        scan_assignment(scan, stmt->as.assign.target, stmt->as.assign.op, stmt->as.assign.value);
        return;
    }
    scan_own(scan, stmt);
    bool may_write = stmt->kind == STMT_OPAQUE && !stmt->as.opaque.is_inert;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        scan_expr(scan, stmt_expr(stmt, i), may_write ? USE_UPDATE : USE_READ);
    int loop = stmt_is_loop(stmt);
    int breakable = loop || (stmt->kind == STMT_SWITCH && scan->unit->rules.switch_falls_through);
    scan->loops += loop;
    scan->breakables += breakable;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        scan_stmt(scan, stmt_child(stmt, i));
    scan->loops -= loop;
    scan->breakables -= breakable;
}

Effects effects_of_stmt(const Unit *unit, const Stmt *stmt)
{
    Scan scan = {
        .unit = unit, .arena = unit->arena, .summaries = &(Summaries){.count = 0}, .root = stmt};
    scan_stmt(&scan, stmt);
    return scan.effects;
}

Effects effects_of_expr(const Unit *unit, const Expr *expr)
{
    Scan scan = {.unit = unit, .arena = unit->arena, .summaries = &(Summaries){.count = 0}};
    scan_expr(&scan, expr, USE_READ);
    return scan.effects;
}

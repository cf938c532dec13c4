/* What running a piece of code may read and write, by variable. */
#include "effects/effects.h"

#include "base/diag.h"
#include "il/build.h"

#include <string.h>

typedef struct {
    const Unit *unit;
    Arena *arena;
    Effects effects;
    const Stmt *root;
    int loops, breakables; /* around the current statement, within root */
    TouchList *touches;    /* NULL unless they are wanted */
    const Expr *container; /* is being scanned only as the whole of which a part is accessed */
    const Expr *part;      /* that part, if it is an element or a member of the container */
    bool is_shallow;       /* leaves out the statements in root */
} Scan;

typedef enum { USE_ADDRESS = 0, USE_READ = 1, USE_WRITE = 2, USE_UPDATE = 3 } Use;

static void scan_expr(Scan *scan, const Expr *expr, Use use);
static void scan_stmt(Scan *scan, const Stmt *stmt);

static const Type *cell_type(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->element : type;
}

static void add_place(Arena *arena, PlaceList *places, Place place)
{
    for (int i = 0; i < places->count; i++) {
        Place *known = &places->items[i];
        if (known->root == place.root && known->symbol == place.symbol &&
            (known->type == place.type || type_equal(known->type, place.type)) &&
            (known->field && place.field ? expr_equal(known->field, place.field)
                                         : known->field == place.field)) {
            known->is_foreign |= place.is_foreign;
            return;
        }
    }
    VECTOR_PUSH(arena, places, place);
}

static void touch_place(Scan *scan, Place place, Use use)
{
    if (use & USE_READ)
        add_place(scan->arena, &scan->effects.read_places, place);
    if (use & USE_WRITE)
        add_place(scan->arena, &scan->effects.written_places, place);
}

static void note_touch(Scan *scan, const Expr *lvalue, const Type *type, Use use)
{
    for (Use each = USE_READ; scan->touches && each <= USE_WRITE; each++)
        if (use & each)
            VECTOR_PUSH(
                scan->arena, scan->touches,
                (Touch){.lvalue = lvalue, .type = cell_type(type), .is_write = each == USE_WRITE});
}

/* Where arrays are not values, reading one only takes its address. */
static void note_access(Scan *scan, const Expr *lvalue, Use use)
{
    if (scan->touches && lvalue != scan->container &&
        (!lvalue->type->rank || scan->unit->rules.has_array_syntax || use != USE_READ))
        note_touch(scan, lvalue, place_of(scan->unit, lvalue).type, use);
}

static void touch_memory(Scan *scan, const Type *type, Use use)
{
    touch_place(scan, (Place){.type = type}, use);
    note_touch(scan, NULL, type, use);
}

/* Scans an operand that is not itself accessed. */
static void scan_container(Scan *scan, const Expr *whole, Use use)
{
    scan->container = expr_strip(whole);
    scan_expr(scan, whole, use);
    scan->container = scan->part = NULL;
}

static void scan_variable(Scan *scan, const Expr *expr, Use use)
{
    const Symbol *symbol = expr->as.symbol;
    if (symbol->kind == SYMBOL_ROUTINE || symbol->kind == SYMBOL_CONSTANT)
        return;
    note_access(scan, expr, use);
    if ((use & USE_READ) || symbol->is_indirect)
        symbol_list_add(scan->arena, &scan->effects.reads, symbol);
    if (use & USE_WRITE)
        symbol_list_add(scan->arena, &scan->effects.writes, symbol);
    bool is_passed_array = symbol->kind == SYMBOL_PARAMETER && symbol->type->kind == TYPE_ARRAY &&
                           scan->unit->rules.has_pointers;
    if (symbol->is_indirect || is_passed_array)
        touch_place(scan, (Place){.type = symbol->type}, use);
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
    const Expr *part = expr == scan->container && scan->part ? scan->part : expr;
    if (is_unknown)
        touch_memory(scan, expr->type, use);
    else if (use && (follows || (is_member && expr->as.member.is_indirect)))
        touch_place(scan, place_of(scan->unit, part), use);
    note_access(scan, expr, use);
    scan->part = follows || is_unknown ? NULL : part;
    if (follows || is_unknown)
        scan_expr(scan, whole, follows ? USE_READ : use | USE_READ);
    else
        scan_container(scan, whole, use);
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

Place effects_place(const Unit *unit, const Touch *touch)
{
    Place place = touch->lvalue ? place_of(unit, touch->lvalue) : (Place){.type = touch->type};
    if (touch->type->kind == TYPE_UNKNOWN)
        place = (Place){.root = place.root, .symbol = place.symbol, .type = &type_unknown};
    place.is_foreign = touch->is_foreign;
    return place;
}

/* A variable that is passed counts as if the caller accessed it. */
static void scan_touch(Scan *scan, const Touch *touch)
{
    const Place place = effects_place(scan->unit, touch);
    const bool is_passed = place.symbol && place.root != ROOT_TARGET && !place.is_foreign;
    if (is_passed)
        symbol_list_add(scan->arena, touch->is_write ? &scan->effects.writes : &scan->effects.reads,
                        place.symbol);
    if (!is_passed || place.root != ROOT_VARIABLE)
        touch_place(scan, place, touch->is_write ? USE_WRITE : USE_READ);
    if (scan->touches)
        VECTOR_PUSH(scan->arena, scan->touches, *touch);
}

static void scan_call(Scan *scan, const Expr *call, Use use)
{
    Effects *effects = &scan->effects;
    const bool by_reference = scan->unit->rules.arguments_by_reference;
    /* After an unknown call another can add nothing, so no file is read for it. */
    CallEffects own = {.located = UINT64_MAX};
    if (!effects->unknown_call || by_reference)
        own = call_effects(scan->unit, call);
    if (own.does.barrier && !effects->unknown_call)
        effects->unknown_call = call;
    if (own.does.reads_anything && !own.does.barrier && !effects->reading_call)
        effects->reading_call = call;
    effects->sets_errno |= own.does.sets_errno;
    if (own.does.touches.count && !effects->touching_call)
        effects->touching_call = call;
    if (use == USE_WRITE || (use == USE_UPDATE && !by_reference))
        touch_memory(scan, call->type, use);
    for (int i = 0; i < call->operands.count; i++) {
        const Expr *operand = call->operands.items[i];
        const bool may_write = i > 0 && by_reference && own.does.barrier && expr_root(operand);
        if (may_write || call_takes_value(&own, i) || own.does.reads_anything)
            scan_expr(scan, operand, may_write ? USE_UPDATE : USE_READ);
        else
            scan_container(scan, operand, USE_READ);
    }
    for (int i = 0; i < own.does.touches.count; i++)
        scan_touch(scan, &own.does.touches.items[i]);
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
        if (expr->as.intrinsic == INTRINSIC_LOWER_BOUND || expr->as.intrinsic == INTRINSIC_EXTENT)
            scan_container(scan, expr->operands.items[0], USE_READ);
        else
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
    const Expr variable = {.kind = EXPR_VARIABLE, .type = &type_void, .as.symbol = symbol};
    scan_expr(scan, scan->touches ? build_variable(scan->arena, symbol) : &variable, use);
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
        if (stmt->as.declare.value && scan->touches && !symbol->is_indirect)
            note_touch(scan, build_variable(scan->arena, symbol), symbol->type, USE_WRITE);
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
    for (int i = 0, count = stmt_child_count(stmt); i < count && !scan->is_shallow; i++)
        scan_stmt(scan, stmt_child(stmt, i));
    scan->loops -= loop;
    scan->breakables -= breakable;
}

Effects effects_of_stmt(const Unit *unit, const Stmt *stmt)
{
    Scan scan = {.unit = unit, .arena = unit->arena, .root = stmt};
    scan_stmt(&scan, stmt);
    return scan.effects;
}

Effects effects_of_expr(const Unit *unit, const Expr *expr)
{
    Scan scan = {.unit = unit, .arena = unit->arena};
    scan_expr(&scan, expr, USE_READ);
    return scan.effects;
}

TouchList effects_touches(const Unit *unit, const Stmt *stmt, bool is_deep)
{
    TouchList touches = {0};
    scan_stmt(&(Scan){.unit = unit,
                      .arena = unit->arena,
                      .root = stmt,
                      .touches = &touches,
                      .is_shallow = !is_deep},
              stmt);
    return touches;
}

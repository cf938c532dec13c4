/* Restates accesses in terms of parameters, global variables and loop counters:
 *
 *     void f(int n, double *a, int i) {
 *         double *row = a + i * n;                 writes a[i * n + k], for 0 <= k < n
 *         for (int k = 0; k < n; k++) row[k] = 0;
 *     }
 *
 * Accesses to the routine's own variables are left out. A caller may print parts of a subscript in
 * a guard, so those hold no macro, constant or type name of the callee's. */
#include "effects/lift.h"

#include "effects/effects.h"
#include "il/build.h"

enum { MOST_TOUCHES = 128, LARGEST_VALUE = 64 };

typedef struct {
    const Symbol *symbol;
    const Expr *value; /* lifted */
    bool is_counter;
} Binding;

typedef struct {
    const Unit *unit; /* with a scratch arena */
    Arena *arena;
    const Routine *routine;
    Summary *summary;
    bool is_coarse;
    Effects effects;   /* of the body */
    TouchList touches; /* likewise */
    VECTOR(Binding) bindings;
    StmtList loops;
    bool is_own;     /* the lvalue being lifted is in the routine's own storage */
    bool is_private; /* see Touch */
} Lifter;

static const Expr *any_index(const Lifter *lifter)
{
    return build_variable(lifter->arena, &summary_any_index);
}

static bool is_any(const Expr *index)
{
    return expr_variable(index) == &summary_any_index;
}

static const Type *unnamed(const Lifter *lifter, const Type *integer)
{
    const Type type = {
        .kind = TYPE_INTEGER, .size = integer->size, .is_unsigned = integer->is_unsigned};
    return arena_copy(lifter->arena, &type, sizeof type);
}

static const Expr *bound_value(const Lifter *lifter, const Symbol *symbol)
{
    for (int i = lifter->bindings.count - 1; i >= 0; i--)
        if (lifter->bindings.items[i].symbol == symbol)
            return lifter->bindings.items[i].value;
    return NULL;
}

static bool is_unchanged(const Lifter *lifter, const Symbol *parameter)
{
    return symbol_list_has(&lifter->summary->values, parameter) && !parameter->is_exposed &&
           !symbol_list_has(&lifter->effects.writes, parameter);
}

static const Expr *lift_variable(const Lifter *lifter, const Symbol *symbol)
{
    const Expr *value = bound_value(lifter, symbol);
    if (value || !is_unchanged(lifter, symbol))
        return value ? value : any_index(lifter);
    Expr *parameter = build_variable(lifter->arena, symbol);
    parameter->type = unnamed(lifter, symbol->type);
    return parameter;
}

static const Expr *lift_index(const Lifter *lifter, const Expr *expr)
{
    Arena *arena = lifter->arena;
    const Expr *const *operands = expr->operands.items;
    if (lifter->is_coarse || expr->type->kind != TYPE_INTEGER || !expr->type->size)
        return any_index(lifter);
    if (expr->kind == EXPR_VARIABLE)
        return lift_variable(lifter, expr->as.symbol);
    if (expr->kind == EXPR_INTEGER)
        return build_convert(arena, unnamed(lifter, expr->type),
                             build_integer(arena, expr->as.integer));
    const bool is_binary = expr->kind == EXPR_BINARY && expr->as.op <= OP_MULTIPLY;
    const bool negates = expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE;
    if (!is_binary && !negates && expr->kind != EXPR_PAREN && expr->kind != EXPR_CONVERT)
        return any_index(lifter);
    const Expr *left = lift_index(lifter, operands[0]);
    const Expr *right = is_binary ? lift_index(lifter, operands[1]) : left;
    if (is_any(left) || is_any(right))
        return any_index(lifter);
    if (is_binary)
        return build_binary(arena, expr->as.op, left, right);
    return negates ? build_unary(arena, OP_NEGATE, left)
                   : build_convert(arena, unnamed(lifter, expr->type), left);
}

static bool has_literal_extents(const Type *type)
{
    bool has = type->kind != TYPE_ARRAY || type->dimensions;
    for (int i = 0; has && type->kind == TYPE_ARRAY && i < type->rank; i++) {
        const Dimension *dimension = &type->dimensions[i];
        has = dimension->lower && expr_constant(dimension->lower, &(int64_t){0}) &&
              dimension->extent && expr_constant(dimension->extent, &(int64_t){0});
    }
    return has;
}

static const Expr *lift_lvalue(Lifter *lifter, const Expr *lvalue);
static const Expr *lift_pointer(Lifter *lifter, const Expr *pointer);

static const Expr *advance(Lifter *lifter, const Expr *pointer, const Expr *offset)
{
    Arena *arena = lifter->arena;
    if (!pointer)
        return NULL;
    if (pointer->kind == EXPR_BINARY) {
        offset = call_add_indices(arena, pointer->operands.items[1], offset);
        pointer = pointer->operands.items[0];
    }
    Expr *sum = build_expr(arena, EXPR_BINARY, pointer->type, (const Expr *[]){pointer, offset}, 2);
    sum->as.op = OP_ADD;
    return sum;
}

/* How often the body sets the variable: in any way, and by ++, += and the like. */
typedef struct {
    const Symbol *symbol;
    int writes, steps;
} Changes;

static bool count_expr_step(const Expr *expr, void *context)
{
    Changes *changes = context;
    const bool steps = expr->kind == EXPR_UNARY ? operator_steps(expr->as.op)
                                                : expr->kind == EXPR_ASSIGN && expr->as.op;
    changes->steps += steps && expr_variable(expr->operands.items[0]) == changes->symbol;
    return true;
}

static bool count_stmt_step(const Stmt *stmt, void *context)
{
    Changes *changes = context;
    changes->steps += stmt->kind == STMT_ASSIGN && stmt->as.assign.op &&
                      expr_variable(stmt->as.assign.target) == changes->symbol;
    return true;
}

static Changes changes_of(const Lifter *lifter, const Symbol *symbol)
{
    Changes changes = {.symbol = symbol};
    for (int i = 0; i < lifter->touches.count; i++) {
        const Touch *touch = &lifter->touches.items[i];
        changes.writes +=
            touch->is_write && touch->lvalue && expr_variable(touch->lvalue) == symbol;
    }
    if (symbol->type->kind == TYPE_POINTER) {
        stmt_walk_exprs(lifter->routine->body, count_expr_step, &changes);
        stmt_walk(lifter->routine->body, count_stmt_step, &changes);
    }
    return changes;
}

static const Expr *lift_pointer_variable(Lifter *lifter, const Symbol *symbol)
{
    const Expr *value = bound_value(lifter, symbol);
    if (value || symbol->kind == SYMBOL_LOCAL || symbol->is_exposed)
        return value;
    const Expr *parameter = build_variable(lifter->arena, symbol);
    if (is_unchanged(lifter, symbol))
        return parameter;
    const Changes changes = changes_of(lifter, symbol);
    return changes.writes == changes.steps ? advance(lifter, parameter, any_index(lifter)) : NULL;
}

/* NULL if it may point anywhere. */
static const Expr *lift_pointer(Lifter *lifter, const Expr *pointer)
{
    pointer = expr_strip(pointer);
    const Expr *const *operands = pointer->operands.items;
    const Symbol *symbol = expr_variable(pointer);
    if (pointer->kind == EXPR_BINARY && pointer->as.op <= OP_SUBTRACT) {
        const int side = operands[0]->type->kind == TYPE_INTEGER;
        const Expr *offset = lift_index(lifter, operands[!side]);
        if (pointer->as.op == OP_SUBTRACT && !is_any(offset))
            offset = build_unary(lifter->arena, OP_NEGATE,
                                 build_convert(lifter->arena, &type_long, offset));
        return advance(lifter, lift_pointer(lifter, operands[side]), offset);
    }
    if (pointer->kind == EXPR_UNARY && operator_steps(pointer->as.op))
        return advance(lifter, lift_pointer(lifter, operands[0]), any_index(lifter));
    if (pointer->kind == EXPR_UNARY && pointer->as.op == OP_ADDRESS) {
        const Expr *target = lift_lvalue(lifter, operands[0]);
        return target ? build_unary(lifter->arena, OP_ADDRESS, target) : NULL;
    }
    if (pointer->type->kind == TYPE_ARRAY)
        return lift_lvalue(lifter, pointer);
    if (pointer->type->kind != TYPE_POINTER)
        return NULL;
    if (symbol && symbol->kind != SYMBOL_GLOBAL && !symbol->is_indirect)
        return lift_pointer_variable(lifter, symbol);
    const Expr *stored = lifter->is_coarse ? NULL : lift_lvalue(lifter, pointer);
    lifter->is_own = false;
    lifter->is_private = true;
    return stored;
}

static const Expr *lift_element(Lifter *lifter, const Expr *expr)
{
    Arena *arena = lifter->arena;
    const Expr *base = lift_pointer(lifter, expr->operands.items[0]);
    if (!base)
        return NULL;
    const Expr *array = base->kind == EXPR_BINARY ? base->operands.items[0] : base;
    const Type *rows = array->type->kind == TYPE_POINTER ? array->type->element : array->type;
    /* The model may check subscripts against the extents, which it must then be able to print. */
    const bool is_exact = !lifter->is_private || has_literal_extents(rows) ||
                          (array->kind == EXPR_VARIABLE && array->type->rank == 1);
    const Type *type =
        expr->type->rank && !lifter->unit->rules.has_pointers ? expr->type->element : expr->type;
    Expr *element =
        build_expr(arena, EXPR_ELEMENT, type, expr->operands.items, expr->operands.count);
    element->operands.items[0] = base;
    for (int i = 1; i < expr->operands.count; i++) {
        const Expr *subscript = expr->operands.items[i];
        element->operands.items[i] = is_exact ? lift_index(lifter, subscript) : any_index(lifter);
    }
    if (expr->operands.count > 2)
        return array == base && base->kind != EXPR_UNARY ? element : NULL;
    return call_element(
        arena, base,
        expr->operands.count == 2 ? element->operands.items[1] : build_integer(arena, 0), type);
}

static const Expr *lift_member(Lifter *lifter, const Expr *expr)
{
    Arena *arena = lifter->arena;
    const Expr *whole = expr->operands.items[0], *record = NULL;
    if (expr->as.member.through_pointer && whole->type->element) {
        const Expr *pointer = lift_pointer(lifter, whole);
        if (pointer)
            record = call_element(arena, pointer, build_integer(arena, 0), whole->type->element);
    } else if (!expr->as.member.through_pointer) {
        record = lift_lvalue(lifter, whole);
    }
    lifter->is_private = true;
    lifter->is_own &= !expr->as.member.is_indirect;
    if (!record)
        return NULL;
    Expr *member = build_expr(arena, EXPR_MEMBER, expr->type, &record, 1);
    member->as.member = expr->as.member;
    member->as.member.through_pointer = false;
    return member;
}

/* NULL if it has no name outside: then is_own says whether it does not matter there. */
static const Expr *lift_lvalue(Lifter *lifter, const Expr *lvalue)
{
    const Expr *expr = expr_strip(lvalue);
    if (expr->kind == EXPR_ELEMENT || (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE))
        return lift_element(lifter, expr);
    if (expr->kind == EXPR_MEMBER)
        return lift_member(lifter, expr);
    if (expr->kind != EXPR_VARIABLE)
        return NULL;
    const Symbol *symbol = expr->as.symbol;
    const bool is_parameter = symbol_list_has(&lifter->summary->parameters, symbol);
    if (is_parameter ? symbol_list_has(&lifter->summary->values, symbol)
                     : symbol->kind != SYMBOL_GLOBAL || symbol == lifter->routine->result) {
        lifter->is_own = !symbol->is_indirect &&
                         !(is_parameter && symbol->type->rank && lifter->unit->rules.has_pointers);
        return NULL;
    }
    lifter->is_private |= !is_parameter;
    Expr *variable = build_variable(lifter->arena, symbol);
    variable->type = expr->type;
    return variable;
}

static bool is_same_touch(const Touch *a, const Touch *b)
{
    bool is = a->is_write == b->is_write && a->loops.count == b->loops.count &&
              (a->type == b->type || type_equal(a->type, b->type)) &&
              (a->lvalue && b->lvalue ? expr_equal(a->lvalue, b->lvalue) : a->lvalue == b->lvalue);
    for (int i = 0; is && i < a->loops.count; i++)
        is = a->loops.items[i] == b->loops.items[i];
    return is;
}

static void keep_touch(Lifter *lifter, Touch touch)
{
    Behaviour *does = &lifter->summary->does;
    for (int i = 0; i < does->touches.count; i++)
        if (is_same_touch(&does->touches.items[i], &touch))
            return;
    if (does->touches.count < MOST_TOUCHES)
        VECTOR_PUSH(lifter->arena, &does->touches, touch);
    else if (touch.is_write)
        does->barrier = BARRIER_UNKNOWN;
    else
        does->reads_anything = true;
}

/* The open loops that an lvalue's subscripts depend on, directly or through a bound. */
static StmtList loops_for(const Lifter *lifter, const Expr *lvalue)
{
    int end = lvalue ? lifter->loops.count : 0;
    while (end && !expr_mentions(lvalue, lifter->loops.items[end - 1]->as.loop.counter))
        end--;
    StmtList loops = {0};
    for (int i = 0; i < end; i++)
        VECTOR_PUSH(lifter->arena, &loops, lifter->loops.items[i]);
    return loops;
}

static void bind(Lifter *lifter, Binding binding)
{
    VECTOR_PUSH(lifter->unit->arena, &lifter->bindings, binding);
}

/* Gives the counter its range, if the bounds can be lifted. */
static void enter_loop(Lifter *lifter, const Loop *loop)
{
    Arena *arena = lifter->arena;
    const Expr *first = lift_index(lifter, loop->first), *limit = lift_index(lifter, loop->limit);
    int64_t step = 0;
    if (loop->counter->type->kind != TYPE_INTEGER || is_any(first) || is_any(limit) ||
        !expr_constant(loop->step, &step))
        return;
    const Symbol *counter =
        symbol_fresh(arena, loop->counter->name, unnamed(lifter, loop->counter->type));
    Stmt *range = build_loop(arena, counter, first, limit, build_integer(arena, step),
                             build_sequence(arena, NULL, 0));
    range->as.loop.compare = loop->compare;
    VECTOR_PUSH(lifter->unit->arena, &lifter->loops, range);
    bind(lifter, (Binding){loop->counter, build_variable(arena, counter), true});
}

static bool is_constant_data(const Unit *unit, const Expr *lvalue)
{
    const Place place = place_of(unit, lvalue);
    const Type *type = place.root == ROOT_VARIABLE ? place.symbol->type : &type_unknown;
    return (type->kind == TYPE_ARRAY ? type->element : type)->is_const &&
           place.symbol->kind == SYMBOL_GLOBAL;
}

static void lift_touch(Lifter *lifter, const Touch *touch)
{
    const int loops = lifter->loops.count, bindings = lifter->bindings.count;
    for (int i = 0; i < touch->loops.count; i++)
        enter_loop(lifter, &touch->loops.items[i]->as.loop);
    lifter->is_own = lifter->is_private = false;
    const Expr *lvalue = touch->lvalue ? lift_lvalue(lifter, touch->lvalue) : NULL;
    const bool is_fixed = lvalue && !touch->is_write && is_constant_data(lifter->unit, lvalue);
    const Symbol *root = lvalue ? place_of(lifter->unit, lvalue).symbol : NULL;
    if (lvalue ? !is_fixed : !lifter->is_own)
        keep_touch(lifter, (Touch){.lvalue = lvalue,
                                   .type = touch->type,
                                   .loops = loops_for(lifter, lvalue),
                                   .is_write = touch->is_write,
                                   .is_foreign =
                                       root && !symbol_list_has(&lifter->summary->parameters, root),
                                   .is_private = lifter->is_private});
    lifter->loops.count = loops;
    lifter->bindings.count = bindings;
}

static bool count_node(const Expr *expr, void *count)
{
    (void)expr;
    return ++*(int *)count <= LARGEST_VALUE;
}

/* A local integer or pointer that is set once keeps that value to the end of the block. */
static void learn(Lifter *lifter, const Stmt *stmt)
{
    const bool declares = stmt->kind == STMT_DECLARE;
    if (!declares && (stmt->kind != STMT_ASSIGN || stmt->as.assign.op))
        return;
    const Symbol *symbol =
        declares ? stmt->as.declare.symbol : expr_variable(stmt->as.assign.target);
    const Expr *value = declares ? stmt->as.declare.value : stmt->as.assign.value;
    if (!symbol || !value || symbol->kind != SYMBOL_LOCAL || effects_escapes(symbol) ||
        (symbol->type->kind != TYPE_INTEGER && symbol->type->kind != TYPE_POINTER))
        return;
    const Changes changes = changes_of(lifter, symbol);
    if (changes.writes != changes.steps + 1)
        return;
    lifter->is_private = false;
    if (symbol->type->kind == TYPE_INTEGER)
        value = lift_index(lifter, build_convert(lifter->unit->arena, symbol->type, value));
    else if (value->type->element && value->type->rank <= 1 && !symbol->type->element->rank &&
             type_equal(value->type->element, symbol->type->element))
        value = lift_pointer(lifter, value);
    else
        return;
    /* A stored pointer may change, while its copy does not. */
    if (!value || lifter->is_private)
        return;
    int size = 0;
    expr_walk(value, count_node, &size);
    if (size <= LARGEST_VALUE)
        bind(lifter,
             (Binding){symbol, changes.steps ? advance(lifter, value, any_index(lifter)) : value,
                       false});
}

/* With pointers, a jump may enter a loop. */
static bool only_counts(const Lifter *lifter, const Loop *loop)
{
    const Effects body = effects_of_stmt(lifter->unit, loop->body);
    return !effects_may_write(lifter->unit, &body, loop->counter) &&
           !(body.label && lifter->unit->rules.has_pointers);
}

static void lift_stmt(Lifter *lifter, const Stmt *stmt)
{
    const TouchList own = effects_touches(lifter->unit, stmt, false);
    for (int i = 0; i < own.count; i++)
        lift_touch(lifter, &own.items[i]);
    learn(lifter, stmt);
    /* A jump may have skipped a definition. */
    for (int i = 0; stmt->kind == STMT_LABEL && i < lifter->bindings.count; i++)
        if (!lifter->bindings.items[i].is_counter)
            lifter->bindings.items[i].symbol = NULL;
    const int loops = lifter->loops.count, bindings = lifter->bindings.count;
    if (stmt->kind == STMT_LOOP && only_counts(lifter, &stmt->as.loop))
        enter_loop(lifter, &stmt->as.loop);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        lift_stmt(lifter, stmt_child(stmt, i));
        if (stmt->kind != STMT_BLOCK)
            lifter->bindings.count = bindings;
    }
    if (stmt->kind != STMT_BLOCK || stmt->as.block.is_scope)
        lifter->bindings.count = bindings;
    lifter->loops.count = loops;
}

/* The bounds of dummy and automatic arrays are evaluated on entry. */
static void lift_bounds(Lifter *lifter, const SymbolList *arrays)
{
    for (int i = 0; i < arrays->count; i++) {
        const Symbol *array = arrays->items[i];
        if (array->type->rank && array->kind != SYMBOL_GLOBAL)
            lift_stmt(lifter, build_declare(lifter->unit->arena, array, NULL));
    }
}

void lift_touches(const Unit *unit, const Routine *routine, bool is_coarse, Arena *arena,
                  Summary *summary)
{
    Lifter lifter = {.unit = unit,
                     .arena = arena,
                     .routine = routine,
                     .summary = summary,
                     .is_coarse = is_coarse,
                     .effects = effects_of_stmt(unit, routine->body),
                     .touches = effects_touches(unit, routine->body, true)};
    lift_bounds(&lifter, &lifter.effects.reads);
    lift_bounds(&lifter, &lifter.effects.writes);
    lift_stmt(&lifter, routine->body);
}

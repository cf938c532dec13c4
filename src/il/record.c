/* Records as the scalars that they hold. */
#include "il/record.h"

#include "il/build.h"

#include <inttypes.h>
#include <string.h>

enum { TOO_MANY = RECORD_MOST_SCALARS + 1 };

static int count_scalars(const Type *type)
{
    if (type->is_volatile)
        return TOO_MANY;
    if (type_is_arithmetic(type))
        return 1;
    int64_t count = 0;
    if (type->kind == TYPE_RECORD && type->record && type->record->is_plain) {
        for (int i = 0; i < type->record->fields.count; i++)
            count += count_scalars(type->record->fields.items[i].type);
    } else if (type->kind == TYPE_ARRAY && type->dimensions) {
        count = count_scalars(type->element);
        for (int i = 0; i < type->rank; i++) {
            const Dimension *dimension = &type->dimensions[i];
            int64_t extent = 0;
            if (!dimension->lower || !expr_constant(dimension->lower, &(int64_t){0}) ||
                !dimension->extent || !expr_constant(dimension->extent, &extent))
                return TOO_MANY;
            count = MIN(count * CLAMP(extent, 0, TOO_MANY), TOO_MANY);
        }
    }
    return count ? (int)MIN(count, TOO_MANY) : TOO_MANY;
}

bool record_is_small(const Type *type)
{
    return type->kind == TYPE_RECORD && count_scalars(type) < TOO_MANY;
}

Expr *record_member(Arena *arena, const Expr *object, const Field *field)
{
    Expr *member = build_expr(arena, EXPR_MEMBER, field->type, &object, 1);
    member->as.member.name = field->name;
    member->as.member.through_pointer = object->type->kind == TYPE_POINTER;
    return member;
}

static int64_t value_of(const Expr *constant)
{
    int64_t value = 0;
    expr_constant(constant, &value);
    return value;
}

/* The dimension of an array that varies `slowness`-th slowest. */
static const Dimension *dimension_of(const Unit *unit, const Type *array, int slowness)
{
    return &array->dimensions[unit->rules.column_major ? array->rank - 1 - slowness : slowness];
}

static void add_scalars(const Unit *unit, const Expr *object, ExprList *scalars)
{
    Arena *arena = unit->arena;
    const Type *type = object->type;
    if (type->kind == TYPE_RECORD) {
        const Expr *bare = expr_strip(object);
        object = object->kind == EXPR_PAREN ? bare : object;
        if (bare->kind == EXPR_UNARY && bare->as.op == OP_DEREFERENCE &&
            bare->operands.items[0]->type->kind == TYPE_POINTER)
            object = bare->operands.items[0];
        for (int i = 0; i < type->record->fields.count; i++)
            add_scalars(unit, record_member(arena, object, &type->record->fields.items[i]),
                        scalars);
    } else if (type->kind == TYPE_ARRAY) {
        const Expr **subscripts = ARENA_ARRAY(arena, const Expr *, type->rank);
        for (int i = 0, count = count_scalars(type) / count_scalars(type->element); i < count;
             i++) {
            int64_t rest = i;
            for (int j = type->rank - 1; j >= 0; j--) {
                const Dimension *dimension = dimension_of(unit, type, j);
                const int64_t extent = MAX(value_of(dimension->extent), 1);
                subscripts[j] = build_integer(arena, value_of(dimension->lower) + (rest % extent));
                rest /= extent;
            }
            add_scalars(unit, build_element(unit, object, subscripts, type->rank), scalars);
        }
    } else {
        VECTOR_PUSH(arena, scalars, object);
    }
}

ExprList record_scalars(const Unit *unit, const Expr *object)
{
    ExprList scalars = {0};
    add_scalars(unit, object, &scalars);
    return scalars;
}

StmtList record_copy(const Unit *unit, const Expr *target, const Expr *source)
{
    const ExprList to = record_scalars(unit, target), from = record_scalars(unit, source);
    StmtList items = {0};
    for (int i = 0; i < to.count && i < from.count; i++)
        VECTOR_PUSH(unit->arena, &items, build_assign(unit->arena, to.items[i], from.items[i]));
    return items;
}

/* A fixed part of a variable. */
typedef struct {
    const Type *type; /* as its record declares it; NULL for what is no such part */
    int first;        /* which of the variable's scalars is its first */
} Piece;

static Piece field_of(Piece whole, const char *name)
{
    const Record *record = whole.type ? whole.type->record : NULL;
    for (int i = 0; record && i < record->fields.count; i++) {
        if (strcmp(record->fields.items[i].name, name) == 0)
            return (Piece){record->fields.items[i].type, whole.first};
        whole.first += count_scalars(record->fields.items[i].type);
    }
    return (Piece){0};
}

static Piece element_of(const Unit *unit, Piece array, const Expr *element)
{
    if (!array.type || array.type->kind != TYPE_ARRAY ||
        element->operands.count != array.type->rank + 1)
        return (Piece){0};
    int64_t index = 0;
    for (int i = 0; i < array.type->rank; i++) {
        const Dimension *dimension = dimension_of(unit, array.type, i);
        const int64_t lower = value_of(dimension->lower), extent = value_of(dimension->extent);
        int64_t value = 0;
        if (!expr_constant(unit_subscript(unit, element, i), &value) || value < lower ||
            value >= lower + extent)
            return (Piece){0};
        index = (index * extent) + value - lower;
    }
    const Type *cell = array.type->element;
    return (Piece){cell, array.first + ((int)index * count_scalars(cell))};
}

static Piece piece_of(const Unit *unit, const Expr *part, const Symbol *variable)
{
    part = expr_strip(part);
    if (part->kind != EXPR_MEMBER && part->kind != EXPR_ELEMENT)
        return (Piece){expr_variable(part) == variable ? variable->type : NULL, 0};
    const Expr *whole = expr_strip(part->operands.items[0]);
    if (part->kind == EXPR_ELEMENT)
        return element_of(unit, piece_of(unit, whole, variable), part);
    if (part->as.member.through_pointer && whole->kind == EXPR_UNARY && whole->as.op == OP_ADDRESS)
        whole = whole->operands.items[0];
    return field_of(piece_of(unit, whole, variable), part->as.member.name);
}

typedef struct {
    const Unit *unit;
    const Symbol *variable;
    const SymbolList *scalars;
    const Expr *whole_use;
} Splitting;

/* Which scalar the expression is, or -1. */
static int scalar_of(const Splitting *splitting, const Expr *expr)
{
    const bool is_part = expr->kind == EXPR_MEMBER || expr->kind == EXPR_ELEMENT;
    const Piece piece = is_part ? piece_of(splitting->unit, expr, splitting->variable) : (Piece){0};
    return piece.type && type_is_arithmetic(piece.type) ? piece.first : -1;
}

/* From the address of one number, old code reaches its neighbours. */
static bool find_whole_use(const Expr *expr, void *context)
{
    Splitting *splitting = context;
    const bool is_addressed = expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS &&
                              scalar_of(splitting, expr_strip(expr->operands.items[0])) >= 0;
    if (!splitting->whole_use &&
        (is_addressed || (expr->kind == EXPR_VARIABLE && expr->as.symbol == splitting->variable)))
        splitting->whole_use = expr;
    return scalar_of(splitting, expr) < 0;
}

const Expr *record_whole_use(const Unit *unit, const Stmt *stmt, const Symbol *variable)
{
    Splitting splitting = {.unit = unit, .variable = variable};
    stmt_walk_exprs(stmt, find_whole_use, &splitting);
    return splitting.whole_use;
}

static const char *name_of(Arena *arena, const Expr *part)
{
    if (part->kind == EXPR_VARIABLE)
        return part->as.symbol->name;
    const char *name = name_of(arena, part->operands.items[0]);
    if (part->kind == EXPR_MEMBER)
        return arena_printf(arena, "%s_%s", name, part->as.member.name);
    for (int i = 1; i < part->operands.count; i++)
        name = arena_printf(arena, "%s%" PRId64, name, ABS(value_of(part->operands.items[i])));
    return name;
}

SymbolList record_variables(const Unit *unit, const Symbol *variable)
{
    Arena *arena = unit->arena;
    const ExprList places = record_scalars(unit, build_variable(arena, variable));
    SymbolList scalars = {0};
    for (int i = 0; i < places.count; i++)
        VECTOR_PUSH(arena, &scalars,
                    symbol_fresh(arena, name_of(arena, places.items[i]),
                                 type_mutable(arena, places.items[i]->type)));
    return scalars;
}

static const Expr *use_scalar(const Expr *expr, void *context)
{
    const Splitting *splitting = context;
    const int position = scalar_of(splitting, expr);
    return position < 0
               ? NULL
               : build_variable(splitting->unit->arena, splitting->scalars->items[position]);
}

static bool may_be_jumped_to(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_LABEL;
    return true;
}

/* Declares a scalar at the first item from `first` on that mentions it, if that assigns it and no
 * jump can pass it; else at `first`. */
static void declare_scalar(Arena *arena, StmtList *items, int first, const Symbol *scalar)
{
    int use = first;
    while (use < items->count && !stmt_mentions(items->items[use], scalar))
        use++;
    if (use == items->count)
        return;
    bool has_label = false;
    for (int i = first; i < items->count; i++)
        stmt_walk(items->items[i], may_be_jumped_to, &has_label);
    const Stmt *stmt = items->items[use];
    if (!has_label && stmt->kind == STMT_ASSIGN && stmt->as.assign.op == OP_NONE &&
        !stmt->is_directed && expr_variable(stmt->as.assign.target) == scalar &&
        !expr_mentions(stmt->as.assign.value, scalar)) {
        Stmt *declaration = build_declare(arena, scalar, stmt->as.assign.value);
        declaration->span = stmt->span;
        items->items[use] = declaration;
        return;
    }
    VECTOR_PUSH(arena, items, NULL);
    memmove((void *)&items->items[first + 1], (const void *)&items->items[first],
            sizeof(const Stmt *) * (size_t)(items->count - 1 - first));
    items->items[first] = build_declare(arena, scalar, NULL);
}

/* Opens the changed sequences among a block's items; the others keep their text. */
static void add_items(Arena *arena, const Stmt *block, const Symbol *variable, StmtList *items)
{
    for (int i = 0; i < block->as.block.items.count; i++) {
        const Stmt *item = block->as.block.items.items[i];
        if (item->kind == STMT_BLOCK && !item->as.block.is_scope &&
            (item->text == TEXT_GENERATED || stmt_declares(item, variable)))
            add_items(arena, item, variable, items);
        else
            VECTOR_PUSH(arena, items, item);
    }
}

static const Stmt *declare_scalars(const Stmt *stmt, void *context)
{
    const Splitting *splitting = context;
    Arena *arena = splitting->unit->arena;
    if (stmt->kind != STMT_BLOCK)
        return NULL;
    StmtList items = {0};
    add_items(arena, stmt, splitting->variable, &items);
    for (int i = 0; i < items.count; i++) {
        if (items.items[i]->kind != STMT_DECLARE ||
            items.items[i]->as.declare.symbol != splitting->variable)
            continue;
        items.count--;
        memmove((void *)&items.items[i], (const void *)&items.items[i + 1],
                sizeof(const Stmt *) * (size_t)(items.count - i));
        for (int j = splitting->scalars->count - 1; j >= 0; j--)
            declare_scalar(arena, &items, i, splitting->scalars->items[j]);
        Stmt *block = stmt_copy(arena, stmt);
        block->as.block.items = items;
        return block;
    }
    return NULL;
}

const Stmt *record_split(const Unit *unit, const Stmt *stmt, const Symbol *variable,
                         const SymbolList *scalars)
{
    Splitting splitting = {unit, variable, scalars, NULL};
    stmt = stmt_map_exprs(unit->arena, stmt, use_scalar, &splitting);
    return stmt_map(unit->arena, stmt, declare_scalars, &splitting);
}

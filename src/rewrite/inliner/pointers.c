/* Pointers that are passed by value. What the callee reaches through one is named as the caller
 * would name it: with &x for p, *p is x, and with a + i, p[k] is a[i + k]. Any other use gets a
 * copy of the pointer. */
#include "rewrite/inliner/expanding.h"

typedef struct {
    Expanding *expanding;
    const Symbol *parameter;
    const Expr *object; /* what it points to, if that is no element */
    ExprList row;       /* else a pointer or an array, and the subscripts that do not vary */
    const Expr *offset; /* the next subscript of what it points to; NULL for 0 */
    bool is_part;       /* the row lies in a larger object, into which a pointer may run on */
    const Expr *extent; /* of such a row; may be NULL */
    StmtList loops;     /* around the statement that is being rewritten */
} Target;

static const Expr *without_parentheses(const Expr *expr)
{
    while (expr->kind == EXPR_PAREN)
        expr = expr->operands.items[0];
    return expr;
}

static bool is_operator(const Expr *expr, Operator op)
{
    return (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) && expr->as.op == op;
}

static bool is_zero(const Expr *index)
{
    int64_t value = 0;
    return !index || (expr_constant(index, &value) && value == 0);
}

/* An address may lie further than an int counts. */
static const Expr *add(Arena *arena, const Expr *offset, const Expr *index)
{
    int64_t one = 0, other = 0;
    if (is_zero(offset) || is_zero(index))
        return is_zero(offset) ? index : offset;
    if (expr_constant(offset, &one) && expr_constant(index, &other))
        return build_integer(arena, one + other);
    if (index->type->is_unsigned)
        index = build_convert(arena, &type_long, index);
    return build_sum(arena, build_convert(arena, &type_long, offset), index);
}

/* Whether the same subscripts name the same element through the parameter and its argument. */
static bool points_alike(const Expanding *expanding, const Type *pointee, const Type *argument)
{
    if (!pointee || !argument->element || argument->element->is_volatile || pointee->is_volatile)
        return false;
    if (pointee->kind != TYPE_ARRAY)
        return argument->rank <= 1 && type_equal(pointee, argument->element);
    const int skipped = argument->kind == TYPE_ARRAY;
    const Type *rows = skipped ? argument : argument->element;
    if (rows->kind != TYPE_ARRAY || rows->rank != pointee->rank + skipped ||
        !type_equal(pointee->element, rows->element))
        return false;
    for (int i = 0; i < pointee->rank; i++) {
        const Expr *own = expanding_bound(expanding, pointee->dimensions[i].extent);
        const Expr *given = rows->dimensions[i + skipped].extent;
        if (!own || !given || !expr_equal(own, given))
            return false;
    }
    return true;
}

/* `row` is an array or a pointer and its first subscripts. */
static bool take_row(Target *target, const Expr *const *row, int count)
{
    Expanding *expanding = target->expanding;
    const Type *type = row[0]->type;
    const bool is_pointer = type->kind == TYPE_POINTER;
    const Expr *whole = is_pointer ? expanding_steady(expanding, target->parameter, row[0])
                                   : expanding_steady_place(expanding, target->parameter, row[0]);
    const Type *rows = is_pointer ? type->element : type;
    const int dimension = count - 1 - is_pointer;
    if (!whole)
        return false;
    VECTOR_PUSH(expanding->arena, &target->row, whole);
    for (int i = 1; i < count; i++)
        VECTOR_PUSH(expanding->arena, &target->row,
                    expanding_steady(expanding, target->parameter, row[i]));
    target->is_part = count > 1 || (!is_pointer && !expr_variable(whole));
    if (target->is_part && dimension < rows->rank)
        target->extent = rows->dimensions[dimension].extent;
    return true;
}

static bool take_apart(Target *target, const Expr *pointer)
{
    Expanding *expanding = target->expanding;
    pointer = without_parentheses(pointer);
    const Expr *const *operands = pointer->operands.items;
    const Expr *last = NULL;
    bool is_taken = false;
    if (is_operator(pointer, OP_ADD) && operands[1]->type->kind == TYPE_INTEGER) {
        is_taken = take_apart(target, operands[0]) && !target->object;
        last = operands[1];
    } else if (is_operator(pointer, OP_ADDRESS)) {
        const Expr *place = without_parentheses(operands[0]);
        if (place->kind != EXPR_ELEMENT) {
            target->object = expanding_steady_place(expanding, target->parameter, place);
            return target->object != NULL;
        }
        is_taken = take_row(target, place->operands.items, place->operands.count - 1);
        last = place->operands.items[place->operands.count - 1];
    } else if (pointer->kind == EXPR_ELEMENT && pointer->type->kind == TYPE_ARRAY) {
        return take_row(target, operands, pointer->operands.count);
    } else {
        return expr_root(pointer) && take_row(target, &pointer, 1);
    }
    if (is_taken)
        target->offset = add(expanding->arena, target->offset,
                             expanding_steady(expanding, target->parameter, last));
    return is_taken;
}

static bool is_within(const Expr *index, const Expr *extent, int64_t room)
{
    int64_t value = 0, size = 0;
    return expr_constant(index, &value) && expr_constant(extent, &size) && value >= 0 &&
           value + room <= size;
}

/* Compilers take it that a subscript stays in its dimension. */
static bool stays_in_row(const Target *target, const Expr *index)
{
    const Expr *extent = target->extent;
    if (!extent || is_within(index, extent, 1))
        return extent != NULL;
    for (int i = 0; i < target->loops.count; i++) {
        const Loop *loop = &target->loops.items[i]->as.loop;
        int64_t first = -1, step = 0;
        if (loop->counter != expr_variable(index) || loop->compare != OP_LESS ||
            !expr_constant(loop->first, &first) || !expr_constant(loop->step, &step))
            continue;
        const Effects effects = effects_of_stmt(target->expanding->unit, loop->body);
        return first >= 0 && step > 0 &&
               !effects_may_write(target->expanding->unit, &effects, loop->counter) &&
               (is_within(loop->limit, extent, 0) ||
                (expr_current_value(extent, &step) && expr_equal(loop->limit, extent)));
    }
    return false;
}

/* What the parameter reaches with these subscripts, or NULL. */
static const Expr *reached(const Target *target, const Expr *const *subscripts, int count,
                           const Type *type)
{
    Arena *arena = target->expanding->arena;
    const bool is_first = is_zero(subscripts[0]);
    if (target->object)
        return is_first && count == 1 ? target->object : NULL;
    const Expr *index = add(arena, target->offset, subscripts[0]);
    if (target->is_part && !is_first && !stays_in_row(target, index))
        return NULL;
    Expr *element = build_expr(arena, EXPR_ELEMENT, type, target->row.items, target->row.count);
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(arena, &element->operands, i ? subscripts[i] : index);
    return element;
}

static const Expr *redirect(const Expr *expr, void *context)
{
    const Target *target = context;
    Arena *arena = target->expanding->arena;
    if (!rewrite_is_access(expr) || expr_variable(expr->operands.items[0]) != target->parameter)
        return NULL;
    ExprList subscripts = {0};
    for (int i = 1; i < expr->operands.count; i++)
        VECTOR_PUSH(arena, &subscripts,
                    expr_map(arena, expr->operands.items[i], redirect, context));
    if (!subscripts.count)
        VECTOR_PUSH(arena, &subscripts, build_integer(arena, 0));
    const bool is_member = expr->kind == EXPR_MEMBER;
    const Expr *place = reached(target, subscripts.items, subscripts.count,
                                is_member ? target->parameter->type->element : expr->type);
    if (!place || !is_member)
        return place;
    Expr *member = build_expr(arena, EXPR_MEMBER, expr->type, &place, 1);
    member->as.member = expr->as.member;
    member->as.member.through_pointer = false;
    return member;
}

static const Stmt *redirect_all(Target *target, const Stmt *stmt)
{
    Arena *arena = target->expanding->arena;
    const int outer = target->loops.count;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        stmt =
            stmt_with_expr(arena, stmt, i, expr_map(arena, stmt_expr(stmt, i), redirect, target));
    if (stmt->kind == STMT_LOOP)
        VECTOR_PUSH(arena, &target->loops, stmt);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        stmt = stmt_with_child(arena, stmt, i, redirect_all(target, stmt_child(stmt, i)));
    target->loops.count = outer;
    return stmt;
}

/* Renames the parameter, or else the accesses through it. */
static void follow(Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    Arena *arena = expanding->arena;
    const Expansion before = expanding->expansion;
    Target target = {expanding, .parameter = parameter};
    const Stmt *body = expanding->body;
    if (take_apart(&target, argument) && !expanding->expansion.refusal) {
        const bool is_whole = target.row.count == 1 && is_zero(target.offset) &&
                              target.row.items[0]->type->kind == TYPE_POINTER;
        body = is_whole ? stmt_substitute(arena, body, parameter, target.row.items[0])
                        : redirect_all(&target, body);
    }
    if (body == expanding->body)
        expanding->expansion = before;
    expanding->body = body;
}

static const Type *cell_of(const Type *type)
{
    return type && type->rank ? type->element : type;
}

static bool is_punned(const Type *pointee, const Expr *argument)
{
    const Expr *bare = expr_strip(argument);
    const Type *given = cell_of(bare->type->element);
    if (!given ||
        expr_constant(bare->kind == EXPR_CONVERT ? bare->operands.items[0] : bare, &(int64_t){0}))
        return false;
    const bool holds_pointer = bare->kind == EXPR_CONVERT || is_operator(bare, OP_ADD);
    return !pointee || !type_equal(cell_of(pointee), given) ||
           (holds_pointer && is_punned(pointee, bare->operands.items[0]));
}

void expanding_bind_pointer(Expanding *expanding, const Symbol *parameter, const Expr *argument)
{
    const Type *pointee = parameter->type->element;
    const bool is_alike = points_alike(expanding, pointee, argument->type);
    /* A compiler that sees both sides may take pointers of two types to reach different memory. */
    if (expanding->callee->origin.unit->as_read != expanding->unit->as_read &&
        is_punned(pointee, argument))
        expanding_fail(expanding, "argument", parameter->name, "is given memory of another type");
    if (!symbol_list_has(&expanding->inside.writes, parameter) && !parameter->is_exposed &&
        !parameter->type->is_volatile && is_alike)
        follow(expanding, parameter, argument);
    if (!stmt_mentions(expanding->body, parameter))
        return;
    if (pointee && pointee->kind != TYPE_UNKNOWN)
        expanding_copy(expanding, parameter, argument);
    else
        expanding_fail(expanding, "argument", parameter->name,
                       "points to something that is not understood");
}

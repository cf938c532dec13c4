/* The IL's intrinsics in C, which has no minimum, maximum or floor division of integers. Spelling
 * them out repeats operands, so nested ones are bound to variables first. */
#include "lang/c/print/printer.h"

#include "base/diag.h"
#include "il/build.h"
#include "lang/c/invariant.h"

/* How many intrinsics that repeat an operand may nest before variables are used. */
enum { DEEPEST_REPEATING = 2 };

static bool is_extreme(const Expr *expr)
{
    return expr->kind == EXPR_INTRINSIC &&
           (expr->as.intrinsic == INTRINSIC_MIN || expr->as.intrinsic == INTRINSIC_MAX);
}

static bool repeats(const Expr *expr)
{
    return is_extreme(expr) ||
           (expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == INTRINSIC_FLOOR_DIVIDE);
}

static int repeating_depth(const Expr *expr)
{
    int deepest = 0;
    for (int i = 0; i < expr->operands.count; i++) {
        int depth = repeating_depth(expr->operands.items[i]);
        deepest = MAX(deepest, depth);
    }
    return deepest + repeats(expr);
}

bool print_needs_binding(const Expr *intrinsic)
{
    return repeats(intrinsic) && repeating_depth(intrinsic) > DEEPEST_REPEATING;
}

static Operator winning_operator(const Expr *extreme)
{
    return extreme->as.intrinsic == INTRINSIC_MIN ? OP_LESS : OP_GREATER;
}

/* a / d - (a % d < 0), which cannot overflow. */
static const Expr *floor_divide(Arena *arena, const Expr *dividend, const Expr *divisor)
{
    const Expr *quotient = build_binary(arena, OP_DIVIDE, dividend, divisor);
    if (quotient->type->is_unsigned)
        return quotient;
    const Expr *rest = build_binary(arena, OP_REMAINDER, dividend, divisor);
    return build_binary(arena, OP_SUBTRACT, quotient,
                        build_binary(arena, OP_LESS, rest, build_integer(arena, 0)));
}

/* a[i][j] as &(&a[0])[i][0] + j: no subscript but 0 goes into an array of known extent. */
static const Expr *address_by_rows(Arena *arena, const Expr *corner)
{
    const Expr *whole = corner->operands.items[0], *pointer = whole;
    const Type *rows = whole->type->kind == TYPE_POINTER ? whole->type->element : whole->type;
    const int count = corner->operands.count - 1;
    for (int i = 1; i <= count; i++) {
        const int left = count - i;
        const Type *type =
            left ? type_array(arena, rows->element, rows->dimensions + rows->rank - left, left)
                 : corner->type;
        const Expr *operands[] = {whole, build_integer(arena, 0)};
        if (whole->type->kind == TYPE_ARRAY)
            pointer =
                build_unary(arena, OP_ADDRESS, build_expr(arena, EXPR_ELEMENT, type, operands, 2));
        whole = build_expr(arena, EXPR_ELEMENT, type,
                           (const Expr *[]){pointer, corner->operands.items[i]}, 2);
    }
    Expr *sum = build_binary(arena, OP_ADD, pointer, corner->operands.items[count]);
    sum->type = pointer->type;
    return sum;
}

static bool is_in_rows(const Expr *corner)
{
    if (corner->kind != EXPR_ELEMENT || corner->operands.count <= 2)
        return false;
    const Type *type = corner->operands.items[0]->type;
    const bool is_pointer = type->kind == TYPE_POINTER;
    const Type *rows = is_pointer ? type->element : type;
    bool is_origin = true;
    for (int i = 1; i < corner->operands.count; i++) {
        int64_t index = 0;
        is_origin &= expr_constant(corner->operands.items[i], &index) && index == 0;
    }
    return !is_origin && rows->dimensions && rows->rank + is_pointer == corner->operands.count - 1;
}

/* A corner of the box around some elements need not be an element. Checked builds stop at such a
 * subscript into a container or a declared array, but not at a sum. */
static const Expr *corner_address(Arena *arena, const Expr *corner)
{
    if (is_in_rows(corner))
        return address_by_rows(arena, corner);
    const Expr *base = corner->kind == EXPR_ELEMENT ? corner->operands.items[0] : NULL;
    const bool is_container =
        base && ((base->kind == EXPR_MEMBER && g_str_equal(base->as.member.name, CONTAINER_DATA)) ||
                 (base->type->kind == TYPE_POINTER && base->type->size > (int)sizeof(void *)));
    const Symbol *named = base ? expr_variable(base) : NULL;
    if (!base || corner->operands.count != 2 || (named && named->is_generated) ||
        (!is_container && base->type->kind != TYPE_ARRAY))
        return build_unary(arena, OP_ADDRESS, corner);
    Expr *sum = build_binary(arena, OP_ADD, base, corner->operands.items[1]);
    sum->type = build_unary(arena, OP_ADDRESS, corner)->type;
    int64_t offset = 0;
    return expr_constant(corner->operands.items[1], &offset) && offset == 0 ? base : sum;
}

/* Pointers into different objects cannot be ordered, but their addresses can. */
static const Expr *address_of(Printer *printer, const Expr *corner, bool is_end)
{
    Arena *arena = printer->arena;
    const Expr *pointer = corner_address(arena, print_unchecked(printer, corner));
    if (is_end)
        pointer = build_binary(arena, OP_ADD, pointer, build_integer(arena, 1));
    return build_convert(arena, print_address_type(printer), pointer);
}

static const Expr *ends_before(Printer *printer, const Expr *last, const Expr *first)
{
    return build_binary(printer->arena, OP_LESS_EQUAL, address_of(printer, last, true),
                        address_of(printer, first, false));
}

static const Expr *extent_of(const Expr *array, const Expr *dimension)
{
    const Type *type = array->type;
    int64_t index = 0;
    ASSERT(expr_constant(dimension, &index));
    if (type->kind == TYPE_POINTER) {
        type = type->element;
        index--;
    }
    ASSERT(index >= 0 && index < type->rank && type->dimensions[index].extent);
    return type->dimensions[index].extent;
}

const Expr *print_spelled_out(Printer *printer, const Expr *intrinsic)
{
    Arena *arena = printer->arena;
    const Expr *const *operands = intrinsic->operands.items;
    if (intrinsic->kind == EXPR_CONVERT) { /* of &corner or &corner + 1; see lang/memory.h */
        const bool is_end = operands[0]->kind == EXPR_BINARY;
        const Expr *address = is_end ? operands[0]->operands.items[0] : operands[0];
        return address_of(printer, address->operands.items[0], is_end);
    }
    switch (intrinsic->as.intrinsic) {
    case INTRINSIC_MIN:
    case INTRINSIC_MAX:
        return build_conditional(
            arena, build_binary(arena, winning_operator(intrinsic), operands[0], operands[1]),
            operands[0], operands[1]);
    case INTRINSIC_FLOOR_DIVIDE:
        return floor_divide(arena, operands[0], operands[1]);
    case INTRINSIC_LOWER_BOUND:
        return build_integer(arena, 0);
    case INTRINSIC_EXTENT:
        return extent_of(operands[0], operands[1]);
    case INTRINSIC_DISJOINT:
        return build_binary(arena, OP_OR, ends_before(printer, operands[1], operands[2]),
                            ends_before(printer, operands[3], operands[0]));
    case INTRINSIC_AWAIT:
    case INTRINSIC_POST:
    case INTRINSIC_KEEP_MEMORY:
        break;
    }
    UNREACHABLE();
}

typedef struct {
    Printer *printer;
    const char *name;
    StmtList *before;
} Hoisting;

static const Expr *hoist(const Hoisting *hoisting, const Expr *expr, bool is_repeated);

static const Expr *bind(const Hoisting *hoisting, const Expr *value, bool is_const)
{
    Arena *arena = hoisting->printer->arena;
    Symbol *symbol = (Symbol *)symbol_fresh(arena, hoisting->name, value->type);
    Type *type = arena_copy(arena, type_common(value->type, value->type), sizeof(Type));
    type->is_const = is_const;
    symbol->type = type;
    VECTOR_PUSH(arena, hoisting->before, build_declare(arena, symbol, value));
    return build_variable(arena, symbol);
}

/* The operands of a chain such as min(min(a, b), c). */
static void gather_chain(const Hoisting *hoisting, const Expr *chain, const Expr *expr,
                         ExprList *links)
{
    if (is_extreme(expr) && expr->as.intrinsic == chain->as.intrinsic &&
        type_equal(expr->type, chain->type)) {
        gather_chain(hoisting, chain, expr->operands.items[0], links);
        gather_chain(hoisting, chain, expr->operands.items[1], links);
        return;
    }
    const Expr *link = hoist(hoisting, expr, true);
    VECTOR_PUSH(hoisting->printer->arena, links, link);
}

static const Expr *hoist_chain(const Hoisting *hoisting, const Expr *chain)
{
    Arena *arena = hoisting->printer->arena;
    ExprList links = {0};
    gather_chain(hoisting, chain, chain, &links);
    ASSERT(links.count >= 2);
    const Expr *result =
        bind(hoisting, expr_with_operands(arena, chain, links.items), links.count == 2);
    for (int i = 2; i < links.count; i++) {
        const Expr *next =
            expr_with_operands(arena, chain, (const Expr *[]){result, links.items[i]});
        VECTOR_PUSH(arena, hoisting->before, build_assign(arena, result, next));
    }
    return result;
}

/* Only operands that are always evaluated may be evaluated earlier. */
static bool always_evaluates_operands(const Expr *expr)
{
    return expr->kind == EXPR_PAREN || expr->kind == EXPR_CONVERT || expr->kind == EXPR_UNARY ||
           expr->kind == EXPR_INTRINSIC ||
           (expr->kind == EXPR_BINARY && expr->as.op <= OP_NOT_EQUAL);
}

static const Expr *hoist(const Hoisting *hoisting, const Expr *expr, bool is_repeated)
{
    Arena *arena = hoisting->printer->arena;
    if (is_extreme(expr))
        return hoist_chain(hoisting, expr);
    if (!always_evaluates_operands(expr) || repeating_depth(expr) == 0)
        return expr;
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = hoist(hoisting, expr->operands.items[i], is_repeated || repeats(expr));
    expr = expr_with_operands(arena, expr, operands);
    return is_repeated && repeats(expr) ? bind(hoisting, expr, true) : expr;
}

/* A statement expression, which gcc and clang have, keeps the evaluation where it was. */
void print_bound(Printer *printer, const Expr *intrinsic)
{
    StmtList before = {0};
    const Expr *result = hoist(&(Hoisting){printer, "bound", &before}, intrinsic, false);
    int scope = namer_open(printer->namer);
    put(printer, "__extension__({ ");
    for (int i = 0; i < before.count; i++) {
        print_simple(printer, before.items[i]);
        put(printer, ";");
        writer_blank(&printer->writer, printer->depth);
    }
    print_expr(printer, result, BINDS_COMMA);
    put(printer, "; })");
    namer_close(printer->namer, scope);
}

const Stmt *print_hoist_bounds(Printer *printer, const Stmt *loop, StmtList *before)
{
    if (loop == printer->second_ordered)
        return loop;
    Arena *arena = printer->arena;
    const Loop *header = &loop->as.loop;
    const char *name = header->counter->name;
    bool is_inclusive = header->compare == OP_NONE || header->compare == OP_LESS_EQUAL ||
                        header->compare == OP_GREATER_EQUAL;
    Hoisting first = {printer, arena_printf(arena, "%s_first", name), before};
    Hoisting limit = {printer, arena_printf(arena, "%s_%s", name, is_inclusive ? "last" : "end"),
                      before};
    Stmt *hoisted = stmt_copy(arena, loop);
    hoisted->as.loop.first = hoist(&first, header->first, false);
    /* OpenMP evaluates the limit once anyway. */
    bool is_fixed = header->mode == RUN_SIMD || header->mode == RUN_THREADS;
    if (repeating_depth(header->limit) &&
        (is_fixed || invariant_value(printer->unit, header->limit, loop)))
        hoisted->as.loop.limit = hoist(&limit, header->limit, false);
    return hoisted;
}

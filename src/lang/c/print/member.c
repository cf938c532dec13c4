/* Members and their elements, among them those that C++ cannot name: the insides of a standard
 * container, and private members. */
#include "lang/c/print/printer.h"

#include "il/build.h"

#include <string.h>

static const Route *route_of(const Printer *printer, const Expr *expr)
{
    if (expr->kind != EXPR_MEMBER || !printer->details->is_cpp)
        return NULL;
    const char *key = details_route_key(printer->arena, expr);
    return printer->routine->routes ? g_hash_table_lookup(printer->routine->routes, key) : NULL;
}

static const Expr *object_of(const Printer *printer, const Expr *member)
{
    const Expr *operand = member->operands.items[0];
    return member->as.member.through_pointer ? build_unary(printer->arena, OP_DEREFERENCE, operand)
                                             : operand;
}

static void print_object(Printer *printer, const Expr *object, bool must_be_mutable)
{
    bool casts = must_be_mutable && (!expr_variable(object) || object->type->is_const);
    if (casts)
        g_string_append_printf(printer->writer.out, "const_cast<%s &>(", object->type->spelling);
    print_expr(printer, object, casts ? BINDS_ASSIGN : BINDS_POSTFIX);
    put(printer, casts ? ")" : "");
}

void print_member(Printer *printer, const Expr *expr)
{
    const Route *route = route_of(printer, expr);
    if (!route) {
        print_expr(printer, expr->operands.items[0], BINDS_POSTFIX);
        put(printer, expr->as.member.through_pointer ? "->" : ".");
        writer_name(&printer->writer, expr->as.member.name, expr->as.member.name);
        return;
    }
    for (const char *text = route->value ? route->value : "whet_cannot_name_this_member"; *text;
         text++) {
        if (*text == '$' || *text == '@')
            print_object(printer, object_of(printer, expr), *text == '@');
        else
            g_string_append_c(printer->writer.out, *text);
    }
}

/* Whether an element is a vector that is presented as the pointer to its elements. */
static bool is_row(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT && expr->type->kind == TYPE_POINTER &&
           expr->type->size > (int)sizeof(void *);
}

static void print_subscript(Printer *printer, const char *open, const Expr *subscript,
                            const char *close)
{
    put(printer, open);
    printer->depth += BINDS_POSTFIX;
    print_expr(printer, subscript, BINDS_ASSIGN);
    printer->depth -= BINDS_POSTFIX;
    put(printer, close);
}

/* The widths are long, so the whole product is. */
static const Expr *flat_subscript(Arena *arena, const Expr *element, const Expr *const *widths)
{
    const Expr *index = element->operands.items[1];
    for (int i = 1; i < element->operands.items[0]->type->rank; i++) {
        index = build_binary(arena, OP_MULTIPLY, index, widths[i]);
        if (i + 1 < element->operands.count)
            index = build_sum(arena, index, element->operands.items[i + 1]);
    }
    return index;
}

static void print_subscripted(Printer *printer, const Expr *expr)
{
    const Expr *array = expr->operands.items[0];
    const Symbol *symbol = expr_variable(array);
    const Expr *const *widths =
        symbol ? (const Expr *const *)g_hash_table_lookup(printer->widths, symbol) : NULL;
    const Route *route = route_of(printer, array);
    bool has_accessor = route && route->open;
    if (has_accessor ||
        (array->kind == EXPR_MEMBER && strcmp(array->as.member.name, CONTAINER_DATA) == 0))
        print_expr(printer, object_of(printer, array), BINDS_POSTFIX);
    else if (is_row(array))
        print_subscripted(printer, array);
    else
        print_expr(printer, array, BINDS_POSTFIX);
    if (widths)
        print_subscript(printer, "[", flat_subscript(printer->arena, expr, widths), "]");
    for (int i = 1; i < expr->operands.count && !widths; i++, has_accessor = false)
        print_subscript(printer, has_accessor ? route->open : "[", expr->operands.items[i],
                        has_accessor ? route->close : "]");
}

void print_element(Printer *printer, const Expr *expr)
{
    print_subscripted(printer, expr);
    put(printer, is_row(expr) ? "." CONTAINER_DATA : "");
}

const Expr *print_unchecked(const Printer *printer, const Expr *place)
{
    const bool is_element = place->kind == EXPR_ELEMENT;
    if (!is_element && (place->kind != EXPR_MEMBER || place->as.member.through_pointer))
        return place;
    const Expr *whole = place->operands.items[0];
    const bool is_container =
        is_element && !is_row(place) && !route_of(printer, whole) &&
        (is_row(whole) ||
         (whole->kind == EXPR_MEMBER && strcmp(whole->as.member.name, CONTAINER_DATA) == 0));
    if (is_element && !is_container)
        return place;
    const Expr **operands = ARENA_ARRAY(printer->arena, const Expr *, place->operands.count);
    operands[0] = is_element ? build_expr(printer->arena, EXPR_PAREN, whole->type, &whole, 1)
                             : print_unchecked(printer, whole);
    for (int i = 1; i < place->operands.count; i++)
        operands[i] = place->operands.items[i];
    return expr_with_operands(printer->arena, place, operands);
}

const Expr *print_addressable(const Printer *printer, const Expr *expr)
{
    const Expr *part = expr_strip(expr);
    if (is_row(part)) {
        Expr *vector = arena_copy(printer->arena, part, sizeof *part);
        vector->type = &type_unknown;
        return vector;
    }
    bool is_inside = part->kind == EXPR_MEMBER &&
                     (g_str_has_suffix(part->as.member.name, ")") || route_of(printer, part));
    if (is_inside)
        return object_of(printer, part);
    return part; /* an inlined function may return a copy of the place that it reads */
}

bool print_true_address(Printer *printer, const Expr *conversion)
{
    const Expr *address = conversion->operands.items[0];
    if (conversion->type != &type_long || address->kind != EXPR_UNARY ||
        address->as.op != OP_ADDRESS)
        return false;
    const Expr *member = expr_strip(address->operands.items[0]);
    if (!route_of(printer, member))
        return false;
    const char *path = member->as.member.name;
    size_t length =
        g_str_has_suffix(path, ")") ? (size_t)(strrchr(path, '.') - path) : strlen(path);
    put(printer, "(long)&");
    print_expr(printer, object_of(printer, member), BINDS_POSTFIX);
    g_string_append_printf(printer->writer.out, ".%.*s", (int)length, path);
    return true;
}

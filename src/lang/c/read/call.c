/* Calls, and the ones that are looked through: the standard containers, std::min and std::max, and
 * functions that only return an expression. */
#include "lang/c/read/reader.h"

#include "il/build.h"
#include "lang/c/print/print.h"

typedef enum { CONTAINER_NONE, CONTAINER_VECTOR, CONTAINER_SPAN, CONTAINER_ARRAY } Container;

static const Type type_size = {
    .kind = TYPE_INTEGER, .size = sizeof(size_t), .is_unsigned = true, .spelling = "std::size_t"};

static CXType element_of(const Clang *clang, CXType container)
{
    return clang->getCanonicalType(clang->Type_getTemplateArgumentAsType(container, 0));
}

static Container container_kind(const Clang *clang, CXType type)
{
    type = clang->getCanonicalType(type);
    CXCursor record = clang->getTypeDeclaration(type);
    if (type.kind != CXType_Record || !libclang_is_standard(clang, record))
        return CONTAINER_NONE;
    const char *name = libclang_name(clang, record);
    if (g_str_equal(name, "vector")) /* vector<bool> packs its bits */
        return element_of(clang, type).kind == CXType_Bool ? CONTAINER_NONE : CONTAINER_VECTOR;
    if (g_str_equal(name, "span"))
        return CONTAINER_SPAN;
    return g_str_equal(name, "array") ? CONTAINER_ARRAY : CONTAINER_NONE;
}

static const Type *pointer_to(Arena *arena, const Type *element, int size)
{
    Type pointer = {.kind = TYPE_POINTER, .size = size, .element = element};
    return arena_copy(arena, &pointer, sizeof pointer);
}

static const Expr *array_extent(Reader *reader, CXType type)
{
    const Clang *clang = reader->clang;
    CXCursor record = clang->getTypeDeclaration(clang->getCanonicalType(type));
    Expr *value = build_integer(reader->arena, clang->Cursor_getTemplateArgumentValue(record, 1));
    value->type = &type_size;
    return value;
}

/* What a container's elements are reached through. */
static const Type *data_type(Reader *reader, CXType type)
{
    const Clang *clang = reader->clang;
    type = clang->getCanonicalType(type);
    const Type *element = read_type(reader, element_of(clang, type));
    if (container_kind(clang, type) != CONTAINER_ARRAY || element->kind == TYPE_ARRAY)
        return pointer_to(reader->arena, element, sizeof(void *));
    Dimension dimension = {build_integer(reader->arena, 0), array_extent(reader, type)};
    return type_array(reader->arena, element, &dimension, 1);
}

/* `outer` with its innermost element type replaced; an array of arrays gains a dimension. */
static const Type *with_element(Arena *arena, const Type *outer, const Type *element)
{
    if (outer->kind != TYPE_ARRAY || element->kind != TYPE_ARRAY) {
        Type *copy = arena_copy(arena, outer, sizeof *outer);
        copy->element = outer->kind == TYPE_POINTER && outer->element->kind == TYPE_ARRAY
                            ? with_element(arena, outer->element, element)
                            : element;
        copy->spelling = NULL;
        return copy;
    }
    Dimension *dimensions = ARENA_ARRAY(arena, Dimension, outer->rank + 1);
    for (int i = 0; i <= outer->rank; i++)
        dimensions[i] = i < outer->rank ? outer->dimensions[i] : element->dimensions[0];
    return type_array(arena, element->element, dimensions, outer->rank + 1);
}

/* An element that is itself a container, given the type of the row that it holds. That makes a
 * vector of vectors a table of rows, and an array of arrays one array. */
static const Expr *as_row(Arena *arena, const Expr *element, const Type *row)
{
    Expr *copy =
        build_expr(arena, EXPR_ELEMENT, row, element->operands.items, element->operands.count);
    const Expr *base = expr_strip(element->operands.items[0]);
    const Type *type = with_element(arena, base->type, row);
    if (base->kind == EXPR_ELEMENT) {
        copy->operands.items[0] = as_row(arena, base, type);
    } else {
        Expr *retyped = arena_copy(arena, base, sizeof *base);
        retyped->type = type;
        copy->operands.items[0] = retyped;
    }
    return copy;
}

/* Whether the expression is an element of a member, or of such an element. */
static bool is_nested_row(const Expr *expr)
{
    const Expr *base = expr->kind == EXPR_ELEMENT ? expr_strip(expr->operands.items[0]) : NULL;
    return base && (base->kind == EXPR_MEMBER || is_nested_row(base));
}

Expr *read_container_element(Reader *reader, const Expr *container, CXType type,
                             const Expr *subscript)
{
    const Clang *clang = reader->clang;
    Container kind = container_kind(clang, type);
    if (kind == CONTAINER_NONE)
        return container->type->kind == TYPE_ARRAY ? read_element_of(reader, container, subscript)
                                                   : NULL;
    const Type *data = data_type(reader, type);
    const Expr *object = container->kind == EXPR_UNARY && container->as.op == OP_ADDRESS
                             ? container->operands.items[0]
                             : container;
    const Expr *row = expr_strip(object);
    bool is_row = row->type->kind == TYPE_RECORD && is_nested_row(row) &&
                  (kind == CONTAINER_VECTOR || data->kind == TYPE_ARRAY);
    if (is_row && kind == CONTAINER_VECTOR)
        data = pointer_to(reader->arena, data->element, row->type->size);
    const Expr *base = is_row ? as_row(reader->arena, row, data)
                              : read_member_of(reader, container, CONTAINER_DATA, data);
    return read_element_of(reader, base, subscript);
}

static const Expr *with_zero_subscripts(Arena *arena, const Expr *expr)
{
    expr = expr_strip(expr);
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, expr->operands.count + 1);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] =
            i ? build_integer(arena, 0) : with_zero_subscripts(arena, expr->operands.items[0]);
    return expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER
               ? expr_with_operands(arena, expr, operands)
               : expr;
}

/* The size of a std::array is a constant, named by text that depends on no subscript. */
static const Expr *array_size(Reader *reader, const Expr *container, CXType type)
{
    const Expr *size = array_extent(reader, type);
    const Expr *member = with_zero_subscripts(
        reader->arena, read_member_of(reader, container, CONTAINER_SIZE, &type_size));
    if (reader->frame || !expr_root(member))
        return size;
    GString *text = arena_string(reader->clang->arena);
    c_print_expr(reader->unit, member, text);
    return read_name_for(reader, text->str, size);
}

const Expr *read_container_size(Reader *reader, const Expr *container, CXType type)
{
    if (container_kind(reader->clang, type) == CONTAINER_ARRAY)
        return array_size(reader, container, type);
    if (container_kind(reader->clang, type) != CONTAINER_NONE)
        return read_member_of(reader, container, CONTAINER_SIZE, &type_size);
    return container->type->kind == TYPE_ARRAY ? container->type->dimensions[0].extent : NULL;
}

static bool is_operator(const Clang *clang, CXCursor function)
{
    const char *name = libclang_name(clang, function);
    return g_regex_match_simple("^operator\\b", name, 0, 0);
}

bool read_call_operands(const Reader *reader, CXCursor call, CursorList *operands)
{
    const Clang *clang = reader->clang;
    CXCursor callee = clang->getCursorReferenced(call);
    *operands = libclang_operands(clang, call);
    if (!reader->details->is_cpp)
        return true;
    ComplexCall complex = complex_call(clang, call);
    if (complex.kind != COMPLEX_NONE && !reader->details->is_literal) {
        *operands = complex.operands;
        return true;
    }
    if (callee.kind != CXCursor_CXXMethod)
        return callee.kind == CXCursor_FunctionDecl && !is_operator(clang, callee);
    if (clang->CXXMethod_isVirtual(callee) || operands->count == 0)
        return false;
    if (clang->CXXMethod_isStatic(callee)) {
        const bool has_object =
            libclang_written(clang, operands->items[0]).kind != CXCursor_DeclRefExpr;
        *operands = libclang_arguments(clang, call);
        return !has_object && !reader->details->is_literal;
    }
    /* The arguments of an operator start with its object. */
    int count = clang->Cursor_getNumArguments(call);
    bool names_object = count == clang->Cursor_getNumArguments(callee);
    const char *name = libclang_name(clang, callee);
    if (!names_object && !g_str_equal(name, "operator[]") && !g_str_equal(name, "operator()"))
        return false;
    *operands = names_object ? libclang_operands(clang, operands->items[0]) : (CursorList){0};
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(clang->arena, operands, clang->Cursor_getArgument(call, (unsigned)i));
    return true;
}

Expr *read_standing_for(Reader *reader, const Expr *expansion)
{
    if (!expansion)
        return NULL;
    Expr *macro = build_expr(reader->arena, EXPR_MACRO, expansion->type, &expansion, 1);
    macro->as.macro.as_read = expansion;
    return macro;
}

static Expr *read_container_call(Reader *reader, CXType type, const char *name, const Expr *self,
                                 const ExprList *arguments)
{
    if (g_str_equal(name, "operator[]") && arguments->count == 1)
        return read_container_element(reader, self, type, arguments->items[0]);
    if (g_str_equal(name, "size") && container_kind(reader->clang, type) == CONTAINER_ARRAY)
        return read_standing_for(reader, array_size(reader, self, type));
    if (g_str_equal(name, "size"))
        return read_member_of(reader, self, CONTAINER_SIZE, &type_size);
    if (g_str_equal(name, "data"))
        return read_member_of(reader, self, CONTAINER_DATA, data_type(reader, type));
    return NULL;
}

static const Expr *address_of(Arena *arena, const Expr *object)
{
    const Expr *inner = expr_strip(object);
    bool is_pointee = inner->kind == EXPR_UNARY && inner->as.op == OP_DEREFERENCE &&
                      inner->operands.items[0]->type->kind == TYPE_POINTER;
    return is_pointee ? inner->operands.items[0] : build_unary(arena, OP_ADDRESS, object);
}

/* NULL unless a summary can say what the method does. */
static Expr *call_with_object(Reader *reader, CXCursor method, const Expr *self,
                              const ExprList *arguments, const Type *type)
{
    if (reader->details->is_literal || reader->frame)
        return NULL;
    const Symbol *symbol = read_symbol(reader, method);
    const bool is_temporary = self->kind == EXPR_UNARY && !expr_root(self->operands.items[0]);
    if (!details_is_method(symbol) || is_temporary)
        return NULL;
    Expr *call = build_expr(reader->arena, EXPR_CALL, type, NULL, 0);
    VECTOR_PUSH(reader->arena, &call->operands, build_variable(reader->arena, symbol));
    for (int i = 0; i < arguments->count; i++)
        VECTOR_PUSH(reader->arena, &call->operands, arguments->items[i]);
    VECTOR_PUSH(reader->arena, &call->operands, self);
    return call;
}

static Expr *read_method_call(Reader *reader, CXCursor method, const ExprList *operands,
                              const Type *type)
{
    const Clang *clang = reader->clang;
    int count = clang->Cursor_getNumArguments(method);
    if (operands->count < count)
        return NULL;
    ExprList arguments = {operands->items + operands->count - count, count, 0};
    const Expr *self = operands->count > count ? operands->items[0]
                       : reader->frame         ? reader->frame->self
                                               : reader->current.self;
    if (self && self->type->kind == TYPE_RECORD)
        self = address_of(reader->arena, self);
    /* A derived class may hide the names of the members. */
    CXType owner = clang->getCursorType(clang->getCursorSemanticParent(method));
    if (!self || self->type->kind != TYPE_POINTER || !invariant_is_pure(self) ||
        !type_equal(self->type->element, read_type(reader, owner)))
        return NULL;
    if (container_kind(clang, owner) != CONTAINER_NONE)
        return read_container_call(reader, owner, libclang_name(clang, method), self, &arguments);
    const Expr *body = read_inline(reader, method, self, &arguments);
    if (body && !reader->frame)
        body = read_reach_hidden(reader, method, self, body);
    return body ? read_standing_for(reader, body)
                : call_with_object(reader, method, self, &arguments, type);
}

/* As the standard defines them, which matters for NaNs and signed zeroes. */
static const Expr *read_extreme(Reader *reader, CXCursor function, const ExprList *arguments,
                                const Type *type)
{
    const char *name = libclang_name(reader->clang, function);
    bool is_min = g_str_equal(name, "min");
    if (reader->details->is_literal || (!is_min && !g_str_equal(name, "max")) ||
        arguments->count != 2 || !libclang_is_standard(reader->clang, function) ||
        !type_is_arithmetic(type))
        return NULL;
    const Expr *sides[2];
    for (int i = 0; i < 2; i++) {
        if (!invariant_is_pure(arguments->items[i]) ||
            !type_is_arithmetic(arguments->items[i]->type) || !read_is_small(arguments->items[i]))
            return NULL;
        sides[i] = build_convert(reader->arena, type, arguments->items[i]);
    }
    const Expr *test = build_binary(reader->arena, OP_LESS, sides[is_min], sides[!is_min]);
    return build_conditional(reader->arena, test, sides[1], sides[0]);
}

/* A number from std::numeric_limits, or the value of a function that only returns one. */
static Expr *read_static_call(Reader *reader, CXCursor method, const ExprList *arguments,
                              const Type *type)
{
    const Clang *clang = reader->clang;
    const CXCursor owner = clang->getCursorSemanticParent(method);
    if (!g_str_equal(libclang_name(clang, owner), "numeric_limits") ||
        !libclang_is_standard(clang, owner) || !type_is_arithmetic(type)) {
        const Expr *value = read_inline(reader, method, NULL, arguments);
        return read_standing_for(reader, value && !reader->frame
                                             ? read_reach_hidden(reader, method, NULL, value)
                                             : value);
    }
    const char *name = arena_printf(
        reader->arena, "(%s::%s)",
        libclang_string(clang, clang->getTypeSpelling(libclang_canonical_type(clang, owner))),
        libclang_name(clang, method));
    return read_standing_for(reader, read_pure_call(reader->arena, name, type, arguments));
}

Expr *read_call(Reader *reader, CXCursor call, const ExprList *operands, const Type *type)
{
    CXCursor callee = reader->clang->getCursorReferenced(call);
    ComplexCall complex = complex_call(reader->clang, call);
    if (complex.kind != COMPLEX_NONE && !reader->details->is_literal)
        return read_complex(reader, call, &complex, operands);
    if (callee.kind == CXCursor_CXXMethod && reader->clang->CXXMethod_isStatic(callee))
        return read_static_call(reader, callee, operands, type);
    if (callee.kind == CXCursor_CXXMethod)
        return read_method_call(reader, callee, operands, type);
    if (callee.kind == CXCursor_FunctionDecl && expr_variable(operands->items[0])) {
        ExprList arguments = {operands->items + 1, operands->count - 1, 0};
        const Expr *value = read_extreme(reader, callee, &arguments, type);
        const Symbol *symbol = expr_variable(operands->items[0]);
        if (!value && symbol->purity != PURITY_PURE && !symbol->is_replaceable)
            value = read_inline(reader, callee, NULL, &arguments);
        if (value && !reader->frame)
            value = read_reach_hidden(reader, callee, NULL, value);
        if (value)
            return read_standing_for(reader, value);
    }
    return build_expr(reader->arena, EXPR_CALL, type, operands->items, operands->count);
}

const char *read_call_form(const Reader *reader, CXCursor call)
{
    const Clang *clang = reader->clang;
    CXCursor callee = clang->getCursorReferenced(call);
    if (callee.kind == CXCursor_CXXMethod && libclang_is_system(clang, callee)) {
        CXCursor owner = clang->getCursorSemanticParent(callee);
        const char *name = libclang_name(clang, callee), *kind = libclang_name(clang, owner);
        bool is_container = container_kind(clang, clang->getCursorType(owner)) != CONTAINER_NONE;
        if (is_container && g_str_equal(name, "at"))
            return "a checked access, whose exception would leave the loop half done; write [] if "
                   "the subscript is always in range";
        if (strstr(kind, "iterator") || (is_container && strstr("cbegin cend", name)))
            return "an iterator operation; whet follows only `it != v.end()` from `v.begin()` "
                   "with `*it` and `it->`, so write this loop with subscripts";
        if (strstr(kind, "_ptr") || g_str_equal(kind, "valarray"))
            return "an access through a smart pointer or a valarray; take a plain pointer to the "
                   "elements before the loop";
    }
    return "a call or an overloaded operator, which may throw or change anything";
}

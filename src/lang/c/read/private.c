/* Finds public ways to the private members that an inlined accessor names, so that whatever a pass
 * builds from them can be printed. A member is reached through a getter, or through an accessor:
 * where m(i, j) is data[i * width + j], data is &m(0, 0) and width is &m(1, 0) - &m(0, 0). */
#include "lang/c/read/reader.h"

#include "il/build.h"

typedef struct {
    Reader *reader;
    const Expr *self; /* the pointer to the object whose methods can be tried, or NULL */
    CXCursor record;  /* its class */
    CursorList methods;
} Search;

static bool is_hidden_path(const Reader *reader, const Expr *expr)
{
    if (expr->kind != EXPR_MEMBER)
        return false;
    return g_hash_table_contains(reader->hidden, expr->as.member.name) ||
           (!expr->as.member.through_pointer && is_hidden_path(reader, expr->operands.items[0]));
}

/* m.data_.data() as one member of m. */
static const Expr *collapsed(Reader *reader, const Expr *path)
{
    const Expr *object = path->operands.items[0];
    if (path->as.member.through_pointer || !is_hidden_path(reader, object))
        return path;
    Expr *member = arena_copy(reader->arena, collapsed(reader, object), sizeof(Expr));
    member->type = path->type;
    member->as.member.name =
        arena_printf(reader->arena, "%s.%s", member->as.member.name, path->as.member.name);
    return member;
}

static bool is_member(Reader *reader, const Expr *expr, const Expr *member)
{
    expr = expr_strip(expr);
    while (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_INTEGER &&
           expr->type->size >= member->type->size)
        expr = expr_strip(expr->operands.items[0]);
    return is_hidden_path(reader, expr) && expr_equal(collapsed(reader, expr), member);
}

/* An accessor's body for unknown subscripts, taken apart. */
typedef struct {
    CXCursor method;
    SymbolList subscripts;
    const Expr *base, *index;
    bool gives_pointer; /* to the element, rather than the element */
    bool gives_copy;
} Accessor;

static bool probe(const Search *search, CXCursor method, Accessor *accessor)
{
    Reader *reader = search->reader;
    const Clang *clang = reader->clang;
    ExprList arguments = {0};
    *accessor = (Accessor){.method = method};
    for (int i = 0; i < clang->Cursor_getNumArguments(method); i++) {
        const Type *type =
            read_type(reader, clang->getCursorType(clang->Cursor_getArgument(method, (unsigned)i)));
        if (type->kind != TYPE_INTEGER)
            return false;
        const Symbol *subscript = symbol_fresh(reader->arena, "i", type);
        VECTOR_PUSH(clang->arena, &accessor->subscripts, subscript);
        VECTOR_PUSH(clang->arena, &arguments, build_variable(reader->arena, subscript));
    }
    const Expr *body =
        arguments.count ? read_inline(reader, method, search->self, &arguments) : NULL;
    if (!body)
        return false;
    body = expr_strip(body);
    bool is_address = body->kind == EXPR_UNARY && body->as.op == OP_ADDRESS;
    bool is_sum =
        body->kind == EXPR_BINARY && body->as.op == OP_ADD && body->type->kind == TYPE_POINTER;
    if (is_address)
        body = expr_strip(body->operands.items[0]);
    if ((body->kind != EXPR_ELEMENT && !is_sum) || body->operands.count != 2)
        return false;
    accessor->base = body->operands.items[0];
    accessor->index = body->operands.items[1];
    accessor->gives_pointer = is_address || is_sum;
    accessor->gives_copy =
        !accessor->gives_pointer &&
        !libclang_is_reference(clang->getCanonicalType(clang->getCursorResultType(method)));
    return true;
}

static bool is_number(const Expr *expr, int64_t value)
{
    return expr->kind == EXPR_INTEGER && expr->as.integer == value;
}

/* The index where one subscript is 1 and the others are 0; `one` may be NULL. */
static const Expr *index_at(Arena *arena, const Accessor *accessor, const Expr *index,
                            const Symbol *one)
{
    index = expr_strip(index);
    if (index->kind == EXPR_VARIABLE && symbol_list_has(&accessor->subscripts, index->as.symbol))
        return build_integer(arena, index->as.symbol == one);
    if (index->kind == EXPR_CONVERT && index->type->size >= index->operands.items[0]->type->size)
        return index_at(arena, accessor, index->operands.items[0], one);
    if (index->kind != EXPR_BINARY || (index->as.op != OP_ADD && index->as.op != OP_MULTIPLY))
        return index;
    const Expr *left = index_at(arena, accessor, index->operands.items[0], one);
    const Expr *right = index_at(arena, accessor, index->operands.items[1], one);
    int64_t neutral = index->as.op == OP_MULTIPLY;
    if (neutral && (is_number(left, 0) || is_number(right, 0)))
        return build_integer(arena, 0);
    return is_number(left, neutral) ? right : is_number(right, neutral) ? left : index;
}

static Route brackets_of(const Search *search, const Accessor *accessor)
{
    const char *name = libclang_name(search->reader->clang, accessor->method);
    if (g_str_equal(name, "operator[]"))
        return (Route){.open = "[", .close = "]"};
    bool is_call = g_str_equal(name, "operator()");
    return (Route){.open = is_call ? "(" : arena_printf(search->reader->arena, ".%s(", name),
                   .close = ")"};
}

/* The object to call the accessor on. A const overload may give a copy, which has no address. */
static const char *receiver(const Search *search, const Accessor *accessor)
{
    const Clang *clang = search->reader->clang;
    for (int i = 0; i < search->methods.count; i++) {
        CXCursor twin = search->methods.items[i];
        CXType result = clang->getCanonicalType(clang->getCursorResultType(twin));
        if (g_str_equal(libclang_name(clang, twin), libclang_name(clang, accessor->method)) &&
            !libclang_is_reference(result) && result.kind != CXType_Pointer)
            return "@";
    }
    return "$";
}

static const char *address_at(const Search *search, const Accessor *accessor, const Symbol *one)
{
    Route brackets = brackets_of(search, accessor);
    GString *text = arena_string(search->reader->clang->arena);
    g_string_printf(text, "%s%s%s", accessor->gives_pointer ? "" : "&", receiver(search, accessor),
                    brackets.open);
    for (int i = 0; i < accessor->subscripts.count; i++)
        g_string_append_printf(text, "%s%d", i ? ", " : "", accessor->subscripts.items[i] == one);
    return g_string_append(text, brackets.close)->str;
}

static void try_accessor(const Search *search, const Accessor *accessor, const Expr *member,
                         Route *route)
{
    Reader *reader = search->reader;
    Arena *arena = reader->arena;
    if (!is_number(index_at(arena, accessor, accessor->index, NULL), 0))
        return;
    bool is_base = is_member(reader, accessor->base, member);
    const Expr *index = expr_strip(accessor->index);
    index = index->kind == EXPR_CONVERT ? index->operands.items[0] : index;
    if (is_base && !route->open && !accessor->gives_pointer && accessor->subscripts.count == 1 &&
        expr_variable(index)) {
        route->open = brackets_of(search, accessor).open;
        route->close = brackets_of(search, accessor).close;
    }
    if (route->value || accessor->gives_copy)
        return;
    if (is_base)
        route->value = arena_printf(arena, "(%s)", address_at(search, accessor, NULL));
    /* A checking library would stop at the second row of a matrix that has one. */
    bool is_checked = g_hash_table_contains(reader->text->macros, "_GLIBCXX_ASSERTIONS");
    for (int i = 0; i < accessor->subscripts.count && !is_checked; i++) {
        const Symbol *one = accessor->subscripts.items[i];
        if (member->type->spelling &&
            is_member(reader, index_at(arena, accessor, accessor->index, one), member))
            route->value =
                arena_printf(arena, "static_cast<%s>(%s - %s)", member->type->spelling,
                             address_at(search, accessor, one), address_at(search, accessor, NULL));
    }
}

static const char *getter_of(const Search *search, const Expr *member)
{
    Reader *reader = search->reader;
    const Clang *clang = reader->clang;
    for (int i = 0; i < search->methods.count; i++) {
        CXCursor method = search->methods.items[i];
        const char *name = libclang_name(clang, method);
        const Expr *value = g_str_has_prefix(name, "operator")
                                ? NULL
                                : read_inline(reader, method, search->self, &(ExprList){0});
        /* A const getter's pointer may not be written through. */
        if (value && member->type->kind != TYPE_POINTER && member->type->kind != TYPE_ARRAY &&
            type_equal(value->type, member->type) && is_member(reader, value, member))
            return arena_printf(reader->arena, "%c.%s()",
                                clang->CXXMethod_isConst(method) ? '$' : '@', name);
    }
    return NULL;
}

/* Whether a member of this instance of a class template is given a body of its own anywhere. */
static bool has_specialized_method(const Clang *clang, CXCursor scope, CXCursor record)
{
    const CursorList children = libclang_children(clang, scope);
    for (int i = 0; i < children.count; i++) {
        const CXCursor child = children.items[i];
        if (child.kind == CXCursor_CXXMethod
                ? libclang_identity(clang, clang->getCursorSemanticParent(child)) ==
                      libclang_identity(clang, record)
                : (child.kind == CXCursor_Namespace || child.kind == CXCursor_LinkageSpec) &&
                      !libclang_is_system(clang, child) &&
                      has_specialized_method(clang, child, record))
            return true;
    }
    return false;
}

static int count_named(const Clang *clang, const CursorList *members, const char *name)
{
    int count = 0;
    for (int i = 0; i < members->count; i++)
        count += g_str_equal(libclang_name(clang, members->items[i]), name);
    return count;
}

static bool only_returns(const Clang *clang, CXCursor method, const char *name)
{
    if (clang->Cursor_isNull(libclang_body(clang, method)))
        return false;
    const StringList words =
        libclang_words(clang, clang->getCursorExtent(libclang_body(clang, method)));
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < words.count; i++)
        g_string_append_printf(text, "%s ", words.items[i]);
    g_string_replace(text, "this -> ", "", 1);
    return g_str_equal(text->str, arena_printf(clang->arena, "{ return %s ; } ", name));
}

/* Whether it is a member of the object that `self` points to. */
static bool is_own(const Expr *self, const Expr *member)
{
    const bool is_address = self->kind == EXPR_UNARY && self->as.op == OP_ADDRESS;
    return expr_equal(member->operands.items[0], is_address && !member->as.member.through_pointer
                                                     ? self->operands.items[0]
                                                     : self);
}

/* A getter that the program never calls exists only in the class's template. */
static const char *unused_getter_of(const Search *search, const Expr *member)
{
    Reader *reader = search->reader;
    const Clang *clang = reader->clang;
    const char *field = member->as.member.name;
    if (!search->self || member->type->kind != TYPE_INTEGER || !is_own(search->self, member) ||
        libclang_children(clang, search->record).count ||
        g_hash_table_contains(reader->text->macros, field))
        return NULL;
    const CursorList members =
        libclang_children(clang, clang->getSpecializedCursorTemplate(search->record));
    for (int i = 0; i < members.count; i++) {
        const CXCursor method = members.items[i];
        const char *name = libclang_name(clang, method);
        if (method.kind == CXCursor_CXXMethod &&
            clang->getCXXAccessSpecifier(method) == CX_CXXPublic &&
            clang->CXXMethod_isConst(method) && !clang->CXXMethod_isVirtual(method) &&
            clang->Cursor_getNumArguments(method) == 0 && !g_str_has_prefix(name, "operator") &&
            count_named(clang, &members, name) == 1 && count_named(clang, &members, field) == 1 &&
            type_equal(read_type(reader, clang->getCursorResultType(method)), member->type) &&
            only_returns(clang, method, field) &&
            !has_specialized_method(clang, clang->getTranslationUnitCursor(clang->unit),
                                    search->record))
            return arena_printf(reader->arena, "$.%s()", name);
    }
    return NULL;
}

/* A member without one can still be analysed, and stays in the accessor's text. */
static void find_route(const Search *search, const Expr *member)
{
    Reader *reader = search->reader;
    GHashTable *routes = reader->current.details->routes;
    const char *key = details_route_key(reader->arena, member);
    const Route *known = g_hash_table_lookup(routes, key);
    if (known && (known->value || known->open))
        return;
    Route route = {.value = getter_of(search, member)};
    for (int i = 0; i < search->methods.count; i++) {
        Accessor accessor;
        if (probe(search, search->methods.items[i], &accessor))
            try_accessor(search, &accessor, member, &route);
    }
    if (!route.value)
        route.value = unused_getter_of(search, member);
    g_hash_table_insert(routes, (void *)key, arena_copy(reader->arena, &route, sizeof route));
}

static void add_methods(Search *search, CXCursor record, const CursorList *candidates)
{
    const Clang *clang = search->reader->clang;
    for (int i = 0; i < candidates->count; i++) {
        CXCursor method = candidates->items[i];
        if (method.kind == CXCursor_CXXMethod &&
            clang->getCXXAccessSpecifier(method) == CX_CXXPublic &&
            !clang->CXXMethod_isVirtual(method) && !clang->CXXMethod_isStatic(method) &&
            libclang_identity(clang, clang->getCursorSemanticParent(method)) ==
                libclang_identity(clang, record))
            VECTOR_PUSH(clang->arena, &search->methods, method);
    }
}

static const Expr *reach(const Expr *expr, void *context)
{
    Search *search = context;
    if (expr->is_verbatim)
        return expr;
    if (!is_hidden_path(search->reader, expr))
        return NULL;
    const Expr *member = collapsed(search->reader, expr);
    find_route(search, member);
    return member;
}

const Expr *read_reach_hidden(Reader *reader, CXCursor method, const Expr *self, const Expr *body)
{
    const Clang *clang = reader->clang;
    Search search = {.reader = reader, .self = self};
    if (self) {
        /* libclang shows no members of a template's instance, but those that are called are known.
         */
        CXCursor record = search.record = clang->getCursorSemanticParent(method);
        CursorList members = libclang_children(clang, record);
        add_methods(&search, record, members.count ? &members : &reader->uses.methods);
    }
    return expr_map(reader->arena, body, reach, &search);
}

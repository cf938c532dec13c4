/* Reads the body of a function that only returns an expression, in place of a call. */
#include "lang/c/read/reader.h"

#include "il/build.h"

enum { DEEPEST_INLINING = 4, MOST_NODES = 200 };

static bool count_node(const Expr *expr, void *count)
{
    (void)expr;
    return ++*(int *)count <= MOST_NODES;
}

bool read_is_small(const Expr *expr)
{
    int count = 0;
    expr_walk(expr, count_node, &count);
    return count <= MOST_NODES;
}

bool read_does_nothing(const Clang *clang, CXCursor statement)
{
    if (statement.kind == CXCursor_NullStmt || statement.kind == CXCursor_IntegerLiteral)
        return true;
    bool is_wrapper = statement.kind == CXCursor_ParenExpr ||
                      statement.kind == CXCursor_CStyleCastExpr ||
                      statement.kind == CXCursor_CXXStaticCastExpr;
    CursorList operands = libclang_operands(clang, statement);
    return is_wrapper && operands.count == 1 && read_does_nothing(clang, operands.items[0]);
}

static CXCursor returned_value(const Clang *clang, CXCursor definition)
{
    CursorList statements = libclang_children(clang, libclang_body(clang, definition));
    int first = 0;
    while (first < statements.count && read_does_nothing(clang, statements.items[first]))
        first++;
    CursorList values = {0};
    if (first == statements.count - 1 && statements.items[first].kind == CXCursor_ReturnStmt)
        values = libclang_operands(clang, statements.items[first]);
    return values.count == 1 ? values.items[0] : clang->getNullCursor();
}

bool read_has_attribute(const Clang *clang, CXCursor function, const char *pattern)
{
    CursorList children = libclang_children(clang, function);
    for (int i = 0; i < children.count; i++) {
        if (!clang->isAttribute(children.items[i].kind))
            continue;
        CXSourceLocation begin = libclang_begin(clang, children.items[i]);
        StringList words = libclang_words(clang, clang->getRange(begin, begin));
        if (words.count && g_regex_match_simple(pattern, words.items[0], 0, 0))
            return true;
    }
    return false;
}

static enum CXChildVisitResult find_effect(CXCursor cursor, CXCursor parent, CXClientData context)
{
    const Clang *clang = context;
    (void)parent;
    const enum CXUnaryOperatorKind op = clang->getCursorUnaryOperatorKind(cursor);
    const bool acts = cursor.kind == CXCursor_CallExpr ||
                      cursor.kind == CXCursor_CompoundAssignOperator ||
                      clang->getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign ||
                      (op >= CXUnaryOperator_PostInc && op <= CXUnaryOperator_PreDec);
    return acts ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool has_variable_extent(const Clang *clang, CXType type)
{
    if (libclang_is_array(type))
        return type.kind == CXType_VariableArray ||
               has_variable_extent(clang, clang->getArrayElementType(type));
    return type.kind == CXType_Pointer && has_variable_extent(clang, clang->getPointeeType(type));
}

bool read_acts_on_entry(const Clang *clang, CXCursor definition)
{
    for (int i = 0; i < clang->Cursor_getNumArguments(definition); i++) {
        CXCursor parameter = clang->Cursor_getArgument(definition, (unsigned)i);
        if (has_variable_extent(clang, clang->getCursorType(parameter)) &&
            clang->visitChildren(parameter, find_effect, (void *)clang))
            return true;
    }
    return false;
}

bool read_is_out_of_reach(const Reader *reader, CXCursor definition)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    Span own = text_extent(text, definition), routine = text_extent(text, reader->current.cursor);
    bool is_later =
        own.source && own.begin > routine.begin && definition.kind == CXCursor_FunctionDecl;
    const StringList words = libclang_words(clang, clang->getCursorExtent(definition));
    bool has_directives =
        own.source && text_directive_at(text, own.end) > text_directive_at(text, own.begin);
    for (int i = 0; !own.source && !libclang_is_system(clang, definition) && i < words.count; i++)
        has_directives |= g_str_equal(words.items[i], "#");
    return is_later || has_directives || (own.source && read_drops_global(reader, own)) ||
           read_has_attribute(clang, definition, "weak|noinline|noipa|optimize|target") ||
           clang->Cursor_isVariadic(definition) || read_acts_on_entry(clang, definition) ||
           libclang_identity(clang, definition) == libclang_identity(clang, reader->current.cursor);
}

/* The value as a parameter or a result of this type would hold it; NULL if that cannot be said. */
static const Expr *passed_as(Reader *reader, CXType declared, const Expr *value)
{
    const Type *type = read_type(reader, declared);
    if (type->is_volatile)
        return NULL;
    if (libclang_is_reference(reader->clang->getCanonicalType(declared)))
        return type_equal(type, value->type) ? value : NULL;
    if (type_is_arithmetic(type) && type_is_arithmetic(value->type))
        return read_type_is_printable(type) ? build_convert(reader->arena, type, value) : NULL;
    bool is_pointer = type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
    return is_pointer && type_equal(read_decayed(reader, type), read_decayed(reader, value->type))
               ? value
               : NULL;
}

static bool bind_arguments(Reader *reader, CXCursor definition, const ExprList *arguments,
                           Frame *frame)
{
    const Clang *clang = reader->clang;
    if (clang->Cursor_getNumArguments(definition) != arguments->count)
        return false;
    for (int i = 0; i < arguments->count; i++) {
        CXCursor parameter = clang->Cursor_getArgument(definition, (unsigned)i);
        const void *identity = libclang_identity(clang, parameter);
        const Expr *value = passed_as(reader, clang->getCursorType(parameter), arguments->items[i]);
        bool is_copy = !libclang_is_reference(libclang_canonical_type(clang, parameter));
        if (!value || !invariant_is_pure(value) ||
            (is_copy && g_hash_table_contains(reader->uses.exposed, identity)))
            return false;
        g_hash_table_insert(frame->arguments, (void *)identity, (void *)value);
    }
    return true;
}

typedef struct {
    const Expr *body;
    bool drops;
} Dropping;

static bool find_dropped(const Expr *expr, void *context)
{
    Dropping *dropping = context;
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    dropping->drops |= symbol && type_is_arithmetic(symbol->type) &&
                       (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER) &&
                       !expr_mentions(dropping->body, symbol);
    return true;
}

/* Whether the call's text names a number that the body does not, and so could not go where it goes.
 */
static bool drops_variable(const Expr *body, const Expr *self, const ExprList *arguments)
{
    Dropping dropping = {body, false};
    if (self)
        expr_walk(self, find_dropped, &dropping);
    for (int i = 0; i < arguments->count; i++)
        expr_walk(arguments->items[i], find_dropped, &dropping);
    return dropping.drops;
}

const Expr *read_inline(Reader *reader, CXCursor function, const Expr *self,
                        const ExprList *arguments)
{
    const Clang *clang = reader->clang;
    const Frame *outer = reader->frame;
    CXCursor definition = clang->getCursorDefinition(function);
    if (reader->details->is_literal || clang->Cursor_isNull(definition) ||
        (outer && outer->depth == DEEPEST_INLINING))
        return NULL;
    CXCursor value = returned_value(clang, definition);
    if (clang->Cursor_isNull(value) || read_is_out_of_reach(reader, definition))
        return NULL;
    Frame frame = {arena_pointer_table(clang->arena), self, outer ? outer->depth + 1 : 1};
    if (!bind_arguments(reader, definition, arguments, &frame))
        return NULL;
    bool was_unprintable = reader->is_unprintable;
    reader->is_unprintable = false;
    reader->frame = &frame;
    const Expr *body = read_in_place(reader, value, false);
    bool is_usable = !reader->is_unprintable && read_is_small(body) && invariant_is_pure(body) &&
                     !drops_variable(body, self, arguments);
    reader->frame = outer;
    reader->is_unprintable = was_unprintable;
    return is_usable ? passed_as(reader, clang->getCursorResultType(definition), body) : NULL;
}

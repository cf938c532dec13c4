/* C++ references that are declared inside loops, range-for and iterators. A reference is read as a
 * name for the place that it is bound to, provided nothing in its scope can make that text mean
 * another. */
#include "lang/c/read/reader.h"

#include "il/build.h"

#include <string.h>

static bool is_place(const Expr *expr)
{
    expr = expr_strip(expr);
    if (expr->kind == EXPR_MEMBER)
        return !expr->as.member.is_bit_field && !g_str_has_suffix(expr->as.member.name, ")");
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_ELEMENT ||
           (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
}

static bool find_opaque(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_OPAQUE;
    return true;
}

static bool find_opaque_expr(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_OPAQUE;
    return true;
}

/* Opaque text could use the reference in ways that the tree does not show. */
static bool stays_in_place(const Reader *reader, const Expr *place, const Stmt *code)
{
    bool has_opaque = false;
    stmt_walk(code, find_opaque, &has_opaque);
    stmt_walk_exprs(code, find_opaque_expr, &has_opaque);
    return !has_opaque && invariant_place(reader->unit, place, code);
}

const Symbol *read_alias(Reader *reader, const Part *declaration)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    if (declaration->cursor.kind != CXCursor_DeclStmt || !reader->details->is_cpp ||
        reader->loops == 0 || reader->details->is_literal)
        return NULL;
    CursorList variables = libclang_children(clang, declaration->cursor);
    if (variables.count != 1 || variables.items[0].kind != CXCursor_VarDecl)
        return NULL;
    const Symbol *symbol = read_symbol(reader, variables.items[0]);
    if (!symbol->is_indirect || symbol->kind != SYMBOL_LOCAL ||
        g_hash_table_contains(reader->varying, symbol))
        return NULL;
    CXCursor value = clang->Cursor_getVarDeclInitializer(variables.items[0]);
    Span span = text_extent(text, value);
    if (!text_token_is(text, text_token_at(text, span.begin) - 1, "=") ||
        !text_token_is(text, text_token_at(text, span.end), ";"))
        return NULL;
    bool was_unprintable = reader->is_unprintable;
    const Expr *place = read_expr(reader, value, true);
    reader->is_unprintable = was_unprintable;
    /* A const reference to what a call returns by value is bound to a copy. */
    CXCursor callee = clang->getCursorReferenced(libclang_written(clang, value));
    bool is_copy =
        libclang_written(clang, value).kind == CXCursor_CallExpr &&
        !libclang_is_reference(clang->getCanonicalType(clang->getCursorResultType(callee)));
    if (is_copy || !is_place(place) || !read_is_small(place) ||
        !type_equal(place->type, symbol->type) || !invariant_is_pure(place))
        return NULL;
    g_hash_table_insert(reader->aliases, (void *)symbol, (void *)place);
    return symbol;
}

bool read_aliases_hold(Reader *reader, const SymbolList *aliases, const Stmt *code)
{
    bool all_hold = true;
    for (int i = 0; i < aliases->count; i++) {
        const Symbol *alias = aliases->items[i];
        if (!stays_in_place(reader, g_hash_table_lookup(reader->aliases, alias), code)) {
            g_hash_table_add(reader->varying, (void *)alias);
            all_hold = false;
        }
        g_hash_table_remove(reader->aliases, alias);
    }
    return all_hold;
}

static const Expr *stand_for(Reader *reader, const Symbol *alias, const Expr *place, Span span,
                             bool is_exact)
{
    VECTOR_PUSH(reader->arena, &reader->details->aliases,
                (AliasUse){span.begin, alias->span.begin});
    if (!is_exact)
        return place;
    Expr *name = build_expr(reader->arena, EXPR_MACRO, place->type, &place, 1);
    name->as.macro.as_read = place;
    name->span = span;
    name->is_verbatim = true;
    return name;
}

const Expr *read_alias_use(Reader *reader, const Symbol *alias, Span span, bool is_exact)
{
    return stand_for(reader, alias, g_hash_table_lookup(reader->aliases, alias), span, is_exact);
}

/* A container that a loop's variable goes through. */
typedef struct {
    const Symbol *variable, *counter;
    const Expr *size; /* NULL if it is no plain container */
    const Expr *element;
} Walked;

static Walked walk(Reader *reader, CXCursor range, const Symbol *variable)
{
    Arena *arena = reader->arena;
    const Expr *container = read_expr(reader, range, true);
    CXType type = reader->clang->getCursorType(range);
    const Expr *size = is_place(container) ? read_container_size(reader, container, type) : NULL;
    if (!size)
        return (Walked){0};
    const Symbol *counter =
        symbol_fresh(arena, arena_printf(arena, "%s_index", variable->name), size->type);
    return (Walked){
        variable, counter, size,
        read_container_element(reader, container, type, build_variable(arena, counter))};
}

/* The counted loop. Failing that, the uses of aliases after the first `uses` are forgotten. */
static Stmt *count_through(Reader *reader, const Walked *walked, const Stmt *body, int uses)
{
    Arena *arena = reader->arena;
    if (!g_hash_table_contains(reader->varying, walked->variable) &&
        stays_in_place(reader, walked->element, body))
        return build_loop(arena, walked->counter, build_integer(arena, 0), walked->size,
                          build_integer(arena, 1), body);
    g_hash_table_add(reader->varying, (void *)walked->variable);
    reader->details->aliases.count = uses;
    return NULL;
}

static const Stmt *read_range_body(Reader *reader, const Part *body, const Symbol *variable,
                                   const Expr *element)
{
    if (variable->is_indirect)
        g_hash_table_insert(reader->aliases, (void *)variable, (void *)element);
    reader->loops++;
    const Stmt *stmt = read_stmt(reader, body);
    reader->loops--;
    g_hash_table_remove(reader->aliases, variable);
    if (variable->is_indirect)
        return stmt;
    const Stmt *items[] = {
        read_mark_textless(reader, build_declare(reader->arena, variable, element), variable->span),
        stmt};
    return read_mark_textless(reader, build_scope(reader->arena, items, 2), body->span);
}

Stmt *read_range_loop(Reader *reader, const Part *part)
{
    const Text *text = reader->text;
    PartList parts = read_parts(reader, part);
    if (parts.count != 3 || parts.items[0].cursor.kind != CXCursor_VarDecl)
        return NULL;
    const Part *range = &parts.items[1];
    const Symbol *variable = read_symbol(reader, parts.items[0].cursor);
    /* libclang does not show a statement before the variable. */
    if (g_hash_table_contains(reader->varying, variable) ||
        strchr(text_between(text, part->span.begin, range->span.begin), ';') ||
        !text_token_is(text, text_token_at(text, range->span.begin) - 1, ":") ||
        !text_token_is(text, text_token_at(text, range->span.end), ")"))
        return NULL;
    Walked walked = walk(reader, range->cursor, variable);
    const Expr *element = walked.element;
    if (!walked.size)
        return NULL;
    if (variable->is_indirect
            ? !type_equal(variable->type, element->type)
            : !type_is_arithmetic(variable->type) || !type_is_arithmetic(element->type))
        return NULL;
    int uses = reader->details->aliases.count;
    const Stmt *body = read_range_body(reader, &parts.items[2], variable, element);
    return count_through(reader, &walked, body, uses);
}

const Expr *read_iterator_use(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    if (cursor.kind != CXCursor_CallExpr || g_hash_table_size(reader->iterators) == 0)
        return NULL;
    CursorList arguments = libclang_arguments(clang, cursor);
    const char *name = libclang_name(clang, cursor);
    bool is_arrow = g_str_equal(name, "operator->");
    CXCursor object = arguments.count == 1 ? libclang_written(clang, arguments.items[0]) : cursor;
    if (object.kind != CXCursor_DeclRefExpr || (!is_arrow && !g_str_equal(name, "operator*")))
        return NULL;
    const Symbol *iterator = read_symbol(reader, clang->getCursorReferenced(object));
    const Expr *element = g_hash_table_lookup(reader->iterators, iterator);
    if (!element)
        return NULL;
    const Expr *use = stand_for(reader, iterator, element, text_extent(reader->text, cursor),
                                is_exact && !is_arrow);
    return is_arrow ? build_unary(reader->arena, OP_ADDRESS, use) : use;
}

/* The first expression below the cursor with this text. */
static CXCursor find_text(Reader *reader, CXCursor cursor, const char *wanted)
{
    Span span = text_extent(reader->text, cursor);
    if (reader->clang->isExpression(cursor.kind) && span.source &&
        g_str_equal(text_between(reader->text, span.begin, span.end), wanted))
        return libclang_written(reader->clang, cursor);
    CursorList children = libclang_children(reader->clang, cursor);
    for (int i = 0; i < children.count; i++) {
        CXCursor found = find_text(reader, children.items[i], wanted);
        if (!reader->clang->Cursor_isNull(found))
            return found;
    }
    return reader->clang->getNullCursor();
}

/* The container, if the header walks all of it in the usual words; else a null cursor. */
static CXCursor walked_container(Reader *reader, const Part *loop, const PartList *parts,
                                 CXCursor iterator)
{
    static const char pattern[] = "^(\\w+)=([^;]+)\\.c?begin\\(\\);\\1(?:!=|<)\\2\\.c?end\\(\\);"
                                  "(?:\\+\\+\\1|\\1\\+\\+)\\)$";
    const Clang *clang = reader->clang;
    int name = libclang_expansion_offset(clang, clang->getCursorLocation(iterator));
    int end = parts->items[3].span.begin;
    g_autoptr(GRegex) header = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!part_is_exact(loop) || text_has_call(reader->text, loop->span.begin, end) ||
        !g_regex_match(header, text_between(reader->text, name, end), 0, &match))
        return clang->getNullCursor();
    g_autofree char *container = g_match_info_fetch(match, 2);
    return find_text(reader, iterator, container);
}

Stmt *read_iterator_loop(Reader *reader, const Part *part)
{
    const Clang *clang = reader->clang;
    if (!reader->details->is_cpp || reader->details->is_literal)
        return NULL;
    PartList parts = read_parts(reader, part);
    CursorList declared = parts.count == 4 && parts.items[0].cursor.kind == CXCursor_DeclStmt
                              ? libclang_children(clang, parts.items[0].cursor)
                              : (CursorList){0};
    if (declared.count != 1)
        return NULL;
    CXType own = libclang_canonical_type(clang, declared.items[0]);
    const Symbol *iterator = read_symbol(reader, declared.items[0]);
    if (own.kind != CXType_Record || !libclang_is_system(clang, clang->getTypeDeclaration(own)) ||
        g_hash_table_contains(reader->varying, iterator))
        return NULL;
    CXCursor container = walked_container(reader, part, &parts, declared.items[0]);
    Walked walked =
        clang->Cursor_isNull(container) ? (Walked){0} : walk(reader, container, iterator);
    if (!walked.size)
        return NULL;
    int uses = reader->details->aliases.count;
    g_hash_table_insert(reader->iterators, (void *)iterator, (void *)walked.element);
    reader->loops++;
    const Stmt *body = read_stmt(reader, &parts.items[3]);
    reader->loops--;
    g_hash_table_remove(reader->iterators, iterator);
    return count_through(reader, &walked, body, uses);
}

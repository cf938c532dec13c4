/* Declarations among the statements. */
#include "lang/c/read/reader.h"

#include "il/build.h"
#include "il/record.h"

bool read_is_plain_variable(Reader *reader, CXCursor declaration)
{
    const Clang *clang = reader->clang;
    if (declaration.kind != CXCursor_VarDecl)
        return false;
    const Symbol *symbol = read_symbol(reader, declaration);
    CursorList children = libclang_children(clang, declaration);
    for (int i = 0; i < children.count; i++)
        if (clang->isAttribute(children.items[i].kind))
            return false;
    const Type *cell = symbol->type->kind == TYPE_ARRAY ? symbol->type->element : symbol->type;
    bool is_constructed = cell != symbol->type && cell->kind == TYPE_COMPLEX;
    bool is_value = type_is_scalar(cell) || (reader->lowering && record_is_small(symbol->type));
    if (reader->details->is_cpp && (symbol->is_indirect || !is_value || is_constructed))
        return false;
    return symbol->kind == SYMBOL_LOCAL && read_type_is_printable(symbol->type);
}

const Expr *read_initializer(Reader *reader, CXCursor declaration, bool is_exact)
{
    const Text *text = reader->text;
    CXCursor value = reader->clang->Cursor_getVarDeclInitializer(declaration);
    if (reader->clang->Cursor_isNull(value))
        return NULL;
    CXCursor list = libclang_written(reader->clang, value);
    if (list.kind == CXCursor_InitListExpr &&
        type_is_scalar(read_symbol(reader, declaration)->type)) {
        CursorList items = libclang_operands(reader->clang, list);
        return items.count ? read_expr(reader, items.items[0], false)
                           : build_integer(reader->arena, 0);
    }
    Span span = text_extent(text, value);
    int after = text_token_at(text, span.end);
    is_exact &= text_token_is(text, text_token_at(text, span.begin) - 1, "=") &&
                (text_token_is(text, after, ",") || text_token_is(text, after, ";"));
    return read_expr(reader, value, is_exact);
}

bool read_stands_apart(const Reader *reader, const CursorList *declarations, int index)
{
    const Clang *clang = reader->clang;
    return index + 1 == declarations->count ||
           text_extent(reader->text, declarations->items[index]).end <=
               libclang_expansion_offset(clang,
                                         clang->getCursorLocation(declarations->items[index + 1]));
}

Stmt *read_declaration(Reader *reader, const Part *part)
{
    CursorList declarations = libclang_children(reader->clang, part->cursor);
    StmtList items = {0};
    for (int i = 0; i < declarations.count; i++)
        if (!read_is_plain_variable(reader, declarations.items[i]))
            return NULL;
    for (int i = 0; i < declarations.count; i++) {
        const Symbol *symbol = read_symbol(reader, declarations.items[i]);
        bool is_exact = part->has_tail && read_stands_apart(reader, &declarations, i);
        Stmt *item = build_declare(reader->arena, symbol,
                                   read_initializer(reader, declarations.items[i], is_exact));
        if (declarations.count == 1)
            return item;
        VECTOR_PUSH(reader->clang->arena, &items, read_mark_textless(reader, item, part->span));
    }
    return build_sequence(reader->arena, items.items, items.count);
}

const char *read_declaration_form(const Reader *reader, CXCursor statement)
{
    const Clang *clang = reader->clang;
    CursorList declarations = libclang_children(clang, statement);
    for (int i = 0; i < declarations.count; i++) {
        CXCursor variable = declarations.items[i];
        CXType type = libclang_canonical_type(clang, variable);
        if (variable.kind != CXCursor_VarDecl)
            continue;
        if (clang->Cursor_hasVarDeclGlobalStorage(variable) == 1)
            return FORM_DECLARATION "a static variable";
        if (libclang_is_reference(type))
            return FORM_DECLARATION "a reference that may not stay bound to the same element";
        if (type.kind == CXType_Record && reader->details->is_cpp)
            return FORM_DECLARATION "an object with a constructor or a destructor";
    }
    return FORM_DECLARATION "something other than a plain local variable";
}

bool read_declares_only_types(const Reader *reader, CXCursor statement)
{
    CursorList declarations = libclang_children(reader->clang, statement);
    for (int i = 0; i < declarations.count; i++)
        if (declarations.items[i].kind == CXCursor_VarDecl)
            return false;
    return true;
}

/* The children of a statement, and which of them have text of their own. */
#include "lang/c/read/reader.h"

bool part_is_exact(const Part *part)
{
    return part->has_head && part->has_tail;
}

bool part_is_label(CXCursor cursor)
{
    return cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_CaseStmt ||
           cursor.kind == CXCursor_DefaultStmt;
}

bool part_is_loop(CXCursor cursor)
{
    return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
           cursor.kind == CXCursor_DoStmt || cursor.kind == CXCursor_CXXForRangeStmt;
}

static CXCursor last_child(const Clang *clang, CXCursor cursor)
{
    CursorList children = libclang_children(clang, cursor);
    return children.count ? children.items[children.count - 1] : cursor;
}

/* A loop under a hint that clang knows is wrapped in a statement that it does not expose. */
static CXCursor under_hints(const Clang *clang, CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedStmt)
        return cursor;
    CXCursor inner = last_child(clang, cursor);
    return part_is_loop(inner) ? inner : cursor;
}

/* Whether a semicolon that clang's extent leaves out ends the statement. */
static bool lacks_semicolon(const Clang *clang, CXCursor cursor)
{
    cursor = under_hints(clang, cursor);
    while (part_is_label(cursor) || (part_is_loop(cursor) && cursor.kind != CXCursor_DoStmt) ||
           cursor.kind == CXCursor_IfStmt || cursor.kind == CXCursor_SwitchStmt)
        cursor = under_hints(clang, last_child(clang, cursor));
    return clang->isExpression(cursor.kind) ||
           (cursor.kind >= CXCursor_GotoStmt && cursor.kind <= CXCursor_GCCAsmStmt) ||
           cursor.kind == CXCursor_DoStmt;
}

/* Whether the child with this index is a statement of its parent, not a part of the header. */
static bool is_body(const Text *text, CXCursor parent, const CursorList *children, int index)
{
    if (parent.kind == CXCursor_CompoundStmt || parent.kind == CXCursor_CXXTryStmt)
        return true;
    if (parent.kind == CXCursor_DoStmt)
        return index == 0;
    if (parent.kind == CXCursor_IfStmt && text->clang->isExpression(children->items[0].kind) &&
        !text_token_is(text, text_token_at(text, text_extent(text, children->items[0]).end), ";"))
        return index > 0;
    if (parent.kind == CXCursor_IfStmt) { /* C++ can declare before or in the condition */
        Span last = text_extent(text, children->items[children->count - 1]);
        return index >= children->count - 1 -
                            text_token_is(text, text_token_at(text, last.begin) - 1, "else");
    }
    return index == children->count - 1 &&
           (part_is_loop(parent) || part_is_label(parent) || parent.kind == CXCursor_SwitchStmt);
}

/* Whether what comes before a statement is seen to be complete. */
static bool follows_header(const Text *text, CXCursor parent, const Part *part, bool is_later_body)
{
    int before = text_token_at(text, part->span.begin) - 1;
    if (parent.kind == CXCursor_IfStmt && is_later_body)
        return text_token_is(text, before, "else");
    if (parent.kind == CXCursor_CompoundStmt || parent.kind == CXCursor_CXXTryStmt)
        return true;
    Span token = text->tokens.items[MAX(before, 0)];
    return text_has_call(text, token.begin, token.end) || text_token_is(text, before, ")") ||
           text_token_is(text, before, ":") || text_token_is(text, before, "do");
}

/* Code that only adds to a block can pass over a declaration from an included file: the #include
 * stays, between its neighbours. */
static bool stays_behind_include(const Reader *reader, const Part *parent, const Part *part)
{
    return reader->details->is_literal && parent->cursor.kind == CXCursor_CompoundStmt &&
           part->cursor.kind == CXCursor_DeclStmt && parent->span.source && !part->span.source;
}

PartList read_parts(Reader *reader, const Part *parent)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    CursorList children = libclang_children(clang, parent->cursor);
    bool is_closed =
        parent->cursor.kind == CXCursor_CompoundStmt || parent->cursor.kind == CXCursor_DoStmt;
    PartList parts = {0};
    for (int i = 0, reached = 0; i < children.count; i++) {
        Part part = {.cursor = under_hints(clang, children.items[i])};
        part.span = text_extent(text, part.cursor);
        bool is_statement = is_body(text, parent->cursor, &children, i);
        int after = text_token_at(text, part.span.end);
        if (is_statement && part.span.source && text_token_is(text, after, ";") &&
            text->tokens.items[after].end <= parent->span.end &&
            lacks_semicolon(clang, part.cursor))
            part.span.end = text->tokens.items[after].end;
        bool is_inside = span_contains(parent->span, part.span);
        if (!is_inside && stays_behind_include(reader, parent, &part))
            continue;
        part.has_head = is_inside && part.span.begin > parent->span.begin &&
                        (!is_statement ||
                         follows_header(text, parent->cursor, &part,
                                        i > 0 && is_body(text, parent->cursor, &children, i - 1)));
        part.has_tail =
            is_inside && (part.span.end < parent->span.end || (parent->has_tail && !is_closed));
        part.has_head &= reached <= part.span.begin;
        reached = MAX(reached, part.span.end);
        if (parts.count > 0 && !part.has_head && is_inside)
            parts.items[parts.count - 1].has_tail = false;
        VECTOR_PUSH(clang->arena, &parts, part);
    }
    return parts;
}

const Expr *read_clause(Reader *reader, const Part *part)
{
    const Text *text = reader->text;
    int before = text_token_at(text, part->span.begin) - 1;
    int after = text_token_at(text, part->span.end);
    bool is_fenced =
        (text_token_is(text, before, "(") || text_token_is(text, before, ";") ||
         text_token_is(text, before, "return") || text_token_is(text, before, "case") ||
         text_token_is(text, before - 1, "goto")) &&
        (text_token_is(text, after, ")") || text_token_is(text, after, ";") ||
         text_token_is(text, after, ":"));
    return read_expr(reader, part->cursor, part_is_exact(part) && is_fenced);
}

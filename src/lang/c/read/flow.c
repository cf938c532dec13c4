/* The control flow of code that stays opaque, for those who instrument a file. */
#include "lang/c/read/reader.h"

typedef struct {
    const Clang *clang;
    bool *branches, *jumps;
    bool is_in_loop, is_in_switch, is_in_routine; /* one that is itself part of the opaque code */
} Search;

static bool is_branch(const Clang *clang, CXCursor cursor)
{
    if (cursor.kind == CXCursor_BinaryOperator) {
        enum CXBinaryOperatorKind op = clang->getCursorBinaryOperatorKind(cursor);
        return op == CXBinaryOperator_LAnd || op == CXBinaryOperator_LOr;
    }
    return part_is_loop(cursor) || cursor.kind == CXCursor_IfStmt ||
           cursor.kind == CXCursor_SwitchStmt || cursor.kind == CXCursor_ConditionalOperator;
}

static bool crosses_border(const Search *search, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_ReturnStmt:
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
    case CXCursor_LabelRef:
        return true;
    case CXCursor_BreakStmt:
        return !search->is_in_loop && !search->is_in_switch;
    case CXCursor_ContinueStmt:
        return !search->is_in_loop;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return !search->is_in_switch;
    default:
        return false;
    }
}

static enum CXChildVisitResult search_flow(CXCursor cursor, CXCursor parent, CXClientData context)
{
    Search inner = *(const Search *)context;
    *inner.branches |= is_branch(inner.clang, cursor);
    *inner.jumps |= !inner.is_in_routine && parent.kind != CXCursor_AddrLabelExpr &&
                    crosses_border(&inner, cursor);
    inner.is_in_loop |= part_is_loop(cursor);
    inner.is_in_switch |= cursor.kind == CXCursor_SwitchStmt;
    inner.is_in_routine |= cursor.kind == CXCursor_LambdaExpr ||
                           cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl;
    inner.clang->visitChildren(cursor, search_flow, &inner);
    return CXChildVisit_Continue;
}

void read_note_hidden(Reader *reader, CXCursor cursor)
{
    if (!reader->details->is_literal)
        return;
    bool branches = false, jumps = false;
    search_flow(cursor, cursor,
                &(Search){.clang = reader->clang, .branches = &branches, .jumps = &jumps});
    Span span = text_extent(reader->text, cursor);
    if (branches)
        VECTOR_PUSH(reader->arena, &reader->details->hidden_branches, span);
    if (jumps)
        VECTOR_PUSH(reader->arena, &reader->details->hidden_jumps, span);
}

/* The shape, and the index of the first part that is a body. */
static Shape shape_of(const Reader *reader, CXCursor cursor, const PartList *parts, int *first)
{
    *first = parts->count - 1;
    if (parts->count == 0 || cursor.kind == CXCursor_DoStmt)
        return SHAPE_NONE;
    if (cursor.kind == CXCursor_CXXTryStmt) {
        *first = 0;
        return SHAPE_TRY;
    }
    if (cursor.kind != CXCursor_IfStmt)
        return part_is_loop(cursor) ? SHAPE_LOOP : SHAPE_NONE;
    int token = text_token_at(reader->text, parts->items[*first].span.begin);
    *first -= text_token_is(reader->text, token - 1, "else");
    return SHAPE_CHOICE;
}

void read_shape(Reader *reader, Stmt *opaque, const Part *part)
{
    PartList parts = read_parts(reader, part);
    int first = 0;
    Shape shape = shape_of(reader, part->cursor, &parts, &first);
    for (int i = first; shape && i < parts.count; i++) {
        if (parts.items[i].cursor.kind == CXCursor_CXXCatchStmt) {
            PartList handler = read_parts(reader, &parts.items[i]);
            parts.items[i] = handler.items[handler.count - 1];
        }
        if (!part_is_exact(&parts.items[i]))
            shape = SHAPE_NONE;
    }
    if (!shape) {
        read_note_hidden(reader, part->cursor);
        return;
    }
    for (int i = 0; i < first; i++)
        read_note_hidden(reader, parts.items[i].cursor);
    for (int i = first; i < parts.count; i++) {
        const Stmt *body = read_stmt(reader, &parts.items[i]);
        VECTOR_PUSH(reader->arena, &opaque->as.opaque.bodies, body);
    }
    opaque->as.opaque.labels.count = 0;
    g_hash_table_insert(reader->details->shapes, opaque, GINT_TO_POINTER(shape));
}

/* Where a changed tree differs from the user's text. */
#include "lang/edit.h"

#include <stdlib.h>

enum { TAB_STOP = 8 };

Span edit_place(const Stmt *stmt)
{
    return stmt->covers.source || stmt->text == TEXT_GENERATED ? stmt->covers : stmt->span;
}

static int by_place(const void *a, const void *b)
{
    return edit_place(*(const Stmt *const *)a).begin - edit_place(*(const Stmt *const *)b).begin;
}

StmtList edit_children(Arena *arena, const Stmt *shell)
{
    StmtList children = {0};
    for (int i = 0, count = stmt_child_count(shell); i < count; i++)
        if (edit_place(stmt_child(shell, i)).source)
            VECTOR_PUSH(arena, &children, stmt_child(shell, i));
    if (children.count > 1)
        qsort((void *)children.items, (size_t)children.count, sizeof(const Stmt *), by_place);
    return children;
}

int edit_indentation(const Source *source, int offset)
{
    int columns = 0;
    const char *text = source->text + source_line_span(source, source_line(source, offset)).begin;
    for (; *text == ' ' || *text == '\t'; text++)
        columns += *text == '\t' ? TAB_STOP - columns % TAB_STOP : 1;
    return columns;
}

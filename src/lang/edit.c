/* Where a changed tree differs from the user's text. */
#include "lang/edit.h"

#include <stdlib.h>

static int by_place(const void *a, const void *b)
{
    return stmt_place(*(const Stmt *const *)a).begin - stmt_place(*(const Stmt *const *)b).begin;
}

StmtList edit_children(Arena *arena, const Stmt *shell)
{
    StmtList children = {0};
    for (int i = 0, count = stmt_child_count(shell); i < count; i++)
        if (stmt_place(stmt_child(shell, i)).source)
            VECTOR_PUSH(arena, &children, stmt_child(shell, i));
    if (children.count > 1)
        qsort((void *)children.items, (size_t)children.count, sizeof(const Stmt *), by_place);
    return children;
}

int edit_next_column(int column, char character)
{
    return character == '\t' ? column + TAB_STOP - column % TAB_STOP : column + 1;
}

int edit_indentation(const Source *source, int offset)
{
    int columns = 0;
    const char *text = source->text + source_line_span(source, source_line(source, offset)).begin;
    for (; *text == ' ' || *text == '\t'; text++)
        columns = edit_next_column(columns, *text);
    return columns;
}

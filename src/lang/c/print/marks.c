/* Keeps the marks of the output. */
#include "lang/c/print/marks.h"

int marks_ink(Marks *marks)
{
    if (!marks)
        return 0;
    for (gsize i = marks->counted; i < marks->out->len; i++) {
        if (!g_ascii_isspace(marks->out->str[i])) {
            marks->ink++;
            marks->counted = i + 1;
        }
    }
    return marks->ink;
}

void marks_rewrapped(Marks *marks)
{
    if (!marks)
        return;
    marks->counted = marks->out->len;
    while (marks->counted > 0 && g_ascii_isspace(marks->out->str[marks->counted - 1]))
        marks->counted--;
}

void marks_add(Marks *marks, Mark mark)
{
    if (!marks)
        return;
    mark.end = marks_ink(marks);
    if (mark.type)
        mark.type = arena_copy(marks->arena, mark.type, sizeof(Type));
    if (mark.end > mark.begin)
        VECTOR_PUSH(marks->arena, &marks->list, mark);
}

static void append_moved(Arena *arena, MarkList *list, Mark mark, int distance)
{
    mark.begin += distance;
    mark.end += distance;
    VECTOR_PUSH(arena, list, mark);
}

MarkList marks_since(const Marks *marks, int begin)
{
    MarkList since = {0};
    for (int i = 0; marks && i < marks->list.count; i++)
        if (marks->list.items[i].begin >= begin)
            append_moved(marks->arena, &since, marks->list.items[i], -begin);
    return since;
}

void marks_add_at(Marks *marks, const MarkList *list, int begin)
{
    for (int i = 0; i < list->count; i++)
        append_moved(marks->arena, &marks->list, list->items[i], begin);
}

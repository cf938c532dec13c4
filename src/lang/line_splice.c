/* Replacing whole lines of a file. */
#include "lang/line_splice.h"

#include "base/diag.h"

#include <string.h>

static int in_order(gconstpointer a, gconstpointer b)
{
    const LineSplice *left = *(LineSplice *const *)a, *right = *(LineSplice *const *)b;
    if (left->begin != right->begin)
        return left->begin - right->begin;
    return left->end != right->end ? left->end - right->end : (int)(left - right);
}

static bool ends_line(const GString *out)
{
    return out->len <= (gsize)source_mark_size(out->str) || out->str[out->len - 1] == '\n';
}

const Source *splices_apply(Arena *arena, const Source *source, LineSplices *splices)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (int i = 0; i < splices->count; i++)
        g_ptr_array_add(sorted, &splices->items[i]);
    g_ptr_array_sort(sorted, in_order);
    g_autoptr(GString) out = g_string_new(NULL);
    int copied = 0;
    for (guint i = 0; i < sorted->len; i++) {
        LineSplice *splice = sorted->pdata[i];
        ASSERT(splice->begin >= copied);
        g_string_append_len(out, source->text + copied, splice->begin - copied);
        g_string_append(out, ends_line(out) ? "" : source_newline(source));
        splice->at = (int)out->len;
        g_string_append(out, splice->text);
        copied = splice->end;
    }
    g_string_append_len(out, source->text + copied, source->size - copied);
    if (source->size && source->text[source->size - 1] != '\n' && g_str_has_suffix(out->str, "\n"))
        g_string_truncate(out, out->len - 1 - g_str_has_suffix(out->str, "\r\n"));
    return source_new(arena, source->path, out->str, (int)out->len);
}

int splices_forward(const LineSplices *splices, int offset)
{
    int moved = offset;
    for (int i = 0; i < splices->count; i++) {
        const LineSplice *splice = &splices->items[i];
        if (splice->end <= offset)
            moved += (int)strlen(splice->text) - (splice->end - splice->begin);
    }
    return moved;
}

int splices_back(const LineSplices *splices, int offset)
{
    int moved = offset;
    for (int i = 0; i < splices->count; i++) {
        const LineSplice *splice = &splices->items[i];
        if (splice->at + (int)strlen(splice->text) <= offset)
            moved -= (int)strlen(splice->text) - (splice->end - splice->begin);
    }
    return moved;
}

const char *splices_indent(Arena *arena, const char *indent, const char *lines)
{
    GString *out = arena_string(arena);
    for (const char *at = lines; *at; at++) {
        if ((at == lines || at[-1] == '\n') && !strchr("\r\n", *at))
            g_string_append(out, indent);
        g_string_append_c(out, *at);
    }
    return out->str;
}

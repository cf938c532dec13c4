/* Lays out lines of C in the manner of the file that they go into. */
#include "lang/c/print/writer.h"

#include "base/diag.h"
#include "lang/edit.h"

#include <string.h>

enum { LINE_WIDTH = 100, USUAL_STEP = 4, SHORTEST_PIECE = 16 };

void writer_imitate(Writer *writer, Span sample)
{
    writer->step = USUAL_STEP;
    writer->uses_tabs = false;
    for (int line = span_line(sample) + 1; line < span_last_line(sample); line++) {
        Span span = source_line_span(sample.source, line);
        const char *text = sample.source->text + span.begin;
        int step = edit_indentation(sample.source, span.begin) -
                   edit_indentation(sample.source, sample.end - 1);
        if (step > 0 && step <= TAB_STOP && g_ascii_isalpha(text[strspn(text, " \t")])) {
            writer->step = step;
            writer->uses_tabs = *text == '\t' && step == TAB_STOP;
            return;
        }
    }
}

void writer_put(Writer *writer, const char *text)
{
    g_string_append(writer->out, text);
}

void writer_mark(Writer *writer, MarkKind kind, int begin, const void *key, const Type *type)
{
    marks_add(writer->marks, (Mark){kind, begin, .key = key, .type = type, .owner = writer->owner});
}

static const char *respelling(const Writer *writer, const void *key)
{
    return writer->respelt ? g_hash_table_lookup(writer->respelt, key) : NULL;
}

void writer_name(Writer *writer, const void *key, const char *name)
{
    const int begin = marks_ink(writer->marks);
    const char *repaired = respelling(writer, key);
    writer_put(writer, repaired ? repaired : name);
    writer_mark(writer, MARK_NAME, begin, key, NULL);
}

void writer_blank(Writer *writer, int depth)
{
    if (!writer->never_wraps)
        VECTOR_PUSH(writer->arena, &writer->breaks, (Break){(int)writer->out->len, depth});
    g_string_append_c(writer->out, ' ');
}

static void append_indentation(const Writer *writer, GString *out, int columns)
{
    for (; writer->uses_tabs && columns >= TAB_STOP; columns -= TAB_STOP)
        g_string_append_c(out, '\t');
    for (; columns > 0; columns--)
        g_string_append_c(out, ' ');
}

static int line_start(const GString *out, int offset)
{
    while (offset > 0 && out->str[offset - 1] != '\n')
        offset--;
    return offset;
}

int writer_indentation(const Writer *writer)
{
    int columns = 0;
    const char *text = writer->out->str + line_start(writer->out, (int)writer->out->len);
    for (; *text == ' ' || *text == '\t'; text++)
        columns = edit_next_column(columns, *text);
    return columns;
}

/* The offset of the first character from `from` on that passes the margin, or -1. */
static int overflow_at(const GString *out, int from, int column)
{
    for (int i = from; i < (int)out->len; i++) {
        column = out->str[i] == '\n' ? 0 : edit_next_column(column, out->str[i]);
        if (column > LINE_WIDTH)
            return i;
    }
    return -1;
}

/* The index of the break that ends the line which starts at `from`, or -1. */
static int choose_break(const Writer *writer, int first, int from, int column)
{
    const Break *breaks = writer->breaks.items;
    int overflow = overflow_at(writer->out, from, column), best = -1;
    for (int i = first; i < writer->breaks.count; i++) {
        if (overflow >= 0 && breaks[i].offset > overflow)
            return best >= 0 ? best : i;
        if (breaks[i].depth == BREAK_ALWAYS)
            return i;
        bool is_far_enough = overflow - breaks[i].offset < LINE_WIDTH - SHORTEST_PIECE &&
                             breaks[i].offset - from >= SHORTEST_PIECE;
        if (overflow >= 0 && is_far_enough && (best < 0 || breaks[i].depth <= breaks[best].depth))
            best = i;
    }
    return best;
}

void writer_finish(Writer *writer)
{
    if (writer->breaks.count == 0)
        return;
    GString *out = writer->out;
    int start = line_start(out, writer->breaks.items[0].offset), from = start, column = 0;
    g_autoptr(GString) wrapped = g_string_new(NULL);
    for (int i = choose_break(writer, 0, from, 0); i >= 0;
         i = choose_break(writer, i + 1, from, column)) {
        Break chosen = writer->breaks.items[i];
        g_string_append_len(wrapped, out->str + from, chosen.offset - from);
        g_string_append(wrapped, writer->newline);
        column = writer->indent + (chosen.depth == BREAK_ALWAYS ? USUAL_STEP : 2 * USUAL_STEP);
        append_indentation(writer, wrapped, column);
        from = chosen.offset + 1;
    }
    g_string_append(wrapped, out->str + from);
    marks_ink(writer->marks);
    g_string_truncate(out, (gsize)start);
    g_string_append(out, wrapped->str);
    marks_rewrapped(writer->marks);
    writer->breaks.count = 0;
}

void writer_line(Writer *writer)
{
    writer_finish(writer);
    if (!writer->is_fresh) {
        writer_put(writer, writer->newline);
        append_indentation(writer, writer->out, writer->indent);
    }
    writer->is_fresh = writer->must_break = false;
}

void writer_own_line(Writer *writer)
{
    const char *line = writer->out->str + line_start(writer->out, (int)writer->out->len);
    if (writer->is_fresh && line[strspn(line, " \t")]) {
        writer_trim(writer);
        writer->is_fresh = false;
    }
    writer_line(writer);
}

static int trimmed_length(const GString *out)
{
    int length = (int)out->len;
    while (length > 0 && g_ascii_isspace(out->str[length - 1]))
        length--;
    return length;
}

bool writer_follows_directive(const Writer *writer)
{
    const char *line = writer->out->str + line_start(writer->out, trimmed_length(writer->out));
    return line[strspn(line, " \t")] == '#';
}

char writer_last(const Writer *writer)
{
    return writer->out->str[MAX(trimmed_length(writer->out) - 1, 0)];
}

void writer_trim(Writer *writer)
{
    writer_finish(writer);
    g_string_truncate(writer->out, (gsize)trimmed_length(writer->out));
}

/* Blanks after a backslash, or in a raw string, may be part of a literal. */
static bool may_move_line(Span span, int offset)
{
    const char *text = span.source->text;
    int before = offset - 2 - (offset >= 2 && text[offset - 2] == '\r');
    const char *content = text + offset + strspn(text + offset, " \t");
    return (before < 0 || text[before] != '\\') && *content != '\r' && *content != '\n' &&
           text[offset] != '#';
}

static void copy_lines(Writer *writer, Span span)
{
    const char *text = span.source->text;
    int size = span.end - span.begin;
    ASSERT(size >= 0);
    if (writer->shift == 0 || memmem(text + span.begin, (size_t)size, "R\"", 2)) {
        g_string_append_len(writer->out, text + span.begin, size);
        return;
    }
    for (int i = span.begin; i < span.end;) {
        g_string_append_c(writer->out, text[i++]);
        if (text[i - 1] == '\n' && may_move_line(span, i)) {
            append_indentation(writer, writer->out,
                               edit_indentation(span.source, i) + writer->shift);
            i += (int)strspn(text + i, " \t");
        }
    }
}

/* Text of another source is a constant's name, or has marks of its own. */
static void copy_marked(Writer *writer, Span span)
{
    const int begin = marks_ink(writer->marks);
    copy_lines(writer, span);
    if (writer->marks && span.source == writer->marks->source)
        writer_mark(writer, MARK_COPY, begin, span.source->text + span.begin, NULL);
}

void writer_copy(Writer *writer, Span span)
{
    const char *text = span.source->text;
    const bool has_repairs = writer->respelt && g_hash_table_size(writer->respelt);
    for (int i = span.begin; has_repairs && i < span.end; i++) {
        const char *repaired = respelling(writer, text + i);
        if (!repaired)
            continue;
        copy_marked(writer, (Span){span.source, span.begin, i});
        const int begin = marks_ink(writer->marks);
        writer_put(writer, writer->out->str[writer->out->len - 1] == ':' ? " " : "");
        writer_put(writer, repaired);
        writer_mark(writer, MARK_RESPELT, begin, text + i, NULL);
        span.begin = i + (int)strlen(strrchr(repaired, ':') + 1);
    }
    copy_marked(writer, span);
}

void writer_copy_moved(Writer *writer, Span span)
{
    int shift = writer->shift;
    writer->shift = writer->indent - edit_indentation(span.source, span.begin);
    writer_copy(writer, span);
    writer->shift = shift;
}

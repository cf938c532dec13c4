/* Lines, columns and continuations. */
#include "lang/fortran/print/lines.h"

#include "lang/edit.h"

#include <string.h>

enum { PREFERRED_COLUMNS = 100, LEAST_ROOM = 32, HANG = 4 };

static gsize line_start(const GString *out)
{
    gsize start = out->len;
    while (start > 0 && out->str[start - 1] != '\n')
        start--;
    return start == 0 ? (gsize)source_mark_size(out->str) : start;
}

static bool is_blank(const GString *out)
{
    const char *line = out->str + line_start(out);
    return !line[strspn(line, " \t")];
}

void lines_break(Lines *lines)
{
    if (is_blank(lines->out))
        g_string_truncate(lines->out, line_start(lines->out));
    else
        g_string_append(lines->out, source_newline(lines->scanned->source));
}

static int last_column(const Lines *lines)
{
    const Settings *settings = &lines->scanned->settings;
    if (settings->is_fixed && settings->columns)
        return MAX(settings->columns, FIXED_MARGIN + LEAST_ROOM);
    if (settings->is_fixed || !settings->columns)
        return PREFERRED_COLUMNS;
    return CLAMP(settings->columns, FIXED_MARGIN + LEAST_ROOM, PREFERRED_COLUMNS);
}

static void pad_to(Lines *lines, int column)
{
    for (int at = (int)(lines->out->len - line_start(lines->out)); at < column; at++)
        g_string_append_c(lines->out, ' ');
}

static int indentation(const Lines *lines, int extra)
{
    int least = lines->scanned->settings.is_fixed ? FIXED_MARGIN : 0;
    return MAX(least, MIN(lines->indent, last_column(lines) - LEAST_ROOM)) + extra;
}

/* The length of the macro call at `text`, which must stay on one line, or 0. Adds to *width what
 * expanding it and the macros in it may add. */
static int macro_length(const Lines *lines, const char *text, int *width)
{
    const char *end = NULL;
    for (const char *at = text; !end || at < end; at += MAX(line_skip_name(at) - at, 1)) {
        g_autofree char *name = g_strndup(at, (gsize)(line_skip_name(at) - at));
        int growth = GPOINTER_TO_INT(g_hash_table_lookup(lines->scanned->growth, name));
        if (!end && !growth)
            return 0;
        *width += MAX(growth - 1, 0);
        end = end ? end : line_skip_group(line_skip_name(at));
    }
    return (int)(end - text);
}

typedef struct {
    char quote;
    int depth;
} Nesting;

/* How bad it is to break before `at`; 0 where a token would be split. */
static int break_cost(const char *at, const Nesting *nesting)
{
    if (nesting->quote)
        return 0;
    if (at[-1] == ' ')
        return 1 + 12 * nesting->depth +
               (at[-2] == ',' || at[-2] == '=' || strchr("+-.", *at) ? 0 : 6);
    bool follows_operator = strchr(",(", at[-1]) && *at != '/';
    bool is_operator =
        (strchr("+-", *at) && !strchr("eEdDqQ(", at[-1])) || (*at == '*' && at[-1] != '*');
    return follows_operator || is_operator ? 10 + 12 * nesting->depth : 0;
}

/* How much of the text goes on a line with this much room. Sets *is_split if that ends in the
 * middle of a token. */
static int fitting_length(const Lines *lines, const char *text, int room, Nesting *nesting,
                          bool *is_split)
{
    bool has_macros = g_hash_table_size(lines->scanned->growth) > 0;
    int best = 0, best_cost = G_MAXINT, at = 0;
    Nesting here = *nesting;
    for (int width = 0; text[at];) {
        int cost = at > 1 ? break_cost(text + at, &here) : 0;
        if (cost && cost + room - width <= best_cost) {
            best = at;
            best_cost = cost + room - width;
            *nesting = here;
        }
        bool starts_word = !here.quote && (at == 0 || !line_is_name_letter(text[at - 1]));
        int length = has_macros && starts_word ? macro_length(lines, text + at, &width) : 0;
        length += !length;
        if ((width += length) > room && at > 0)
            break;
        if (here.quote ? text[at] == here.quote : text[at] == '\'' || text[at] == '"')
            here.quote = here.quote ? 0 : text[at];
        if (!here.quote)
            here.depth += (text[at] == '(') - (text[at] == ')');
        at += length;
    }
    *is_split = text[at] && !best;
    if (text[at] && best)
        return best;
    *nesting = here;
    return at;
}

static void append_piece(Lines *lines, const char *text, int length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    for (int i = 0; i < length; i++)
        g_string_append_c(lines->out, text[i] == KEPT_BLANK ? ' ' : text[i]);
}

/* Writes the text on the open line, and on as many more as it needs. */
static void wrap(Lines *lines, const char *sentinel, const char *text)
{
    GString *out = lines->out;
    bool is_fixed = lines->scanned->settings.is_fixed, is_split = false;
    for (Nesting nesting = {0};;) {
        int room = last_column(lines) - (int)(out->len - line_start(out)) - (is_fixed ? 0 : 2);
        int length = fitting_length(lines, text, room, &nesting, &is_split);
        append_piece(lines, text, length);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        g_string_append(out, is_fixed ? "" : is_split ? "&" : " &");
        lines_break(lines);
        if (is_fixed) {
            g_string_append_printf(out, "%-5s&", sentinel);
            pad_to(lines, is_split ? 0 : *sentinel ? FIXED_MARGIN + 1 : indentation(lines, HANG));
        } else {
            pad_to(lines, indentation(lines, *sentinel ? 0 : HANG));
            g_string_append_printf(out, "%s%s", sentinel, is_split ? "&" : *sentinel ? " " : "");
        }
    }
}

void lines_statement(Lines *lines, const char *label, const char *text)
{
    lines_break(lines);
    if (label)
        g_string_append_printf(lines->out, lines->scanned->settings.is_fixed ? "%5s" : "%s ",
                               label);
    pad_to(lines, indentation(lines, 0));
    wrap(lines, "", text);
}

void lines_directive(Lines *lines, const char *sentinel, const char *text)
{
    g_autofree char *cased =
        lines->is_upper_case ? g_ascii_strup(sentinel, -1) : g_strdup(sentinel);
    lines_break(lines);
    pad_to(lines, lines->scanned->settings.is_fixed ? 0 : indentation(lines, 0));
    g_string_append_printf(lines->out, "%s ", cased);
    wrap(lines, cased, text);
}

void lines_note(Lines *lines, const char *text)
{
    bool is_fixed = lines->scanned->settings.is_fixed;
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n", -1);
    for (char **word = words; *word; word++) {
        int column = (int)(lines->out->len - line_start(lines->out));
        if (word == words || column + 1 + (int)strlen(*word) > last_column(lines)) {
            lines_break(lines);
            pad_to(lines, is_fixed ? 0 : indentation(lines, 0));
            g_string_append_c(lines->out, is_fixed ? 'C' : '!');
            pad_to(lines, indentation(lines, -1));
        }
        g_string_append_printf(lines->out, " %s", *word);
    }
}

void lines_comment(Lines *lines, Span comment)
{
    lines_break(lines);
    if (!lines->scanned->settings.is_fixed || source_column(comment.source, comment.begin) > 1)
        pad_to(lines, indentation(lines, 0));
    g_string_append_len(lines->out, comment.source->text + comment.begin,
                        comment.end - comment.begin);
}

void lines_copy(Lines *lines, const LogicalLine *line, bool with_label)
{
    const Source *source = lines->scanned->source;
    Span first = line->label ? line->label_span : line->span;
    int begin = source_line_span(source, span_line(first)).begin;
    int end = source_line_span(source, span_last_line(line->span)).end;
    lines_break(lines);
    for (int at = begin; at < end; at++) {
        bool is_label = line->label && !line->is_included && at >= first.begin && at < first.end;
        g_string_append_c(lines->out, is_label && !with_label ? ' ' : source->text[at]);
    }
}

int lines_column(const ScannedFile *scanned, int offset)
{
    const Source *source = scanned->source;
    int column = 0;
    for (int at = source_line_span(source, source_line(source, offset)).begin; at < offset; at++) {
        if (source->text[at] != '\t')
            column++;
        else if (scanned->settings.is_fixed)
            column = MAX(column + 1, FIXED_MARGIN);
        else
            column = edit_next_column(column, '\t');
    }
    return column;
}

void lines_open_edit(Lines *lines)
{
    GString *out = lines->out;
    char *line = out->str + line_start(out);
    int length = (int)strlen(line);
    if (lines->scanned->settings.is_fixed && length >= FIXED_MARGIN &&
        line[FIXED_MARGIN - 1] == '0' && !memchr(line, '\t', FIXED_MARGIN))
        line[FIXED_MARGIN - 1] = ' ';
    if (line[strspn(line, " \t")] && !line[strspn(line, " \t0123456789")])
        g_string_append(out, lines->is_upper_case ? "CONTINUE" : "continue");
}

int lines_close_edit(Lines *lines, int offset)
{
    const Source *source = lines->scanned->source;
    const Settings *settings = &lines->scanned->settings;
    Span line = source_line_span(source, source_line(source, offset));
    int rest = offset + (int)strspn(source->text + offset, " \t;");
    bool is_cut = settings->is_fixed && settings->columns &&
                  lines_column(lines->scanned, rest) >= settings->columns;
    if ((rest >= line.end || is_cut) && is_blank(lines->out)) { /* nothing has taken its place */
        lines_break(lines);
        return line.end +
               (int)MIN(strspn(source->text + line.end, "\r\n"), strlen(source_newline(source)));
    }
    if (rest >= line.end || is_cut)
        return line.end;
    if (source->text[rest] == '!' && !memchr(source->text + offset, ';', (size_t)(rest - offset)) &&
        offset > line.begin)
        return offset;
    lines_break(lines);
    pad_to(lines, lines_column(lines->scanned, rest));
    return rest;
}

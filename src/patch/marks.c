/* Reads whet's comments in a patched file. */
#include "patch/marks.h"

#include "base/diag.h"
#include "il/rewritten.h"

#include <string.h>

typedef struct {
    Arena *arena;
    PatchMarks marks;
    Span opening;     /* the comment that the next "end of" answers; nowhere if there is none */
    const char *name; /* that this comment gives; NULL above code that was rewritten in place */
    enum { OPEN_IN_PLACE, OPEN_TEST, OPEN_ROUTINE, OPEN_LINES } kind;
    Span plain, plain_mark;
    Span unanswered; /* the last comment that no "end of" has answered */
} Reader;

static const char no_end[] = "the comment \"whet: end of\" that answers this is gone";

bool marks_may_be_in(const char *text)
{
    return strstr(text, REWRITTEN_MARK) != NULL;
}

Span marks_lines(Span span)
{
    const Source *source = span.source;
    const int last = source_line(source, MAX(span.end - 1, span.begin));
    const int begin = source->line_starts.items[source_line(source, span.begin) - 1];
    return (Span){source, MAX(begin, source_mark_size(source->text)),
                  last < source->line_starts.count ? source->line_starts.items[last]
                                                   : source->size};
}

const char *marks_indent(Arena *arena, const Source *source, int offset)
{
    const char *line = source->text + marks_lines((Span){source, offset, offset}).begin;
    return arena_strndup(arena, line, strspn(line, " \t"));
}

const Hunk *marks_find(const PatchMarks *marks, const char *name)
{
    for (int i = 0; i < marks->hunks.count; i++)
        if (g_str_equal(marks->hunks.items[i].name, name))
            return &marks->hunks.items[i];
    return NULL;
}

static void damage(Reader *reader, Span span, const char *message)
{
    if (!reader->marks.damage) {
        reader->marks.damage = message;
        reader->marks.damaged = span;
    }
}

static const char *after(const char *words, const char *prefix)
{
    return g_str_has_prefix(words, prefix) ? words + strlen(prefix) : NULL;
}

static const char *name_at(Arena *arena, const char *words)
{
    return arena_strndup(arena, words, strcspn(words, " \t\r\n:,*"));
}

static StringList names_at(Arena *arena, const char *words)
{
    StringList names = {0};
    while (words) {
        const char *name = name_at(arena, words);
        VECTOR_PUSH(arena, &names, name);
        words = after(words + strlen(name), ", ");
    }
    return names;
}

static Hunk *hunk_named(Reader *reader, const char *name, Span comment)
{
    if (!marks_find(&reader->marks, name))
        VECTOR_PUSH(reader->arena, &reader->marks.hunks, (Hunk){name, .comment = comment});
    return (Hunk *)marks_find(&reader->marks, name);
}

static Span read_record(Reader *reader, Hunk *hunk, Span comment)
{
    Span lines = marks_lines(comment);
    const char *problem =
        hunk->fields.source
            ? "an earlier comment of whet's has the same name"
            : marks_read_record(reader->arena, &reader->marks.tokens, &lines, &hunk->record);
    if (problem)
        damage(reader, comment, problem);
    if (lines.begin > source_mark_size(lines.source->text)) {
        const Span above = marks_lines((Span){lines.source, lines.begin - 1, lines.begin});
        if ((int)strspn(lines.source->text + above.begin, " \t\r\n") >= above.end - above.begin)
            lines.begin = above.begin;
    }
    return lines;
}

/* The statement that a comment stands behind, which a formatter may have wrapped. */
static Span statement_before(const Tokens *tokens, Span comment)
{
    int at = tokens_at(tokens, comment.begin) - 1;
    if (at < 0 || marks_lines(comment).begin >= tokens->list.items[at].end)
        return marks_lines(comment);
    while (at > 0 && !tokens_is(tokens, at - 1, "; { } \n") && !tokens_is(tokens, at, "#"))
        at--;
    return marks_lines((Span){comment.source, tokens->list.items[at].begin, comment.end});
}

/* The lines between the test and what closes it. Those two must have nothing else on their lines.
 */
static Span plain_behind_test(Reader *reader, Span closing)
{
    const Tokens *tokens = &reader->marks.tokens;
    const int test = tokens_at(tokens, reader->opening.end);
    const int opens = tokens_skip(tokens, test + 1);
    const Span last = marks_lines(closing);
    const TokenRange end = tokens_in(tokens, last);
    const bool is_c = tokens->syntax == SYNTAX_C;
    if (tokens_is(tokens, test, "if") && tokens_is(tokens, opens, "{ then") &&
        tokens_is(tokens, end.first, "} end endif") && end.first > opens &&
        (is_c ? tokens_skip(tokens, opens) == end.end : end.end - end.first <= 3)) {
        const Token *token = &tokens->list.items[opens];
        const Span line = marks_lines((Span){closing.source, token->begin, token->end});
        if (tokens_at(tokens, line.end) == opens + 1 + !is_c)
            return (Span){closing.source, line.end, last.begin};
    }
    damage(reader, reader->opening,
           "the test below this comment, or the line that closes it, is not as whet wrote it");
    return NOWHERE;
}

static void close_place(Reader *reader, Hunk *hunk, Span comment)
{
    if (hunk->place.source)
        damage(reader, reader->opening, "this code is marked like other code in the file");
    hunk->comment = reader->opening;
    hunk->place = marks_lines(span_join(reader->opening, comment));
    hunk->plain = reader->kind == OPEN_TEST ? plain_behind_test(reader, comment) : reader->plain;
    hunk->indent = "";
    if (reader->kind == OPEN_IN_PLACE && reader->plain.source) {
        const char *outer = marks_indent(reader->arena, comment.source, reader->opening.begin);
        const char *gained =
            after(marks_indent(reader->arena, comment.source, reader->plain_mark.begin), outer);
        hunk->indent = gained ? gained : "";
    }
}

static void close_opening(Reader *reader, const char *name, Span comment)
{
    if (!reader->opening.source || (reader->name && !g_str_equal(reader->name, name))) {
        damage(reader, comment, "the comment of whet's that this one answers is gone");
    } else if (reader->kind == OPEN_LINES) {
        const char *names = rewritten_words(reader->opening) + strlen(REWRITTEN_START MARK_LINES);
        VECTOR_PUSH(reader->arena, &reader->marks.additions,
                    (Addition){marks_lines(span_join(reader->opening, comment)),
                               names_at(reader->arena, names)});
    } else if (reader->kind == OPEN_ROUTINE) {
        Hunk *hunk = hunk_named(reader, name, reader->opening);
        hunk->fields = span_join(read_record(reader, hunk, reader->opening), marks_lines(comment));
        hunk->is_outlined = true;
    } else {
        close_place(reader, hunk_named(reader, name, comment), comment);
    }
    reader->opening = reader->plain = reader->plain_mark = NOWHERE;
    reader->name = NULL;
}

static void require_closed(Reader *reader)
{
    if (reader->opening.source)
        reader->unanswered = reader->opening;
    if (reader->name)
        damage(reader, reader->opening, no_end);
}

static void open_comment(Reader *reader, const char *words, Span comment)
{
    require_closed(reader);
    const char *started = after(words, REWRITTEN_START);
    const char *name = name_at(reader->arena, started ? started : words);
    reader->opening = comment;
    reader->kind = started ? (after(started, MARK_LINES) ? OPEN_LINES : OPEN_ROUTINE)
                   : after(words + strlen(name), " stands in for") ? OPEN_TEST
                                                                   : OPEN_IN_PLACE;
    reader->name = reader->kind == OPEN_IN_PLACE ? NULL : name;
}

static void read_comment(Reader *reader, const char *words, Span comment)
{
    Arena *arena = reader->arena;
    const char *rest = NULL;
    if ((rest = after(words, REWRITTEN_ADDED))) {
        VECTOR_PUSH(
            arena, &reader->marks.additions,
            (Addition){statement_before(&reader->marks.tokens, comment), names_at(arena, rest)});
    } else if (after(words, MARK_PLAIN)) {
        reader->plain_mark = comment;
    } else if (after(words, REWRITTEN_END MARK_PLAIN)) {
        if (reader->plain_mark.source)
            reader->plain = (Span){comment.source, marks_lines(reader->plain_mark).end,
                                   marks_lines(comment).begin};
    } else if ((rest = after(words, REWRITTEN_END))) {
        close_opening(reader, name_at(arena, rest), comment);
    } else if ((rest = after(words, MARK_RECORD))) {
        Hunk *hunk = hunk_named(reader, name_at(arena, rest), comment);
        hunk->fields = read_record(reader, hunk, comment);
    } else {
        open_comment(reader, words, comment);
    }
}

static int by_start(gconstpointer a, gconstpointer b)
{
    return ((const Span *)a)->begin - ((const Span *)b)->begin;
}

static void require_apart(Reader *reader)
{
    const PatchMarks *marks = &reader->marks;
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(Span));
    for (int i = 0; i < marks->hunks.count; i++) {
        g_array_append_val(spans, marks->hunks.items[i].place);
        g_array_append_val(spans, marks->hunks.items[i].fields);
    }
    for (int i = 0; i < marks->additions.count; i++)
        g_array_append_val(spans, marks->additions.items[i].lines);
    g_array_sort(spans, by_start);
    for (guint i = 1; i < spans->len; i++) {
        const Span span = g_array_index(spans, Span, i);
        if (span.source && span.begin < g_array_index(spans, Span, i - 1).end)
            damage(reader, span, "code that whet marked has been moved into other such code");
    }
}

PatchMarks marks_scan(Arena *arena, const Source *source)
{
    Reader reader = {arena, .marks = {.tokens = tokens_scan(arena, source)}};
    const SpanList *comments = &reader.marks.tokens.comments;
    for (int i = 0; i < comments->count; i++) {
        const char *words = rewritten_words(comments->items[i]);
        if (words)
            read_comment(&reader, words, comments->items[i]);
    }
    require_closed(&reader);
    require_apart(&reader);
    for (int i = 0; i < reader.marks.hunks.count; i++) {
        const Hunk *hunk = &reader.marks.hunks.items[i];
        if (!hunk->fields.source)
            damage(&reader, hunk->comment,
                   arena_printf(arena, "whet's comment on %s, later in the file, is gone",
                                hunk->name));
        else if (!hunk->place.source && !hunk->is_outlined && reader.unanswered.source)
            damage(&reader, reader.unanswered, no_end);
        else if (hunk->place.source && !hunk->plain.source && !hunk->record.original)
            damage(&reader, hunk->comment, "whet's comments around the plain code are gone");
    }
    return reader.marks;
}

/* Compares an output line by line and word by word. Blanks do not count, as a wider number moves
 * its neighbours. */
#include "project/stream.h"

#include "project/binary.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WHOLE_LINE = (1 << 30) - 1, QUOTED_BYTES = 100, SHOWN_LINES = 4, LONGEST_NUMBER = 80 };

/* A number that varies this little is taken for a sum whose order varies, as with threads, and is
 * still compared, with the wider tolerance. */
static const double ROUNDING_SEEN = 1e-9, ROUNDING_ALLOWED = 1e-6;

typedef enum { MASK_NONE, MASK_ROUNDING, MASK_ANY } Mask;

typedef struct {
    const char *begin, *end;
} Piece;

typedef VECTOR(Piece) Lines;

struct Stream {
    Arena *arena;
    FileText first;
    Lines lines;
    GHashTable *masks; /* by place() */
    BinaryMask *bytes;
    bool is_binary;
    bool is_ignored;   /* binary and varying too much, or not always written */
    bool is_unordered; /* each line is compared with the one that is most like it */
    bool is_ragged;    /* the number of lines varies: only head and tail are compared */
    int head, tail;
};

/* Where the length varies, the last lines are counted from the end. */
static void *place(const Stream *stream, int line, int word)
{
    if (stream->is_ragged && line >= stream->head)
        line = INT_MAX - (stream->lines.count - line);
    return GSIZE_TO_POINTER(((size_t)line << 30) + (size_t)word);
}

static Mask mask_at(const Stream *stream, int line, int word)
{
    return (Mask)GPOINTER_TO_INT(g_hash_table_lookup(stream->masks, place(stream, line, word)));
}

static int piece_order(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    ptrdiff_t a_size = a->end - a->begin, b_size = b->end - b->begin;
    int order = memcmp(a->begin, b->begin, (size_t)MIN(a_size, b_size));
    return order ? order : (a_size > b_size) - (a_size < b_size);
}

static Lines split_lines(Arena *arena, const FileText *output)
{
    Lines lines = {0};
    for (const char *at = output->text, *end = at + output->size; at < end;) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        VECTOR_PUSH(arena, &lines, (Piece){at, stop ? stop : end});
        at = stop ? stop + 1 : end;
    }
    return lines;
}

/* Accepts 1.5D-3, 0x1.8p+1 and 12:30:59. Every line is followed by a newline or a NUL. */
static const char *skip_number(const char *at)
{
    bool is_hex = at[0] == '0' && at[1] == 'x';
    for (at += is_hex ? 2 : 0;; at++) {
        const char *after_sign = *at && (at[1] == '+' || at[1] == '-') ? at + 2 : at + 1;
        if (*at && strchr(is_hex ? "p" : "eEdD", *at) && g_ascii_isdigit(*after_sign))
            at = after_sign;
        else if (!(is_hex ? g_ascii_isxdigit(*at) : g_ascii_isdigit(*at)) && *at != '.' &&
                 !(*at == ':' && g_ascii_isdigit(at[1])))
            return at;
    }
}

/* Cuts the next word off a line: a number, a run of letters, or a run of one other character. */
static bool next_word(Piece *line, Piece *word)
{
    const char *at = line->begin;
    while (at < line->end && g_ascii_isspace(*at))
        at++;
    if (at >= line->end)
        return false;
    word->begin = at;
    if ((*at == '-' || *at == '+') && (g_ascii_isalnum(at[1]) || at[1] == '.'))
        at++;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        at = skip_number(at);
    } else if (g_ascii_isalpha(*at)) {
        while (g_ascii_isalpha(*at))
            at++;
    } else {
        for (char first = *at; at < line->end && *at == first;)
            at++;
    }
    word->end = line->begin = at;
    return true;
}

/* NAN unless the word is a finite number. */
static double word_value(Piece word)
{
    char text[LONGEST_NUMBER] = "", *end;
    if (word.end - word.begin >= LONGEST_NUMBER)
        return NAN;
    memcpy(text, word.begin, (size_t)(word.end - word.begin));
    if (!strchr(text, 'x'))
        g_strdelimit(text, "dD", 'e');
    double value = g_ascii_strtod(text, &end);
    return *end || !isfinite(value) ? NAN : value;
}

static bool is_close(Piece original, Piece other, Tolerance tolerance)
{
    double value = word_value(original);
    double allowed = tolerance.absolute + (tolerance.relative * fabs(value));
    return allowed > 0 && fabs(word_value(other) - value) <= allowed;
}

/* Whether two lines differ in numbers at most; with `loosely`, in anything but their word count. */
static bool has_same_shape(Piece a, Piece b, bool loosely)
{
    for (Piece x, y;;) {
        bool has_x = next_word(&a, &x), has_y = next_word(&b, &y);
        if (!has_x || !has_y)
            return has_x == has_y;
        if (!loosely && piece_order(&x, &y) != 0 && (isnan(word_value(x)) || isnan(word_value(y))))
            return false;
    }
}

static bool is_same_text(const FileText *a, const FileText *b)
{
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

Stream *stream_new(Arena *arena, const FileText *first, bool is_unordered)
{
    Stream *stream = ARENA_NEW(arena, Stream);
    char *text = memcpy(arena_alloc(arena, first->size + 1), first->text, first->size);
    *stream = (Stream){.arena = arena,
                       .first = {arena_strdup(arena, first->path), text, first->size},
                       .masks = arena_pointer_table(arena),
                       .bytes = binary_mask_new(arena),
                       .is_binary = strlen(text) != first->size,
                       .is_unordered = is_unordered};
    if (!stream->is_binary)
        stream->lines = split_lines(arena, &stream->first);
    return stream;
}

Stream *stream_like(Arena *arena, const Stream *model, const FileText *first)
{
    Stream *stream = stream_new(arena, first, model->is_unordered);
    stream->masks = model->masks;
    stream->bytes = model->bytes;
    stream->is_ignored = model->is_ignored;
    stream->is_ragged = model->is_ragged;
    stream->head = model->head;
    stream->tail = model->tail;
    return stream;
}

static bool is_line_compared(const Stream *stream, int line)
{
    bool is_in_gap = line >= stream->head && line < stream->lines.count - stream->tail;
    return !(stream->is_ragged && is_in_gap) && mask_at(stream, line, WHOLE_LINE) == MASK_NONE;
}

/* The other output's line that stands for one of ours, or NULL. */
static const Piece *partner(const Stream *stream, const Lines *other, int line)
{
    if (stream->is_ragged && line >= stream->head)
        line += other->count - stream->lines.count;
    return line >= 0 && line < other->count ? &other->items[line] : NULL;
}

/* In how many compared words a line differs from one of ours. */
static int count_differences(const Stream *stream, int line, Piece theirs)
{
    Piece ours = stream->lines.items[line], x, y;
    for (int word = 0, count = 0;; word++) {
        const bool has_x = next_word(&ours, &x), has_y = next_word(&theirs, &y);
        if (!has_x || !has_y)
            return has_x == has_y ? count : INT_MAX;
        count += piece_order(&x, &y) != 0 && mask_at(stream, line, word) == MASK_NONE;
    }
}

/* A line without a partner, and its number. The text comes first, for piece_order(). */
typedef struct {
    Piece text;
    int line;
    bool is_paired;
} Stray;

typedef VECTOR(Stray) Strays;

/* Of the sorted `theirs` near a rank, the free one that is most like our line, and of those the
 * closest to it in the output. NULL if each differs in more than `most` words. */
static Stray *find_likest(const Stream *stream, int line, const Strays *theirs, int rank, int most)
{
    enum { REACH = 64 };
    Stray *best = NULL;
    for (int i = MAX(0, rank - REACH); i < MIN(theirs->count, rank + REACH); i++) {
        Stray *stray = &theirs->items[i];
        if (stray->is_paired)
            continue;
        const int count = count_differences(stream, line, stray->text);
        if (count < most ||
            (count == most && (!best || abs(stray->line - line) < abs(best->line - line)))) {
            best = stray;
            most = count;
        }
    }
    return best;
}

/* Processes and threads print in any order. Returns another output's lines, as many as ours, each
 * in the place of the one that it is most like. Close pairs are made first. */
static Lines align(Arena *arena, const Stream *stream, const Lines *other)
{
    static const int rounds[] = {0, 1, 2, 4, INT_MAX};
    Lines aligned = {0};
    Strays ours = {0}, theirs = {0};
    for (int i = 0; i < other->count; i++) {
        VECTOR_PUSH(arena, &aligned, other->items[i]);
        if (count_differences(stream, i, other->items[i]) == 0)
            continue;
        VECTOR_PUSH(arena, &ours, (Stray){.text = stream->lines.items[i], .line = i});
        VECTOR_PUSH(arena, &theirs, (Stray){.text = other->items[i], .line = i});
    }
    if (ours.count == 0)
        return aligned;
    qsort(ours.items, (size_t)ours.count, sizeof(Stray), piece_order);
    qsort(theirs.items, (size_t)theirs.count, sizeof(Stray), piece_order);
    for (size_t round = 0; round < G_N_ELEMENTS(rounds); round++)
        for (int i = 0; i < ours.count; i++) {
            Stray *own = &ours.items[i];
            Stray *found =
                own->is_paired ? NULL : find_likest(stream, own->line, &theirs, i, rounds[round]);
            if (!found)
                continue;
            aligned.items[own->line] = found->text;
            own->is_paired = found->is_paired = true;
        }
    for (int i = 0, k = 0; i < ours.count; i++) {
        if (ours.items[i].is_paired)
            continue;
        while (theirs.items[k].is_paired)
            k++;
        aligned.items[ours.items[i].line] = theirs.items[k++].text;
    }
    return aligned;
}

/* Whether one of our lines stands elsewhere in the other output, letter for letter. */
static bool has_moved_line(const Stream *stream, const Lines *other, const Lines *aligned)
{
    for (int i = 0; i < other->count; i++)
        if (piece_order(&stream->lines.items[i], &other->items[i]) != 0 &&
            piece_order(&stream->lines.items[i], &aligned->items[i]) == 0)
            return true;
    return false;
}

static void learn_order(Arena *work, Stream *stream, Lines *other)
{
    const Lines aligned = align(work, stream, other);
    stream->is_unordered |= has_moved_line(stream, other, &aligned);
    if (stream->is_unordered)
        *other = aligned;
}

static void learn_length(Stream *stream, const Lines *other)
{
    const Lines *ours = &stream->lines;
    int most = MIN(ours->count, other->count), head = 0, tail = 0;
    while (head < most && has_same_shape(ours->items[head], other->items[head], true))
        head++;
    while (tail < most && has_same_shape(ours->items[ours->count - 1 - tail],
                                         other->items[other->count - 1 - tail], false))
        tail++;
    /* Lines that fit both ends are the ones that repeat. */
    int overlap = MAX(0, head + tail - most);
    head -= overlap;
    tail -= overlap;
    stream->head = stream->is_ragged ? MIN(stream->head, head) : head;
    stream->tail = stream->is_ragged ? MIN(stream->tail, tail) : tail;
    stream->is_ragged = true;
}

static void learn_line(Stream *stream, int line, Piece theirs)
{
    Piece ours = stream->lines.items[line], x, y;
    if (!has_same_shape(ours, theirs, true)) {
        g_hash_table_insert(stream->masks, place(stream, line, WHOLE_LINE),
                            GINT_TO_POINTER(MASK_ANY));
        return;
    }
    for (int word = 0; next_word(&ours, &x) && next_word(&theirs, &y); word++) {
        if (piece_order(&x, &y) == 0 || mask_at(stream, line, word) == MASK_ANY)
            continue;
        Mask mask = is_close(x, y, (Tolerance){0, ROUNDING_SEEN}) ? MASK_ROUNDING : MASK_ANY;
        g_hash_table_insert(stream->masks, place(stream, line, word), GINT_TO_POINTER(mask));
    }
}

void stream_learn(Stream *stream, const FileText *other)
{
    if (stream->is_ignored || (other && is_same_text(&stream->first, other)))
        return;
    stream->is_ignored =
        !other || (stream->is_binary && !binary_learn(stream->bytes, &stream->first, other));
    if (stream->is_ignored || stream->is_binary)
        return;
    Arena *work = arena_new();
    Lines lines = split_lines(work, other);
    if (lines.count != stream->lines.count)
        learn_length(stream, &lines);
    else if (!stream->is_ragged)
        learn_order(work, stream, &lines);
    for (int i = 0; i < stream->lines.count; i++) {
        const Piece *theirs = partner(stream, &lines, i);
        if (theirs && is_line_compared(stream, i) && piece_order(&stream->lines.items[i], theirs))
            learn_line(stream, i, *theirs);
    }
    arena_free(work);
}

/* The text around a place in a line, fit to print. */
static const char *quote(Arena *arena, Piece line, const char *at)
{
    const char *begin = at - line.begin > QUOTED_BYTES / 2 ? at - (QUOTED_BYTES / 2) : line.begin;
    gssize size = MIN(line.end - begin, QUOTED_BYTES);
    char *text = arena_defer(arena, g_utf8_make_valid(begin, size), g_free);
    for (char *c = text; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    return arena_printf(arena, "`%s%s%s`", begin > line.begin ? "..." : "", g_strstrip(text),
                        begin + size < line.end ? "..." : "");
}

static void note_deviation(Deviation *moved, double original, double other)
{
    moved->absolute = fmax(moved->absolute, fabs(other - original));
    if (original != 0)
        moved->relative = fmax(moved->relative, fabs((other - original) / original));
}

static const char *compare_line(Arena *arena, const Stream *stream, int line, Piece other,
                                Tolerance tolerance, Deviation *moved)
{
    Piece ours = stream->lines.items[line], theirs = other, x, y;
    Tolerance wider = {tolerance.absolute, fmax(tolerance.relative, ROUNDING_ALLOWED)};
    for (int word = 0;; word++) {
        bool has_x = next_word(&ours, &x), has_y = next_word(&theirs, &y);
        if (!has_x && !has_y)
            return NULL;
        Mask mask = mask_at(stream, line, word);
        if (has_x && has_y && (mask == MASK_ANY || piece_order(&x, &y) == 0))
            continue;
        if (has_x && has_y && is_close(x, y, mask == MASK_ROUNDING ? wider : tolerance)) {
            if (mask == MASK_NONE)
                note_deviation(moved, word_value(x), word_value(y));
            continue;
        }
        return arena_printf(arena, "%s, line %d: the original has %s, and this version %s",
                            stream->first.path, line + 1,
                            quote(arena, stream->lines.items[line], ours.begin),
                            quote(arena, other, theirs.begin));
    }
}

const char *stream_compare(Arena *arena, const Stream *stream, const FileText *other,
                           Tolerance tolerance, Deviation *moved)
{
    const char *name = stream->first.path;
    if (stream->is_ignored || (other && is_same_text(&stream->first, other)))
        return NULL;
    if (!other)
        return arena_printf(arena, "%s was not written", name);
    if (stream->is_binary)
        return binary_compare(arena, stream->bytes, &stream->first, other);
    if (strlen(other->text) != other->size)
        return arena_printf(arena, "%s, which is binary, differs", name);
    Lines lines = split_lines(arena, other);
    if (stream->is_unordered && !stream->is_ragged && lines.count == stream->lines.count)
        lines = align(arena, stream, &lines);
    for (int i = 0; i < stream->lines.count; i++) {
        const Piece *theirs = partner(stream, &lines, i);
        if (!theirs || !is_line_compared(stream, i) ||
            !piece_order(&stream->lines.items[i], theirs))
            continue;
        const char *difference = compare_line(arena, stream, i, *theirs, tolerance, moved);
        if (difference)
            return difference;
    }
    if (stream->is_ragged ? lines.count >= stream->head + stream->tail
                          : lines.count == stream->lines.count)
        return NULL;
    return arena_printf(arena, "%s has %d lines, and the original's has %d", name, lines.count,
                        stream->lines.count);
}

const char *stream_name(const Stream *stream)
{
    return stream->first.path;
}

bool stream_is_empty(const Stream *stream)
{
    return stream->first.size == 0;
}

bool stream_is_compared(const Stream *stream)
{
    return !stream->is_ignored;
}

void stream_add_coverage(const Stream *stream, Coverage *coverage)
{
    if (stream->is_ignored)
        return;
    if (stream->is_binary) {
        int64_t masked = binary_count_masked(stream->bytes, &stream->first);
        coverage->bytes += binary_size(&stream->first) - masked;
        coverage->masked_bytes += masked;
    }
    for (int i = 0; i < stream->lines.count; i++) {
        Piece line = stream->lines.items[i], x;
        for (int word = 0; next_word(&line, &x); word++) {
            bool is_masked = !is_line_compared(stream, i) || mask_at(stream, i, word) == MASK_ANY;
            *(is_masked ? &coverage->masked_numbers : &coverage->numbers) +=
                g_ascii_isdigit(x.begin[0]) || g_ascii_isdigit(x.end[-1]);
        }
    }
}

/* The line with # for each masked word and ~ before each that varies by rounding; NULL if it has
 * neither. */
static const char *show_masks(Arena *arena, const Stream *stream, int index)
{
    Piece line = stream->lines.items[index], x;
    if (mask_at(stream, index, WHOLE_LINE) != MASK_NONE)
        return arena_printf(arena, "all of %s", quote(arena, line, line.begin));
    g_autoptr(GString) text = g_string_new(NULL);
    gssize first = -1;
    const char *previous = line.begin;
    for (int word = 0; next_word(&line, &x); word++, previous = x.end) {
        Mask mask = mask_at(stream, index, word);
        if (mask != MASK_NONE && first < 0)
            first = (gssize)text->len;
        g_string_append(text, x.begin > previous ? " " : "");
        g_string_append(text, mask == MASK_ROUNDING ? "~" : "");
        g_string_append_len(text, mask == MASK_ANY ? "#" : x.begin,
                            mask == MASK_ANY ? 1 : x.end - x.begin);
    }
    return first < 0 ? NULL
                     : quote(arena, (Piece){text->str, text->str + text->len}, text->str + first);
}

static void describe_words(Arena *arena, const Stream *stream, StringList *sentences)
{
    GString *text = arena_string(arena);
    int count = 0;
    for (int i = 0; i < stream->lines.count && g_hash_table_size(stream->masks) > 0; i++) {
        const char *shown = show_masks(arena, stream, i);
        if (shown && count++ < SHOWN_LINES)
            g_string_append_printf(text, "%s%s", count > 1 ? ", " : "", shown);
    }
    if (count > SHOWN_LINES)
        g_string_append_printf(text, " and %d more lines", count - SHOWN_LINES);
    if (count > 0)
        VECTOR_PUSH(arena, sentences,
                    arena_printf(arena, "masked in %s, as it varies in the original (#%s): %s",
                                 stream->first.path,
                                 strchr(text->str, '~') ? "; ~ is compared to 6 digits" : "",
                                 text->str));
}

void stream_describe_masks(Arena *arena, const Stream *stream, StringList *sentences)
{
    const char *name = stream->first.path;
    if (stream->is_ignored) {
        VECTOR_PUSH(arena, sentences,
                    arena_printf(arena, "%s is not compared, as it varies in the original", name));
        return;
    }
    int64_t masked = binary_count_masked(stream->bytes, &stream->first);
    if (masked > 0)
        VECTOR_PUSH(arena, sentences,
                    arena_printf(arena,
                                 "masked in %s: %" PRId64 " of %" PRId64
                                 " bytes, at and beside those that vary in the original",
                                 name, masked, binary_size(&stream->first)));
    if (stream->is_unordered && stream->lines.count > 1)
        VECTOR_PUSH(arena, sentences,
                    arena_printf(arena, "the order of lines in %s can vary and is ignored", name));
    if (stream->is_ragged)
        VECTOR_PUSH(arena, sentences,
                    arena_printf(arena,
                                 "the length of %s varies in the original, so only its first %d "
                                 "and last %d lines are compared",
                                 name, stream->head, stream->tail));
    describe_words(arena, stream, sentences);
}

/* Taking whet's changes out of a patched file's text. */
#include "patch/revert.h"

#include "il/rewritten.h"
#include "lang/line_splice.h"
#include "patch/digest.h"

#include <string.h>

bool revert_is_edited(Arena *arena, const PatchMarks *marks, const Hunk *hunk)
{
    return !g_str_equal(digest_of_tuned(arena, marks, hunk), hunk->record.tuned);
}

bool revert_would_lose(Arena *arena, const PatchMarks *marks, const Hunk *hunk)
{
    return hunk->place.source && !hunk->plain.source && revert_is_edited(arena, marks, hunk);
}

static const char *without_indent(Arena *arena, Span lines, const char *indent)
{
    GString *out = arena_string(arena);
    for (int at = lines.begin; at < lines.end;) {
        const int end = marks_lines((Span){lines.source, at, at}).end;
        at += g_str_has_prefix(lines.source->text + at, indent) ? (int)strlen(indent) : 0;
        g_string_append_len(out, lines.source->text + at, end - at);
        at = end;
    }
    return out->str;
}

/* The lines between the first comment and the last, without the mark of the first. */
static const char *as_edited(Arena *arena, const Hunk *hunk)
{
    const Span place = hunk->place;
    const Span last = marks_lines((Span){place.source, place.end - 1, place.end});
    GString *text = arena_string(arena);
    g_string_append_len(text, place.source->text + place.begin, last.begin - place.begin);
    g_string_replace(text, REWRITTEN_MARK, "", 1);
    return text->str;
}

static bool is_needed(const PatchMarks *marks, const Addition *addition, const bool *is_gone)
{
    for (int i = 0; i < addition->owners.count; i++) {
        const Hunk *owner = marks_find(marks, addition->owners.items[i]);
        if (owner && !is_gone[owner - marks->hunks.items])
            return true;
    }
    return false;
}

/* Code that stays as the user's own keeps the lines that were added for it, without comments. */
static void take_addition(Arena *arena, const Addition *addition, bool stays, LineSplices *splices)
{
    const char *text = "";
    if (stays) {
        g_autoptr(GRegex) comment =
            g_regex_new("^[ \\t]*(/\\*|[!%]) " REWRITTEN_MARK ".*\\n?|"
                        " (/\\*|[!%]) " REWRITTEN_MARK "[^\\r\\n]*",
                        G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
        text = arena_defer(
            arena, g_regex_replace(comment, span_text(arena, addition->lines), -1, 0, "", 0, NULL),
            g_free);
    }
    VECTOR_PUSH(arena, splices,
                (LineSplice){addition->lines.begin, addition->lines.end, .text = text});
}

Reverted revert_hunks(Arena *arena, const PatchMarks *marks, const bool *chosen, bool is_forced)
{
    const int count = marks->hunks.count;
    bool *is_unmarked = ARENA_ARRAY(arena, bool, count), *is_gone = ARENA_ARRAY(arena, bool, count);
    int *splice_of = ARENA_ARRAY(arena, int, count);
    LineSplices splices = {0};
    for (int i = 0; i < count; i++) {
        const Hunk *hunk = &marks->hunks.items[i];
        splice_of[i] = -1;
        if (chosen && !chosen[i])
            continue;
        is_unmarked[i] = true;
        is_gone[i] = is_forced || !revert_would_lose(arena, marks, hunk);
        VECTOR_PUSH(arena, &splices,
                    (LineSplice){hunk->fields.begin, hunk->fields.end, .text = ""});
        if (!hunk->place.source)
            continue;
        const char *text = hunk->plain.source ? without_indent(arena, hunk->plain, hunk->indent)
                           : is_gone[i]       ? hunk->record.original
                                              : as_edited(arena, hunk);
        splice_of[i] = splices.count;
        VECTOR_PUSH(arena, &splices,
                    (LineSplice){hunk->place.begin, hunk->place.end, .text = text});
    }
    for (int i = 0; i < marks->additions.count; i++) {
        const Addition *addition = &marks->additions.items[i];
        if (!is_needed(marks, addition, is_unmarked))
            take_addition(arena, addition, is_needed(marks, addition, is_gone), &splices);
    }
    Reverted reverted = {splices_apply(arena, marks->tokens.source, &splices),
                         ARENA_ARRAY(arena, Span, count)};
    for (int i = 0; i < count; i++) {
        const LineSplice *splice = splice_of[i] < 0 ? NULL : &splices.items[splice_of[i]];
        if (splice)
            reverted.plain[i] =
                (Span){reverted.source, MIN(splice->at, reverted.source->size),
                       MIN(splice->at + (int)strlen(splice->text), reverted.source->size)};
    }
    return reverted;
}

const char *revert_obstacle(Arena *arena, const PatchMarks *marks, const bool *chosen,
                            const Source *plain, bool is_forced)
{
    const Tokens left = tokens_scan(arena, plain);
    for (int i = 0; i < marks->hunks.count; i++) {
        const Hunk *hunk = &marks->hunks.items[i];
        if (chosen && !chosen[i])
            continue;
        g_autofree char *lower = g_ascii_strdown(hunk->name, -1);
        const int use = tokens_find(&left, (TokenRange){0, left.list.count},
                                    tokens_are_fortran(&left) ? lower : hunk->name);
        if (hunk->is_outlined && use >= 0)
            return arena_printf(arena, "other code there calls %s, so it cannot go", hunk->name);
        /* The same edit made to the plain code and to its copy is not lost. */
        if (!is_forced && hunk->plain.source && revert_is_edited(arena, marks, hunk) &&
            g_str_equal(digest_of_plain(arena, marks, hunk), hunk->record.plain))
            return arena_printf(
                arena,
                "the tuned code of %s was edited and its plain code was not, so the "
                "edit would be lost; --force goes ahead",
                hunk->name);
    }
    return NULL;
}

const Source *revert_all(Arena *arena, const Source *source)
{
    if (!marks_may_be_in(source->text))
        return source;
    const PatchMarks marks = marks_scan(arena, source);
    return marks.damage ? source : revert_hunks(arena, &marks, NULL, false).source;
}

/* Cuts a changed unit into pieces. Each is printed alone, and the lines that differ are its text,
 * so printers need not know of this. */
#include "patch/pieces.h"

#include "il/build.h"
#include "il/rewritten.h"
#include "patch/marks.h"

#include <string.h>

/* A loop around a change goes with it, unless it has more than this many other lines. */
enum { LINES_AROUND = 20, LINES_TO_RESUME = 3 };

static bool touch(Span a, Span b)
{
    return a.source && b.source &&
           (a.begin == a.end || b.begin == b.end ? a.begin <= b.end && b.begin <= a.end
                                                 : a.begin < b.end && b.begin < a.end);
}

static bool is_changed(const Stmt *stmt)
{
    return stmt->text != TEXT_VERBATIM && stmt_place(stmt).source;
}

static void find_edits(Arena *arena, const Stmt *stmt, SpanList *edits)
{
    const int before = edits->count;
    for (int i = 0; stmt->text == TEXT_SHELL && i < stmt_child_count(stmt); i++)
        if (is_changed(stmt_child(stmt, i)))
            find_edits(arena, stmt_child(stmt, i), edits);
    if (edits->count == before)
        VECTOR_PUSH(arena, edits, stmt_place(stmt));
}

static int line_count(Span span)
{
    return span_last_line(span) - span_line(span) + 1;
}

/* The items of a block that touch some text. */
typedef struct {
    Site block;
    int first, count;
    Span span;
} Run;

static Run run_in(const Site *block, Span text)
{
    Run run = {.block = *block};
    for (int i = 0; i < stmt_child_count(block->stmt); i++) {
        const Span place = stmt_place(stmt_child(block->stmt, i));
        if (!touch(place, text))
            continue;
        run.first = run.count ? run.first : i;
        run.count = i - run.first + 1;
        run.span = span_join(run.span, place);
    }
    return run;
}

/* The shortest run that holds the text, or a short loop around that within `region`. Its count is 0
 * if there is none in or below the site. */
static Run run_around(const Site *site, Span text, Span region)
{
    const Stmt *stmt = site->stmt;
    if (stmt->text == TEXT_GENERATED)
        return (Run){0};
    Run run = run_in(site, text);
    if (run.count == 1) {
        const Site item = site_child(site, run.first);
        const bool goes_along = stmt->kind == STMT_BLOCK && stmt_is_loop(item.stmt) &&
                                (!region.source || span_contains(region, run.span)) &&
                                line_count(run.span) - line_count(text) <= LINES_AROUND;
        const Run inner = goes_along ? (Run){0} : run_around(&item, text, region);
        if (inner.count && span_contains(inner.span, text))
            return inner;
    }
    return stmt->kind == STMT_BLOCK && span_contains(run.span, text) ? run : (Run){0};
}

typedef struct {
    Arena *arena;
    Span place;
    StmtList found;
} Originals;

static bool find_original(const Stmt *stmt, void *context)
{
    Originals *originals = context;
    if (!span_contains(originals->place, stmt->span))
        return true;
    VECTOR_PUSH(originals->arena, &originals->found, stmt);
    return false;
}

static const Stmt *with_child_as_is(Arena *arena, const Stmt *stmt, int index, const Stmt *child)
{
    if (child == stmt_child(stmt, index))
        return stmt;
    Stmt *parent = (Stmt *)stmt_with_child(arena, stmt, index, child);
    parent->text = stmt->text;
    parent->covers = stmt->covers;
    return parent;
}

/* The statement with only the changes in `text`. `read` is its routine's body as it was. */
static const Stmt *isolate(Arena *arena, const Stmt *stmt, const Stmt *read, Span text, bool is_in)
{
    if (stmt->text == TEXT_VERBATIM)
        return stmt;
    if (!is_in && is_changed(stmt) && !touch(stmt_place(stmt), text)) {
        Originals originals = {arena, .place = stmt_place(stmt)};
        stmt_walk(read, find_original, &originals);
        Stmt *same = build_sequence(arena, originals.found.items, originals.found.count);
        same->text = TEXT_VERBATIM;
        same->span = originals.place;
        return same;
    }
    if (stmt->note && g_str_has_prefix(stmt->note, REWRITTEN_MARK)) {
        Stmt *bare = arena_copy(arena, stmt, sizeof *stmt);
        bare->note = NULL;
        stmt = bare;
    }
    is_in |= stmt->text == TEXT_GENERATED;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        stmt = with_child_as_is(arena, stmt, i,
                                isolate(arena, stmt_child(stmt, i), read, text, is_in));
    return stmt;
}

static bool find_guard(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_GUARD;
    return true;
}

static void isolate_piece(Arena *arena, const Unit *unit, Piece *piece)
{
    piece->alone = unit_fork(arena, unit->as_read);
    piece->alone->names = unit->names;
    piece->alone->keeps_math = unit->keeps_math;
    piece->site = (Site){0};
    for (int i = 0, changed = 0; i < unit->routines.count; i++) {
        const Stmt *body = unit->routines.items[i].body;
        Routine *routine = &piece->alone->routines.items[i];
        SpanList edits = {0};
        if (body->text != TEXT_VERBATIM)
            find_edits(arena, body, &edits);
        bool is_touched = false;
        for (int k = 0; k < edits.count; k++)
            is_touched |= touch(edits.items[k], piece->span);
        if (!is_touched)
            continue;
        routine->body = isolate(arena, body, routine->body, piece->span, false);
        stmt_walk(routine->body, find_guard, &piece->has_copies);
        Unit *grouped = unit_fork(arena, piece->alone);
        const Site top = site_of_routine(grouped, &grouped->routines.items[i]);
        const Run run = run_around(&top, piece->span, piece->span);
        piece->site =
            changed++ == 0 && run.count ? unit_group(&run.block, run.first, run.count) : (Site){0};
    }
}

/* Lines count from 0 here. */
static bool same_lines(const Source *a, int i, const Source *b, int j)
{
    if (i < 0 || j < 0 || i >= a->line_starts.count || j >= b->line_starts.count)
        return false;
    const Span left = source_line_span(a, i + 1), right = source_line_span(b, j + 1);
    return left.end - left.begin == right.end - right.begin &&
           memcmp(a->text + left.begin, b->text + right.begin, (size_t)(left.end - left.begin)) ==
               0;
}

static int start_of(const Source *source, int line)
{
    const int start =
        line < source->line_starts.count ? source->line_starts.items[line] : source->size;
    return MAX(start, source_mark_size(source->text));
}

static const char *text_of(Arena *arena, const Source *source, int first, int end)
{
    const char *text =
        span_text(arena, (Span){source, start_of(source, first), start_of(source, end)});
    return !*text || g_str_has_suffix(text, "\n")
               ? text
               : arena_printf(arena, "%s%s", text, source_newline(source));
}

/* The same line in the old text and in the new. */
typedef struct {
    int old, new;
} Lines;

/* How many new lines come before the old text goes on up to line `end`; 0 if it does not. */
static int inserted_at(const Source *old, const Source *new, Lines at, int end)
{
    const int needed = MIN(LINES_TO_RESUME, end - at.old);
    const int most = new->line_starts.count - old->line_starts.count + end;
    for (int count = 1; count <= MAX(most, LINES_AROUND); count++) {
        int same = 0;
        while (same < needed && same_lines(old, at.old + same, new, at.new + count + same))
            same++;
        if (same == needed)
            return count;
    }
    return 0;
}

/* Follows both texts from the top down to line `end`, or to where they differ otherwise than by
 * lines that were inserted no later than line `last`. */
static Lines follow(Arena *arena, const Source *old, const Source *new, int last, int end,
                    LineSplices *insertions)
{
    Lines at = {0};
    for (; at.old < end; at.old++, at.new ++) {
        if (same_lines(old, at.old, new, at.new))
            continue;
        const int count = at.old <= last ? inserted_at(old, new, at, end) : 0;
        if (count == 0)
            break;
        const int place = start_of(old, at.old);
        VECTOR_PUSH(
            arena, insertions,
            (LineSplice){place, place, .text = text_of(arena, new, at.new, at.new + count)});
        at.new += count;
    }
    return at;
}

static const Source *printed(Arena *arena, const Unit *unit)
{
    const GString *text = language_print(arena, unit);
    return source_new(arena, unit->source->path, text->str, (int)text->len);
}

static const Routine *first_changed(const Unit *unit)
{
    const Routine *routine = unit->routines.items;
    while (routine->body->text == TEXT_VERBATIM)
        routine++;
    return routine;
}

/* Widens whole lines until they neither start nor end inside a comment. */
static Span outside_comments(const Tokens *file, Span lines)
{
    for (int i = 0; i < 2 * file->comments.count; i++) {
        const int count = file->comments.count;
        const Span comment = file->comments.items[i < count ? i : 2 * count - 1 - i];
        if (touch(comment, lines))
            lines = span_join(lines, marks_lines(comment));
    }
    return lines;
}

static bool has_other_code(const Tokens *file, Span lines, Span span)
{
    const TokenRange all = tokens_in(file, lines), own = tokens_in(file, span);
    for (int i = all.first; i < all.end; i++) {
        const Token *token = &file->list.items[i];
        if (token->is_directive && tokens_is(file, i, "#") && !tokens_is(file, i + 1, "pragma") &&
            (i < own.first || i >= own.end))
            return true;
        const bool is_label = token->kind == TOKEN_NUMBER && i == all.first;
        if ((i < own.first || i >= own.end) && token->kind != TOKEN_END && !is_label &&
            !token->is_directive && !(i == own.end && tokens_is(file, i, ";")))
            return true;
    }
    return false;
}

static void print_piece(Arena *arena, const Tokens *file, const Unit *alone, Piece *piece)
{
    const Source *old = file->source, *new = printed(arena, alone);
    const Routine *routine = first_changed(alone);
    const Span lines = outside_comments(file, marks_lines(piece->span));
    LineSplices insertions = {0};
    const Lines first = follow(arena, old, new, span_line(stmt_place(routine->body)) - 1,
                               span_line(lines) - 1, &insertions);
    Lines end = {old->line_starts.count, new->line_starts.count};
    while (end.old > span_last_line(lines) && end.new > first.new &&
           same_lines(old, end.old - 1, new, end.new - 1))
        end = (Lines){end.old - 1, end.new - 1};
    piece->lines = (Span){old, start_of(old, first.old), start_of(old, end.old)};
    piece->text = text_of(arena, new, first.new, end.new);
    piece->is_wide = has_other_code(file, piece->lines, piece->span);
    piece->has_copies |= strstr(piece->text, "__is_same(") ||
                         strstr(piece->text, "if constexpr (") || strstr(piece->text, "#else");
    piece->additions = (LineSplices){0};
    for (int i = 0; i < insertions.count; i++)
        if (insertions.items[i].begin > routine->span.begin)
            VECTOR_PUSH(arena, &piece->additions, insertions.items[i]);
}

/* Where a routine declares everything at its head, pieces must not choose the same names. */
static void reserve_names(Arena *arena, const Piece *piece, GHashTable *names)
{
    for (int i = -1; i < piece->additions.count; i++) {
        const char *text = i < 0 ? piece->text : piece->additions.items[i].text;
        const Tokens tokens =
            tokens_scan(arena, source_new(arena, "new.f90", text, (int)strlen(text)));
        for (int k = 0; k < tokens.list.count; k++)
            g_hash_table_add(names, (void *)tokens_text(&tokens, k));
    }
}

static void add_name(void *name, void *value, void *names)
{
    (void)value;
    g_hash_table_add(names, name);
}

static void add_pieces(Arena *arena, Unit *fork, Routine *routine, const PatchRegions *regions,
                       Pieces *pieces)
{
    SpanList edits = {0};
    find_edits(arena, routine->body, &edits);
    Span *changed = ARENA_ARRAY(arena, Span, regions->count + 1);
    for (int i = 0; i < edits.count; i++) {
        int region = 0;
        while (region < regions->count && !touch(regions->items[region].span, edits.items[i]))
            region++;
        changed[region] = span_join(changed[region], edits.items[i]);
    }
    const Site body = site_of_routine(fork, routine);
    for (int i = 0; i <= regions->count; i++) {
        if (!changed[i].source)
            continue;
        const bool is_named = i < regions->count;
        const Run run = run_around(&body, changed[i], is_named ? regions->items[i].span : NOWHERE);
        VECTOR_PUSH(arena, &pieces->list,
                    (Piece){run.count ? run.span : changed[i], .region = is_named ? i : -1});
    }
}

static int by_place(const void *a, const void *b)
{
    return ((const Piece *)a)->span.begin - ((const Piece *)b)->span.begin;
}

Pieces pieces_find(Arena *arena, const Unit *unit, const Tokens *file, const PatchRegions *regions)
{
    Pieces pieces = {0};
    Unit *fork = unit_fork(arena, unit);
    for (int i = 0; i < fork->routines.count; i++)
        if (fork->routines.items[i].body->text != TEXT_VERBATIM)
            add_pieces(arena, fork, &fork->routines.items[i], regions, &pieces);
    Piece *all = pieces.list.items;
    ASSERT(all);
    qsort(all, (size_t)pieces.list.count, sizeof(Piece), by_place);
    int count = 0;
    for (int i = 0; i < pieces.list.count; i++) {
        all[count] = all[i];
        for (;; count--) {
            Piece *piece = &all[count], *last = count ? piece - 1 : NULL;
            isolate_piece(arena, unit, piece);
            if (last && tokens_are_fortran(file) &&
                span_contains(first_changed(piece->alone)->span, last->span)) {
                piece->alone->names = arena_string_table(arena);
                g_hash_table_foreach(last->alone->names, add_name, piece->alone->names);
                reserve_names(arena, last, piece->alone->names);
                if (piece->site.stmt)
                    piece->site.unit->names = piece->alone->names;
            }
            print_piece(arena, file, piece->alone, piece);
            if (!last || last->lines.end <= piece->lines.begin)
                break;
            last->span = span_join(last->span, piece->span);
            last->region = last->region < 0 ? piece->region : last->region;
        }
        count++;
    }
    pieces.list.count = count;
    const Routine *first = first_changed(unit);
    LineSplices insertions = {0};
    follow(arena, file->source, printed(arena, unit), span_line(first->span) - 1,
           span_line(all->lines) - 1, &insertions);
    pieces.top = insertions;
    return pieces;
}

bool pieces_split_at_fallback(Arena *arena, const Piece *piece, const Tokens *file,
                              const char **before, const char **indent, const char **after)
{
    static const char sentinel[] = "whet-fallback";
    if (!piece->site.stmt || piece->is_wide || !extraction_guard(piece->site.stmt))
        return false;
    Stmt *hole = build_sequence(arena, NULL, 0);
    hole->note = sentinel;
    Unit *fork = unit_fork(arena, piece->site.unit);
    Site site = piece->site;
    site.routine = &fork->routines.items[site.routine - site.unit->routines.items];
    site.unit = fork;
    unit_replace(&site, extraction_with_fallback(arena, site.stmt, hole));
    Piece holed = *piece;
    print_piece(arena, file, fork, &holed);
    const char *text = holed.text, *found = strstr(text, sentinel);
    if (!found || strstr(found + 1, sentinel) || holed.lines.begin != piece->lines.begin ||
        holed.lines.end != piece->lines.end || holed.additions.count != piece->additions.count)
        return false;
    /* Another build, or another instance of a template, has a copy of its own. */
    if (strstr(found, "else") || g_regex_match_simple("^\\s*#\\s*if", text, G_REGEX_RAW, 0))
        return false;
    const char *line = found;
    while (line > text && line[-1] != '\n')
        line--;
    *before = arena_strndup(arena, text, (size_t)(line - text));
    *indent = arena_strndup(arena, line, strspn(line, " \t"));
    *after = strchr(found, '\n') + 1;
    return true;
}

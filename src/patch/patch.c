/* Puts the pieces of a changed file together, with whet's comments. */
#include "patch/patch.h"

#include "base/files.h"
#include "il/rewritten.h"
#include "matlab/compile/sources.h"
#include "patch/digest.h"
#include "patch/pieces.h"
#include "patch/revert.h"

#include <string.h>

enum { MOST_GROWTH = 4 /* lines, of the user's routine */, LONGEST_STEM = 40 };

typedef struct {
    const Piece *piece;
    const char *name, *summary;
    const char *in_place;   /* its text, if it stays there */
    Extraction *extraction; /* NULL unless that was tried */
    HunkRecord record;
} Draft;

typedef struct {
    Arena *arena;
    const Unit *unit;
    const PatchOrigin *origin;
    const char *folder; /* the file's own */
    PatchMarks before;
    Pieces pieces;
    VECTOR(Draft) drafts;
} Writer;

static int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static const char *whole_lines(Arena *arena, Span lines)
{
    const char *text = span_text(arena, lines);
    return g_str_has_suffix(text, "\n")
               ? text
               : arena_printf(arena, "%s%s", text, source_newline(lines.source));
}

static const Routine *routine_of(const Unit *unit, Span span)
{
    const Routine *found = unit->routines.items;
    for (int i = 0; i < unit->routines.count; i++)
        if (unit->routines.items[i].body->text != TEXT_VERBATIM &&
            span_contains(
                span_join(unit->routines.items[i].span, unit->routines.items[i].body->span), span))
            found = &unit->routines.items[i];
    return found;
}

/* The last word of a name, without what else it has, such as a class or a template's arguments. */
static const char *last_word(Arena *arena, const char *name)
{
    name = arena_strndup(arena, name, strcspn(name, "<( "));
    const char *scope = strrchr(name, ':');
    name = scope ? scope + 1 : name;
    char *word = arena_strndup(arena, name, strnlen(name, LONGEST_STEM));
    word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] = '\0';
    return g_ascii_isalpha(*word) ? word : "main";
}

typedef struct {
    Span span;
    const Symbol *array;
} Result;

static bool find_result(const Stmt *stmt, void *context)
{
    Result *result = context;
    if (stmt->kind == STMT_ASSIGN && span_contains(result->span, stmt->span) &&
        expr_root(stmt->as.assign.target) &&
        (!result->array || !expr_variable(stmt->as.assign.target)))
        result->array = expr_root(stmt->as.assign.target);
    return true;
}

static bool is_taken(const Writer *writer, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    bool is = marks_find(&writer->before, name) ||
              g_hash_table_contains(writer->unit->names, name) ||
              g_hash_table_contains(writer->unit->names, lower);
    for (int i = 0; i < writer->drafts.count; i++)
        is |= g_ascii_strcasecmp(writer->drafts.items[i].name, name) == 0;
    return is;
}

/* After the routine and, where that says too little, after what the code computes. */
static const char *choose_name(const Writer *writer, const Piece *piece)
{
    Arena *arena = writer->arena;
    const Unit *unit = writer->unit;
    const Routine *routine = routine_of(unit, piece->span);
    const char *stem = last_word(arena, routine->symbol->name);
    int neighbours = g_ascii_strcasecmp(stem, "main") == 0;
    for (int i = 0; i < writer->pieces.list.count; i++)
        neighbours += routine_of(unit, writer->pieces.list.items[i].span) == routine;
    Result result = {.span = piece->span};
    stmt_walk(unit->as_read->routines.items[routine - unit->routines.items].body, find_result,
              &result);
    if (neighbours > 1 && result.array && !g_str_equal(result.array->name, "this"))
        stem = arena_printf(arena, "%s_%.12s", stem, last_word(arena, result.array->name));
    const bool is_upper = unit->rules.ignores_case && !strpbrk(stem, G_CSET_a_2_z);
    const char *base = arena_printf(arena, "%s_%s", stem, is_upper ? "TUNED" : "tuned"),
               *name = base;
    for (int number = 2; is_taken(writer, name); number++)
        name = arena_printf(arena, "%s_%d", base, number);
    return name;
}

static bool find_setting(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt_is_intrinsic(stmt, INTRINSIC_KEEP_MEMORY);
    return true;
}

static bool wants_routine(const Writer *writer, const Draft *draft)
{
    const Piece *piece = draft->piece;
    GString *comments = arena_string(writer->arena);
    marks_write(&writer->before.tokens,
                marks_indent(writer->arena, piece->span.source, piece->span.begin), draft->summary,
                comments);
    int growth = count_lines(comments->str) + 1 + count_lines(piece->text) -
                 count_lines(whole_lines(writer->arena, piece->lines));
    for (int i = 0; i < piece->additions.count; i++)
        growth += count_lines(piece->additions.items[i].text);
    bool is_setting = false;
    if (piece->site.stmt)
        stmt_walk(piece->site.stmt, find_setting, &is_setting);
    return writer->unit->language->extract && !writer->origin->stays_in_place && !is_setting &&
           (piece->has_copies || growth > MOST_GROWTH);
}

static void extract_all(Writer *writer)
{
    Extraction *all = ARENA_ARRAY(writer->arena, Extraction, writer->drafts.count);
    int count = 0, refused = writer->drafts.count;
    for (int i = 0; i < writer->drafts.count; i++) {
        Draft *draft = &writer->drafts.items[i];
        const Piece *piece = draft->piece;
        if (!wants_routine(writer, draft))
            continue;
        Extraction own = {draft->name, piece->site, .plain = piece->lines};
        own.why_not = !piece->site.stmt ? "it is all of a routine, or of several instances of one"
                      : piece->is_wide  ? "it shares its lines with other code"
                                        : extraction_obstacle(&own);
        draft->extraction = &all[own.why_not ? --refused : count++];
        *draft->extraction = own;
    }
    if (count > 0)
        writer->unit->language->extract(writer->unit, &writer->pieces.top, all, count);
}

static bool is_outlined(const Draft *draft)
{
    return draft->extraction && !draft->extraction->why_not;
}

/* A name or a FORMAT of Fortran's may stand in a routine only once. */
static bool can_repeat(const Tokens *file, Span lines)
{
    const TokenRange range = tokens_in(file, lines);
    for (int i = range.first; tokens_are_fortran(file) && i < range.end; i++)
        if (tokens_is(file, i, "format data namelist") ||
            (tokens_is(file, i, ":") && tokens_is(file, i - 2, "\n ;")))
            return false;
    return true;
}

/* A guard's fallback becomes the user's own lines, which can then be edited and taken back. */
static void write_in_place(const Writer *writer, Draft *draft)
{
    Arena *arena = writer->arena;
    const Tokens *file = &writer->before.tokens;
    const Piece *piece = draft->piece;
    const char *plain = whole_lines(arena, piece->lines), *before = NULL, *inner = NULL,
               *after = NULL;
    const char *indent = marks_indent(arena, file->source, piece->span.begin);
    GString *out = arena_string(arena);
    if (can_repeat(file, piece->lines) &&
        pieces_split_at_fallback(arena, piece, file, &before, &inner, &after)) {
        if (tokens_are_fortran(file) || !g_str_has_prefix(inner, indent) ||
            g_regex_match_simple("\\\\\\r?\\n|R\"", plain, G_REGEX_RAW, 0))
            inner = indent;
        marks_write(file, indent, draft->summary, out);
        g_string_append(out, before);
        marks_write(file, inner, MARK_PLAIN ". After an edit, run `whet refresh`.", out);
        g_string_append(out, splices_indent(arena, inner + strlen(indent), plain));
        marks_write(file, inner, REWRITTEN_END MARK_PLAIN, out);
        g_string_append(out, after);
    } else {
        marks_write(
            file, indent,
            piece->has_copies
                ? arena_printf(arena, "%s. Before an edit, run `whet revert`.", draft->summary)
                : draft->summary,
            out);
        g_string_append(out, piece->text);
        draft->record.original = plain;
        draft->record.has_copies = piece->has_copies;
    }
    marks_write(file, indent, arena_printf(arena, REWRITTEN_END "%s", draft->name), out);
    draft->in_place = out->str;
}

static void add_lines(const Writer *writer, LineSplice splice, const char *owners,
                      LineSplices *splices)
{
    Arena *arena = writer->arena;
    const Tokens *file = &writer->before.tokens;
    if (!splice.text)
        return;
    const char *indent = arena_strndup(arena, splice.text, strspn(splice.text, " \t"));
    const bool is_one =
        count_lines(splice.text) == 1 || (file->syntax == SYNTAX_C && !strpbrk(splice.text, "#{") &&
                                          strchr(splice.text, ';') == strrchr(splice.text, ';'));
    GString *out = arena_string(arena);
    if (!is_one)
        marks_write(file, indent, arena_printf(arena, REWRITTEN_START MARK_LINES "%s", owners),
                    out);
    g_string_append(out, splice.text);
    if (is_one)
        marks_write_behind(file, arena_printf(arena, REWRITTEN_ADDED "%s", owners), out);
    else
        marks_write(file, indent, REWRITTEN_END "lines", out);
    splice.text = out->str;
    VECTOR_PUSH(arena, splices, splice);
}

/* The hunks that need a CONTAINS at this place; for a place below 0, all. */
static const char *owners_of(const Writer *writer, int contains)
{
    GString *names = arena_string(writer->arena);
    for (int i = 0; i < writer->drafts.count; i++) {
        const Draft *draft = &writer->drafts.items[i];
        if (contains < 0 || (is_outlined(draft) && draft->extraction->contains.text &&
                             draft->extraction->contains.begin == contains))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", draft->name);
    }
    return names->str;
}

/* The text under the same #if branches as some code is, as far as its routine opens them. */
static const char *under_conditions(const Writer *writer, const Extraction *own, const char *text)
{
    Arena *arena = writer->arena;
    const Tokens *file = &writer->before.tokens;
    const TokenRange before = {tokens_at(file, own->site.routine->span.begin),
                               tokens_at(file, own->plain.begin)};
    StringList open = {0};
    for (int at = before.first; text && at < before.end; at++) {
        if (!file->list.items[at].is_directive || !tokens_is(file, at, "#"))
            continue;
        const int end = tokens_find(file, (TokenRange){at, file->list.count}, "\n");
        const char *line =
            whole_lines(arena, marks_lines((Span){file->source, file->list.items[at].begin,
                                                  file->list.items[end].begin}));
        if (tokens_is(file, at + 1, "if ifdef ifndef"))
            VECTOR_PUSH(arena, &open, line);
        else if (open.count && tokens_is(file, at + 1, "elif else"))
            open.items[open.count - 1] =
                arena_printf(arena, "%s%s", open.items[open.count - 1], line);
        else if (open.count && tokens_is(file, at + 1, "endif"))
            open.count--;
    }
    while (open.count > 0)
        text = arena_printf(arena, "%s%s#endif%s", open.items[--open.count], text,
                            source_newline(file->source));
    return text;
}

static void add_outlined(const Writer *writer, const Draft *draft, LineSplices *splices)
{
    Arena *arena = writer->arena;
    const Tokens *file = &writer->before.tokens;
    const Extraction *own = draft->extraction;
    const char *end = arena_printf(arena, REWRITTEN_END "%s", draft->name);
    LineSplice declaration = own->declaration;
    declaration.text = under_conditions(writer, own, declaration.text);
    add_lines(writer, declaration, draft->name, splices);
    const char *owners = owners_of(writer, own->contains.begin);
    if (own->contains.text && strcspn(owners, ",") == strlen(draft->name) &&
        g_str_has_prefix(owners, draft->name))
        add_lines(writer, own->contains, owners, splices);
    GString *place = arena_string(arena), *routine = arena_string(arena);
    marks_write(
        file, arena_strndup(arena, own->test, strspn(own->test, " \t")),
        arena_printf(arena, "%s" MARK_STANDS_IN " After an edit, run `whet refresh`.", draft->name),
        place);
    g_string_append_printf(place, "%s%s%s", own->test, whole_lines(arena, own->plain), own->close);
    marks_write_behind(file, end, place);
    VECTOR_PUSH(arena, splices, (LineSplice){own->plain.begin, own->plain.end, .text = place->str});
    const char *text = own->routine.text;
    marks_write_record(arena, file, arena_strndup(arena, text, strspn(text, " \t")),
                       arena_printf(arena, REWRITTEN_START "%s: %s", draft->name, draft->summary),
                       &draft->record, routine);
    const char *whole = under_conditions(writer, own, text);
    g_string_append(routine, whole);
    if (whole == text)
        marks_write_behind(file, end, routine);
    else
        marks_write(file, "", end, routine);
    VECTOR_PUSH(arena, splices,
                (LineSplice){own->routine.begin, own->routine.end, .text = routine->str});
}

static const Source *assemble(const Writer *writer)
{
    Arena *arena = writer->arena;
    const Source *source = writer->unit->source;
    LineSplices splices = {0};
    for (int i = 0; i < writer->pieces.top.count; i++)
        add_lines(writer, writer->pieces.top.items[i], owners_of(writer, -1), &splices);
    for (int i = 0; i < writer->drafts.count; i++) {
        const Draft *draft = &writer->drafts.items[i];
        const Piece *piece = draft->piece;
        if (is_outlined(draft)) {
            add_outlined(writer, draft, &splices);
            continue;
        }
        for (int k = 0; k < piece->additions.count; k++)
            add_lines(writer, piece->additions.items[k], draft->name, &splices);
        VECTOR_PUSH(arena, &splices,
                    (LineSplice){piece->lines.begin, piece->lines.end, .text = draft->in_place});
        GString *record = arena_string(arena);
        marks_write_record(
            arena, &writer->before.tokens, "",
            arena_printf(arena, MARK_RECORD "%s, for `whet check` and `whet revert`", draft->name),
            &draft->record, record);
        VECTOR_PUSH(arena, &splices, (LineSplice){source->size, source->size, .text = record->str});
    }
    return splices_apply(arena, source, &splices);
}

/* `path` as seen from a folder. Both are absolute. */
static const char *path_from(Arena *arena, const char *folder, const char *path)
{
    GString *up = arena_string(arena);
    const char *rest = NULL;
    for (; !(rest = path_inside(folder, path)); folder = path_folder(arena, folder))
        g_string_append(up, "../");
    if (up->len && g_str_equal(rest, "."))
        return g_string_truncate(up, up->len - 1)->str;
    return g_string_append(up, rest)->str;
}

static const char *real_path(Arena *arena, const char *folder, const char *path)
{
    path = path_absolute(arena, NULL, folder ? path_join(arena, folder, path) : path);
    const char *real = path_real(arena, path);
    return real ? real : path;
}

/* The program's other files, from the file's own folder. A header outside the user's folders is a
 * library's, and lies elsewhere on another machine. */
static StringList other_files(const Writer *writer, Library *library)
{
    Arena *arena = writer->arena;
    const PatchOrigin *origin = writer->origin;
    const char *own = real_path(arena, NULL, origin->path);
    StringList paths = {0}, folders = {0}, relative = {0};
    VECTOR_PUSH(arena, &paths, own);
    for (int i = 0; i < origin->others.count; i++)
        VECTOR_PUSH(arena, &paths, real_path(arena, NULL, origin->others.items[i]));
    const StringList beside =
        writer->unit->rules.arrays_grow ? folder_list(arena, writer->folder) : (StringList){0};
    for (int i = 0; i < beside.count; i++)
        if (g_str_has_suffix(beside.items[i], ".m"))
            VECTOR_PUSH(arena, &paths, path_join(arena, writer->folder, beside.items[i]));
    const StringList *flags = &origin->reading->flags;
    for (int i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (flag[0] != '-' || flag[1] != 'I')
            continue;
        const char *folder = flag[2] || i + 1 == flags->count ? flag + 2 : flags->items[i + 1];
        if (!g_regex_match_simple("^/(usr|opt)/|/(spack|conda|envs)\\b", folder, 0, 0))
            VECTOR_PUSH(arena, &folders, real_path(arena, origin->reading->directory, folder));
    }
    digest_add_included(library, &folders, &paths);
    GHashTable *seen = arena_string_table(arena);
    for (int i = 0; i < paths.count; i++)
        if (g_hash_table_add(seen, (void *)paths.items[i]) && i > 0)
            VECTOR_PUSH(arena, &relative, path_from(arena, writer->folder, paths.items[i]));
    return relative;
}

static void note_new_files(const Writer *writer, Draft *draft)
{
    Arena *arena = writer->arena;
    NewSources sources = {0};
    sources_add(arena, draft->piece->alone, real_path(arena, NULL, writer->origin->path), &sources);
    for (int i = 0; i < sources.count; i++)
        if (sources.items[i].is_function)
            VECTOR_PUSH(arena, &draft->record.added,
                        (UsedFile){path_from(arena, writer->folder, sources.items[i].path),
                                   digest_of_text(arena, sources.items[i].text)});
}

/* The digests are taken as `whet check` takes them. Returns false if it could not. */
static bool fill_records(Writer *writer)
{
    Arena *arena = writer->arena;
    const PatchMarks marks = marks_scan(arena, assemble(writer));
    if (marks.damage || marks.hunks.count != writer->before.hunks.count + writer->drafts.count)
        return false;
    Library *library = digest_library(arena);
    const StringList others = other_files(writer, library);
    for (int i = 0; i < writer->drafts.count; i++) {
        Draft *draft = &writer->drafts.items[i];
        Hunk *hunk = (Hunk *)marks_find(&marks, draft->name);
        if (!hunk || !hunk->place.source)
            return false;
        draft->record.tuned = hunk->record.tuned = digest_of_tuned(arena, &marks, hunk);
    }
    for (int i = 0; i < writer->drafts.count; i++) {
        Draft *draft = &writer->drafts.items[i];
        digest_sources(library, &marks, marks_find(&marks, draft->name), writer->folder, &others,
                       &draft->record);
        note_new_files(writer, draft);
    }
    return true;
}

static bool reverts_exactly(const Writer *writer, const Source *patched)
{
    const PatchMarks marks = marks_scan(writer->arena, patched);
    bool *is_new = ARENA_ARRAY(writer->arena, bool, marks.hunks.count);
    for (int i = 0; i < marks.hunks.count; i++)
        is_new[i] = !marks_find(&writer->before, marks.hunks.items[i].name);
    return !marks.damage &&
           g_str_equal(revert_hunks(writer->arena, &marks, is_new, false).source->text,
                       writer->unit->source->text);
}

static void add_draft(Writer *writer, const Piece *piece, const PatchRegions *regions)
{
    Arena *arena = writer->arena;
    const PatchOrigin *origin = writer->origin;
    PassLog log = {0};
    for (int i = 0; i <= regions->count; i++) {
        const PassLog *own = i < regions->count ? regions->items[i].log : origin->log;
        for (int k = 0; own && k < own->events.count; k++)
            VECTOR_PUSH(arena, &log.events, own->events.items[k]);
    }
    const char *summary = pass_log_summary(arena, &log, piece->span);
    const char *wish = piece->region < 0 ? NULL : regions->items[piece->region].name;
    const Draft draft = {piece, wish && !is_taken(writer, wish) ? wish : choose_name(writer, piece),
                         summary ? summary : "rewrote this code",
                         .record = {pass_log_steps(arena, &log, piece->span), origin->options,
                                    path_from(arena, writer->folder, real_path(arena, NULL, ".")),
                                    .plain = "0", .context = "0", .tuned = "0"}};
    VECTOR_PUSH(arena, &writer->drafts, draft);
    if (!origin->options)
        writer->drafts.items[writer->drafts.count - 1].record.root = NULL;
}

Patch patch_write(Arena *arena, const Unit *unit, const PatchRegions *regions,
                  const PatchOrigin *origin)
{
    Patch patch = {.text = language_print(arena, unit)->str};
    if (!unit_is_changed(unit))
        return patch;
    Writer writer = {arena, unit, origin, path_folder(arena, real_path(arena, NULL, origin->path)),
                     .before = marks_scan(arena, unit->source)};
    writer.pieces = pieces_find(arena, unit, &writer.before.tokens, regions);
    for (int i = 0; i < writer.pieces.list.count; i++)
        add_draft(&writer, &writer.pieces.list.items[i], regions);
    extract_all(&writer);
    for (int i = 0; i < writer.drafts.count; i++)
        if (!is_outlined(&writer.drafts.items[i]))
            write_in_place(&writer, &writer.drafts.items[i]);
    const Source *patched = fill_records(&writer) ? assemble(&writer) : NULL;
    if (!patched || !reverts_exactly(&writer, patched))
        return patch;
    patch.text = patched->text;
    for (int i = 0; i < writer.drafts.count; i++) {
        const Draft *draft = &writer.drafts.items[i];
        VECTOR_PUSH(arena, &patch.hunks,
                    (PatchHunk){draft->name, draft->piece->span,
                                draft->extraction ? draft->extraction->why_not : NULL,
                                is_outlined(draft)});
    }
    return patch;
}

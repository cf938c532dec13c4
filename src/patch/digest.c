/* Digests of what tuned code was made from.
 *
 * Tuned code names the user's constants instead of folding them, so their values are left out: a
 * new `#define N` needs no refresh. What comes from another source file is copied, and counts. */
#include "patch/digest.h"

#include "base/files.h"
#include "patch/definitions.h"
#include "patch/revert.h"

#include <string.h>

enum { DIGITS = 8 };

struct Library {
    Arena *arena;
    GHashTable *files; /* a FileIndex by path; NULL if it cannot be read */
};

/* A file, and the text that its digest is of. */
typedef struct {
    const FileIndex *index;
    GString *text;
    bool is_header;
} Part;

typedef struct {
    const char *name;
    int from;          /* the part that names it */
    bool is_copied;    /* it was reached through another source file */
    bool only_routine; /* else it would be a member or a local variable */
} Wanted;

typedef struct {
    Arena *arena;
    VECTOR(Part) parts; /* the first is the patched file */
    VECTOR(Wanted) wanted;
    GHashTable *seen;   /* of those, and of definitions */
    GHashTable *locals; /* the names that the routine declares */
} Search;

Library *digest_library(Arena *arena)
{
    return arena_copy(arena, &(Library){arena, arena_string_table(arena)}, sizeof(Library));
}

static const FileIndex *library_file(Library *library, const char *path)
{
    Arena *arena = library->arena;
    path = path_absolute(arena, NULL, path);
    if (!g_hash_table_contains(library->files, path)) {
        const char *problem = NULL;
        const Source *source = source_load(arena, path, &problem);
        g_hash_table_insert(library->files, (void *)path,
                            source ? definitions_index(arena, revert_all(arena, source)) : NULL);
    }
    return g_hash_table_lookup(library->files, path);
}

const char *digest_of_text(Arena *arena, const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\r", "", 0);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, plain->str, -1);
    return arena_strndup(arena, digest, DIGITS);
}

/* From token `masked` on, a number keeps only what tells its type. */
static void append_tokens(GString *out, const Tokens *tokens, TokenRange range, int masked)
{
    for (int i = range.first; i < MIN(range.end, tokens->list.count); i++) {
        const Token *token = &tokens->list.items[i];
        for (const char *at = token->text; *at; at++)
            if (i < masked || token->kind != TOKEN_NUMBER || !g_ascii_isdigit(*at))
                g_string_append_c(out, *at);
        g_string_append_c(out, ' ');
    }
}

const char *digest_of_tuned(Arena *arena, const PatchMarks *marks, const Hunk *hunk)
{
    const Span code = hunk->is_outlined ? hunk->fields : hunk->place;
    const Span hole =
        !hunk->is_outlined && hunk->plain.source ? hunk->plain : (Span){NULL, code.end, code.end};
    const Tokens *tokens = &marks->tokens;
    GString *text = arena_string(arena);
    append_tokens(text, tokens, tokens_in(tokens, (Span){NULL, code.begin, hole.begin}), G_MAXINT);
    append_tokens(text, tokens, tokens_in(tokens, (Span){NULL, hole.end, code.end}), G_MAXINT);
    return digest_of_text(arena, text->str);
}

const char *digest_of_plain(Arena *arena, const PatchMarks *marks, const Hunk *hunk)
{
    GString *text = arena_string(arena);
    append_tokens(text, &marks->tokens, tokens_in(&marks->tokens, hunk->plain), G_MAXINT);
    return digest_of_text(arena, text->str);
}

static void want_names(Search *search, const Tokens *tokens, TokenRange range, Wanted like)
{
    for (int i = range.first; i < range.end; i++) {
        if (!tokens_is_name(tokens, i))
            continue;
        like.name = tokens_text(tokens, i);
        like.only_routine = tokens_is(tokens, i - 1, tokens->syntax == SYNTAX_C ? ". ->" : "%");
        if (g_hash_table_add(search->seen,
                             arena_printf(search->arena, "%s %d %d %d", like.name, like.from,
                                          like.is_copied, like.only_routine)))
            VECTOR_PUSH(search->arena, &search->wanted, like);
    }
}

static void take(Search *search, const Definition *definition, Wanted like)
{
    const Part *part = &search->parts.items[like.from];
    const Tokens *tokens = &part->index->tokens;
    const bool is_source = like.from > 0 && !part->is_header;
    like.is_copied |= is_source && (definition->is_routine || tokens->syntax == SYNTAX_C);
    if (!g_hash_table_add(search->seen, arena_printf(search->arena, "%d %d %d", like.from,
                                                     definition->rest.first, like.is_copied)))
        return;
    append_tokens(part->text, tokens, definition->head, G_MAXINT);
    append_tokens(part->text, tokens, definition->rest,
                  like.is_copied ? G_MAXINT : definition->value);
    want_names(search, tokens, definition->head, like);
    want_names(search, tokens, definition->rest, like);
}

/* The names of the routine's own code are the first `own` that are wanted. */
static void follow_names(Search *search, int own, TokenRange plain)
{
    for (int i = 0; i < search->wanted.count; i++) {
        const Wanted wanted = search->wanted.items[i];
        const bool is_local = i < own && g_hash_table_contains(search->locals, wanted.name);
        for (int k = 0; k < search->parts.count; k++) {
            const Part *part = &search->parts.items[k];
            const Definitions *found = definitions_of(part->index, wanted.name);
            const bool sees_all = k == wanted.from || part->is_header ||
                                  (search->parts.items[wanted.from].is_header && k == 0);
            for (int d = 0; found && d < found->count; d++) {
                const Definition *definition = &found->items[d];
                const bool holds_plain = k == 0 && definition->rest.first <= plain.first &&
                                         plain.end <= definition->rest.end;
                if ((sees_all || !definition->is_private) && !holds_plain &&
                    (definition->is_routine || !(wanted.only_routine || is_local)))
                    take(search, definition, (Wanted){.from = k, .is_copied = wanted.is_copied});
            }
        }
    }
}

static bool is_wanted(const Search *search, const char *name)
{
    for (int i = 0; i < search->wanted.count; i++)
        if (g_str_equal(search->wanted.items[i].name, name))
            return true;
    return false;
}

/* The routine around the plain code. */
typedef struct {
    const FileIndex *index;
    TokenRange head;
    TokenRanges before, after; /* its other statements */
} Around;

static Around around_of(const FileIndex *index, TokenRange plain)
{
    Definition routine = {.rest = {0, index->tokens.list.count}};
    for (int i = 0; i < index->routines.count; i++) {
        const Definition *own = &index->routines.items[i];
        if (own->head.first <= plain.first && plain.first < own->rest.end)
            routine = *own;
    }
    return (Around){index, routine.head,
                    definitions_statements(index, (TokenRange){routine.rest.first, plain.first}),
                    definitions_statements(index, (TokenRange){plain.end, routine.rest.end})};
}

static void note_locals(Search *search, const Around *around)
{
    const Tokens *tokens = &around->index->tokens;
    for (int i = around->head.first; i < around->head.end; i++)
        if (tokens_is_name(tokens, i) && tokens_is(tokens, i + 1, ", ) [ ]") &&
            !tokens_is(tokens, i - 1, tokens->syntax == SYNTAX_C ? "[ ( , + - /" : ""))
            g_hash_table_add(search->locals, (void *)tokens_text(tokens, i));
}

/* A routine that whet adds repeats a Fortran routine's constants, but not a main program's. */
static void take_declarations(Search *search, const Around *around, TokenRange statement)
{
    const Tokens *tokens = &around->index->tokens;
    const bool is_copied =
        tokens_are_fortran(tokens) && !tokens_is(tokens, around->head.first, "program");
    const Declarators declared = tokens_declarators(search->arena, tokens, statement);
    for (int i = 0; i < declared.count; i++) {
        const char *name = tokens_text(tokens, declared.items[i].name);
        Definition definition = definitions_declared(tokens, &declared.items[i]);
        definition.value = is_copied ? definition.rest.end : definition.value;
        if (!is_wanted(search, name))
            continue;
        if (!tokens_is(tokens, statement.first, "use"))
            g_hash_table_add(search->locals, (void *)name);
        take(search, &definition, (Wanted){0});
    }
    const int first = statement.first;
    const bool defines_function = tokens_are_fortran(tokens) && tokens_is(tokens, first + 1, "(") &&
                                  tokens_is(tokens, tokens_skip(tokens, first + 1), "=");
    const bool sets = tokens_is(tokens, first + 1, tokens_are_fortran(tokens) ? "=>" : "=");
    /* An assignment to an element looks like a statement function, whose name has no bounds. */
    const bool has_bounds = g_hash_table_contains(
        search->seen, arena_printf(search->arena, "(%s", tokens_text(tokens, first)));
    if (((sets || (defines_function && !has_bounds)) &&
         is_wanted(search, tokens_text(tokens, first))) ||
        tokens_is(tokens, first, "implicit equivalence include typedef enum"))
        take(search, &(Definition){.rest = statement, .value = sets ? first : statement.end},
             (Wanted){0});
}

static void note_arrays(Search *search, const Around *around)
{
    const Tokens *tokens = &around->index->tokens;
    for (int i = 0; i < around->before.count; i++) {
        const Declarators all = tokens_declarators(search->arena, tokens, around->before.items[i]);
        for (int k = 0; k < all.count; k++)
            if (tokens_is(tokens, all.items[k].name + 1, "(") ||
                tokens_find(tokens, all.items[k].type, "dimension") >= 0)
                g_hash_table_add(
                    search->seen,
                    arena_printf(search->arena, "(%s", tokens_text(tokens, all.items[k].name)));
    }
}

/* Whether the name at a token is assigned to, as a whole or in part. */
static bool is_assigned(const Tokens *tokens, int at)
{
    at++;
    while (tokens_is(tokens, at, "[ ("))
        at = tokens_skip(tokens, at);
    return tokens_is(tokens, at, "=") ||
           (tokens_is(tokens, at, "+ - * & |") && tokens_is(tokens, at + 1, "=")) ||
           tokens_is(tokens, at, "/=") ||
           (tokens_is(tokens, at, "+") && tokens_is(tokens, at + 1, "+"));
}

/* Whether the next statement to name a variable after the plain code does more than set it. */
static bool is_read_later(Arena *arena, const Around *around, const char *name)
{
    const Tokens *tokens = &around->index->tokens;
    const TokenRanges *lists[] = {&around->after, &around->before};
    const bool repeats =
        definitions_open(around->index, &around->before).count > (tokens->syntax == SYNTAX_C);
    for (int list = 0; list <= repeats; list++)
        for (int i = 0; i < lists[list]->count; i++) {
            const TokenRange statement = lists[list]->items[i];
            const int at = tokens_find(tokens, statement, name);
            if (at < 0 || (list == 1 && tokens_declarators(arena, tokens, statement).count))
                continue;
            const bool is_loop = tokens_find(tokens, statement, "for do") >= 0;
            return !tokens_is(tokens, at + 1, "=") ||
                   (!is_loop &&
                    tokens_find(tokens, (TokenRange){at + 1, statement.end}, name) >= 0);
        }
    return false;
}

/* Tuned code need not leave the last value in a variable that nothing reads. */
static void take_liveness(Search *search, const Around *around, const Tokens *tokens,
                          TokenRange plain)
{
    for (int i = plain.first; i < plain.end; i++) {
        const char *name = tokens_text(tokens, i);
        const bool is_own = tokens->syntax != SYNTAX_C
                                ? !definitions_of(around->index, name) ||
                                      g_hash_table_contains(search->locals, name)
                                : g_hash_table_contains(search->locals, name);
        if (tokens_is_name(tokens, i) && is_assigned(tokens, i) && is_own &&
            (tokens_find(&around->index->tokens, around->head, name) < 0 ||
             (tokens->syntax == SYNTAX_C && !tokens_is(tokens, i + 1, "[ ("))))
            g_string_append_c(search->parts.items[0].text,
                              is_read_later(search->arena, around, name) ? 'r' : '-');
    }
}

static void take_routine(Search *search, const Around *around)
{
    note_locals(search, around);
    note_arrays(search, around);
    const Tokens *tokens = &around->index->tokens;
    const TokenRanges open = definitions_open(around->index, &around->before);
    for (int i = 0; i < open.count; i++)
        append_tokens(search->parts.items[0].text, tokens, open.items[i], G_MAXINT);
    /* A declaration's names are declared above it. */
    for (int i = around->before.count - 1; i >= 0; i--)
        take_declarations(search, around, around->before.items[i]);
    take(search, &(Definition){.rest = around->head, .value = G_MAXINT}, (Wanted){0});
}

static bool is_header(const char *path)
{
    return g_regex_match_simple("(?i)\\.(h|hh|hpp|hxx|inc|inl|tpp|fh|fi)$", path, G_REGEX_RAW, 0);
}

void digest_sources(Library *library, const PatchMarks *marks, const Hunk *hunk, const char *folder,
                    const StringList *paths, HunkRecord *record)
{
    Arena *arena = library->arena;
    const Reverted reverted = revert_hunks(arena, marks, NULL, false);
    const FileIndex *own = definitions_index(arena, reverted.source);
    Search search = {arena, .seen = arena_string_table(arena), .locals = arena_string_table(arena)};
    VECTOR_PUSH(arena, &search.parts, (Part){own, .text = arena_string(arena)});
    StringList read = {0};
    for (int i = 0; i < paths->count; i++) {
        const FileIndex *index = library_file(library, path_join(arena, folder, paths->items[i]));
        if (!index)
            continue;
        VECTOR_PUSH(arena, &search.parts,
                    (Part){index, arena_string(arena), is_header(paths->items[i])});
        VECTOR_PUSH(arena, &read, paths->items[i]);
    }
    const TokenRange place = tokens_in(&own->tokens, reverted.plain[hunk - marks->hunks.items]);
    Tokens tokens = own->tokens;
    TokenRange plain = place;
    if (!hunk->plain.source) { /* the names of the original count, whatever stands there now */
        const char *original = hunk->record.original;
        tokens = tokens_scan(
            arena, source_new(arena, reverted.source->path, original, (int)strlen(original)));
        plain = (TokenRange){0, tokens.list.count};
    }
    GString *text = arena_string(arena);
    append_tokens(text, &tokens, plain, G_MAXINT);
    want_names(&search, &tokens, plain, (Wanted){0});
    const Around around = around_of(own, place);
    take_routine(&search, &around);
    take_liveness(&search, &around, &tokens, plain);
    follow_names(&search, search.wanted.count, place);
    record->plain =
        hunk->plain.source ? digest_of_plain(arena, marks, hunk) : digest_of_text(arena, text->str);
    record->context = digest_of_text(arena, search.parts.items[0].text->str);
    record->used = (UsedFiles){0};
    for (int i = 0; i < read.count; i++) {
        const GString *taken = search.parts.items[i + 1].text;
        if (taken->len)
            VECTOR_PUSH(arena, &record->used,
                        (UsedFile){read.items[i], digest_of_text(arena, taken->str)});
    }
}

static void add_path(Arena *arena, const char *path, StringList *paths)
{
    for (int i = 0; i < paths->count; i++)
        if (g_str_equal(paths->items[i], path))
            return;
    VECTOR_PUSH(arena, paths, path);
}

void digest_add_included(Library *library, const StringList *folders, StringList *paths)
{
    Arena *arena = library->arena;
    for (int i = 0; i < paths->count; i++) {
        const FileIndex *index = library_file(library, paths->items[i]);
        for (int at = 0; index && at + 1 < index->tokens.list.count; at++) {
            if (!tokens_is(&index->tokens, at, "include"))
                continue;
            const char *text = index->tokens.source->text + index->tokens.list.items[at + 1].begin;
            if (!strchr("\"'<", *text))
                continue;
            const char *name = arena_strndup(arena, text + 1, strcspn(text + 1, "\"'>\n"));
            for (int k = -1; k < folders->count; k++) {
                const char *path = path_absolute(
                    arena, NULL,
                    path_join(arena,
                              k < 0 ? path_folder(arena, paths->items[i]) : folders->items[k],
                              name));
                if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                    add_path(arena, path, paths);
                    break;
                }
            }
        }
    }
}

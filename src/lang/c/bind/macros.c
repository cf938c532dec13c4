/* Finds what each call of a macro means: the definitions that it leads to at that place, in this
 * build and, as far as the file shows, in others. */
#include "lang/c/bind/bindings.h"

#include <string.h>

enum { DEEPEST_EXPANSION = 8, LONGEST_EXPANSION = 200 };

typedef struct {
    CXCursor cursor;
    StringList body; /* read at its first use */
    bool is_read, may_vary;
} Definition;

typedef struct {
    Bindings *bindings;
    const Clang *clang;
    GHashTable *definitions; /* by name: the latest */
    GHashTable *skipped;     /* by name: how often an #if has skipped a #define or #undef of it */
    GHashTable *known;       /* by name: the Entity, until a macro changes */
    GHashTable *placed;      /* the set of names whose meaning goes with their place */
    int counter;
} MacroScan;

static const char *key_of(Arena *arena, const char *name, const StringList *body)
{
    GString *key = g_string_append(g_string_append(arena_string(arena), "#define "), name);
    for (int i = 0; i < body->count; i++)
        g_string_append_printf(key, " %s", body->items[i]);
    return key->str;
}

void bindings_intend_macro(Bindings *bindings, const void *key, const char *name,
                           const StringList *body)
{
    if (!bindings)
        return;
    Arena *arena = bindings->arena;
    const Entity entity = {arena_strdup(arena, name), key_of(arena, name, body), .offset = -1,
                           .is_macro = true};
    g_hash_table_insert(bindings->intended, (void *)key, arena_copy(arena, &entity, sizeof entity));
}

/* The compiler's own macros are the same in all files. */
static bool may_vary(const Clang *clang, CXCursor definition, const char *name)
{
    if (g_str_has_prefix(name, "__") || libclang_is_system(clang, definition))
        return false;
    return bindings_may_vary(clang, definition) ||
           libclang_file_matches(clang, clang->getCursorLocation(definition),
                                 arena_printf(clang->arena, "#\\s*undef\\s+\\Q%s\\E\\b", name));
}

/* Its parameters count as part of its body. */
static StringList body_of(const MacroScan *scan, const char *name)
{
    Definition *definition = g_hash_table_lookup(scan->definitions, name);
    if (definition && !definition->is_read) {
        StringList words =
            libclang_words(scan->clang, scan->clang->getCursorExtent(definition->cursor));
        if (words.count)
            definition->body = (StringList){words.items + 1, words.count - 1, 0};
        definition->is_read = true;
        definition->may_vary = may_vary(scan->clang, definition->cursor, name);
    }
    return definition ? definition->body : (StringList){0};
}

static void follow(MacroScan *scan, const char *name, GHashTable *seen, Entity *entity,
                   GString *nested)
{
    if (!g_hash_table_add(seen, (void *)name))
        return;
    const int skips = GPOINTER_TO_INT(g_hash_table_lookup(scan->skipped, name));
    const StringList body = body_of(scan, name);
    const Definition *definition = g_hash_table_lookup(scan->definitions, name);
    if (definition ? definition->may_vary ||
                         (skips && !libclang_is_system(scan->clang, definition->cursor))
                   : skips > 0)
        VECTOR_PUSH(scan->bindings->arena, &entity->varying,
                    arena_strdup(scan->bindings->arena, name));
    entity->is_placed |= g_hash_table_contains(scan->placed, name);
    if (g_str_equal(name, "__COUNTER__"))
        g_string_append_printf(nested, "%d\n", scan->counter++);
    if (skips || g_hash_table_contains(scan->definitions, name))
        g_string_append_printf(nested, "%d %s\n", skips, key_of(scan->clang->arena, name, &body));
    for (int i = 0; i < body.count; i++)
        follow(scan, body.items[i], seen, entity, nested);
}

/* Appends what a word expands to. False unless that is numbers and operators alone. */
static bool expand(const MacroScan *scan, const char *word, int depth, GString *out)
{
    const Definition *definition = g_hash_table_lookup(scan->definitions, word);
    if (!definition) {
        g_string_append_printf(out, "%s%s", out->len ? " " : "", word);
        return !g_ascii_isalpha(*word) && *word != '_' && *word != '#';
    }
    const StringList body = body_of(scan, word);
    bool is_plain =
        depth < DEEPEST_EXPANSION && !scan->clang->Cursor_isMacroFunctionLike(definition->cursor);
    for (int i = 0; is_plain && i < body.count; i++)
        is_plain = out->len < LONGEST_EXPANSION && expand(scan, body.items[i], depth + 1, out);
    return is_plain;
}

static const Entity *entity_of(MacroScan *scan, const char *name)
{
    Arena *arena = scan->bindings->arena;
    Entity *entity = g_hash_table_lookup(scan->known, name);
    if (entity)
        return entity;
    const StringList body = body_of(scan, name);
    const int counter = scan->counter;
    GString *nested = arena_string(arena);
    entity = ARENA_NEW(arena, Entity);
    *entity = (Entity){arena_strdup(arena, name), key_of(arena, name, &body), .offset = -1,
                       .is_macro = true};
    follow(scan, name, arena_string_table(scan->clang->arena), entity, nested);
    entity->nested = nested->str;
    g_autoptr(GString) expansion = g_string_new(NULL);
    if (expand(scan, name, 0, expansion))
        entity->expansion = arena_printf(
            arena, *expansion->str == '-' || *expansion->str == '+' ? " %s" : "%s", expansion->str);
    if (scan->counter == counter)
        g_hash_table_insert(scan->known, (void *)name, entity);
    return entity;
}

static void note_skipped(const MacroScan *scan, CXSourceRange range)
{
    const StringList words = libclang_words(scan->clang, range);
    for (int i = 2; i < words.count; i++) {
        if (!g_str_equal(words.items[i - 2], "#") || !(g_str_equal(words.items[i - 1], "define") ||
                                                       g_str_equal(words.items[i - 1], "undef")))
            continue;
        const int skips = GPOINTER_TO_INT(g_hash_table_lookup(scan->skipped, words.items[i]));
        g_hash_table_insert(scan->skipped, (void *)words.items[i], GINT_TO_POINTER(skips + 1));
        g_hash_table_remove_all(scan->known);
    }
}

/* Clang keeps no record of what a macro is after pop_macro("NAME"). */
static void note_popped(const MacroScan *scan)
{
    static const char pop[] = "pop_macro";
    const Clang *clang = scan->clang;
    const char *text = clang->getFileContents(clang->unit, clang->file, NULL);
    while (text && (text = strstr(text, pop))) {
        text += strlen(pop);
        text += strspn(text, " \t(\\\"");
        g_hash_table_add(scan->placed, arena_strndup(clang->arena, text, strcspn(text, "\\\"\n")));
    }
}

void bindings_scan_macros(Bindings *bindings, const Clang *clang, const CursorList *top)
{
    Arena *arena = clang->arena;
    MacroScan scan = {bindings,
                      clang,
                      arena_string_table(arena),
                      arena_string_table(arena),
                      .known = arena_string_table(arena),
                      .placed = arena_string_table(arena)};
    g_hash_table_add(scan.placed, (void *)"__LINE__");
    CXSourceRangeList *skipped = clang->getSkippedRanges(clang->unit, clang->file);
    unsigned passed = 0;
    note_popped(&scan);
    for (int i = 0; i < top->count; i++) {
        const CXCursor cursor = top->items[i];
        if (cursor.kind == CXCursor_MacroDefinition) {
            g_hash_table_insert(
                scan.definitions, (void *)libclang_name(clang, cursor),
                arena_copy(arena, &(Definition){.cursor = cursor}, sizeof(Definition)));
            g_hash_table_remove_all(scan.known);
        }
        const int offset = cursor.kind == CXCursor_MacroExpansion
                               ? libclang_expansion_offset(clang, clang->getCursorLocation(cursor))
                               : -1;
        if (offset < 0)
            continue;
        while (passed < skipped->count &&
               libclang_expansion_offset(clang, clang->getRangeEnd(skipped->ranges[passed])) <
                   offset)
            note_skipped(&scan, skipped->ranges[passed++]);
        const NameUse use = {offset, entity_of(&scan, libclang_name(clang, cursor)), NULL};
        VECTOR_PUSH(bindings->arena, &bindings->names, use);
    }
    clang->disposeSourceRangeList(skipped);
}

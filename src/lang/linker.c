/* Follows calls into other files, and reads only those files that may define a callee. */
#include "lang/linker.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "il/program.h"

#include <string.h>

typedef struct {
    CompiledFile file;
    const char *text; /* NULL until it is searched */
    const Unit *unit; /* NULL until it is read, and if it cannot be */
    bool is_tried;
} Other;

typedef struct {
    Arena *arena;
    Program *program;
    VECTOR(Other *) compiled;
    GHashTable *headers; /* by includer and path */
    GHashTable *by_unit;
} Linker;

/* A name, and its arguments in balanced parentheses. */
#define CALL_PATTERN "\\b%s\\s*(\\((?:[^()]++|(?1))*+\\))"

bool linker_text_defines(const char *text, const char *name)
{
    if (!strstr(text, name))
        return false;
    g_autofree char *word = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf(CALL_PATTERN "[\\s\\w]*\\{|#\\s*define\\s+%s\\b", word, word);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void note_unit(Linker *linker, Other *other, const Unit *unit)
{
    other->unit = unit->as_read;
    g_hash_table_insert(linker->by_unit, (void *)other->unit, other);
}

static bool can_read(Linker *linker, Other *other)
{
    Unit *unit = other->is_tried ? NULL
                                 : language_read(linker->arena, other->file.path,
                                                 other->file.options, &(Diag){0});
    other->is_tried = true;
    if (unit) {
        /* What another file states is not relied on, since no report would list it. */
        unit->facts.count = 0;
        program_add(linker->program, unit);
        note_unit(linker, other, unit);
    }
    return other->unit != NULL;
}

/* A C++ name may be qualified, and a Fortran one may have been renamed by a USE. */
static const char *own_name(const Unit *caller, const Symbol *callee)
{
    const char *name = caller->rules.ignores_case ? callee->link_name : callee->name;
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* Whether the file has the name other than in what can only be a call or a declaration. */
static bool may_define(Linker *linker, Other *other, const Unit *caller, const GRegex *mention)
{
    const Language *language = language_of_path(other->file.path);
    if (!language || language->print != caller->language->print)
        return false;
    if (!other->text) {
        const char *text = file_read(linker->arena, other->file.path, NULL);
        other->text = text ? text : "";
    }
    return g_regex_match(mention, other->text, 0, NULL);
}

static GRegex *mention_of(const Unit *caller, const char *name)
{
    g_autofree char *word = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        caller->rules.ignores_case
            ? g_strdup_printf("(?i)(?<!call )\\b%s\\b", word)
            : g_strdup_printf("\\b%s\\b(?!\\s*(\\((?:[^()]++|(?1))*+\\))\\s*[;,)])", word);
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

/* Adds the file's bodies for the callee. Returns false if it may have one that cannot be used. */
static bool add_bodies(Linker *linker, const Other *other, const Symbol *callee, const char *name,
                       BodyList *bodies)
{
    bool has_name = false;
    for (int i = 0; i < other->unit->routines.count; i++) {
        const Routine *routine = &other->unit->routines.items[i];
        has_name |= g_str_has_suffix(routine->symbol->name, name);
        if (g_strcmp0(routine->symbol->link_name, callee->link_name) != 0)
            continue;
        if (routine->symbol->is_replaceable)
            return false;
        VECTOR_PUSH(linker->arena, bodies, (Body){other->unit, routine});
    }
    return has_name || !other->text || !linker_text_defines(other->text, name);
}

/* The header as the caller's file sees it. */
static Other *header_of(Linker *linker, const Other *origin, const Symbol *callee)
{
    Arena *arena = linker->arena;
    ReadOptions *options = arena_copy(arena, origin->file.options, sizeof *options);
    if (!options->includer)
        options->includer = origin->file.path;
    const char *path = path_absolute(arena, options->directory, callee->defined_in);
    const char *key = arena_printf(arena, "%s\n%s", options->includer, path);
    Other *header = g_hash_table_lookup(linker->headers, key);
    if (!header) {
        header = arena_copy(arena, &(Other){.file = {path, options}}, sizeof *header);
        g_hash_table_insert(linker->headers, (void *)key, header);
    }
    return header;
}

static BodyList find_bodies(void *context, const Unit *caller, const Symbol *callee)
{
    Linker *linker = context;
    const char *name = own_name(caller, callee);
    BodyList bodies = {0};
    bool is_complete = true;
    if (callee->defined_in) {
        Other *header = header_of(linker, g_hash_table_lookup(linker->by_unit, caller), callee);
        is_complete = can_read(linker, header) && add_bodies(linker, header, callee, name, &bodies);
        return is_complete ? bodies : (BodyList){0};
    }
    g_autoptr(GRegex) mention = mention_of(caller, name);
    for (int i = 0; is_complete && i < linker->compiled.count; i++) {
        Other *other = linker->compiled.items[i];
        if (may_define(linker, other, caller, mention))
            is_complete =
                can_read(linker, other) && add_bodies(linker, other, callee, name, &bodies);
    }
    return is_complete ? bodies : (BodyList){0};
}

Initializers linker_initializers(const Unit *unit, const char *name)
{
    Linker *linker = unit->program->link_context;
    g_autofree char *pattern = g_strdup_printf("\\b\\Q%s\\E\\s*(\\[[^]]*]\\s*)*=(?!=)", name);
    g_autoptr(GRegex) mention = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    Initializers units = {0};
    for (int i = 0; linker && i < linker->compiled.count; i++) {
        Other *other = linker->compiled.items[i];
        if (!may_define(linker, other, unit, mention))
            continue;
        if (!can_read(linker, other))
            return (Initializers){0};
        VECTOR_PUSH(unit->arena, &units, other->unit);
    }
    return units;
}

/* The compiler and its flags, without those that only name files or choose messages. */
static StringList settings_of(const Unit *unit, Arena *arena, bool wants_macros)
{
    const Linker *linker = unit->program->link_context;
    const Other *other = g_hash_table_lookup(linker->by_unit, unit->as_read);
    const ReadOptions *options = other->file.options;
    StringList settings = {0};
    if (options->compiler && !wants_macros)
        VECTOR_PUSH(arena, &settings, options->compiler);
    for (int i = 0; i < options->flags.count; i++) {
        const char *flag = options->flags.items[i];
        const bool is_macro =
            g_regex_match_simple("^-([DU]|include|imacros)", flag, G_REGEX_RAW, 0);
        if (wordlist_has("-D -U -include -imacros --param", flag) && i + 1 < options->flags.count)
            flag = arena_printf(arena, "%s %s", flag, options->flags.items[++i]);
        if (wants_macros
                ? is_macro
                : g_regex_match_simple("^-(O|m(?!odule)|f(?!PI|pi|diagnostics)|std|ansi|-param)",
                                       flag, G_REGEX_RAW, 0))
            VECTOR_PUSH(arena, &settings, flag);
    }
    return settings;
}

static const char *first_missing(const StringList *these, const StringList *those)
{
    for (int i = 0; i < these->count; i++) {
        int k = 0;
        while (k < those->count && !g_str_equal(these->items[i], those->items[k]))
            k++;
        if (k == those->count)
            return these->items[i];
    }
    return NULL;
}

/* The order counts too, since a later flag overrides an earlier one. */
static const char *other_setting(const Unit *a, const Unit *b, bool wants_macros)
{
    const StringList one = settings_of(a, a->arena, wants_macros),
                     other = settings_of(b, a->arena, wants_macros);
    const char *flag = first_missing(&one, &other);
    flag = flag ? flag : first_missing(&other, &one);
    for (int i = 0; !flag && i < MAX(one.count, other.count); i++)
        if (i >= one.count || i >= other.count || !g_str_equal(one.items[i], other.items[i]))
            flag =
                arena_printf(a->arena, "%s in that place", (i < one.count ? one : other).items[i]);
    return flag;
}

const char *linker_other_macro(const Unit *a, const Unit *b)
{
    return other_setting(a, b, true);
}

const char *linker_other_flag(const Unit *a, const Unit *b)
{
    return other_setting(a, b, false);
}

static Other *new_other(Arena *arena, CompiledFile file)
{
    Other *other = ARENA_NEW(arena, Other);
    other->file = (CompiledFile){arena_strdup(arena, file.path),
                                 arena_copy(arena, file.options, sizeof *file.options)};
    return other;
}

void linker_attach(const Unit *unit, CompiledFile own, const CompiledFiles *all)
{
    Program *program = unit->program;
    Arena *arena = program->arena;
    Linker *linker = ARENA_NEW(arena, Linker);
    *linker = (Linker){.arena = arena,
                       .program = program,
                       .headers = arena_string_table(arena),
                       .by_unit = arena_pointer_table(arena)};
    Other *origin = new_other(arena, own);
    origin->is_tried = true;
    note_unit(linker, origin, unit);
    for (int i = 0; i < all->count; i++) {
        const bool is_own = strcmp(all->items[i].path, own.path) == 0;
        VECTOR_PUSH(arena, &linker->compiled, is_own ? origin : new_other(arena, all->items[i]));
    }
    program->link = find_bodies;
    program->link_context = linker;
}

/* Follows calls into other files, and reads only those files that hold a callee's name. */
#include "lang/summaries.h"

#include "base/files.h"
#include "effects/effects.h"

#include <string.h>

enum { MOST_FILES_READ = 16, DEEPEST_CALLS = 32 };

typedef struct {
    CompiledFile file;
    const char *text; /* in lower case; NULL until it is searched */
    const Unit *unit; /* NULL until it is read, and if it cannot be */
    bool is_tried;
} Other;

typedef struct {
    Arena *arena;
    VECTOR(Other *) compiled;
    GHashTable *headers; /* by includer and path */
    GHashTable *met;     /* the symbols that have been looked into */
    int files_read, depth;
} Search;

/* A walk over the calls in some code of one file. */
typedef struct {
    Search *search;
    const Other *origin;
    bool wants_all; /* else the first call with side effects settles the matter */
    bool has_effects;
} Calls;

static bool follow_call(const Expr *expr, void *context);

static void follow_calls(Search *search, const Other *origin, const Routine *routine)
{
    if (search->depth == DEEPEST_CALLS || !g_hash_table_add(search->met, (void *)routine))
        return;
    search->depth++;
    stmt_walk_exprs(routine->body, follow_call, &(Calls){.search = search, .origin = origin});
    search->depth--;
}

/* A summary rests on no stated fact, since its users could not list that as an assumption. */
static const Unit *without_facts(Arena *arena, const Unit *unit)
{
    Unit *bare = unit ? arena_copy(arena, unit, sizeof *unit) : NULL;
    if (bare)
        bare->facts.count = 0;
    return bare;
}

static bool can_read(Search *search, Other *other)
{
    Arena *arena = search->arena;
    if (!other->is_tried && search->files_read++ < MOST_FILES_READ)
        other->unit = without_facts(
            arena, language_read(arena, other->file.path, other->file.options, &(Diag){0}));
    other->is_tried = true;
    return other->unit != NULL;
}

static bool may_define(Search *search, Other *other, const Unit *caller, const Symbol *callee)
{
    const Language *language = language_of_path(other->file.path);
    if (!language || language->print != caller->language->print)
        return false;
    if (!other->text) {
        const char *text = file_read(search->arena, other->file.path, NULL);
        other->text = text ? arena_defer(search->arena, g_ascii_strdown(text, -1), g_free) : "";
    }
    /* A C++ name may be qualified, and a Fortran one may have been renamed by a USE. */
    const char *name = caller->rules.ignores_case ? callee->link_name : callee->name;
    const char *colon = strrchr(name, ':');
    g_autofree char *word = g_ascii_strdown(colon ? colon + 1 : name, -1);
    for (const char *at = other->text; *word && (at = strstr(at, word)); at++) {
        const char *before = at > other->text ? at - 1 : " ", *after = at + strlen(word);
        if (!g_ascii_isalnum(*before) && *before != '_' && !g_ascii_isalnum(*after) &&
            *after != '_')
            return true;
    }
    return false;
}

/* Lowers *purity to that of each body that the file has for the callee, and counts those. */
static int meet_bodies(Search *search, const Other *other, const Symbol *callee, Purity *purity)
{
    int bodies = 0;
    for (int i = 0; i < other->unit->routines.count; i++) {
        const Routine *routine = &other->unit->routines.items[i];
        if (g_strcmp0(routine->symbol->link_name, callee->link_name) != 0)
            continue;
        follow_calls(search, other, routine);
        const Purity own = effects_routine_purity(other->unit, routine);
        *purity = MIN(*purity, own);
        bodies++;
    }
    return bodies;
}

/* The header as the caller's file sees it. */
static Other *header_of(Search *search, const Other *origin, const Symbol *callee)
{
    Arena *arena = search->arena;
    ReadOptions *options = arena_copy(arena, origin->file.options, sizeof *options);
    if (!options->includer)
        options->includer = origin->file.path;
    const char *path = path_absolute(arena, options->directory, callee->defined_in);
    const char *key = arena_printf(arena, "%s\n%s", options->includer, path);
    Other *header = g_hash_table_lookup(search->headers, key);
    if (!header) {
        header = arena_copy(arena, &(Other){.file = {path, options}}, sizeof *header);
        g_hash_table_insert(search->headers, (void *)key, header);
    }
    return header;
}

/* A build may compile several bodies under one name, for several programs; the worst counts. */
static Purity summarize(Search *search, const Other *origin, const Symbol *callee)
{
    Purity purity = PURITY_PURE;
    if (callee->defined_in) {
        Other *header = header_of(search, origin, callee);
        return can_read(search, header) && meet_bodies(search, header, callee, &purity)
                   ? purity
                   : PURITY_UNKNOWN;
    }
    int bodies = 0;
    for (int i = 0; i < search->compiled.count && purity != PURITY_UNKNOWN; i++) {
        Other *other = search->compiled.items[i];
        if (!may_define(search, other, origin->unit, callee))
            continue;
        if (!can_read(search, other))
            return PURITY_UNKNOWN;
        bodies += meet_bodies(search, other, callee, &purity);
    }
    return bodies ? purity : PURITY_UNKNOWN;
}

static bool follow_call(const Expr *expr, void *context)
{
    Calls *calls = context;
    Search *search = calls->search;
    const Unit *unit = calls->origin->unit;
    if (expr->kind != EXPR_CALL || (calls->has_effects && !calls->wants_all))
        return true;
    /* A routine with no result is called for its effects. */
    Symbol *callee =
        expr->type->kind == TYPE_VOID ? NULL : (Symbol *)expr_variable(expr->operands.items[0]);
    const Routine *routine = callee ? effects_callee(unit, expr) : NULL;
    if (routine)
        follow_calls(search, calls->origin, routine);
    else if (callee && callee->link_name && g_hash_table_add(search->met, callee))
        callee->summary = summarize(search, calls->origin, callee);
    calls->has_effects |= effects_call_purity(unit, expr) == PURITY_UNKNOWN;
    return true;
}

static bool follow_loop(const Stmt *stmt, void *calls)
{
    if (stmt_is_loop(stmt))
        stmt_walk_exprs(stmt, follow_call, calls);
    return !stmt_is_loop(stmt);
}

void summaries_import(const Unit *unit, CompiledFile own, const CompiledFiles *all)
{
    Arena *arena = arena_new();
    Search search = {
        .arena = arena, .headers = arena_string_table(arena), .met = arena_pointer_table(arena)};
    Other origin = {.file = own, .unit = without_facts(arena, unit), .is_tried = true};
    for (int i = 0; i < all->count; i++) {
        Other *other = strcmp(all->items[i].path, own.path) == 0
                           ? &origin
                           : arena_copy(arena, &(Other){.file = all->items[i]}, sizeof origin);
        VECTOR_PUSH(arena, &search.compiled, other);
    }
    for (int i = 0; i < unit->routines.count; i++)
        stmt_walk(unit->routines.items[i].body, follow_loop,
                  &(Calls){.search = &search, .origin = &origin, .wants_all = true});
    arena_free(arena);
}

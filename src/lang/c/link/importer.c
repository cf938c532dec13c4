/* What the names of another file are in this one. Each is handed to the output check with the
 * declaration that it has there, so a name that means anything else here is refused. */
#include "lang/c/link/link.h"

#include "base/wordlist.h"
#include "effects/library.h"
#include "il/build.h"
#include "lang/linker.h"

#include <string.h>

static bool is_same_entity(const Entity *a, const Entity *b)
{
    return a && b && g_str_equal(a->key, b->key) && g_strcmp0(a->home, b->home) == 0;
}

typedef struct {
    const Unit *unit;
    const Entity *entity;
} Sought;

static bool is_sought(const Symbol *symbol, const void *context)
{
    const Sought *sought = context;
    return symbol->kind >= SYMBOL_GLOBAL &&
           is_same_entity(link_entity(sought->unit, symbol), sought->entity);
}

/* A symbol's address is its identity, so a unit must not get two for one thing. */
static const Symbol *known_symbol(const Unit *unit, const Entity *entity)
{
    const Sought sought = {unit, entity};
    const SymbolList *added = &link_bindings(unit)->added;
    const Symbol *found = NULL;
    for (int i = 0; !found && i < added->count; i++)
        found = is_sought(added->items[i], &sought) ? added->items[i] : NULL;
    for (int i = 0; !found && i < unit->as_read->routines.count; i++) {
        const Routine *routine = &unit->as_read->routines.items[i];
        found = is_sought(routine->symbol, &sought)
                    ? routine->symbol
                    : import_find_symbol(routine, is_sought, &sought);
    }
    return found;
}

static const char *header_of(const Symbol *function, const Entity *entity)
{
    const bool is_std = g_str_has_prefix(function->name, "std::");
    if (!function->is_library || g_str_has_prefix(entity->name, "__builtin_"))
        return NULL;
    if (g_str_has_prefix(entity->name, "mem") || g_str_has_prefix(entity->name, "str"))
        return is_std ? "cstring" : "string.h";
    if (wordlist_has("abs labs llabs", entity->name) && function->type->kind == TYPE_INTEGER)
        return is_std ? "cstdlib" : "stdlib.h";
    if (wordlist_has("min max", entity->name))
        return "algorithm";
    return is_std ? "cmath" : "math.h";
}

/* For what outlives the variant. */
static const Type *lasting_type(Importing *import, const Type *type)
{
    Arena *arena = import->arena;
    import->arena = import->to.unit->program->arena;
    type = import_type(import, type);
    import->arena = arena;
    return type;
}

static const Symbol *new_symbol(Importing *import, const Symbol *symbol, const Entity *entity)
{
    const Unit *unit = import->to.unit;
    Arena *arena = unit->program->arena;
    Symbol *own = arena_copy(arena, symbol, sizeof *symbol);
    own->span = NOWHERE;
    own->type = lasting_type(import, symbol->type);
    own->header = header_of(symbol, entity);
    if (import->code)
        return symbol;
    g_hash_table_add(unit->names, (void *)own->name);
    link_intend(unit, own, entity);
    VECTOR_PUSH(arena, &link_bindings(unit)->added, own);
    return own;
}

static const Type *cell_of(const Symbol *symbol)
{
    return symbol->type->rank ? symbol->type->element : symbol->type;
}

static bool is_constant(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_GLOBAL && cell_of(symbol)->is_const && !symbol->is_indirect;
}

/* Whether only the other file's own text declares it. */
static bool is_private(const Importing *import, const Entity *entity)
{
    const ClangCall *call = &link_bindings(import->from.unit)->call;
    return entity->offset >= 0 ||
           (entity->is_in_file && entity->home && g_str_equal(call->path, call->compiled));
}

static bool has_conditions(const Unit *unit)
{
    return g_regex_match_simple("^\\s*#\\s*if", unit->source->text, G_REGEX_MULTILINE | G_REGEX_RAW,
                                0);
}

static const Expr *import_name(Importing *import, const Symbol *symbol)
{
    const Unit *to = import->to.unit, *from = import->from.unit;
    const Entity *entity = link_entity(from, symbol);
    const Symbol *own =
        is_constant(symbol)
            ? link_copy_constant(to, from, symbol, lasting_type(import, cell_of(symbol)))
            : NULL;
    if (own)
        return build_variable(import->arena, own);
    const bool has_value = symbol->kind == SYMBOL_CONSTANT ||
                           (is_constant(symbol) && type_is_arithmetic(cell_of(symbol)));
    /* Each file that includes a header gets its static variables and functions anew. */
    const bool is_hidden =
        !entity || is_private(import, entity) ||
        (entity->home && !has_value &&
         !g_str_equal(link_bindings(to)->call.compiled, link_bindings(from)->call.compiled));
    if (is_hidden)
        import_fail(import, "scope", symbol->name, "is private to the other file");
    else if (has_value && entity->home && linker_other_macro(to, from))
        import_fail(import, "other-build", symbol->name,
                    arena_printf(import->arena, "may depend on %s, which only one file has",
                                 linker_other_macro(to, from)));
    else if (!(own = known_symbol(to, entity)))
        own = new_symbol(import, symbol, entity);
    return build_variable(import->arena, own ? own : symbol);
}

/* Whether the file gives the name to one of the language's own types, in every build. */
static bool is_plain_alias(const Unit *unit, const char *name)
{
    g_autofree char *pattern = g_strdup_printf(
        "\\btypedef(\\s+(char|short|int|long|float|double|signed|unsigned))+\\s+\\Q%s\\E\\s*;",
        name);
    return !has_conditions(unit) &&
           g_regex_match_simple(pattern, unit->source->text, G_REGEX_RAW, 0);
}

static const char *import_spelling(Importing *import, const Type *type)
{
    const Unit *to = import->to.unit;
    const Entity *entity = link_entity(import->from.unit, type->spelling);
    if (!entity) {
        VECTOR_PUSH(import->arena, &import->kept, type->spelling); /* it may be a macro */
        return type->spelling;
    }
    if (is_private(import, entity) && is_plain_alias(import->from.unit, entity->name))
        return NULL;
    if (entity->is_system && type->kind == TYPE_INTEGER && type->flavour == FLAVOUR_PLAIN &&
        !g_hash_table_contains(to->names, entity->name))
        return NULL;
    if (is_private(import, entity))
        import_fail(import, "scope", type->spelling, "is private to the other file");
    link_intend(to, type->spelling, entity);
    return type->spelling;
}

static const Expr *import_node(Importing *import, const Expr *original, Expr *copy)
{
    if (original->kind == EXPR_MACRO)
        return link_macro(import, original, copy);
    const Entity *field = original->kind == EXPR_MEMBER
                              ? link_entity(import->from.unit, original->as.member.name)
                              : NULL;
    if (field)
        link_intend(import->to.unit, original->as.member.name, field);
    return copy;
}

/* Whether a pragma or an attribute may have the routine compiled otherwise than its flags say. */
static bool has_own_settings(Arena *arena, Body body)
{
    const Span whole = body.routine->span;
    const Span heading = {whole.source, whole.begin,
                          ((const RoutineDetails *)body.routine->details)->body->span.begin};
    return g_regex_match_simple(
               "pragma\\s+(GCC\\s+(optimize|target)|STDC|clang\\s+fp|float_control)",
               body.unit->source->text, G_REGEX_RAW, 0) ||
           g_regex_match_simple(
               "\\b_*(optimize|optnone|target|target_clones|noinline|noipa)_*\\s*[]()]",
               span_text(arena, heading), G_REGEX_RAW, 0);
}

static void finish(Importing *import)
{
    const UnitDetails *to = import->to.unit->details, *from = import->from.unit->details;
    const char *name = import->from.routine->symbol->name;
    if (to->is_cpp != from->is_cpp)
        import_fail(import, "other-build", name, "is written in another language");
    if (has_own_settings(import->arena, import->from) ||
        has_own_settings(import->arena, import->to))
        import_fail(import, "other-build", name,
                    "may be compiled otherwise, because of a pragma or an attribute");
    link_check_macros(import);
}

static const Symbol *copy_constant(const Unit *unit, const Symbol *symbol)
{
    const Entity *entity = link_bindings(unit) ? link_entity(unit, symbol) : NULL;
    return entity && !entity->home && is_constant(symbol)
               ? link_copy_constant(unit, unit, symbol, cell_of(symbol))
               : NULL;
}

const Importer c_importer = {import_name, import_spelling, import_node, finish, copy_constant};

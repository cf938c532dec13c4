/* What the names of another file are in this one. Each file reads the modules that it uses for
 * itself, so a module's entity is found again by the two names. The output check then adds a USE
 * where the caller lacks one. */
#include "lang/fortran/details.h"
#include "lang/fortran/fortran.h"

#include "effects/library.h"
#include "il/build.h"
#include "lang/import.h"

#include <string.h>

static const RoutineDetails *details_of(Body body)
{
    return body.routine->details;
}

static const Scope *find_module(const Scope *scope, const char *name, GHashTable *seen)
{
    const Scope *found = NULL;
    for (; scope && !found && g_hash_table_add(seen, (void *)scope); scope = scope->host) {
        if (scope->kind == SCOPE_MODULE && g_strcmp0(scope->name, name) == 0)
            return scope;
        for (int i = 0; !found && i < scope->imports.count; i++)
            found = find_module(scope->imports.items[i].module, name, seen);
    }
    return found;
}

/* The caller's entity for one of a module, or NULL. */
static const Entity *counterpart(const Importing *import, const Entity *entity)
{
    const Entity *origin = entity->origin;
    if (origin->scope->kind != SCOPE_MODULE || !origin->scope->name)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree char *key = g_ascii_strdown(origin->symbol.name, -1);
    const Scope *module = find_module(details_of(import->to)->scope, origin->scope->name, seen);
    return module ? g_hash_table_lookup(module->entities, key) : NULL;
}

static bool stands_for(const Symbol *symbol, const void *origin)
{
    return entity_of(symbol) && entity_of(symbol)->origin == origin;
}

static bool is_linked_as(const Symbol *symbol, const void *link_name)
{
    return symbol->kind == SYMBOL_ROUTINE && g_strcmp0(symbol->link_name, link_name) == 0;
}

static bool is_visible(const Importing *import, const Entity *entity, const char *name)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    const Entity *found = scope_find(details_of(import->to)->scope, key, &(bool){false});
    return found && found->origin == entity;
}

static bool is_preprocessed(const Source *source)
{
    return source &&
           g_regex_match_simple("^\\s*#", source->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* The printer would put a constant's value in place of a name that it does not see. */
static const Expr *import_constant(Importing *import, const Symbol *symbol, const Entity *own)
{
    Repairs *repairs = details_of(import->to)->repairs;
    const UnitDetails *details = import->to.unit->details;
    if (own && !is_visible(import, own, own->symbol.name) && entity_is_exported(own) &&
        details->scanned->settings.has_block)
        symbol_list_add(repairs->arena, &repairs->symbols, &own->symbol);
    if (own && (is_visible(import, own, own->symbol.name) ||
                symbol_list_has(&repairs->symbols, &own->symbol)))
        return build_variable(import->arena, &own->symbol);
    if (is_preprocessed(symbol->span.source))
        import_fail(import, "other-build", symbol->name, "may have another value in another build");
    else if (!symbol->value)
        import_fail(import, "scope", symbol->name, "is private to the other file");
    if (import->code)
        return build_variable(import->arena, symbol);
    const Expr *value = import_expr(import, symbol->value);
    return value->operands.count ? build_expr(import->arena, EXPR_PAREN, value->type, &value, 1)
                                 : value;
}

static const Expr *import_name(Importing *import, const Symbol *symbol)
{
    const Entity *entity = entity_of(symbol);
    if (!entity && symbol->kind == SYMBOL_ROUTINE)
        return build_variable(import->arena, symbol);
    const Entity *own = entity ? counterpart(import, entity) : NULL;
    if (symbol->kind == SYMBOL_CONSTANT)
        return import_constant(import, symbol, own);
    /* A USE may have renamed it. */
    const Symbol *known =
        own ? import_find_symbol(import->to.routine, stands_for, own)
        : symbol->kind == SYMBOL_ROUTINE && symbol->link_name
            ? import_find_symbol(import->to.routine, is_linked_as, symbol->link_name)
            : NULL;
    if (!known && own && (entity_is_exported(own) || is_visible(import, own, own->symbol.name)))
        known = &own->symbol;
    if (!known || symbol->overlay || (entity && entity->common))
        import_fail(import, "scope", symbol->name, "cannot be named outside the other file");
    return build_variable(import->arena, known ? known : symbol);
}

/* Whether the name of a kind or a type means the same in the caller. Fails the import if it does
 * not, and its value may depend on the build. */
static bool is_shared(Importing *import, Scope *scope, const char *name)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    const Entity *entity = *line_skip_name(key) ? NULL : scope_find(scope, key, &(bool){false});
    const Entity *own = entity ? counterpart(import, entity) : NULL;
    if (own && is_visible(import, own, key))
        return true;
    if (entity && entity->kind != ENTITY_TYPE && is_preprocessed(entity->symbol.span.source))
        import_fail(import, "other-build", entity->symbol.name,
                    "may be another kind in another build, and the caller does not use it");
    return false;
}

typedef struct {
    const Importing *import;
    const char *spelling;
} Sought;

static gboolean is_spelt_alike(void *spelling, void *where, void *context)
{
    Sought *sought = context;
    const Spelling *own = where;
    g_autofree char *key = g_ascii_strdown(own->kind, -1);
    const Entity *kind = scope_find(own->scope, key, &(bool){false});
    const bool is_alike = g_ascii_strcasecmp(spelling, sought->spelling) == 0 && kind &&
                          is_visible(sought->import, kind->origin, key);
    if (is_alike)
        sought->spelling = spelling;
    return is_alike;
}

static const char *import_spelling(Importing *import, const Type *type)
{
    const UnitDetails *to = import->to.unit->details, *from = import->from.unit->details;
    const Spelling *where = g_hash_table_lookup(from->spellings, type->spelling);
    Sought sought = {import, type->spelling};
    if (!where || !where->kind)
        return type->spelling;
    Scope *scope = where->scope->kind == SCOPE_TYPE ? where->scope->owner->scope : where->scope;
    const bool is_found = is_shared(import, scope, where->kind) &&
                          g_hash_table_find(to->spellings, is_spelt_alike, &sought);
    return is_found || type->kind == TYPE_RECORD ? sought.spelling : NULL;
}

static void check_macro(Importing *import, const Expr *macro)
{
    const UnitDetails *from = import->from.unit->details;
    const char *text = macro->span.source ? span_text(import->arena, macro->span) : "";
    char *name = arena_strndup(import->arena, text, (size_t)(line_skip_name(text) - text));
    if (g_hash_table_contains(from->scanned->growth, name))
        import_fail(import, "other-build", name, "is a macro, which may mean something else here");
}

static bool may_be_vectorized(const Expr *expr)
{
    const Type *cell = expr->type->rank ? expr->type->element : expr->type;
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_POWER)
        return expr->operands.items[1]->type->kind != TYPE_INTEGER;
    return expr->kind == EXPR_CALL && cell->kind == TYPE_REAL &&
           !library_is_named(expr, LIBRARY_PLAIN) && !library_is_named(expr, LIBRARY_ROOT);
}

static const Expr *import_node(Importing *import, const Expr *original, Expr *copy)
{
    const char *kind = original->kind == EXPR_LITERAL && original->type->kind != TYPE_TEXT
                           ? strchr(original->as.text, '_')
                           : NULL;
    const VectorMath math = may_be_vectorized(original)
                                ? fortran_vector_math(import->from.unit, original->span)
                                : VECTOR_MATH_OFF;
    if (original->kind == EXPR_MACRO)
        check_macro(import, original);
    if (math == VECTOR_MATH_USED || math == VECTOR_MATH_UNKNOWN)
        import_fail(import, "vector-math", expr_describe(import->arena, original),
                    "may call a vector version of the function, which rounds differently");
    if (kind && !g_ascii_isdigit(kind[1]) &&
        !is_shared(import, details_of(import->from)->scope, kind + 1))
        copy->as.text = arena_printf(import->arena, "%.*s_%d", (int)(kind - original->as.text),
                                     original->as.text, original->type->size);
    return copy;
}

const Importer fortran_importer = {
    .name = import_name, .spelling = import_spelling, .node = import_node};

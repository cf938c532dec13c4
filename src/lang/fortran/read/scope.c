/* Scopes, and what names mean in them. */
#include "lang/fortran/read/scope.h"

#include <string.h>

enum { ACCESS_PUBLIC = 1, ACCESS_PRIVATE };

typedef struct {
    Entity *entity;
    bool may_be_unseen;
} Answer;

Scope *scope_new(Arena *arena, ScopeKind kind, Scope *host)
{
    Scope *scope = ARENA_NEW(arena, Scope);
    *scope =
        (Scope){.arena = arena, .kind = kind, .host = host, .entities = arena_string_table(arena)};
    if (host)
        memcpy((void *)scope->implicit, (const void *)host->implicit, sizeof scope->implicit);
    return scope;
}

Entity *scope_declare(Scope *scope, const char *key, const char *name, Span span)
{
    Entity *entity = g_hash_table_lookup(scope->entities, key);
    if (entity)
        return entity;
    entity = ARENA_NEW(scope->arena, Entity);
    *entity = (Entity){.symbol = {.name = name, .span = span},
                       .scope = scope,
                       .origin = entity,
                       .partner = entity};
    if (scope->kind == SCOPE_MODULE)
        entity->symbol.kind = SYMBOL_GLOBAL;
    entity_settle(entity);
    g_hash_table_insert(scope->entities, (void *)key, entity);
    VECTOR_PUSH(scope->arena, &scope->own, entity);
    return entity;
}

void scope_set_access(Scope *scope, const char *key, bool is_public)
{
    if (!scope->access)
        scope->access = arena_string_table(scope->arena);
    g_hash_table_insert(scope->access, (void *)key,
                        GINT_TO_POINTER(is_public ? ACCESS_PUBLIC : ACCESS_PRIVATE));
}

static Answer find_here(Scope *scope, const char *key);

static Answer find_export(Scope *module, const char *key)
{
    int access = module->access ? GPOINTER_TO_INT(g_hash_table_lookup(module->access, key)) : 0;
    if (access == ACCESS_PRIVATE || (!access && module->is_private))
        return (Answer){NULL, !access && module->has_unseen_lines};
    return find_here(module, key);
}

const Entity *entity_of(const Symbol *symbol)
{
    return !symbol->is_generated && symbol->span.source ? (const Entity *)symbol : NULL;
}

bool entity_is_exported(const Entity *entity)
{
    g_autofree char *key = g_ascii_strdown(entity->symbol.name, -1);
    return entity->scope->name && find_export(entity->scope, key).entity == entity;
}

static Entity *renamed_copy(Scope *scope, const Entity *entity, const char *key)
{
    Entity *copy = arena_copy(scope->arena, entity, sizeof *entity);
    copy->symbol.name = arena_strdup(scope->arena, key);
    copy->partner = copy;
    return copy;
}

static Answer find_import(Scope *scope, const Import *import, const char *key)
{
    const char *listed = import->renames ? g_hash_table_lookup(import->renames, key) : NULL;
    if (!listed &&
        (import->is_only || (import->renamed && g_hash_table_contains(import->renamed, key))))
        return (Answer){0};
    Answer answer = {0};
    if (import->module)
        answer = find_export(import->module, listed ? listed : key);
    answer.may_be_unseen |=
        listed || (import->prefix ? line_starts_with_any(key, import->prefix) : !import->module);
    if (answer.entity && listed && !g_str_equal(listed, key))
        answer.entity = renamed_copy(scope, answer.entity, key);
    return answer;
}

static Answer find_here(Scope *scope, const char *key)
{
    Answer answer = {g_hash_table_lookup(scope->entities, key), scope->has_unseen_lines};
    if (answer.entity || scope->imports.count == 0)
        return answer;
    if (!scope->imported)
        scope->imported = arena_string_table(scope->arena);
    const Answer *known = g_hash_table_lookup(scope->imported, key);
    if (known)
        return (Answer){known->entity, known->may_be_unseen || scope->has_unseen_lines};
    for (int i = 0; i < scope->imports.count && !answer.entity; i++) {
        Answer found = find_import(scope, &scope->imports.items[i], key);
        answer = (Answer){found.entity, answer.may_be_unseen || found.may_be_unseen};
    }
    g_hash_table_insert(scope->imported, arena_strdup(scope->arena, key),
                        arena_copy(scope->arena, &answer, sizeof answer));
    return answer;
}

Entity *scope_find(Scope *scope, const char *key, bool *may_be_unseen)
{
    *may_be_unseen = false;
    for (; scope; scope = scope->host) {
        Answer answer = find_here(scope, key);
        if (answer.entity)
            return answer.entity;
        if (answer.may_be_unseen) {
            /* It may as well be the host's, which must then look used. */
            Entity *hidden = scope_find(scope->host, key, may_be_unseen);
            if (hidden)
                entity_save(hidden);
            *may_be_unseen = true;
            return NULL;
        }
    }
    return NULL;
}

bool scope_has_unseen_names(Scope *scope)
{
    bool may_be_unseen = false;
    scope_find(scope, "?", &may_be_unseen);
    return may_be_unseen;
}

Scope *scope_unit(Scope *scope)
{
    while (scope->kind == SCOPE_CONSTRUCT)
        scope = scope->host;
    return scope;
}

static const Type *element_type(const Entity *entity)
{
    char initial = g_ascii_tolower(entity->symbol.name[0]);
    const Type *type = entity->base;
    if (!type && g_ascii_islower(initial) && !entity->scope->has_unseen_lines)
        type = entity->scope->implicit[initial - 'a'];
    if (!type || entity->kind == ENTITY_UNSEEN)
        type = &type_unknown;
    if (!entity->is_volatile)
        return type;
    Type *copy = arena_copy(entity->scope->arena, type, sizeof *type);
    copy->is_volatile = true;
    return copy;
}

void entity_settle(Entity *entity)
{
    Arena *arena = entity->scope->arena;
    Symbol *symbol = &entity->symbol;
    symbol->type = element_type(entity);
    if (entity->rank && entity->kind != ENTITY_UNSEEN)
        symbol->type = type_array(arena, symbol->type, ARENA_ARRAY(arena, Dimension, entity->rank),
                                  entity->rank);
    if (entity->is_dummy && symbol->kind == SYMBOL_LOCAL)
        symbol->kind = SYMBOL_PARAMETER;
    if (entity->is_dummy)
        symbol->is_seen_after = !entity->is_value;
    /* Two dummies with TARGET may be the same memory. */
    symbol->is_indirect |= entity->is_pointer || (entity->is_target && entity->is_dummy);
    symbol->is_exposed |= entity->is_target || entity->is_pointer;
}

void entity_forget(Entity *entity)
{
    entity->kind = ENTITY_UNSEEN;
    entity->is_pointer = entity->is_written = true;
    entity->symbol.kind = SYMBOL_GLOBAL;
    entity->symbol.value = NULL;
    entity_settle(entity);
}

void entity_overlay(Entity *a, Entity *b, int *overlays)
{
    if (a == b || (a->symbol.overlay && a->symbol.overlay == b->symbol.overlay))
        return;
    if (!a->symbol.overlay)
        a->symbol.overlay = b->symbol.overlay ? b->symbol.overlay : ++*overlays;
    if (a->symbol.kind == SYMBOL_GLOBAL || b->symbol.kind == SYMBOL_GLOBAL) {
        entity_save(a);
        entity_save(b);
    }
    for (Entity *other = b; other->symbol.overlay != a->symbol.overlay; other = other->partner)
        other->symbol.overlay = a->symbol.overlay;
    Entity *next = a->partner;
    a->partner = b->partner;
    b->partner = next;
}

void entity_save(Entity *entity)
{
    for (; entity->symbol.kind == SYMBOL_LOCAL || entity->symbol.kind == SYMBOL_PARAMETER;
         entity = entity->partner)
        entity->symbol.kind = SYMBOL_GLOBAL;
}

/* Copies of the constant numbers and tables of other files, which let a compiler see their values.
 * The printer defines those that new code uses. */
#include "lang/c/link/link.h"

#include "base/files.h"
#include "il/build.h"
#include "lang/linker.h"

#include <string.h>

enum { LONGEST_INITIALIZER = 4000 };

typedef struct {
    const Unit *unit;
    const Constant *constant;
} Definition;

static void find_in(const Unit *unit, const Entity *wanted, Definition *found, int *count)
{
    const Bindings *bindings = link_bindings(unit);
    for (int i = 0; bindings && i < bindings->constants.count; i++) {
        const Constant *constant = &bindings->constants.items[i];
        if (g_str_equal(constant->entity->key, wanted->key) &&
            g_strcmp0(constant->entity->home, wanted->home) == 0) {
            *found = (Definition){unit->as_read, constant};
            ++*count;
        }
    }
}

static Definition definition_of(const Unit *from, const Entity *wanted)
{
    Definition found = {0};
    int count = 0;
    if (wanted->home) {
        find_in(from, wanted, &found, &count);
    } else {
        const Initializers units = linker_initializers(from, wanted->name);
        for (int i = 0; i < units.count; i++)
            find_in(units.items[i], wanted, &found, &count);
    }
    return count == 1 ? found : (Definition){0};
}

/* The initializer with its macros expanded; NULL if it has another name, or one that may vary. */
static const char *initializer_of(Arena *arena, Definition definition)
{
    const Bindings *bindings = link_bindings(definition.unit);
    const Constant *constant = definition.constant;
    const char *text = definition.unit->source->text;
    GString *own = arena_string(arena);
    int from = constant->begin;
    for (int i = bindings_name_at(bindings, constant->name);
         i < bindings->names.count && bindings->names.items[i].offset < constant->end; i++) {
        const NameUse *use = &bindings->names.items[i];
        if (!use->entity->expansion || use->entity->varying.count)
            return NULL;
        if (use->offset < from)
            continue;
        g_string_append_len(own, text + from, use->offset - from);
        g_string_append(own, use->entity->expansion);
        from = use->offset + (int)strlen(use->entity->name);
    }
    g_string_append_len(own, text + from, constant->end - from);
    return own->len <= LONGEST_INITIALIZER && !strchr(own->str, '#') ? own->str : NULL;
}

static const char *free_name(Arena *arena, const Unit *unit, const char *hint)
{
    const char *name = hint;
    for (int number = 2; g_hash_table_contains(unit->names, name); number++)
        name = arena_printf(arena, "%s%d", hint, number);
    g_hash_table_add(unit->names, (void *)name);
    return name;
}

/* A header's constant may come over through several files. */
static bool is_copy_of(const Symbol *copy, const Symbol *model, const Type *cell)
{
    return import_is_copy(copy) && !copy->type->rank && !model->type->rank &&
           type_equal(copy->type, cell) && g_str_has_prefix(copy->name, model->name) &&
           g_str_equal(copy->value->as.text, model->value->as.text);
}

static const Symbol *new_copy(const Unit *to, const Symbol *model, const Type *cell)
{
    Arena *arena = to->program->arena;
    SymbolList *added = &link_bindings(to)->added;
    for (int i = 0; i < added->count; i++)
        if (is_copy_of(added->items[i], model, cell))
            return added->items[i];
    Symbol *copy = arena_copy(arena, model, sizeof *model);
    Type *own = arena_copy(arena, cell, sizeof *cell);
    own->is_const = true;
    copy->name = free_name(arena, to, model->name);
    copy->type = model->type->rank
                     ? type_array(arena, own, model->type->dimensions, model->type->rank)
                     : own;
    VECTOR_PUSH(arena, added, copy);
    return copy;
}

/* A copy but for its name and the type of its elements; NULL if there can be none. */
static const Symbol *describe(Arena *arena, Definition definition, const Type *cell)
{
    const Constant *constant = definition.constant;
    const char *text = initializer_of(arena, definition);
    if (!text)
        return NULL;
    Dimension *dimensions = ARENA_ARRAY(arena, Dimension, constant->extents.count + 1);
    for (int i = 0; i < constant->extents.count; i++)
        dimensions[i] =
            (Dimension){build_integer(arena, 0), build_integer(arena, constant->extents.items[i])};
    const Type *type = constant->extents.count
                           ? type_array(arena, cell, dimensions, constant->extents.count)
                           : cell;
    Expr *value = build_expr(arena, EXPR_LITERAL, &type_unknown, NULL, 0);
    value->as.text = text;
    const Symbol symbol = {.name = arena_printf(arena, "%s_copy", constant->entity->name),
                           .kind = SYMBOL_GLOBAL,
                           .type = type,
                           .value = value,
                           .defined_in = path_name(definition.unit->source->path),
                           .is_generated = true};
    return arena_copy(arena, &symbol, sizeof symbol);
}

const Symbol *link_copy_constant(const Unit *to, const Unit *from, const Symbol *symbol,
                                 const Type *cell)
{
    Bindings *bindings = link_bindings(to);
    const Entity *entity = link_entity(from, symbol);
    /* What is put at the top of a header may be included twice. */
    if (!type_is_arithmetic(cell) || cell->is_volatile ||
        !g_str_equal(bindings->call.path, bindings->call.compiled))
        return NULL;
    const Definition definition = entity ? definition_of(from, entity) : (Definition){0};
    const void *key = import_is_copy(symbol) ? (const void *)symbol : definition.constant;
    if (!key || definition.unit == to->as_read ||
        (definition.unit && linker_other_flag(to, definition.unit)))
        return NULL;
    if (!g_hash_table_contains(bindings->imported, key)) {
        const Symbol *model =
            definition.unit ? describe(to->program->arena, definition, cell) : symbol;
        g_hash_table_insert(bindings->imported, (void *)key,
                            model ? (void *)new_copy(to, model, cell) : NULL);
    }
    return g_hash_table_lookup(bindings->imported, key);
}

/* The macros in code from another file. One that a flag or an #if may define otherwise has to stay
 * a name, which the output check then holds against the other file's definition. */
#include "lang/c/link/link.h"

#include "il/build.h"

#include <string.h>

static bool has_word(const StringList *words, const char *word)
{
    for (int i = 0; i < words->count; i++)
        if (g_str_equal(words->items[i], word))
            return true;
    return false;
}

static bool find_variable(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_VARIABLE;
    return true;
}

/* The macro that the text is the name of, or NULL. */
static const Entity *macro_named(const Unit *unit, Span text)
{
    const Bindings *bindings = link_bindings(unit);
    if (text.source != unit->source)
        return text.source ? link_entity(unit, text.source) : NULL;
    const int index = bindings_name_at(bindings, text.begin);
    const NameUse *use = index < bindings->names.count ? &bindings->names.items[index] : NULL;
    return use && use->offset == text.begin && use->entity->is_macro &&
                   (int)strlen(use->entity->name) == text.end - text.begin
               ? use->entity
               : NULL;
}

static bool is_used_alike(const Unit *unit, const Entity *macro)
{
    const NameUses *names = &link_bindings(unit)->names;
    for (int i = 0; i < names->count; i++) {
        const Entity *used = names->items[i].entity;
        if (used->is_macro && g_str_equal(used->key, macro->key) &&
            (!macro->nested || g_strcmp0(used->nested, macro->nested) == 0))
            return true;
    }
    return false;
}

static bool may_vary(const Unit *unit, const Entity *macro)
{
    const NameUses *names = &link_bindings(unit)->names;
    bool may = macro->varying.count > 0;
    for (int i = 0; !macro->nested && !may && i < names->count; i++)
        may = has_word(&names->items[i].entity->varying, macro->name);
    return may;
}

/* `key` lives as long as the program. */
static const Expr *name_for(Importing *import, const void *key, const char *name,
                            const Expr *expansion)
{
    const Unit *unit = import->to.unit;
    GHashTable *imported = link_bindings(unit)->imported;
    const Source *text = g_hash_table_lookup(imported, key);
    if (!text) {
        text = source_new(unit->program->arena, unit->source->path, name, (int)strlen(name));
        g_hash_table_insert(imported, (void *)key, (void *)text);
    }
    Expr *macro = build_expr(import->arena, EXPR_MACRO, expansion->type, &expansion, 1);
    macro->as.macro.as_read = expansion;
    macro->span = (Span){text, 0, text->size};
    macro->is_verbatim = true;
    return macro;
}

const Expr *link_macro(Importing *import, const Expr *call, const Expr *expansion)
{
    const Entity *macro = macro_named(import->from.unit, call->span);
    const char *text = call->span.source ? span_text(import->arena, call->span) : "";
    bool has_variable = false;
    expr_walk(expansion, find_variable, &has_variable);
    if (call->span.source &&
        g_regex_match_simple("^sizeof\\s*\\(\\s*(double|float|int|long|char)\\s*\\)$", text, 0, 0))
        return name_for(import, call->span.source->text + call->span.begin, text, expansion);
    if (g_regex_match_simple("^(sizeof|_?[aA]lignof)\\b", text, G_REGEX_RAW, 0) ||
        (macro && macro->is_placed))
        import_fail(import, "scope", text, "may have another value here");
    if (!macro || has_variable ||
        (!may_vary(import->from.unit, macro) && !is_used_alike(import->to.unit, macro)))
        return expansion;
    VECTOR_PUSH(import->arena, &import->kept, macro->name);
    for (int i = 0; i < macro->varying.count; i++)
        VECTOR_PUSH(import->arena, &import->kept, macro->varying.items[i]);
    const Expr *named = name_for(import, macro, macro->name, expansion);
    link_intend(import->to.unit, named->span.source, macro);
    return named;
}

/* The routines that a routine names may have become part of it. */
static void check_routine(Importing *import, const Routine *routine, GHashTable *seen)
{
    const Unit *unit = import->from.unit;
    const Bindings *bindings = link_bindings(unit);
    if (!routine || !g_hash_table_add(seen, (void *)routine->symbol))
        return;
    for (int i = bindings_name_at(bindings, routine->span.begin);
         i < bindings->names.count && bindings->names.items[i].offset < routine->span.end; i++) {
        const Entity *entity = bindings->names.items[i].entity;
        for (int k = 0; k < entity->varying.count; k++)
            if (!has_word(&import->kept, entity->varying.items[k]))
                import_fail(import, "other-build", entity->varying.items[k],
                            "is a macro that another build may define otherwise");
        if (!entity->is_macro && entity->offset < 0)
            check_routine(import, unit_routine(unit, entity->name), seen);
    }
}

void link_check_macros(Importing *import)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    check_routine(import, import->from.routine, seen);
}

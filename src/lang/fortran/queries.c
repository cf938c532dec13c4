/* What Fortran's own passes and drivers ask about a unit. */
#include "lang/directives.h"
#include "lang/fortran/details.h"
#include "lang/fortran/fortran.h"

static const UnitDetails *details_of(const Unit *unit)
{
    return unit->language == &language_fortran ? unit->details : NULL;
}

const Stmt *fortran_masked(const Unit *unit, const Stmt *stmt)
{
    const UnitDetails *details = details_of(unit);
    if (!details || stmt->kind != STMT_OPAQUE || stmt->text != TEXT_VERBATIM)
        return NULL;
    const Construct *construct = g_hash_table_lookup(details->constructs, construct_key(stmt));
    return construct ? construct->masked : NULL;
}

const char *fortran_directive(const Unit *unit, const Stmt *stmt)
{
    if (!directives_is_line(stmt))
        return NULL;
    const ScannedFile *scanned = details_of(unit)->scanned;
    const GlyphList *written =
        &scanned->lines.items[scanned_find(scanned, stmt->span.begin)].written;
    GString *text = arena_string(unit->arena);
    for (int i = 0; i < written->count; i++) {
        const Glyph glyph = written->items[i];
        const bool starts_line = i > 0 && glyph.at != written->items[i - 1].at + 1;
        if (scanned->settings.is_fixed ? !starts_line : glyph.letter != '&')
            g_string_append_c(text, glyph.letter);
    }
    return text->str;
}

bool fortran_is_allocatable(const Unit *unit, const Expr *array)
{
    const UnitDetails *details = details_of(unit);
    return details && g_hash_table_contains(details->allocatables, array->type);
}

bool fortran_is_assumed_size(const Unit *unit, const Expr *array)
{
    const UnitDetails *details = details_of(unit);
    return details && g_hash_table_contains(details->assumed_sizes, array->type);
}

bool fortran_is_assumed_shape(const Symbol *parameter)
{
    const Entity *entity = entity_of(parameter);
    return entity && entity->rank && entity->definition.text &&
           line_skip_group(entity->definition.text)[-2] == ':';
}

bool fortran_inlines_products(const Unit *unit)
{
    const UnitDetails *details = details_of(unit);
    bool optimizes = false, is_overridden = false;
    for (int i = 0; i < details->options.flags.count; i++) {
        const char *flag = details->options.flags.items[i];
        if (line_after(flag, "-O"))
            optimizes = !line_starts_with_any(flag, "-O0 -Og -Os -Oz");
        is_overridden |= line_starts_with_any(
            flag, "-fno-frontend-optimize -finline-matmul-limit -fexternal-blas -fno-realloc-lhs");
    }
    return details->scanned->settings.is_gfortran && optimizes && !is_overridden;
}

const char *fortran_type_text(Arena *arena, const Type *type)
{
    static const char *const words[] = {[TYPE_BOOLEAN] = "logical",
                                        [TYPE_INTEGER] = "integer",
                                        [TYPE_REAL] = "real",
                                        [TYPE_COMPLEX] = "complex"};
    type = type->kind == TYPE_ARRAY ? type->element : type;
    if (!type_is_arithmetic(type))
        return NULL;
    if (!type->size)
        return words[type->kind];
    return arena_printf(arena, "%s(%d)", words[type->kind],
                        type->size / (type->kind == TYPE_COMPLEX ? 2 : 1));
}

/* Brings code and constants over from other files of C or C++. */
#ifndef WHET_LANG_C_LINK_LINK_H
#define WHET_LANG_C_LINK_LINK_H

#include "lang/c/bind/bindings.h"
#include "lang/c/details.h"
#include "lang/import.h"

extern const Importer c_importer;

static inline Bindings *link_bindings(const Unit *unit)
{
    return ((const UnitDetails *)unit->details)->bindings;
}

/* What a unit's tree means by a key of Bindings.intended; NULL if that is not known. */
static inline const Entity *link_entity(const Unit *unit, const void *key)
{
    return g_hash_table_lookup(link_bindings(unit)->intended, key);
}

/* Has the output check confirm that a name in new code means the entity. */
static inline void link_intend(const Unit *unit, const void *key, const Entity *entity)
{
    g_hash_table_insert(link_bindings(unit)->intended, (void *)key, (void *)entity);
}

/* constants.c: the copy in `to` of a constant that `from` names, with elements of this type. NULL
 * unless its value is the same in every build. */
const Symbol *link_copy_constant(const Unit *to, const Unit *from, const Symbol *symbol,
                                 const Type *cell);

/* macros.c */

/* A macro call as its name, where that must or can be kept; else as its expansion. */
const Expr *link_macro(Importing *import, const Expr *call, const Expr *expansion);

/* Fails the import if it has replaced by its value a macro that another build may define. */
void link_check_macros(Importing *import);

#endif

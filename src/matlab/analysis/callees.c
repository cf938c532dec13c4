/* Finds a function in its caller's file, or on the search path. */
#include "matlab/analysis/callees.h"

#include "lang/language.h"

static const Workspace *workspace_of(const Routine *routine)
{
    return routine->details;
}

/* The site's file keeps what has been read for it, and NULL for what cannot be. */
static const Unit *read_file(const Site *site, const char *path)
{
    const Unit *own = workspace_of(site->routine)->unit;
    GHashTable *units = ((const MatlabFile *)own->details)->callees;
    if (!g_hash_table_contains(units, path))
        g_hash_table_insert(units, (void *)path,
                            language_read(own->arena, path, &(ReadOptions){0}, &(Diag){0}));
    return g_hash_table_lookup(units, path);
}

Body callees_find(const Site *site, const Unit *unit, const char *name)
{
    Body body = {unit, NULL};
    int found = 0;
    for (int i = 0; i < unit->routines.count; i++) {
        const Routine *routine = &unit->routines.items[i];
        if (!workspace_of(routine)->is_script && g_str_equal(routine->symbol->name, name)) {
            body.routine = routine;
            found++;
        }
    }
    if (found > 0)
        return found > 1 || g_hash_table_contains(unit->names, "classdef") ? (Body){0} : body;
    const char *path = g_hash_table_lookup(((const MatlabFile *)unit->details)->paths, name);
    if (!path)
        path = g_hash_table_lookup(((const MatlabFile *)site->unit->details)->paths, name);
    body.unit = path ? read_file(site, path) : NULL;
    if (!body.unit || body.unit->routines.count == 0 ||
        workspace_of(body.unit->routines.items)->is_script ||
        g_hash_table_contains(body.unit->names, "classdef"))
        return (Body){0};
    return (Body){body.unit, body.unit->routines.items};
}

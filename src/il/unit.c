/* Finding and replacing statements in a unit. */
#include "il/unit.h"

#include "base/diag.h"
#include "il/build.h"

#include <string.h>

Unit *unit_fork(Arena *arena, const Unit *unit)
{
    Unit *fork = arena_copy(arena, unit, sizeof *unit);
    fork->arena = arena;
    fork->routines.items =
        arena_copy(arena, unit->routines.items, sizeof(Routine) * (size_t)unit->routines.count);
    fork->routines.capacity = 0;
    fork->facts.capacity = 0;
    return fork;
}

void unit_restore(Unit *unit, const Unit *snapshot)
{
    ASSERT(unit->routines.count == snapshot->routines.count);
    for (int i = 0; i < unit->routines.count; i++)
        unit->routines.items[i].body = snapshot->routines.items[i].body;
    unit->handles = MAX(unit->handles, snapshot->handles);
}

bool unit_is_changed(const Unit *unit)
{
    for (int i = 0; i < unit->routines.count; i++)
        if (unit->routines.items[i].body->text != TEXT_VERBATIM)
            return true;
    return false;
}

Routine *unit_routine(const Unit *unit, const char *name)
{
    for (int i = 0; i < unit->routines.count; i++) {
        const char *own = unit->routines.items[i].symbol->name;
        if ((unit->rules.ignores_case ? g_ascii_strcasecmp(own, name) : strcmp(own, name)) == 0)
            return &unit->routines.items[i];
    }
    return NULL;
}

static Site descend(const Site *site, const Stmt *stmt, int index)
{
    Site below = *site;
    below.path.capacity = below.route.capacity = 0;
    VECTOR_PUSH(site->unit->arena, &below.route, index);
    VECTOR_PUSH(site->unit->arena, &below.path, stmt);
    below.stmt = stmt;
    return below;
}

Site site_of_routine(Unit *unit, Routine *routine)
{
    return descend(&(Site){.unit = unit, .routine = routine}, routine->body, 0);
}

Site site_child(const Site *site, int index)
{
    return descend(site, stmt_child(site->stmt, index), index);
}

Site site_above(const Site *site, int levels)
{
    ASSERT(levels < site->path.count);
    Site above = *site;
    above.path.count = above.route.count = site->path.count - levels;
    above.path.capacity = above.route.capacity = 0;
    above.stmt = above.path.items[above.path.count - 1];
    return above;
}

/* Extends the path down to the statement, or to the handle if that is nonzero. */
static bool search(Site *site, const Stmt *wanted, int handle)
{
    StmtList *path = &site->path;
    const Stmt *stmt = path->items[path->count - 1];
    if (handle ? stmt->handle == handle : stmt == wanted)
        return true;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        if (stmt->kind == STMT_GUARD && i == count - 1)
            break;
        VECTOR_PUSH(site->unit->arena, path, stmt_child(stmt, i));
        VECTOR_PUSH(site->unit->arena, &site->route, i);
        if (search(site, wanted, handle))
            return true;
        site->route.count = --path->count;
    }
    return false;
}

static Site find(const Site *within, const Stmt *stmt, int handle)
{
    Site site = *within;
    site.path.capacity = site.route.capacity = 0;
    bool found = search(&site, stmt, handle);
    site.stmt = found ? site.path.items[site.path.count - 1] : NULL;
    return site;
}

Site site_find(const Site *within, const Stmt *stmt)
{
    return find(within, stmt, 0);
}

Site unit_find_handle(Unit *unit, int handle)
{
    ASSERT(handle != 0);
    for (int i = 0; i < unit->routines.count; i++) {
        Site body = site_of_routine(unit, &unit->routines.items[i]);
        Site site = find(&body, NULL, handle);
        if (site.stmt)
            return site;
    }
    return (Site){.unit = unit};
}

/* Rebuilds the path above a statement that takes the site's place. */
static Site install(const Site *site, const Stmt *stmt, bool changes_text)
{
    Arena *arena = site->unit->arena;
    ASSERT(site->routine->body == site->path.items[0]);
    Site result = *site;
    result.path.items = ARENA_ARRAY(arena, const Stmt *, site->path.count);
    result.path.capacity = 0;
    result.stmt = stmt;
    for (int level = site->path.count - 1; level > 0; level--) {
        result.path.items[level] = stmt;
        const Stmt *old = site->path.items[level - 1];
        Stmt *parent = (Stmt *)stmt_with_child(arena, old, site->route.items[level], stmt);
        parent->text = old->text == TEXT_VERBATIM && changes_text ? TEXT_SHELL : old->text;
        parent->covers = old->covers;
        parent->handle = old->handle;
        stmt = parent;
    }
    result.path.items[0] = site->routine->body = stmt;
    return result;
}

static Stmt *twin(Arena *arena, const Stmt *stmt)
{
    Stmt *copy = stmt_copy(arena, stmt);
    copy->text = stmt->text;
    copy->covers = stmt->covers;
    copy->handle = stmt->handle;
    return copy;
}

Site unit_replace(const Site *site, const Stmt *replacement)
{
    Arena *arena = site->unit->arena;
    if (replacement == site->stmt)
        return *site;
    Stmt *stmt = replacement->text == TEXT_GENERATED && !replacement->handle
                     ? twin(arena, replacement)
                     : build_sequence(arena, &replacement, 1);
    stmt->covers = stmt_place(site->stmt);
    stmt->handle = site->stmt->handle;
    if (!stmt->span.source)
        stmt->span = site->stmt->span;
    return install(site, stmt, true);
}

Site unit_group(const Site *block, int first, int count)
{
    Arena *arena = block->unit->arena;
    const StmtList *items = &block->stmt->as.block.items;
    ASSERT(block->stmt->kind == STMT_BLOCK && count > 0 && first + count <= items->count);
    if (count == 1)
        return site_child(block, first);
    Stmt *group = build_sequence(arena, items->items + first, count);
    bool is_verbatim = true;
    Span text = NOWHERE;
    for (int i = first; i < first + count; i++) {
        is_verbatim &= items->items[i]->text == TEXT_VERBATIM;
        text = span_join(text, stmt_place(items->items[i]));
        group->span = span_join(group->span, items->items[i]->span);
    }
    if (block->stmt->text != TEXT_GENERATED) {
        group->text = is_verbatim ? TEXT_VERBATIM : TEXT_SHELL;
        group->span = text;
    }
    Stmt *parent = twin(arena, block->stmt);
    StmtList *kept = &parent->as.block.items;
    kept->items[first] = group;
    for (int i = first + count; i < items->count; i++)
        kept->items[i - count + 1] = items->items[i];
    kept->count -= count - 1;
    Site site = install(block, parent, false);
    return site_child(&site, first);
}

Site unit_mark(const Site *site)
{
    if (site->stmt->handle)
        return *site;
    Stmt *marked = twin(site->unit->arena, site->stmt);
    marked->handle = ++site->unit->handles;
    return install(site, marked, false);
}

const Expr *unit_subscript(const Unit *unit, const Expr *element, int dimension)
{
    int rank = element->operands.count - 1;
    ASSERT(element->kind == EXPR_ELEMENT && dimension < rank);
    return element->operands.items[unit->rules.column_major ? rank - dimension : dimension + 1];
}

bool site_mentions_beside(const Site *site, const Symbol *symbol)
{
    for (int level = 0; level < site->path.count - 1; level++) {
        const Stmt *parent = site->path.items[level];
        for (int i = 0; i < stmt_expr_count(parent); i++)
            if (expr_mentions(stmt_expr(parent, i), symbol))
                return true;
        for (int i = 0; i < stmt_child_count(parent); i++)
            if (i != site->route.items[level + 1] && stmt_mentions(stmt_child(parent, i), symbol))
                return true;
    }
    return false;
}

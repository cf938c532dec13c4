/* The part of `core` that finds files, routines and nests. */
#include "base/files.h"
#include "base/suggest.h"
#include "driver/filter.h"
#include "il/rewritten.h"
#include "lang/language.h"
#include "recipe/select.h"
#include "recipe/session.h"

#include <string.h>

enum { FACT_COST = 20000 };

static bool ends_with_path(const char *path, const char *end)
{
    size_t length = strlen(path), tail = strlen(end);
    return g_str_has_suffix(path, end) && (length == tail || path[length - tail - 1] == '/');
}

/* How well a path matches a recipe's name for a file; 0 is not at all. */
static int likeness(const char *path, const char *file)
{
    if (strcmp(path, file) == 0)
        return 3;
    if (ends_with_path(path, file) || ends_with_path(file, path))
        return 2;
    return strcmp(path_name(path), path_name(file)) == 0;
}

/* The units that best match the name; NULL names all. */
static UnitList units_named(const Session *session, const char *file)
{
    UnitList named = {0};
    int best = 1;
    for (int i = 0; i < session->units->count; i++) {
        Unit *unit = session->units->items[i];
        int own = file ? likeness(unit->source->path, file) : 1;
        if (own > best)
            named.count = 0;
        if (own >= best)
            VECTOR_PUSH(session->arena, &named, unit);
        best = MAX(best, own);
    }
    return named;
}

static void leave_out(Session *session, const char *file)
{
    StringList *absent = &session->run->absent_files;
    for (int i = 0; i < absent->count; i++)
        if (strcmp(absent->items[i], file) == 0)
            return;
    VECTOR_PUSH(session->arena, absent, file);
    session_say(session, NOWHERE, true,
                arena_printf(session->arena, "%s was not given, so its nests are left out", file));
}

static void require_routine(lua_State *lua, const UnitList *units, const char *routine)
{
    Arena *arena = session_of(lua)->arena;
    StringList names = {0};
    for (int i = 0; routine && i < units->count; i++) {
        const Unit *unit = units->items[i];
        if (unit_routine(unit, routine))
            return;
        for (int k = 0; k < unit->routines.count; k++)
            VECTOR_PUSH(arena, &names, unit->routines.items[k].symbol->name);
    }
    if (routine)
        session_fail(lua, "there is no routine '%s'%s", routine,
                     suggest_hint(arena, routine, &names));
}

static Selection select_among(const UnitList *units, const Wanted *wanted)
{
    Selection best = {0};
    for (int i = 0; i < units->count && best.found != FOUND_SAME; i++) {
        Selection own = select_run(units->items[i], wanted);
        if (own.found > best.found)
            best = own;
    }
    return best;
}

/* core.select{file, routine, line, last_line, fingerprint}: a handle and the line that it starts
 * on, or nothing if the file is not there. A renamed file is known by the fingerprint. */
static int select_nest(lua_State *lua)
{
    Session *session = session_of(lua);
    const char *file = session_text_field(lua, 1, "file");
    Wanted wanted = {session_text_field(lua, 1, "routine"), session_integer_field(lua, 1, "line"),
                     session_integer_field(lua, 1, "last_line"),
                     session_text_field(lua, 1, "fingerprint")};
    UnitList units = units_named(session, file);
    bool is_absent = file && units.count == 0;
    Selection run = select_among(is_absent ? session->units : &units, &wanted);
    if (is_absent && !(wanted.fingerprint && run.found == FOUND_SAME)) {
        leave_out(session, file);
        return 0;
    }
    if (units.count == 0 && run.found == FOUND_NOTHING)
        return 0;
    if (run.found != FOUND_NOTHING && wanted.fingerprint &&
        rewritten_holds(run.parent.unit, run.parent.routine, run.span))
        session_fail(lua,
                     "whet has already rewritten the nest at %s:%d; apply the recipe to your "
                     "original",
                     run.span.source->path, span_line(run.span));
    if (run.found == FOUND_NOTHING) {
        require_routine(lua, &units, wanted.routine);
        if (wanted.fingerprint)
            session_fail(lua, "the nest that was on line %d has changed or is gone; plan again",
                         wanted.line);
        session_fail(lua, "no statement starts on line %d%s", wanted.line,
                     wanted.last_line ? " and ends on last_line" : "");
    }
    if (run.found == FOUND_CHANGED)
        session_say(session, run.span, true,
                    "this nest has changed since the recipe was written; plan or tune again");
    Site site = select_group(&run);
    lua_pushinteger(lua, handles_add(session, &site, -1));
    lua_pushinteger(lua, span_line(run.span));
    return 2;
}

/* core.routines(file, name): handles for the bodies of the routines that match both;
 * nothing if there is no such file. */
static int routines(lua_State *lua)
{
    Session *session = session_of(lua);
    const char *file = session_text(lua, 1);
    PassFilter filter = {.routine = session_text(lua, 2)};
    UnitList units = units_named(session, file);
    if (file && units.count == 0)
        leave_out(session, file);
    if (units.count == 0)
        return 0;
    require_routine(lua, &units, filter.routine);
    lua_newtable(lua);
    for (int i = 0; i < units.count; i++) {
        for (int k = 0; k < units.items[i]->routines.count; k++) {
            Site body = site_of_routine(units.items[i], &units.items[i]->routines.items[k]);
            if (!filter_admits_routine(&filter, body.unit, body.routine))
                continue;
            lua_pushinteger(lua, handles_add(session, &body, -1));
            lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
        }
    }
    return 1;
}

/* The part of the program's time that the profile puts within the text; below 0 without one. */
static double share_of(const RecipeProfile *profile, Span span)
{
    double share = 0;
    for (int i = 0; profile && i < profile->count; i++) {
        const RecipeHotSpot *spot = &profile->items[i];
        if (span.source && likeness(span.source->path, spot->file) &&
            spot->line >= span_line(span) && spot->last_line <= span_last_line(span))
            share += spot->share;
    }
    return profile ? share : -1;
}

/* core.describe(handle): {file, routine, language, column_major, line, last_line, share} */
static int describe(lua_State *lua)
{
    Site site = handles_site(lua, 1);
    lua_newtable(lua);
    session_put_text(lua, "file", site.unit->source->path);
    session_put_text(lua, "routine", site.routine->symbol->name);
    session_put_integer(lua, "line", span_line(select_text(site.stmt)));
    session_put_integer(lua, "last_line", span_last_line(select_text(site.stmt)));
    session_put_text(lua, "language", site.unit->language->name);
    session_put_boolean(lua, "column_major", site.unit->rules.column_major);
    double share = share_of(session_of(lua)->recipe->profile, select_text(site.stmt));
    if (share >= 0) {
        lua_pushnumber(lua, share);
        lua_setfield(lua, -2, "share");
    }
    return 1;
}

/* core.add_nest(handle, name, share, by_runs): its index, and whether the run names it among those
 * to rewrite; nil if the run names none. */
static int add_nest(lua_State *lua)
{
    Session *session = session_of(lua);
    Site site = handles_site(lua, 1);
    RecipeNest nest = {.name = session_text(lua, 2),
                       .unit = site.unit,
                       .handle = site.stmt->handle,
                       .span = select_text(site.stmt),
                       .share = luaL_optnumber(lua, 3, 0),
                       .is_judged_by_runs = lua_toboolean(lua, 4)};
    handles_at(lua, 1)->nest = session->run->nests.count;
    lua_pushinteger(lua, session->run->nests.count);
    VECTOR_PUSH(session->arena, &session->run->nests, nest);
    VECTOR_PUSH(session->arena, &session->roots, (int)lua_tointeger(lua, 1));
    if (!session->only)
        return 1;
    bool is_named = false;
    for (int i = 0; i < session->only->count; i++)
        is_named |= strcmp(session->only->items[i], nest.name) == 0;
    lua_pushboolean(lua, is_named);
    return 2;
}

/* core.assume(handle, fact) */
static int assume(lua_State *lua)
{
    Session *session = session_of(lua);
    Site site = handles_site(lua, 1);
    session_charge(lua, FACT_COST);
    Span text = select_text(site.stmt);
    const char *fact = arena_strdup(site.unit->arena, luaL_checkstring(lua, 2));
    const char *problem = facts_add(site.unit, fact, text, text);
    if (problem)
        session_fail(lua, "cannot assume '%s': %s", fact, problem);
    Stated stated = {handles_at(lua, 1)->nest, site.unit->facts.items[site.unit->facts.count - 1]};
    VECTOR_PUSH(session->arena, &session->stated, stated);
    return 0;
}

const luaL_Reg nests_functions[] = {
    {"assume", assume},     {"select", select_nest}, {"routines", routines},
    {"describe", describe}, {"add_nest", add_nest},  {NULL, NULL},
};

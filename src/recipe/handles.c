/* The part of `core` that selects code, applies passes to it and rolls them back. */
#include "base/files.h"
#include "base/suggest.h"
#include "pass/driver.h"
#include "recipe/select.h"
#include "recipe/session.h"

#include <string.h>

enum { CALL_COST = 20000 };

int handles_add(Session *session, const Site *site, int nest)
{
    session_charge(session->lua, CALL_COST / 10);
    Site marked = unit_mark(site);
    VECTOR_PUSH(session->arena, &session->handles,
                (Handle){site->unit, marked.stmt->handle, nest, .stmt = marked.stmt});
    return session->handles.count - 1;
}

static Handle *handle_at(lua_State *lua, int index)
{
    Session *session = session_of(lua);
    lua_Integer number = luaL_checkinteger(lua, index);
    luaL_argcheck(lua, number >= 0 && number < session->handles.count, index, "not a handle");
    return &session->handles.items[number];
}

Site handles_site(lua_State *lua, int index)
{
    const Handle *handle = handle_at(lua, index);
    Site site = handle->taken ? (Site){0} : unit_find_handle(handle->unit, handle->mark);
    if (!site.stmt)
        session_fail(lua, "this handle, for line %d, is stale: %s", span_line(handle->stmt->span),
                     handle->taken ? handle->taken : "its code is gone");
    return site;
}

typedef struct {
    const Stmt *old, *heir;
    int count;
} Heirs;

static bool find_heirs(const Stmt *stmt, void *context)
{
    Heirs *heirs = context;
    const Stmt *old = heirs->old;
    if (stmt->kind == STMT_GUARD)
        stmt_walk(stmt->as.guard.fast, find_heirs, heirs);
    else if (stmt->kind == old->kind && span_contains(stmt->span, old->span) &&
             span_contains(old->span, stmt->span) &&
             (old->kind != STMT_LOOP ||
              strcmp(stmt->as.loop.counter->name, old->as.loop.counter->name) == 0))
        *heirs = (Heirs){old, stmt, heirs->count + 1};
    return stmt->kind != STMT_GUARD;
}

/* A statement that a pass rebuilt has lost its mark. If just one comes from it, the handle moves
 * there. */
static void follow(Session *session, Handle *handle, Routine *routine, const char *pass)
{
    Site site = unit_find_handle(handle->unit, handle->mark);
    Heirs heirs = {.old = handle->stmt};
    if (!site.stmt)
        stmt_walk(routine->body, find_heirs, &heirs);
    if (heirs.count == 1) {
        Site body = site_of_routine(handle->unit, routine);
        site = site_find(&body, heirs.heir);
        site = unit_mark(&site);
        handle->mark = site.stmt->handle;
    }
    if (site.stmt)
        handle->stmt = site.stmt;
    else
        handle->taken = arena_printf(session->arena, "the pass %s consumed its code", pass);
}

static PassCall read_call(lua_State *lua, int name_at, int arguments_at)
{
    Session *session = session_of(lua);
    const char *name = luaL_checkstring(lua, name_at);
    const Pass *pass = pass_list_find(&session->run->passes, name);
    if (!pass)
        session_fail(lua, "%s", pass_list_unknown(session->arena, &session->run->passes, name));
    PassCall call = pass_call_new(session->arena, pass);
    StringList words = session_texts(lua, arguments_at);
    for (int i = 0; i + 1 < words.count; i += 2) {
        const char *problem =
            pass_call_set(session->arena, &call, words.items[i], words.items[i + 1]);
        if (problem)
            session_fail(lua, "%s", problem);
    }
    return call;
}

/* core.apply(handle, pass, {name, value, ...}): how often it fired, and if never, the refusal. */
static int apply(lua_State *lua)
{
    Session *session = session_of(lua);
    session_charge(lua, CALL_COST);
    PassCall call = read_call(lua, 2, 3);
    Site site = handles_site(lua, 1);
    int nest = handle_at(lua, 1)->nest;
    PassLog *log = &session->run->nests.items[nest].log;
    const Refusal *why_not = NULL;
    int fired = pass_apply(session->context, &call, &site, log, &why_not);
    const char *fault = log->fault;
    log->fault = NULL;
    if (fault)
        session_fail(lua, "%s", fault);
    for (int i = 0; fired && i < session->handles.count; i++) {
        Handle *handle = &session->handles.items[i];
        if (handle->unit == site.unit && !handle->taken)
            follow(session, handle, site.routine, call.pass->name);
    }
    lua_pushinteger(lua, fired);
    if (why_not)
        session_push_refusal(lua, why_not);
    return why_not ? 2 : 1;
}

typedef struct {
    Unit **units;
    Handles handles;
    int nests;
    int *events; /* how many each nest's log had */
} Snapshot;

/* core.snapshot() */
static int snapshot(lua_State *lua)
{
    Session *session = session_of(lua);
    Arena *arena = session->arena;
    session_charge(lua, CALL_COST / 10);
    Snapshot *saved = ARENA_NEW(arena, Snapshot);
    saved->units = ARENA_ARRAY(arena, Unit *, session->units->count);
    for (int i = 0; i < session->units->count; i++)
        saved->units[i] = unit_fork(arena, session->units->items[i]);
    for (int i = 0; i < session->handles.count; i++)
        VECTOR_PUSH(arena, &saved->handles, session->handles.items[i]);
    saved->nests = session->run->nests.count;
    saved->events = ARENA_ARRAY(arena, int, saved->nests);
    for (int i = 0; i < saved->nests; i++)
        saved->events[i] = session->run->nests.items[i].log.events.count;
    lua_pushlightuserdata(lua, saved);
    return 1;
}

static void forget_steps(PassLog *log, int from)
{
    int kept = from;
    for (int i = from; i < log->events.count; i++)
        if (log->events.items[i].refusal)
            log->events.items[kept++] = log->events.items[i];
    log->events.count = kept;
}

/* core.restore(snapshot). Refusals stay in the log, since they say why. */
static int restore(lua_State *lua)
{
    Session *session = session_of(lua);
    const Snapshot *saved = lua_touserdata(lua, 1);
    ASSERT(saved && saved->nests == session->run->nests.count);
    for (int i = 0; i < session->units->count; i++)
        unit_restore(session->units->items[i], saved->units[i]);
    for (int i = 0; i < session->handles.count; i++) {
        if (i < saved->handles.count)
            session->handles.items[i] = saved->handles.items[i];
        else
            session->handles.items[i].taken = "it was made in an attempt that was rolled back";
    }
    for (int i = 0; i < saved->nests; i++)
        forget_steps(&session->run->nests.items[i].log, saved->events[i]);
    return 0;
}

static bool ends_with_path(const char *path, const char *end)
{
    size_t length = strlen(path), tail = strlen(end);
    return g_str_has_suffix(path, end) && (length == tail || path[length - tail - 1] == '/');
}

/* How well a path answers to a recipe's name for a file; 0 is not at all. */
static int likeness(const char *path, const char *file)
{
    if (strcmp(path, file) == 0)
        return 3;
    if (ends_with_path(path, file) || ends_with_path(file, path))
        return 2;
    return strcmp(path_name(path), path_name(file)) == 0;
}

/* The units that answer best to the name; NULL names all. */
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
    if (routine && units->count)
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

/* core.routines(file, name): handles for the bodies of the routines that answer to both. */
static int routines(lua_State *lua)
{
    Session *session = session_of(lua);
    const char *file = session_text(lua, 1);
    PassFilter filter = {.routine = session_text(lua, 2)};
    UnitList units = units_named(session, file);
    if (file && units.count == 0) {
        leave_out(session, file);
        return 0;
    }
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

/* core.describe(handle): {file, routine, language, line, last_line} */
static int describe(lua_State *lua)
{
    Site site = handles_site(lua, 1);
    lua_newtable(lua);
    session_put_text(lua, "file", site.unit->source->path);
    session_put_text(lua, "routine", site.routine->symbol->name);
    session_put_integer(lua, "line", span_line(select_text(site.stmt)));
    session_put_integer(lua, "last_line", span_last_line(select_text(site.stmt)));
    return 1;
}

/* core.add_nest(handle, name, share): its index, and whether the run names it among those to
 * rewrite; nil if the run names none. */
static int add_nest(lua_State *lua)
{
    Session *session = session_of(lua);
    Site site = handles_site(lua, 1);
    RecipeNest nest = {.name = session_text(lua, 2),
                       .unit = site.unit,
                       .handle = site.stmt->handle,
                       .span = select_text(site.stmt),
                       .share = luaL_optnumber(lua, 3, 0)};
    handle_at(lua, 1)->nest = session->run->nests.count;
    lua_pushinteger(lua, session->run->nests.count);
    VECTOR_PUSH(session->arena, &session->run->nests, nest);
    if (!session->only)
        return 1;
    bool is_named = false;
    for (int i = 0; i < session->only->count; i++)
        is_named |= strcmp(session->only->items[i], nest.name) == 0;
    lua_pushboolean(lua, is_named);
    return 2;
}

const luaL_Reg handles_functions[] = {
    {"select", select_nest}, {"routines", routines}, {"describe", describe}, {"add_nest", add_nest},
    {"apply", apply},        {"snapshot", snapshot}, {"restore", restore},   {NULL, NULL},
};

/* The part of `core` that holds on to code, applies passes to it and rolls them back. */
#include "driver/driver.h"
#include "recipe/session.h"

#include <string.h>

enum { CALL_COST = 20000 };

/* A pass holds a site, which any change to the routine would make stale. */
static void forbid_in_pass(const Session *session)
{
    if (session->offered)
        session_fail(session->lua, "a pass only returns new code; it cannot select or apply");
}

static Site remember(Handle *handle, Site site)
{
    handle->mark = site.stmt->handle;
    handle->stmt = site.stmt;
    handle->depth = site.route.count;
    handle->route = site.route.items;
    return site;
}

/* The handle's statement, if it is still where it was last seen; else NULL. */
static const Stmt *at_old_place(const Handle *handle)
{
    const Stmt *stmt = handle->routine->body;
    for (int level = 1; level < handle->depth; level++) {
        if (handle->route[level] >= stmt_child_count(stmt) - (stmt->kind == STMT_GUARD))
            return NULL;
        stmt = stmt_child(stmt, handle->route[level]);
    }
    return stmt->handle == handle->mark ? stmt : NULL;
}

static const Stmt *find_mark(const Stmt *stmt, int mark)
{
    const Stmt *found = stmt->handle == mark ? stmt : NULL;
    for (int i = 0; !found && i < stmt_child_count(stmt) - (stmt->kind == STMT_GUARD); i++)
        found = find_mark(stmt_child(stmt, i), mark);
    return found;
}

Site handles_find(Handle *handle)
{
    Site site = site_of_routine(handle->unit, handle->routine);
    if (at_old_place(handle)) {
        for (int level = 1; level < handle->depth; level++)
            site = site_child(&site, handle->route[level]);
        return site;
    }
    const Stmt *moved = find_mark(site.stmt, handle->mark);
    return moved ? remember(handle, site_find(&site, moved)) : (Site){0};
}

int handles_add(Session *session, const Site *site, int nest)
{
    forbid_in_pass(session);
    session_charge(session->lua, CALL_COST / 10);
    Handle handle = {.unit = site->unit, .routine = site->routine, .nest = nest};
    remember(&handle, unit_mark(site));
    session->draft = NULL;
    VECTOR_PUSH(session->arena, &session->handles, handle);
    return session->handles.count - 1;
}

Handle *handles_at(lua_State *lua, int index)
{
    Session *session = session_of(lua);
    lua_Integer number = luaL_checkinteger(lua, index);
    luaL_argcheck(lua, number >= 0 && number < session->handles.count, index, "not a handle");
    return &session->handles.items[number];
}

Site handles_site(lua_State *lua, int index)
{
    Handle *handle = handles_at(lua, index);
    Site site = handle->taken ? (Site){0} : handles_find(handle);
    if (!site.stmt)
        session_fail(lua, "this handle, for line %d, is stale: %s", span_line(handle->stmt->span),
                     handle->taken ? handle->taken : "its code is gone");
    return site;
}

typedef struct {
    const Stmt *old, *successor;
    int count;
} Successors;

static bool find_successors(const Stmt *stmt, void *context)
{
    Successors *successors = context;
    const Stmt *old = successors->old;
    if (stmt->kind == STMT_GUARD)
        stmt_walk(stmt->as.guard.fast, find_successors, successors);
    else if (stmt->kind == old->kind && span_contains(stmt->span, old->span) &&
             span_contains(old->span, stmt->span) &&
             (old->kind != STMT_LOOP ||
              strcmp(stmt->as.loop.counter->name, old->as.loop.counter->name) == 0))
        *successors = (Successors){old, stmt, successors->count + 1};
    return stmt->kind != STMT_GUARD;
}

/* A statement that a pass rebuilt has lost its mark. If just one comes from it, the handle moves
 * there. */
static void follow(Session *session, Handle *handle, const char *pass)
{
    const Stmt *unmoved = at_old_place(handle);
    if (unmoved) {
        handle->stmt = unmoved;
        return;
    }
    Site site = handles_find(handle);
    Successors successors = {.old = handle->stmt};
    if (!site.stmt)
        stmt_walk(handle->routine->body, find_successors, &successors);
    if (successors.count == 1) {
        Site body = site_of_routine(handle->unit, handle->routine);
        site = site_find(&body, successors.successor);
        site = remember(handle, unit_mark(&site));
        session->draft = NULL;
    }
    if (!site.stmt)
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

/* The pass's name and arguments as one text. */
static const char *key_of_call(lua_State *lua, int name_at, int arguments_at)
{
    GString *key =
        g_string_append(arena_string(session_of(lua)->arena), lua_tostring(lua, name_at));
    const StringList words = session_texts(lua, arguments_at);
    for (int i = 0; i < words.count; i++)
        g_string_append_printf(key, "\n%s", words.items[i]);
    return key->str;
}

/* core.apply(handle, pass, {name, value, ...}): how often it fired, and if never, the refusal. */
static int apply(lua_State *lua)
{
    Session *session = session_of(lua);
    forbid_in_pass(session);
    session_charge(lua, CALL_COST);
    PassCall call = read_call(lua, 2, 3);
    Site site = handles_site(lua, 1);
    int nest = handles_at(lua, 1)->nest;
    PassLog *log = &session->run->nests.items[nest].log;
    const Refusal *why_not = NULL;
    const int first = log->events.count;
    int fired = session->rehearsal
                    ? rehearsal_apply(session, &call, key_of_call(lua, 2, 3), &site, &why_not)
                    : pass_apply(session->context, &call, &site, log, &why_not);
    /* A pass list has no handles, so there the call is aimed at this one's line. */
    if (fired && !session->rehearsal && lua_tointeger(lua, 1) != session->roots.items[nest] &&
        stmt_is_loop(site.stmt) && !filter_picks_statements(&call.filter))
        for (int i = first; i < log->events.count; i++)
            if (log->events.items[i].call)
                ((PassCall *)log->events.items[i].call)->filter.line = span_line(site.stmt->span);
    const char *fault = log->fault;
    log->fault = NULL;
    if (fault)
        session_fail(lua, "%s", fault);
    for (int i = 0; fired && i < session->handles.count; i++) {
        Handle *handle = &session->handles.items[i];
        if (handle->routine == site.routine && !handle->taken)
            follow(session, handle, call.pass->name);
    }
    lua_pushinteger(lua, fired);
    if (why_not)
        session_push_refusal(lua, why_not);
    return why_not ? 2 : 1;
}

typedef struct {
    Unit **units;
    const Draft *draft;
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
    saved->draft = session->draft;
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
    session->draft = saved->draft;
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

/* core.mark(handle, route): a handle for the statement that a list of child numbers leads to. */
static int mark(lua_State *lua)
{
    Site site = handles_site(lua, 1);
    for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) != LUA_TNIL; i++) {
        int count = 0, first = nodes_children(site.stmt, &count);
        site = site_child(&site, first + (int)lua_tointeger(lua, -1) - 1);
        lua_pop(lua, 1);
    }
    lua_pushinteger(lua, handles_add(session_of(lua), &site, handles_at(lua, 1)->nest));
    return 1;
}

/* core.code(handle): its statement as it now stands. */
static int code(lua_State *lua)
{
    Site site = handles_site(lua, 1);
    nodes_push_stmt(lua, site.unit, site.stmt);
    return 1;
}

const luaL_Reg handles_functions[] = {
    {"apply", apply}, {"snapshot", snapshot}, {"restore", restore},
    {"mark", mark},   {"code", code},         {NULL, NULL},
};

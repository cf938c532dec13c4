/* Runs kinds.lua, within limits on time and memory. */
#include "profile/events/kinds.h"

#include "base/diag.h"
#include "base/embedded.h"
#include "base/files.h"

#include <lauxlib.h>
#include <lualib.h>

enum { MOST_STEPS = 10 * 1000 * 1000, MOST_BYTES = 64 << 20 };

static const EmbeddedFile script[] = {
#include "event_kinds.inc"
};

/* The script's functions are a table at the bottom of the stack. */
struct Kinds {
    Arena *arena;
    lua_State *lua;
    size_t bytes;
};

static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    Kinds *kinds = context;
    size_t bytes = kinds->bytes - (block ? old_size : 0) + size;
    if (bytes > MOST_BYTES)
        return NULL;
    kinds->bytes = bytes;
    return g_realloc(block, size);
}

static void stop_runaway(lua_State *lua, lua_Debug *unused)
{
    (void)unused;
    luaL_error(lua, "a kind's code does not end: it was stopped after %d steps", MOST_STEPS);
}

static void close_kinds(void *object)
{
    lua_close(((Kinds *)object)->lua);
}

Kinds *kinds_new(Arena *arena)
{
    Kinds *kinds = ARENA_NEW(arena, Kinds);
    kinds->arena = arena;
    kinds->lua = lua_newstate(allocate, kinds);
    luaL_openlibs(kinds->lua);
    int status = luaL_dostring(kinds->lua, script->text);
    ASSERT(status == LUA_OK);
    return arena_defer(arena, kinds, close_kinds);
}

/* Calls a function of the script with all that is above it on the stack. */
static const char *call(Kinds *kinds, const char *function, const char **result)
{
    lua_State *lua = kinds->lua;
    lua_getfield(lua, 1, function);
    lua_insert(lua, 2);
    lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, MOST_STEPS);
    bool has_failed = lua_pcall(lua, lua_gettop(lua) - 2, 1, 0) != LUA_OK;
    const char *text =
        arena_strdup(kinds->arena, lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "");
    lua_settop(lua, 1);
    if (result && !has_failed)
        *result = text;
    return has_failed ? text : NULL;
}

const char *kinds_define(Kinds *kinds, const char *definition)
{
    lua_pushstring(kinds->lua, definition);
    return call(kinds, "define", NULL);
}

const char *kinds_load(Kinds *kinds, const char *path)
{
    size_t size = 0;
    const char *text = file_read(kinds->arena, path, &size);
    if (!text)
        return arena_printf(kinds->arena, "cannot read %s", path);
    if (size > MOST_BYTES / 64)
        return arena_printf(kinds->arena, "%s is larger than 1 MB", path);
    lua_pushlstring(kinds->lua, text, size);
    lua_pushstring(kinds->lua, path);
    return call(kinds, "load", NULL);
}

const char *kinds_match(Kinds *kinds, const Recording *recording, const Stretch *stretch,
                        const char *symbol, const char **kind)
{
    lua_State *lua = kinds->lua;
    lua_newtable(lua);
    for (int series = SERIES_CPU; series < series_count(recording); series++) {
        lua_pushnumber(lua, series_value(stretch, series));
        lua_setfield(lua, -2, series_name(recording, series));
    }
    lua_pushnumber(lua, stretch->ms);
    lua_setfield(lua, -2, "ms");
    lua_pushstring(lua, symbol);
    lua_setfield(lua, -2, "symbol");
    lua_pushstring(lua, *kind);
    lua_setfield(lua, -2, "kind");
    return call(kinds, "match", kind);
}

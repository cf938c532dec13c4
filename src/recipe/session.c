/* A Lua state under limits, and moving values in and out of it. */
#include "recipe/session.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MEBIBYTES = 256,
    MOST_INSTRUCTIONS = 200 * 1000 * 1000,
    INSTRUCTIONS_A_TICK = 10000,
    MOST_MESSAGES = 1000,
};

static const char recipe_chunk[] = "=recipe";

Session *session_of(lua_State *lua)
{
    void *session = NULL;
    lua_getallocf(lua, &session);
    return session;
}

static void *allocate(void *data, void *block, size_t old_size, size_t size)
{
    Session *session = data;
    size_t others = session->bytes - (block ? old_size : 0);
    if (size > ((size_t)MOST_MEBIBYTES << 20) - others)
        return NULL;
    session->bytes = others + size;
    return g_realloc(block, size);
}

static void tick(lua_State *lua, lua_Debug *event)
{
    (void)event;
    session_charge(lua, INSTRUCTIONS_A_TICK);
}

void session_charge(lua_State *lua, int instructions)
{
    Session *session = session_of(lua);
    session->instructions += instructions;
    if (session->instructions <= MOST_INSTRUCTIONS)
        return;
    /* From now on every instruction fails, so pcall cannot keep the recipe alive. */
    lua_sethook(lua, tick, LUA_MASKCOUNT, 1);
    session_fail(lua, "the recipe ran past its limit of %d million instructions",
                 MOST_INSTRUCTIONS / 1000000);
}

void session_open(Session *session)
{
    session->lua = lua_newstate(allocate, session);
    ASSERT(session->lua);
    luaL_openlibs(session->lua);
    lua_sethook(session->lua, tick, LUA_MASKCOUNT, INSTRUCTIONS_A_TICK);
}

void session_close(Session *session)
{
    lua_close(session->lua);
    session->lua = NULL;
}

/* Lua cuts long chunk names short, so the recipe has a fixed one that is replaced by its path. */
static const char *with_path(const Session *session, const char *message)
{
    const char *name = recipe_chunk + 1;
    size_t length = strlen(name);
    if (strncmp(message, name, length) != 0 || message[length] != ':')
        return NULL;
    return arena_printf(session->arena, "%s%s", session->recipe->source->path, message + length);
}

const char *session_compile(Session *session)
{
    const Source *source = session->recipe->source;
    int start = source_mark_size(source->text);
    if (luaL_loadbufferx(session->lua, source->text + start, (size_t)(source->size - start),
                         recipe_chunk, "t") == LUA_OK)
        return NULL;
    const char *message = lua_tostring(session->lua, -1), *located = with_path(session, message);
    return located ? located : arena_printf(session->arena, "%s: %s", source->path, message);
}

/* The line of the recipe that is running, or 0. */
static int current_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && strcmp(frame.source, recipe_chunk) == 0)
            return frame.currentline;
    return 0;
}

/* Turns an error into {text, line, is_refusal} while the stack that raised it still stands. */
static int locate_error(lua_State *lua)
{
    bool is_refusal = luaL_getmetafield(lua, 1, "is_refusal") != LUA_TNIL;
    int line = lua_istable(lua, 1) ? session_integer_field(lua, 1, "raised_at") : 0;
    const char *text = luaL_tolstring(lua, 1, NULL);
    lua_newtable(lua);
    session_put_text(lua, "text", text);
    session_put_integer(lua, "line", line ? line : current_line(lua));
    session_put_integer(lua, "is_refusal", is_refusal);
    return 1;
}

const char *session_call(Session *session, int arguments, int results, bool *is_refusal)
{
    lua_State *lua = session->lua;
    const char *path = session->recipe->source->path;
    int base = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, locate_error);
    lua_insert(lua, base);
    int status = lua_pcall(lua, arguments, results, base);
    lua_remove(lua, base);
    *is_refusal = false;
    if (status == LUA_OK)
        return NULL;
    const char *error = arena_printf(session->arena, "%s: the recipe ran past its limit of %d MiB",
                                     path, MOST_MEBIBYTES);
    if (status == LUA_ERRRUN) {
        const char *text = session_text_field(lua, base, "text");
        int line = session_integer_field(lua, base, "line");
        *is_refusal = session_integer_field(lua, base, "is_refusal");
        bool is_located = g_str_has_prefix(text, path) && text[strlen(path)] == ':';
        error = is_located ? text : with_path(session, text);
        if (!error)
            error = line ? arena_printf(session->arena, "%s:%d: %s", path, line, text)
                         : arena_printf(session->arena, "%s: %s", path, text);
    }
    lua_pop(lua, 1);
    return error;
}

noreturn void session_fail(lua_State *lua, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(session_of(lua)->arena, format, arguments);
    va_end(arguments);
    lua_pushstring(lua, message);
    lua_error(lua);
    UNREACHABLE();
}

const char *session_text(lua_State *lua, int index)
{
    const char *text = lua_tostring(lua, index);
    return text ? arena_strdup(session_of(lua)->arena, text) : NULL;
}

const char *session_text_field(lua_State *lua, int table, const char *name)
{
    lua_getfield(lua, table, name);
    const char *text = session_text(lua, -1);
    lua_pop(lua, 1);
    return text;
}

int session_integer_field(lua_State *lua, int table, const char *name)
{
    lua_getfield(lua, table, name);
    lua_Integer value = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return (int)CLAMP(value, INT_MIN, INT_MAX);
}

StringList session_texts(lua_State *lua, int index)
{
    StringList texts = {0};
    for (lua_Unsigned i = 1; lua_istable(lua, index) && i <= lua_rawlen(lua, index); i++) {
        lua_rawgeti(lua, index, (lua_Integer)i);
        const char *text = session_text(lua, -1);
        VECTOR_PUSH(session_of(lua)->arena, &texts, text ? text : "");
        lua_pop(lua, 1);
    }
    return texts;
}

void session_put_text(lua_State *lua, const char *name, const char *text)
{
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, name);
}

void session_put_integer(lua_State *lua, const char *name, int64_t value)
{
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, name);
}

void session_put_boolean(lua_State *lua, const char *name, bool value)
{
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, name);
}

void session_push_refusal(lua_State *lua, const Refusal *refusal)
{
    lua_newtable(lua);
    session_put_text(lua, "code", refusal->code);
    session_put_text(lua, "message", refusal->message);
    session_put_text(lua, "file", refusal->span.source ? refusal->span.source->path : NULL);
    session_put_integer(lua, "line", span_line(refusal->span));
}

void session_say(Session *session, Span span, bool is_warning, const char *message)
{
    const Source *source = session->recipe->source;
    int line = current_line(session->lua);
    if (!span.source && line > 0 && line <= source->line_starts.count)
        span = source_line_span(source, line);
    if (session->run->messages.count < MOST_MESSAGES)
        VECTOR_PUSH(session->arena, &session->run->messages,
                    (RecipeMessage){span, message, is_warning});
}

int session_line(lua_State *lua)
{
    lua_pushinteger(lua, current_line(lua));
    return 1;
}

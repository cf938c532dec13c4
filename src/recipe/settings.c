/* The part of `core` that reads settings, and records parameters, build options and messages. */
#include "base/suggest.h"
#include "recipe/session.h"

#include <string.h>

enum { CALL_COST = 2000 };

/* core.setting(name): its text, or nothing. Of several, the last counts. */
static int setting(lua_State *lua)
{
    Session *session = session_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    session_charge(lua, CALL_COST);
    for (int i = session->settings ? session->settings->count - 1 : -1; i >= 0; i--) {
        const Setting *given = &session->settings->items[i];
        if (strcmp(given->name, name) == 0) {
            VECTOR_PUSH(session->arena, &session->run->used_settings, given->name);
            lua_pushstring(lua, given->value);
            return 1;
        }
    }
    return 0;
}

/* core.parameter(name, kind, nest, values, default, value) */
static int parameter(lua_State *lua)
{
    static const char *const kinds[] = {
        [PARAMETER_INTEGER] = "integer",         [PARAMETER_POWER_OF_TWO] = "power_of_two",
        [PARAMETER_CHOICE] = "choice",           [PARAMETER_SWITCH] = "switch",
        [PARAMETER_PERMUTATION] = "permutation", NULL};
    Session *session = session_of(lua);
    Parameter declared = {.name = session_text(lua, 1),
                          .kind = (ParameterKind)luaL_checkoption(lua, 2, NULL, kinds),
                          .nest = (int)luaL_optinteger(lua, 3, -1),
                          .values = session_texts(lua, 4),
                          .fallback = session_text(lua, 5),
                          .value = session_text(lua, 6)};
    VECTOR_PUSH(session->arena, &session->run->parameters, declared);
    return 0;
}

/* core.build(compiler, flags, libraries, environment) replaces the earlier build settings. */
static int build(lua_State *lua)
{
    session_charge(lua, CALL_COST);
    session_of(lua)->run->build = (RecipeBuild){session_text(lua, 1), session_texts(lua, 2),
                                                session_texts(lua, 3), session_texts(lua, 4)};
    return 0;
}

/* core.measure(pattern, is_maximized) */
static int measure(lua_State *lua)
{
    const char *pattern = session_text(lua, 1);
    GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    int groups = regex ? g_regex_get_capture_count(regex) : 0;
    g_clear_pointer(&regex, g_regex_unref);
    if (groups != 1)
        session_fail(lua, "'%s' is not a regular expression with one group, as in 'rate: (\\S+)'",
                     pattern);
    session_of(lua)->run->measure = (RecipeMeasure){pattern, lua_toboolean(lua, 2)};
    return 0;
}

/* core.say(message, is_warning) */
static int say(lua_State *lua)
{
    session_charge(lua, CALL_COST);
    session_say(session_of(lua), NOWHERE, lua_toboolean(lua, 2), session_text(lua, 1));
    return 0;
}

/* core.suggest(word, candidates): the end of a message. */
static int suggest(lua_State *lua)
{
    session_charge(lua, CALL_COST);
    StringList candidates = session_texts(lua, 2);
    lua_pushstring(lua,
                   suggest_or_list(session_of(lua)->arena, luaL_checkstring(lua, 1), &candidates));
    return 1;
}

const luaL_Reg settings_functions[] = {
    {"setting", setting}, {"parameter", parameter}, {"build", build}, {"measure", measure},
    {"say", say},         {"suggest", suggest},     {NULL, NULL},
};

/* The part of `core` that makes a pass of a Lua function. */
#include "driver/arguments.h"
#include "effects/liveness.h"
#include "lang/language.h"
#include "recipe/session.h"

#include <string.h>

typedef struct {
    LuaPass lua_pass;
    Session *session;
    int function; /* in the registry */
    const char *header;
} DefinedPass;

const Site *lua_pass_site(lua_State *lua)
{
    const Site *site = session_of(lua)->offered;
    if (!site)
        session_fail(lua, "code can be built and analysed only while a pass rewrites");
    return site;
}

static void push_value(lua_State *lua, const PassParameter *parameter, const PassValue *value)
{
    if (!value->is_set)
        lua_pushnil(lua);
    else if (parameter->kind == ARGUMENT_INTEGER)
        lua_pushinteger(lua, value->integers[0]);
    else if (parameter->kind == ARGUMENT_SWITCH)
        lua_pushboolean(lua, value->integers[0] != 0);
    else
        lua_pushstring(lua, value->text);
}

typedef struct {
    const DefinedPass *pass;
    const PassArgs *args;
    Verdict verdict;
} Proposal;

/* Calls function(code, arguments, facts), which returns a statement and a summary, or false, a
 * refusal's code and its message. */
static int call_function(lua_State *lua)
{
    Proposal *proposal = lua_touserdata(lua, 1);
    const Pass *pass = &proposal->pass->lua_pass.pass;
    const Site *site = lua_pass_site(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, proposal->pass->function);
    nodes_push_stmt(lua, site->unit, site->stmt);
    lua_newtable(lua);
    for (int i = 0; i < pass_parameter_count(pass); i++) {
        push_value(lua, &pass->parameters[i], &proposal->args->values[i]);
        lua_setfield(lua, -2, pass->parameters[i].name);
    }
    lua_newtable(lua);
    session_put_text(lua, "language", site->unit->language->name);
    session_put_boolean(lua, "column_major", site->unit->rules.column_major);
    lua_call(lua, 3, 3);
    const char *text = arena_strdup(site->unit->arena, luaL_checkstring(lua, 3));
    proposal->verdict = lua_toboolean(lua, 2)
                            ? pass_accept(site, nodes_check_stmt(lua, 2), "%s (unproven)", text)
                            : pass_refuse(site, NOWHERE, text, "%s", luaL_checkstring(lua, 4));
    return 0;
}

/* The variables of the old code that the new code would break. */
typedef struct {
    const Site *site;
    const Stmt *replacement;
    const Symbol *unset;      /* a counter that later code may read */
    const Symbol *undeclared; /* still used, but its declaration is gone */
} Losses;

static bool find_losses(const Stmt *stmt, void *context)
{
    Losses *losses = context;
    if (stmt->kind != STMT_LOOP && stmt->kind != STMT_DECLARE)
        return true;
    const Symbol *own = stmt->kind == STMT_LOOP ? stmt->as.loop.counter : stmt->as.declare.symbol;
    bool is_used = stmt_mentions(losses->replacement, own);
    if (!stmt_declares(losses->site->stmt, own)) {
        if (!is_used && liveness_after(losses->site, own))
            losses->unset = own;
    } else if (is_used && !stmt_declares(losses->replacement, own)) {
        losses->undeclared = own;
    }
    return true;
}

static Verdict propose(const LuaPass *self, const Site *site, const PassArgs *args)
{
    Proposal proposal = {(const DefinedPass *)self, args, {0}};
    Session *session = proposal.pass->session;
    session->offered = site;
    session->assumed = (Guard){0};
    session->header = proposal.pass->header;
    lua_pushcfunction(session->lua, call_function);
    lua_pushlightuserdata(session->lua, &proposal);
    const char *error = session_call(session, 1, 0, &(bool){false});
    session->offered = NULL;
    if (error)
        return pass_refuse(site, NOWHERE, LUA_PASS_FAULT, "%s", error);
    if (proposal.verdict.refusal)
        return proposal.verdict;
    Losses losses = {site, .replacement = proposal.verdict.replacement};
    stmt_walk(site->stmt, find_losses, &losses);
    if (losses.undeclared)
        return pass_refuse(site, NOWHERE, LUA_PASS_FAULT,
                           "the pass %s uses '%s' but drops its declaration", self->pass.name,
                           losses.undeclared->name);
    if (losses.unset)
        return pass_refuse(site, NOWHERE, "counter-live",
                           "later code may read '%s', which the new code does not set",
                           losses.unset->name);
    proposal.verdict.needs = session->assumed;
    return proposal.verdict;
}

/* {name, kind, default, least, most, choices, help} */
static PassParameter read_parameter(lua_State *lua, int table)
{
    static const char *const kinds[] = {
        [ARGUMENT_INTEGER] = "integer", [ARGUMENT_INTEGERS] = "integers",
        [ARGUMENT_SWITCH] = "switch",   [ARGUMENT_CHOICE] = "choice",
        [ARGUMENT_TEXT] = "text",       NULL};
    lua_getfield(lua, table, "kind");
    return (PassParameter){session_text_field(lua, table, "name"),
                           (ArgumentKind)luaL_checkoption(lua, -1, NULL, kinds),
                           session_text_field(lua, table, "default"),
                           session_integer_field(lua, table, "least"),
                           session_integer_field(lua, table, "most"),
                           session_text_field(lua, table, "choices"),
                           session_text_field(lua, table, "help")};
}

static void read_parameters(lua_State *lua, int list, Pass *pass)
{
    if (lua_rawlen(lua, list) > PASS_MAX_PARAMETERS)
        session_fail(lua, "a pass can have at most %d parameters", PASS_MAX_PARAMETERS);
    for (int i = 0; lua_rawgeti(lua, list, i + 1) != LUA_TNIL; i++) {
        const PassParameter *parameter = &pass->parameters[i];
        pass->parameters[i] = read_parameter(lua, lua_gettop(lua));
        lua_pop(lua, 2);
        const char *problem = parameter->fallback
                                  ? pass_call_set(session_of(lua)->arena, &(PassCall){.pass = pass},
                                                  parameter->name, parameter->fallback)
                                  : NULL;
        if (problem)
            session_fail(lua, "%s", problem);
    }
}

/* core.define(name, summary, reach, {parameters}, function, header) */
static int define(lua_State *lua)
{
    static const char *const reaches[] = {
        [REACH_OUTERMOST] = "outermost", [REACH_INNERMOST] = "innermost",
        [REACH_EVERY_LOOP] = "loops",    [REACH_RUN] = "runs",
        [REACH_NEST] = "nest",           [REACH_STATEMENT] = "statements",
        [REACH_ROUTINE] = "whole",       NULL};
    Session *session = session_of(lua);
    DefinedPass *own = ARENA_NEW(session->arena, DefinedPass);
    Pass *pass = &own->lua_pass.pass;
    pass->name = session_text(lua, 1);
    if (pass_list_find(&session->run->passes, pass->name))
        session_fail(lua, "there is a pass called '%s' already", pass->name);
    pass->summary = arena_printf(session->arena, "%s (unproven)", luaL_checkstring(lua, 2));
    pass->reach = (Reach)luaL_checkoption(lua, 3, NULL, reaches);
    own->header = session_text(lua, 6);
    read_parameters(lua, 4, pass);
    lua_pushvalue(lua, 5);
    own->function = luaL_ref(lua, LUA_REGISTRYINDEX);
    own->session = session;
    own->lua_pass.propose = propose;
    VECTOR_PUSH(session->arena, &session->run->passes, pass);
    return 0;
}

/* core.guard(condition): the running pass's new code is right only if this holds. */
static int guard(lua_State *lua)
{
    const Expr *condition = nodes_check_expr(lua, 1);
    VECTOR_PUSH(lua_pass_site(lua)->unit->arena, &session_of(lua)->assumed.conditions, condition);
    return 0;
}

const luaL_Reg lua_pass_functions[] = {{"define", define}, {"guard", guard}, {NULL, NULL}};

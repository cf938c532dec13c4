/* The part of `core` that answers questions about code and about the machine. */
#include "analysis/effects.h"
#include "recipe/session.h"

#include <sys/utsname.h>
#include <unistd.h>

enum { EFFECTS_COST = 500 };

/* core.is_invariant(expression, statement): it has no effects, and the statement leaves its value
 * alone. */
static int is_invariant(lua_State *lua)
{
    session_charge(lua, EFFECTS_COST);
    const Unit *unit = nodes_check(lua, 2)->unit;
    const Expr *expr = nodes_check_expr(lua, 1);
    Effects effects = effects_of_stmt(unit, nodes_check_stmt(lua, 2));
    lua_pushboolean(lua,
                    effects_expr_is_pure(unit, expr) && effects_leave_alone(unit, &effects, expr));
    return 1;
}

/* core.mentions(node, variable) */
static int mentions(lua_State *lua)
{
    const Node *node = nodes_check(lua, 1);
    const Symbol *symbol = expr_root(nodes_check_expr(lua, 2));
    if (!symbol)
        session_fail(lua, "mentions takes a variable");
    lua_pushboolean(lua, node->stmt ? stmt_mentions(node->stmt, symbol)
                                    : expr_mentions(node->expr, symbol));
    return 1;
}

static void put_known(lua_State *lua, const char *name, long value)
{
    if (value > 0)
        session_put_integer(lua, name, value);
}

/* core.machine() */
static int machine(lua_State *lua)
{
    struct utsname system;
    lua_newtable(lua);
    session_put_text(lua, "architecture", uname(&system) == 0 ? system.machine : "unknown");
    put_known(lua, "vector_bytes", session_of(lua)->context->vector_bytes);
    put_known(lua, "cores", g_get_num_processors());
    put_known(lua, "line_bytes", sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
    put_known(lua, "l1_bytes", sysconf(_SC_LEVEL1_DCACHE_SIZE));
    put_known(lua, "l2_bytes", sysconf(_SC_LEVEL2_CACHE_SIZE));
    put_known(lua, "l3_bytes", sysconf(_SC_LEVEL3_CACHE_SIZE));
    return 1;
}

const luaL_Reg query_functions[] = {
    {"is_invariant", is_invariant},
    {"mentions", mentions},
    {"machine", machine},
    {NULL, NULL},
};

/* The part of `core` that answers questions about code and about the machine. */
#include "effects/effects.h"
#include "model/dependence.h"
#include "recipe/session.h"

#include <sys/utsname.h>
#include <unistd.h>

enum { ANALYSIS_COST = 20000, EFFECTS_COST = 500 };

/* The first argument: a handle, or a statement in the code that the running pass was offered. */
static Site site_asked(lua_State *lua)
{
    session_charge(lua, ANALYSIS_COST);
    if (lua_isinteger(lua, 1))
        return handles_site(lua, 1);
    Site site = site_find(lua_pass_site(lua), nodes_check_stmt(lua, 1));
    if (!site.stmt)
        session_fail(lua, "only a part of the code that the pass was offered can be analysed");
    return site;
}

/* An answer may rest on checks at run time, which a pass that asked then has to make. They are
 * valid just before the statement that was asked about. */
static const Refusal *assume(Session *session, const Site *site, const Guard *needs)
{
    Guard *assumed = &session->assumed;
    if (!session->offered)
        return NULL;
    bool is_inner = site->stmt != session->offered->stmt;
    if (is_inner && (needs->conditions.count || needs->probe))
        return refusal_new(site->unit->arena, site->stmt->span, "needs-guard",
                           "the answer needs a check at run time; ask about all of the code");
    for (int i = 0; i < needs->conditions.count; i++)
        VECTOR_PUSH(session->arena, &assumed->conditions, needs->conditions.items[i]);
    if (needs->probe)
        *assumed =
            (Guard){assumed->conditions, needs->flag, needs->probe, needs->apart, .fast = NULL};
    return NULL;
}

static int answer_no(lua_State *lua, const Refusal *refusal)
{
    lua_pushboolean(lua, false);
    session_push_refusal(lua, refusal);
    return 2;
}

static const char *direction_text(const Direction *direction)
{
    static const char *const texts[] = {"", "<", "=", "<=", ">", "<>", ">=", "*"};
    return texts[direction->may_be_later + 2 * direction->may_be_same +
                 4 * direction->may_be_earlier];
}

static void push_dependence(lua_State *lua, const Unit *unit, const Dependence *dependence)
{
    static const char *const kinds[] = {
        [DEPENDENCE_FLOW] = "flow", [DEPENDENCE_ANTI] = "anti", [DEPENDENCE_OUTPUT] = "output"};
    lua_newtable(lua);
    session_put_text(lua, "kind", kinds[dependence->kind]);
    nodes_push_expr(lua, unit, dependence->variable);
    lua_setfield(lua, -2, "variable");
    session_put_integer(lua, "source_line", span_line(dependence->source_stmt->span));
    session_put_integer(lua, "sink_line", span_line(dependence->sink_stmt->span));
    session_put_boolean(lua, "is_exact", dependence->is_exact);
    if (dependence->carrier >= 0)
        session_put_integer(lua, "carrier", dependence->carrier + 1);
    lua_newtable(lua);
    lua_newtable(lua);
    for (int i = 0; i < dependence->directions.count; i++) {
        const Direction *direction = &dependence->directions.items[i];
        if (direction->has_distance)
            lua_pushinteger(lua, direction->distance);
        else
            lua_pushboolean(lua, false);
        lua_rawseti(lua, -2, i + 1);
        lua_pushstring(lua, direction_text(direction));
        lua_rawseti(lua, -3, i + 1);
    }
    lua_setfield(lua, -3, "distances");
    lua_setfield(lua, -2, "directions");
}

/* core.dependences(code): a list, or false and a refusal. */
static int dependences(lua_State *lua)
{
    Session *session = session_of(lua);
    Site site = site_asked(lua);
    Dependences found = dependence_list(session->context->analysis, &site);
    const Refusal *refusal = found.refusal ? found.refusal : assume(session, &site, &found.needs);
    if (refusal)
        return answer_no(lua, refusal);
    lua_newtable(lua);
    for (int i = 0; i < found.list.count; i++) {
        push_dependence(lua, site.unit, &found.list.items[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

/* core.is_parallel(code): true, or false and a refusal. */
static int is_parallel(lua_State *lua)
{
    Session *session = session_of(lua);
    Site site = site_asked(lua);
    while (!session->offered &&
           (site.stmt->kind == STMT_GUARD || stmt_unwrap(site.stmt) != site.stmt))
        site = site_child(&site, nodes_children(site.stmt, &(int){0}));
    if (site.stmt->kind != STMT_LOOP)
        return answer_no(lua, refusal_new(session->arena, site.stmt->span, "not-counted",
                                          "this is not one counted loop"));
    Independence found = dependence_of_iterations(session->context->analysis, &site);
    const Refusal *refusal = found.refusal;
    if (!refusal && session->offered && found.privates.count)
        refusal = refusal_new(session->arena, site.stmt->span, "shared-scalar",
                              "every iteration writes '%s'", found.privates.items[0]->name);
    if (!refusal)
        refusal = assume(session, &site, &found.needs);
    if (refusal)
        return answer_no(lua, refusal);
    lua_pushboolean(lua, true);
    return 1;
}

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
    {"dependences", dependences}, {"is_parallel", is_parallel}, {"is_invariant", is_invariant},
    {"mentions", mentions},       {"machine", machine},         {NULL, NULL},
};

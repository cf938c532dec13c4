/* Private to this folder: one run of a recipe.
 *
 * The API that recipes see is written in Lua, under lua/, over the table `core` of C functions. Lua
 * errors unwind the C stack, so those functions allocate from arenas only. */
#ifndef WHET_RECIPE_SESSION_H
#define WHET_RECIPE_SESSION_H

#include "driver/arguments.h"
#include "il/facts.h"
#include "recipe/rehearsal.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct {
    const char *file;
    int line, last_line;
    double share;
} RecipeHotSpot;

typedef VECTOR(RecipeHotSpot) RecipeProfile;

struct Recipe {
    const Source *source;
    bool is_trusted;
    const RecipeProfile *profile; /* may be NULL */
};

/* A piece of code that the recipe holds on to. */
typedef struct {
    Unit *unit;
    Routine *routine;
    int mark;          /* its Stmt.handle */
    int nest;          /* index among the run's nests */
    const Stmt *stmt;  /* as it was last seen */
    const char *taken; /* why it is gone; NULL while it is there */
    const int *route;  /* where it was last seen, as in a Site */
    int depth;         /* of route */
} Handle;

typedef VECTOR(Handle) Handles;

/* A fact that the recipe stated in one of its nests. */
typedef struct {
    int nest;
    const Fact *fact;
} Stated;

typedef struct {
    Arena *arena;
    const Recipe *recipe;
    const PassContext *context;
    const UnitList *units;
    const Settings *settings;
    const StringList *only;
    RecipeRun *run;
    lua_State *lua;
    Handles handles;
    VECTOR(int) roots; /* for each of the run's nests, the index of its handle */
    VECTOR(Stated) stated;
    const Site *offered;  /* while a pass written in Lua runs; else NULL */
    Guard assumed;        /* what the answers to that pass's questions took for granted */
    const char *header;   /* declares the library's names that this pass uses; may be NULL */
    Rehearsal *rehearsal; /* NULL in a run of a whole recipe */
    const Draft *draft;   /* in a rehearsal, what the unit now is; NULL if it is none */
    size_t bytes;
    int64_t instructions;
} Session;

Session *session_of(lua_State *lua);

/* Makes the Lua state, with its limits. */
void session_open(Session *session);
void session_close(Session *session);

/* Compiles the recipe onto the stack. Returns a syntax error, or NULL. */
const char *session_compile(Session *session);

/* Calls the function below its arguments. Returns NULL, or the error with the recipe's file and
 * line; *is_refusal then tells a refusal or a failed constraint from a mistake. */
const char *session_call(Session *session, int arguments, int results, bool *is_refusal);

/* Counts work done in C against the limit on instructions. */
void session_charge(lua_State *lua, int instructions);

/* Raises a Lua error; session_call adds the position. */
noreturn void session_fail(lua_State *lua, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Copies of Lua values, in the session's arena. Absent ones give NULL, 0 and an empty list. */
const char *session_text(lua_State *lua, int index);
const char *session_text_field(lua_State *lua, int table, const char *name);
int session_integer_field(lua_State *lua, int table, const char *name);
StringList session_texts(lua_State *lua, int index);

/* Each sets a field of the table on top of the stack; NULL sets none. */
void session_put_text(lua_State *lua, const char *name, const char *text);
void session_put_integer(lua_State *lua, const char *name, int64_t value);
void session_put_boolean(lua_State *lua, const char *name, bool value);

/* Pushes {code, message, file, line}. */
void session_push_refusal(lua_State *lua, const Refusal *refusal);

void session_say(Session *session, Span span, bool is_warning, const char *message);

/* core.line(): the line of the recipe that is running. */
int session_line(lua_State *lua);

/* Takes the compiled recipe, and hands it and `core` to lua/start.lua. */
int recipe_start(lua_State *lua);

/* pass_apply in a rehearsal. `key` tells the call from all others. */
int rehearsal_apply(Session *session, const PassCall *call, const char *key, const Site *site,
                    const Refusal **why_not);

/* The parts of `core`. */
extern const luaL_Reg settings_functions[], handles_functions[], nests_functions[],
    nodes_functions[], make_functions[], query_functions[], lua_pass_functions[];

/* Marks the site's statement and returns its index among the session's handles. */
int handles_add(Session *session, const Site *site, int nest);

/* Where the handle's statement now stands; the site's is NULL if it is gone. It takes time in the
 * depth of the statement or, if that has moved, in the size of its routine. */
Site handles_find(Handle *handle);

/* The handle whose index is at a place on the stack. */
Handle *handles_at(lua_State *lua, int index);

/* Where the handle whose index is at a place on the stack now stands; raises if it is stale. */
Site handles_site(lua_State *lua, int index);

/* A statement or an expression, as Lua holds it. */
typedef struct {
    const Unit *unit;
    const Stmt *stmt;
    const Expr *expr;
} Node;

/* Both push nil for NULL. */
void nodes_push_stmt(lua_State *lua, const Unit *unit, const Stmt *stmt);
void nodes_push_expr(lua_State *lua, const Unit *unit, const Expr *expr);

/* Each raises if the value at that place on the stack is something else. */
const Node *nodes_check(lua_State *lua, int index);
const Stmt *nodes_check_stmt(lua_State *lua, int index);
const Expr *nodes_check_expr(lua_State *lua, int index);

/* The first of the children that a recipe sees, and how many there are: no probe or fallback, and
 * nothing from a loop's header. */
int nodes_children(const Stmt *stmt, int *count);

/* The site offered to the running pass; raises outside one. */
const Site *lua_pass_site(lua_State *lua);

#endif

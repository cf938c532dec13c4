/* The built-in passes. */
#ifndef WHET_DRIVER_TABLE_H
#define WHET_DRIVER_TABLE_H

#include "rewrite/pass.h"

/* By name; ends with NULL. */
extern const Pass *const pass_table[];

/* NULL if there is none of that name. */
const Pass *pass_find(const char *name);

int pass_parameter_count(const Pass *pass);

/* A pass that a recipe defines. Its `pass.propose` is NULL, and nothing has proven it right. */
typedef struct LuaPass LuaPass;
struct LuaPass {
    Pass pass;
    Verdict (*propose)(const LuaPass *self, const Site *site, const PassArgs *args);
};

/* The code of the refusal by which a pass written in Lua says that its own code is at fault. */
#define LUA_PASS_FAULT "script-error"

/* The passes that can be named: the built-in ones, to which a recipe may add. */
typedef VECTOR(const Pass *) PassList;

PassList pass_list_new(Arena *arena);
const Pass *pass_list_find(const PassList *list, const char *name);

/* The message for a name that the list lacks, with the nearest match. */
const char *pass_list_unknown(Arena *arena, const PassList *list, const char *name);

/* A context for this machine that allows neither threads nor reassociation. */
PassContext pass_context_new(Arena *arena);

#endif

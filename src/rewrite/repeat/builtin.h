/* Calls of the functions that a language or its compilers provide. */
#ifndef WHET_REWRITE_REPEAT_BUILTIN_H
#define WHET_REWRITE_REPEAT_BUILTIN_H

#include "il/refusal.h"
#include "il/unit.h"

/* Whether the expression calls the language's own function of that name, with so many arguments. */
bool builtin_is_called(const Unit *unit, const Expr *expr, const char *name, int arguments);

/* A call, with one argument, of a function that depends on nothing else. */
const Expr *builtin_call(Arena *arena, const char *name, const Type *result, const Expr *argument);

/* Why the language cannot print a prefetch at the site, or NULL. */
const Refusal *builtin_prefetch_obstacle(const Site *site);

/* A request for the memory at an address, which need not be valid. */
const Stmt *builtin_prefetch(Arena *arena, const Expr *address);

#endif

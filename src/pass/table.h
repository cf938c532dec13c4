/* The built-in passes. */
#ifndef WHET_PASS_TABLE_H
#define WHET_PASS_TABLE_H

#include "pass/pass.h"

/* By name; ends with NULL. */
extern const Pass *const pass_table[];

/* NULL if there is none of that name. */
const Pass *pass_find(const char *name);
StringList pass_names(Arena *arena);

/* A context for this machine that allows neither threads nor reassociation. */
PassContext pass_context_new(Arena *arena);

#endif

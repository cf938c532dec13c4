/* Chooses names while a routine is printed.
 *
 * A generated symbol gets its suggested name unless the file or an open scope has that name, and
 * else a numbered variation. The user's symbols keep their names, unless a rewrite has moved a
 * declaration to where it would hide or repeat another. */
#ifndef WHET_LANG_NAMER_H
#define WHET_LANG_NAMER_H

#include "il/unit.h"

typedef struct Namer Namer;

/* `body` is the routine's. NULL renames none of the user's symbols. */
Namer *namer_new(Arena *arena, const Unit *unit, const Stmt *body);

/* Closing a scope frees the names that were declared since it was opened. A language that declares
 * everything at the head of the routine opens none. */
int namer_open(const Namer *namer);
void namer_close(Namer *namer, int scope);

/* Gives the symbol a name in the current scope. */
const char *namer_declare(Namer *namer, const Symbol *symbol);

/* The name last declared for the symbol, or else its own. */
const char *namer_name(const Namer *namer, const Symbol *symbol);

/* The user's symbols that lose their names. Text that mentions one cannot be copied. */
const SymbolList *namer_renamed(const Namer *namer);

#endif

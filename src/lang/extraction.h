/* Moving tuned code into a routine of its own, which says whether it has done the work:
 *
 *     if (!NAME(VARIABLES)) { THE PLAIN CODE }
 *
 * This comes after all passes and the output check. Each language writes the lines. */
#ifndef WHET_LANG_EXTRACTION_H
#define WHET_LANG_EXTRACTION_H

#include "lang/language.h"
#include "lang/line_splice.h"
#include "lang/tokens.h"

struct Extraction {
    const char *name;
    Site site;  /* the tuned code, in a fork where nothing else has changed */
    Span plain; /* the whole lines that it stands for; a language adds their directives */

    /* The result, as whole lines without whet's comments. A splice without text is not needed. */
    const char *why_not;
    const char *test, *close;
    LineSplice declaration, contains, routine;
};

/* Why no language could move the code, or NULL. */
const char *extraction_obstacle(const Extraction *extraction);

/* The guard that decides whether any of the statement's work is done; else NULL. */
const Stmt *extraction_guard(const Stmt *stmt);

/* The statement with another fallback in that guard. */
const Stmt *extraction_with_fallback(Arena *arena, const Stmt *stmt, const Stmt *fallback);

/* The new routine's statements: its sizes, and a guard whose fallback is `give_up`, a return. */
const Stmt *extraction_body(const Unit *unit, const Stmt *stmt, const Stmt *give_up);

/* Whether a variable's bounds would still come out as they did when it was declared. */
bool extraction_keeps_bounds(const Site *site, const Symbol *symbol);

/* Whether the statement sets the variable for its own use only. */
bool extraction_is_scratch(const Site *site, const Stmt *body, const Symbol *symbol);

/* The variables that a statement uses and does not declare. */
SymbolList extraction_variables(Arena *arena, const Stmt *stmt);

#endif

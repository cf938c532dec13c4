/* The printer of C and C++. It needs no libclang. */
#ifndef WHET_LANG_C_PRINT_PRINT_H
#define WHET_LANG_C_PRINT_PRINT_H

#include "lang/c/print/marks.h"

/* As Language.print and Language.print_expr. */
void c_print(const Unit *unit, GString *out);
void c_print_expr(const Unit *unit, const Expr *expr, GString *out);

/* As c_print, with marks on the output. */
void c_print_marked(const Unit *unit, GString *out, Marks *marks);

/* Appends `body`, which stands for the site's statement, as the lines of a function of its own. In
 * a template, other instances do `give_up`. Returns one level of indentation. */
const char *c_print_apart(const Site *site, const Stmt *body, const Stmt *give_up, GString *out);

/* Appends a declaration without its semicolon, such as `double (*name)[n]`. An empty name gives the
 * type's name. An extent that is not known comes out as []. */
void c_declare(const Unit *unit, const Type *type, const char *name, GString *out);

#endif

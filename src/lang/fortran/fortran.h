/* Fortran's reader and printer, and what only Fortran's drivers ask of them. */
#ifndef WHET_LANG_FORTRAN_FORTRAN_H
#define WHET_LANG_FORTRAN_FORTRAN_H

#include "lang/language.h"

extern const Language language_fortran;
extern const struct Importer fortran_importer;

/* Fortran's answers to the questions of the same names in lang/language.h. */
VectorMath fortran_vector_math(const Unit *unit, Span span);
const Refusal *fortran_check_edit(const Site *site, const Stmt *replacement, const Guard *needs);
const char *fortran_directive(const Unit *unit, const Stmt *stmt);
void fortran_note_callers(const Unit *unit);
const Stmt *fortran_masked(const Unit *unit, const Stmt *stmt);
bool fortran_is_allocatable(const Unit *unit, const Expr *array);
bool fortran_is_assumed_size(const Unit *unit, const Expr *array);
bool fortran_is_assumed_shape(const Symbol *parameter);
bool fortran_is_elemental(const Expr *call);
bool fortran_inlines_products(const Unit *unit);

/* A type, or an array's element type, spelt so that it means the same in any scope: "real(8)". NULL
 * unless it is arithmetic. */
const char *fortran_type_text(Arena *arena, const Type *type);

/* Appends one statement as whole lines in the unit's form, with continuations as needed. */
void fortran_print_line(const Unit *unit, const char *statement, GString *out);

/* Appends declarations of what `stmt` introduces to one text, and the statement itself to another,
 * both as whole lines, for use in a routine other than its own. */
void fortran_print_apart(const Unit *unit, const Routine *routine, const Stmt *stmt,
                         GString *declarations, GString *statements);

void fortran_print(const Unit *unit, GString *out);
void fortran_extract(const Unit *unit, const LineSplices *top, Extraction *extractions, int count);
void fortran_check(const Unit *unit, Mismatches *found);
void fortran_print_expr(const Unit *unit, const Expr *expr, GString *out);

#endif

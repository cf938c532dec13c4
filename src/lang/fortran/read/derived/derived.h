/* Derived types as values: their fields, constructors, assignment and defined operators. */
#ifndef WHET_LANG_FORTRAN_READ_DERIVED_DERIVED_H
#define WHET_LANG_FORTRAN_READ_DERIVED_DERIVED_H

#include "il/record.h"
#include "lang/fortran/read/reader.h"

/* Whether a line in a type's definition leaves it plain. */
bool derived_line_is_plain(const LogicalLine *line, bool is_binding);

/* Makes the record of a type whose components have been read. */
void derived_finish(Reader *reader, Scope *members, bool is_plain);

/* The record of the type that a name means here, or NULL. */
const Record *derived_record(Scope *scope, const char *key);

/* Notes the routines that a line of an interface block names. `generic` follows INTERFACE. */
void derived_note_specifics(Parser *line, const char *generic, const char *body);

/* The type that a call of the entity constructs from one value for each field; else NULL. */
const Type *derived_constructed(Parser *parser, const Entity *entity, const ExprList *values);

/* Whether the assignment only copies the fields. */
bool derived_is_copy(const Parser *parser, const Type *target, const Type *value);

/* The call that an operator stands for, as an EXPR_MACRO; NULL if that is not certain. */
Expr *derived_operation(Parser *parser, Operator op, const ExprList *operands);

#endif

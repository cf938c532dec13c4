/* Small records by value. A statement that constructs, copies or computes with them is read as
 * statements on their numbers, with the bodies of the operators and constructors in place:
 *
 *     Vec3 d = p[j] - p[i];       Vec3 d; d.x = p[j].x - p[i].x; d.y = ...; d.z = ...;
 *
 * These have no text, so the user's statement stays until one of them changes. */
#ifndef WHET_LANG_C_READ_RECORD_RECORD_H
#define WHET_LANG_C_READ_RECORD_RECORD_H

#include "il/record.h"
#include "lang/c/read/reader.h"

struct Lowering {
    StmtList items;  /* what runs before the expression that is being read */
    SymbolList made; /* the temporaries so far */
    int steps;
    bool has_failed;
};

/* type.c */

/* NULL for a type of the library's. */
const Record *read_record(Reader *reader, CXType canonical);

/* The value that a field's declaration gives it, or a null cursor. */
CXCursor read_field_default(const Reader *reader, const Record *record, int index);

/* Whether the user gives the class a constructor. *without_arguments is the one that takes none, or
 * a null cursor; of a template's instance, the template's. */
bool read_has_constructor(const Reader *reader, const Record *record, CXCursor *without_arguments);

/* operation.c */

/* Whether it is a call, a construction or a cast that takes or gives a small record, the
 * assignment of a plain one, or std::swap. */
bool read_operates_on_records(Reader *reader, CXCursor cursor);

/* As libclang_written, also under the copies of a plain record that the compiler adds. */
CXCursor read_under_copies(Reader *reader, CXCursor cursor);

/* Adds the statements of such an operand to the lowering, and returns the place of its value. */
const Expr *read_record_operand(Reader *reader, CXCursor cursor, bool is_exact);

/* The same for any expression, which may have side effects. */
const Expr *read_record_place(Reader *reader, CXCursor cursor, bool is_exact);

/* These add statements too: those of any expression, and those that give a new object its value. */
void read_record_effect(Reader *reader, CXCursor cursor, bool is_exact);
void read_record_into(Reader *reader, const Expr *target, CXCursor value, bool is_exact);

/* Those that a variable's declaration runs. */
void read_record_initializer(Reader *reader, const Expr *variable, CXCursor declaration,
                             bool is_exact);

/* body.c */

typedef struct {
    CXCursor function;
    const Expr *self;     /* the object, or NULL */
    CursorList arguments; /* without the default ones */
    bool is_exact;        /* each of them */
    const Expr *result;   /* the new object that takes the value, or NULL */
} Invocation;

/* Adds the statements of a function's body. Returns the place that it returns a reference to. */
const Expr *read_record_body(Reader *reader, const Invocation *invocation);

/* Gives a new object's field its default value; if it has none, zero if asked to. */
void read_record_default(Reader *reader, const Expr *object, int index, bool zeroes);

/* lowering.c */
void lowering_add(Reader *reader, const Stmt *stmt);
void lowering_require(Reader *reader, bool holds);

/* A new variable, declared. */
const Expr *lowering_temporary(Reader *reader, const char *name, const Type *type);

/* The items from `first` on as one statement. They stay in the lowering. */
const Stmt *lowering_since(const Reader *reader, int first);

/* The same, but they leave it. */
const Stmt *lowering_take(Reader *reader, int first);

/* Fails unless the items from `first` on write only to temporaries after the first `made`, so that
 * their order among a statement's other operands cannot matter. */
void lowering_confine(Reader *reader, int first, int made);

/* A declaration or an expression statement that works on small records; else NULL. */
Stmt *read_record_stmt(Reader *reader, const Part *part);

/* An operation on records as one expression, if it only computes a number; else NULL. */
const Expr *read_record_value(Reader *reader, CXCursor cursor, bool is_exact);

/* temporaries.c */

/* The scope with its temporaries split into scalars, and most of those replaced by their values;
 * with `repeats`, even where that repeats arithmetic. NULL if a record cannot be split. */
const Stmt *read_without_temporaries(Reader *reader, const Stmt *scope, const SymbolList *made,
                                     bool repeats);

/* exposure.c: finds the routine's variables that were passed by reference only to functions that
 * the tree shows in place, and so have one name after all. */
void read_settle_exposure(Reader *reader, CXCursor function, const Stmt *body);

#endif

/* What the printer means by each piece of its output, for the output check.
 *
 * A place is given in ink: the number of characters before it that are not white space. Wrapping
 * and indenting lines leave that as it is. */
#ifndef WHET_LANG_C_PRINT_MARKS_H
#define WHET_LANG_C_PRINT_MARKS_H

#include "il/unit.h"

/* The order is relied on: marks up to MARK_DECLARATION never overlap each other. */
typedef enum {
    MARK_COPY,        /* the user's text; the key is its first character in the source */
    MARK_RESPELT,     /* in place of one name in that text; likewise */
    MARK_NAME,        /* the key is one of Bindings.intended, if that knows the name */
    MARK_DECLARATION, /* the name that is declared; the key is the Symbol */
    MARK_EXPRESSION,
    MARK_INSTANCE_TEST,
    MARK_OPENMP, /* a new directive with its loop */
    MARK_ROUTINE,
} MarkKind;

typedef struct {
    MarkKind kind;
    int begin, end;
    const void *key;
    const Type *type; /* of a declaration or an expression */
    const Routine
        *owner; /* NULL outside routines, and for text that a template's instances share */
    const char *old_name; /* of a declaration that renames one of the user's variables */
} Mark;

typedef VECTOR(Mark) MarkList;

typedef struct {
    Arena *arena;
    const Source *source;
    const GString *out;
    MarkList list;
    int ink;       /* up to `counted` */
    gsize counted; /* just after a character that is ink */
} Marks;

/* The ink so far; 0 if marks is NULL. */
int marks_ink(Marks *marks);

/* Call marks_ink before the white space of the output is changed, and this after. */
void marks_rewrapped(Marks *marks);

/* Adds a mark that ends here. Does nothing if marks is NULL. */
void marks_add(Marks *marks, Mark mark);

/* The marks from a place on, counted from there; and adding such marks at another place. */
MarkList marks_since(const Marks *marks, int begin);
void marks_add_at(Marks *marks, const MarkList *list, int begin);

#endif

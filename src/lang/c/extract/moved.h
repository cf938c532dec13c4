/* Private to this folder: tuned code on its way into a function of its own.
 *
 * The file is parsed with the code in its old place, to learn what each name means there. It is
 * parsed again with the new function, in which each name must mean the same or be a parameter of
 * the same type. */
#ifndef WHET_LANG_C_EXTRACT_MOVED_H
#define WHET_LANG_C_EXTRACT_MOVED_H

#include "lang/c/clang/libclang.h"
#include "lang/extraction.h"

/* A parse of some text in the file's place. */
typedef struct {
    Clang *clang;
    Tokens tokens;
    LineSplices splices; /* that make the text of the user's */
    bool is_cpp;
} Parse;

/* A variable of the user's function, or a field of its object. */
typedef struct {
    CXCursor cursor;
    int statement; /* the offset of its declaration's first token; -1 if it is the cursor's */
    const char *name;
    bool is_used;
    bool needs_size; /* it is an array that is used as more than a pointer to its first element */
} Outer;

typedef VECTOR(Outer) Outers;

typedef struct {
    Arena *arena;
    Extraction *extraction;
    const Stmt *body;
    const char *text, *step; /* the body's lines, and one level of their indentation */
    Span range;              /* where a parse has those */

    /* From scan.c: */
    CXCursor function;
    bool is_in_class; /* the function is defined there */
    Outers outers;
    GHashTable *globals; /* the set of all else that it names, by USR */
    GHashTable *own;     /* the set of the names that it declares */
    LineSplices edits;   /* of single tokens, by which it reaches its object from outside */

    /* From parameters.c: */
    StringList parameters, arguments;
    StringList before, after; /* statements around the body */
    GHashTable *types;        /* what each parameter's must be, by name */
    bool must_inline;         /* or the compiler would know less than it did */
} Moved;

/* Keeps the first reason. */
void moved_fail(Moved *moved, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* scan.c */
void moved_scan(Moved *moved, const Parse *parse);
Span moved_extent(const Parse *parse, CXCursor cursor);
bool moved_is_method(const Moved *moved, const Parse *parse); /* and not a static one */

/* A type as far as passing a variable must keep it. */
const char *moved_type(const Parse *parse, CXCursor variable);

/* parameters.c */
void moved_pass_variables(Moved *moved, const Parse *parse);

/* layout.c: fills in the extraction's lines. `file` is the user's text. */
void moved_lay_out(Moved *moved, const Parse *parse, const Tokens *file);

/* Why no function could stand for code of this one, going by its text; or NULL. */
const char *moved_text_obstacle(const Extraction *extraction, const Tokens *file);

#endif

/* The one interface behind which each language's reader and printer stand. */
#ifndef WHET_LANG_LANGUAGE_H
#define WHET_LANG_LANGUAGE_H

#include "base/diag.h"
#include "il/unit.h"

/* How the user's build compiles a file. All zeroes means the language's defaults. */
typedef struct {
    const char *compiler;
    StringList flags;      /* all of them; a reader picks those that change the meaning */
    const char *directory; /* where relative paths in flags start */
    const char *includer;  /* for a header: the file to compile, which includes it */
    StringList companions; /* the program's other source files, which may define modules */
    bool is_literal;       /* see through no call, reference or template: for instrumenting */
} ReadOptions;

struct Language {
    const char *name;
    const char *const *extensions; /* with the dot; ends with NULL */
    const char *compiler;          /* the default one */

    /* Returns NULL after reporting why the file cannot be read. Every statement is
     * TEXT_VERBATIM. */
    Unit *(*read)(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag);

    /* Appends the whole file: the user's bytes, but for the statements that were replaced. */
    void (*print)(const Unit *unit, GString *out);

    /* Appends one expression, on one line. */
    void (*print_expr)(const Unit *unit, const Expr *expr, GString *out);
};

/* By the file's extension; NULL if no language has it. */
const Language *language_of_path(const char *path);

/* Loads and reads a file. Returns NULL after reporting why not. */
Unit *language_read(Arena *arena, const char *path, const ReadOptions *options, Diag *diag);

/* The unit's text as it now stands. */
GString *language_print(Arena *arena, const Unit *unit);

#endif

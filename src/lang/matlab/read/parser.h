/* What the parts of the MATLAB reader share. There are no tokens: what a character means depends on
 * what the parser expects. After the first error the parser sees only the end of the file. */
#ifndef WHET_LANG_MATLAB_READ_PARSER_H
#define WHET_LANG_MATLAB_READ_PARSER_H

#include "lang/language.h"
#include "lang/matlab/forms.h"

/* The routine that is being read. */
typedef struct {
    Workspace *workspace;
    GHashTable *symbols;    /* by name; each is a routine until something assigns to it */
    VECTOR(Expr *) indexed; /* name(...), which is an element or a call */
    int loops;              /* around the current statement */
} Scope;

typedef struct {
    Arena *arena;
    Unit *unit;
    MatlabFile *file;
    Scope *scope;
    const char *text;
    int at;
    int end; /* of the last thing taken */
    int depth;
    bool in_row;       /* directly in [] or {}, where blanks separate */
    bool in_parens;    /* where lines run on */
    bool in_subscript; /* where `end` is a value */
    bool functions_end;
    const char *error;
    int error_at;
} Parser;

/* scan.c */

void scan_fail(Parser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Counts one more level of nesting. Returns false after failing if there are too many. */
bool scan_descend(Parser *parser);

Span scan_span(const Parser *parser, int begin);

/* Skips blanks, continuations and a comment, and gives the text from there. */
const char *scan_next(Parser *parser);

/* Also skips line ends, commas and semicolons. */
const char *scan_separators(Parser *parser);

void scan_advance(Parser *parser, size_t length);
bool scan_take(Parser *parser, const char *symbol);
void scan_expect(Parser *parser, const char *symbol);

/* Of the name that starts a text, or 0. */
size_t scan_name_length(const char *text);
bool scan_is_word(Parser *parser, const char *word);
bool scan_take_word(Parser *parser, const char *word);
bool scan_is_keyword(const char *text);
const char *scan_name(Parser *parser);

/* Take the literal that comes next. */
void scan_number(Parser *parser);
void scan_string(Parser *parser);

/* Takes the rest of a statement without parsing it: a command's words, or a declaration. */
void scan_words(Parser *parser);

/* expr.c */

Symbol *matlab_read_symbol(Parser *parser, const char *name);
const Expr *matlab_read_expr(Parser *parser);

/* A name with its subscripts and fields, or any other operand. */
const Expr *matlab_read_operand(Parser *parser);

/* Marks the variables that a target assigns to. */
void matlab_read_bind(Parser *parser, const Expr *target);
const Expr *matlab_read_assignment(Parser *parser, const Expr *target, Operator op,
                                   const Expr *value);

/* stmt.c */

/* Statements up to the next word that closes or divides a block. */
Stmt *matlab_read_block(Parser *parser);

/* Takes `end`, or Octave's word for the end of this construct. */
void matlab_read_end(Parser *parser, const char *octave_word, int opened_at);

/* read.c */

/* Both follow their keyword, which starts at `begin`. */
void matlab_read_function(Parser *parser, int begin);
void matlab_read_class(Parser *parser, int begin);

/* The first looks at no other file. */
Unit *matlab_read_text(Arena *arena, const Source *source, Diag *diag);
Unit *matlab_read(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag);

/* path.c */

/* Adds to the unit's details what its search path holds. */
void matlab_read_path(const Unit *unit, MatlabFile *file, const ReadOptions *options);

#endif

/* Reading the executable part of a routine. */
#ifndef WHET_LANG_FORTRAN_READ_BODY_H
#define WHET_LANG_FORTRAN_READ_BODY_H

#include "lang/fortran/read/reader.h"

typedef struct {
    int line;       /* 1 + the one that has it */
    int innermost;  /* 1 + the last DO statement that names it */
    bool is_target; /* of a jump that stays a jump */
} Label;

/* A construct around the current statement. */
typedef struct Open Open;
struct Open {
    Open *outer;
    const char *name;
    int label;
    bool is_loop, is_left; /* is_left: by an EXIT, though it is no loop */
};

typedef struct {
    Reader *reader;
    Scope *scope;
    int end; /* logical line */
    GHashTable *labels;
    Open *open;
    int depth;
    int directed;      /* how many of the next nested statements a directive binds to */
    bool is_workshare; /* directives bind to every statement */
} Body;

/* labels.c */
void fortran_find_labels(Body *body);
Label *fortran_label(Body *body, int number);
/* The labels that a statement may jump to. */
StringList fortran_jump_labels(Arena *arena, const char *text);
/* Whether a GO TO on this logical line goes to the end of an iteration. */
bool fortran_ends_iteration(Body *body, const LogicalLine *line, int number);
/* The text after DO and its label, or NULL for any other statement. */
const char *fortran_after_do(const char *keywords, int *label);

/* stmt.c */
/* The statement that takes up the rest of the logical line; NULL for one that does nothing. */
Stmt *fortran_read_simple(Body *body, Parser *parser);
Stmt *fortran_stmt(Body *body, StmtKind kind, Span span);
Construct *fortran_construct(Body *body, const Stmt *stmt);
/* The logical lines [first, end) as one statement, of which only names and jumps are parsed. */
Stmt *fortran_read_opaque(Body *body, int first, int end, const char *form);
const Expr *fortran_read_condition(Parser *parser);
Stmt *fortran_read_assignment(Body *body, Parser *parser);
void fortran_check_syntax(Parser *parser);

/* block.c */
/* Reads statements up to a logical line that divides or ends a construct, or through the label. */
Stmt *fortran_read_block(Body *body, int label);
const LogicalLine *fortran_peek(const Body *body);
/* Takes the logical line that ends a construct, or reports that it is missing. */
const LogicalLine *fortran_take_end(Body *body, const LogicalLine *opening, const char *end,
                                    const char *shown);
Stmt *fortran_label_stmt(Body *body, const LogicalLine *line);
/* Turns a construct on the logical lines from `first` on into an opaque one around the same blocks.
 */
Stmt *fortran_make_opaque(Body *body, int first, StmtList blocks, const char *form);

/* loop.c */
Stmt *fortran_read_do(Body *body, Parser *parser);
/* ( index = first : last [: step] {, ...} [, mask] ), as loops around *innermost. It opens a scope.
 */
Stmt *fortran_read_indices(Body *body, Parser *parser, const Stmt ***innermost);

/* masked.c: WHERE and FORALL. Returns NULL for any other logical line. */
Stmt *fortran_read_masked(Body *body);

#endif

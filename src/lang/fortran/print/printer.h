/* What the parts of the printer share. */
#ifndef WHET_LANG_FORTRAN_PRINT_PRINTER_H
#define WHET_LANG_FORTRAN_PRINT_PRINTER_H

#include "il/build.h"
#include "lang/comments.h"
#include "lang/fortran/details.h"
#include "lang/fortran/fortran.h"
#include "lang/fortran/print/lines.h"
#include "lang/fortran/print/trace.h"
#include "lang/namer.h"

/* The new variables of a routine or of a BLOCK. */
typedef struct {
    StringList constants, variables; /* whole statements, and names with their bounds */
    StringList types;                /* of the variables */
    GHashTable *by_name;             /* what each name has been declared as */
} Declarations;

/* A loop around the current statement. */
typedef struct Around Around;
struct Around {
    const Around *outer;
    const Stmt *loop;
    const char *name;
    int label;
};

typedef struct {
    Arena *arena;
    const Unit *unit;
    const UnitDetails *details;
    const Routine *routine; /* NULL for a lone expression */
    Scope *scope;           /* likewise */
    Lines lines;
    Namer *namer;
    GHashTable *names;      /* of the symbols that new code declares */
    SymbolList renamed;     /* those of them that are the user's */
    StringList introduced;  /* the name of each variable that has been declared so far */
    GHashTable *used_names; /* of constructs */
    Comments *comments;
    Declarations *declarations;
    const Around *around;
    Trace *trace;      /* NULL unless the text is to be checked */
    int mark;          /* in the trace, of the innermost statement that is being printed */
    const char *label; /* for the next statement */
    int step;          /* of indentation */
    bool needs_block, is_pure, has_portable_types;
} FortranPrinter;

/* An expression's precedence. */
typedef enum {
    TIGHT_ANY,
    TIGHT_OR,
    TIGHT_AND,
    TIGHT_NOT,
    TIGHT_COMPARE,
    TIGHT_CONCATENATE,
    TIGHT_SUM,
    TIGHT_PRODUCT,
    TIGHT_POWER,
    TIGHT_PRIMARY,
} Tightness;

/* print.c */
FortranPrinter print_new_printer(Arena *arena, const Unit *unit, const Routine *routine,
                                 Trace *trace, GString *out);
/* A copy of which no statement claims to hold its comments. */
const Stmt *print_without_text(Arena *arena, const Stmt *stmt);
/* Where the statement at a place starts, and by how much a routine's first indented block is. */
int print_column_of(const ScannedFile *scanned, Span place);
int print_indentation_step(const ScannedFile *scanned, const Scope *scope);

/* expr.c. Texts go into the printer's arena. */

/* As printf with only %s and %d, but the format's own letters take the routine's case. */
const char *spell(const FortranPrinter *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* In parentheses if its precedence is lower than that. */
const char *spell_expr(FortranPrinter *printer, const Expr *expr, Tightness least);
const char *spell_list(FortranPrinter *printer, const Expr *const *items, int count);
const char *spell_symbol(FortranPrinter *printer, const Symbol *symbol);
bool spell_mentions_renamed(const FortranPrinter *printer, const Expr *expr);
/* The text of `span` with the changes from `read` to `now` made in it; NULL if they cannot be. */
const char *spell_spliced(FortranPrinter *printer, Span span, const ExprList *read,
                          const ExprList *now);

/* intrinsic.c. These give primaries. */
const char *spell_type(FortranPrinter *printer, const Type *type);
const char *spell_integer(FortranPrinter *printer, const Expr *integer);
const char *spell_conversion(FortranPrinter *printer, const Type *type, const Expr *operand);
const char *spell_intrinsic(FortranPrinter *printer, const Expr *expr);
const char *spell_conditional(FortranPrinter *printer, const Expr *expr);
/* An operator that Fortran has as a function. */
const char *spell_function(FortranPrinter *printer, const Expr *expr);

/* trace.c. These do nothing without a trace. */

/* Marks the place of a statement, which becomes the current one. */
void trace_open(FortranPrinter *printer, const Stmt *stmt);
/* Notes what a name in the current statement must mean. */
void trace_symbol(const FortranPrinter *printer, const Symbol *symbol, const char *name);
void trace_intrinsic(const FortranPrinter *printer, const char *name, size_t length);
/* The same for all names in an expression whose text is copied. */
void trace_copied(const FortranPrinter *printer, const Expr *expr);

/* declarations.c */
Declarations *emit_new_declarations(Arena *arena);
/* Names a symbol and adds its declaration. Returns whether it has to be allocated. */
bool emit_declare(FortranPrinter *printer, const Symbol *symbol, bool is_buffer);

/* Not in pure code, nor under a standard before Fortran 2008. */
bool emit_allows_volatile(const FortranPrinter *printer);
/* The array's name with its bounds. */
const char *emit_shape(FortranPrinter *printer, const Symbol *array);
void emit_declarations(FortranPrinter *printer, const Declarations *declarations);
bool emit_declares(const Stmt *stmt);
/* Prints the statement, in a BLOCK of its own if it declares anything or needs Repairs. */
void emit_in_block(FortranPrinter *printer, const Stmt *stmt);

/* stmt.c */
void emit_line(FortranPrinter *printer, const char *text);
void emit_stmt(FortranPrinter *printer, const Stmt *stmt);
/* Indented, and in a scope of its own. */
void emit_body(FortranPrinter *printer, const Stmt *stmt);
void emit_pending_label(FortranPrinter *printer);
void emit_comments(FortranPrinter *printer, SpanList comments);
const Construct *emit_construct(const FortranPrinter *printer, const Stmt *stmt);
/* The construct's own name if that is still free; else a new one if it needs one, or NULL. */
const char *emit_construct_name(FortranPrinter *printer, const Stmt *stmt, bool is_needed);
void emit_opening(FortranPrinter *printer, const char *name, const char *text);
void emit_end(FortranPrinter *printer, const char *name, const char *keyword);

/* loop.c */
void emit_loop(FortranPrinter *printer, const Stmt *stmt);
void emit_while(FortranPrinter *printer, const Stmt *stmt);
/* What an EXIT or a CYCLE says. Before it, prints what the end of an iteration would have done. */
const char *emit_leave(FortranPrinter *printer, const Jump *jump);
/* Whether a jump from a loop inside this one leaves it, or goes on to its next iteration. */
bool emit_is_left_from_inside(const Stmt *loop, JumpKind kind);

/* guard.c */
void emit_guard(FortranPrinter *printer, const Stmt *stmt);

#endif

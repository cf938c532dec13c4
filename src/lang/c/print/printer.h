/* The state and the inner interfaces of the printer of C and C++. */
#ifndef WHET_LANG_C_PRINT_PRINTER_H
#define WHET_LANG_C_PRINT_PRINTER_H

#include "lang/c/details.h"
#include "lang/c/print/writer.h"
#include "lang/comments.h"
#include "lang/namer.h"

/* A piece of the user's text that is being copied, or else replaced. */
typedef struct {
    Span span;
    bool is_kept;
} Region;

/* `if constexpr (instance) { new code } else `, and the user's text that it goes before. */
typedef struct {
    Span text, place;
    int instance;
    bool wants_braces;
    MarkList marks; /* counted from the start of the text */
} InstanceBranch;

typedef VECTOR(InstanceBranch) InstanceBranches;

typedef struct {
    Arena *arena;
    const Unit *unit;
    const UnitDetails *details;
    const RoutineDetails *routine;
    Writer writer;
    Namer *namer;
    Comments *comments; /* of the edit being printed */
    const Stmt *scope;  /* the innermost of the user's blocks around it */
    GHashTable *widths; /* for a buffer that is addressed flat, its extents as an array of Expr * */
    SymbolList unused;  /* the user's variables that nothing reads any longer */
    VECTOR(Region) regions;     /* innermost last */
    InstanceBranches *branches; /* collects those that are printed; may be NULL */
    const Stmt *second_ordered; /* the inner loop of `ordered(2)`, which nothing may precede */
    bool is_in_plain_build;     /* so has the #else that keeps skipped pragmas out */
    bool is_in_instance; /* the test for the template's instance has been printed around it */
    bool has_openmp;     /* among the pragmas that were printed last */
    enum {
        WIDE_UNUSED,
        WIDE_WANTED,
        WIDE_NAMED
    } wide;    /* 64-byte vectors, in this nest for clang */
    int depth; /* of operators, which ranks the places to break a line */
} Printer;

/* How tightly an operator binds. The order is relied on: loosest first. */
typedef enum {
    BINDS_COMMA,
    BINDS_ASSIGN,
    BINDS_CONDITIONAL,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_POSTFIX,
} Binds;

static inline void put(Printer *printer, const char *text)
{
    writer_put(&printer->writer, text);
}

static inline void put_symbol(Printer *printer, const Symbol *symbol)
{
    writer_name(&printer->writer, symbol, namer_name(printer->namer, symbol));
}

static inline int ink(const Printer *printer)
{
    return marks_ink(printer->writer.marks);
}

/* instances.c */

/* Whether the place of one from `first_new` on lies partly in that of an earlier one. */
bool print_branches_cross(const InstanceBranches *branches, int first_new);
void print_branches(Printer *printer, Span body, InstanceBranches *branches);

/* type.c */
void print_declarator(Printer *printer, const Type *type, const char *name);

/* Names the symbol in the current scope, and prints it with a type; alone if that is NULL. */
void print_declared(Printer *printer, const Symbol *symbol, const Type *type);

/* Whether the routine can use a library's name that was `declared` above it. */
bool print_may_use(const Printer *printer, bool is_declared);

/* Unsigned types as wide as a size and as an address, under names that the routine can use. */
const Type *print_size_type(Printer *printer);
const Type *print_address_type(Printer *printer);

/* expr.c */

/* In parentheses unless it binds at least as tightly as `least`. */
void print_expr(Printer *printer, const Expr *expr, Binds least);

/* A loop's condition without a cast of the counter, which OpenMP forbids. */
void print_canonical_test(Printer *printer, const Expr *expr);
bool print_mentions_renamed(const Printer *printer, const Expr *expr);

/* Whether a constant is declared as an enumerator. */
bool print_is_enumerator(const Printer *printer, const Symbol *symbol);

/* member.c */
void print_member(Printer *printer, const Expr *expr);
void print_element(Printer *printer, const Expr *expr);

/* Capture asks for (long)&member, and builds without access control. Prints that for a private
 * member; false for any other conversion. */
bool print_true_address(Printer *printer, const Expr *conversion);

/* What to take the address of: the object, for a member that has no address of its own. */
const Expr *print_addressable(const Printer *printer, const Expr *expr);
/* An element of a container as (v.data())[i], whose subscript a debugging library does not check.
 */
const Expr *print_unchecked(const Printer *printer, const Expr *place);

/* intrinsic.c */

/* The intrinsic in C's own operators. */
const Expr *print_spelled_out(Printer *printer, const Expr *intrinsic);

/* Whether spelling it out would repeat operands too often; print_bound prints it then. */
bool print_needs_binding(const Expr *intrinsic);
void print_bound(Printer *printer, const Expr *intrinsic);

/* Moves the minima and maxima of a loop's bounds into variables, which *before declares. */
const Stmt *print_hoist_bounds(Printer *printer, const Stmt *loop, StmtList *before);

/* splice.c */

/* Whether the text is a call of a function, not of a macro, so that its arguments stand alone. */
bool print_is_call(const Printer *printer, Span text);

typedef struct {
    Span span;
    const Expr *value;
    Binds least;
} Splice;

typedef VECTOR(Splice) SpliceList;

/* Finds the changes to `text` that turn the trees as they were read into those of now. False if
 * there are none that are sure to. */
bool print_find_splices(Printer *printer, Span text, const ExprList *read, const ExprList *now,
                        SpliceList *splices);
void print_spliced(Printer *printer, Span text, const SpliceList *splices);

/* stmt.c: these start a new line. */
void print_stmt(Printer *printer, const Stmt *stmt);

/* A block's statements, or the statement alone, without braces. */
void print_items(Printer *printer, const Stmt *stmt);

/* Continues the line with the body of a loop or an if. Returns whether it ends in a brace. */
bool print_body(Printer *printer, const Stmt *body, bool wants_braces);

/* Whether it is printed as one statement that no `else` can attach to. */
bool print_is_closed(Printer *printer, const Stmt *stmt);

/* An assignment, call or declaration without its semicolon. */
void print_simple(Printer *printer, const Stmt *stmt);
void print_comments_above(Printer *printer, const SpanList *comments);
int print_open_brace(Printer *printer);
void print_close_brace(Printer *printer, int scope);

/* loop.c */
void print_loop(Printer *printer, const Stmt *stmt);
void print_while(Printer *printer, const Stmt *stmt);

/* vector_call.c: false, with nothing printed, for any other loop. */
bool print_vector_call(Printer *printer, const Stmt *stmt);

/* guard.c */
void print_guard(Printer *printer, const Stmt *stmt);

/* Whether it is a guard that ends a function of whet's, and returns when it fails. */
bool print_guard_returns(const Printer *printer, const Stmt *stmt);

/* edit.c */
void print_routine_body(Printer *printer, const Stmt *body, bool as_one_edit);

/* Whether the text uses a C++ reference whose declaration is not in the output, even if `kept` is.
 */
bool print_is_stale(const Printer *printer, Span text, Span kept);

/* Whether the statement's own text is still right, whatever has become of those in it. */
bool print_keeps_text(Printer *printer, const Stmt *stmt);

/* Copies such a statement to where the writer stands, with the edits inside it. */
void print_kept(Printer *printer, const Stmt *stmt);

#endif

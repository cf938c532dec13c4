/* The one interface behind which each language's reader and printer stand. */
#ifndef WHET_LANG_LANGUAGE_H
#define WHET_LANG_LANGUAGE_H

#include "base/confine.h"
#include "base/diag.h"
#include "il/refusal.h"
#include "il/unit.h"
#include "lang/line_splice.h"

typedef struct Extraction Extraction;

/* How the user's build compiles a file. All zeroes means the language's defaults. */
typedef struct {
    const char *compiler;
    StringList flags;         /* all of them; a reader picks those that change the meaning */
    const char *directory;    /* where relative paths in flags start */
    const char *includer;     /* for a header: the file to compile, which includes it */
    StringList other_sources; /* the program's other source files, which may define modules */
    const Confinement *guard; /* for the compiler when it is asked about the file; may be NULL */
    bool is_literal;          /* look through no call, reference or template: for instrumenting */
} ReadOptions;

/* A place where the printed text does not mean the tree. The refusal's span is in the user's text,
 * or nowhere, and its code is one of these three or "vector-math". */
typedef struct {
    const Routine *routine; /* whose new code is to blame, in the unit; NULL if it may be any's */
    const Refusal *refusal;
} Mismatch;

typedef VECTOR(Mismatch) Mismatches;

#define MISMATCH_NAME "output-name"       /* a name or a call would mean another declaration */
#define MISMATCH_TYPE "output-type"       /* an expression or a variable would have another type */
#define MISMATCH_INVALID "output-invalid" /* the text would not compile */

/* Which versions of exp, sin and the like the compiler calls for a statement of the user's. */
typedef enum {
    VECTOR_MATH_OFF,     /* whet cannot steer this compiler, or it has no vector versions */
    VECTOR_MATH_UNUSED,  /* the scalar ones only, though it has others */
    VECTOR_MATH_USED,    /* vector ones, which round differently */
    VECTOR_MATH_UNKNOWN, /* it could not be asked */
} VectorMath;

struct Language {
    const char *name;
    const char *const *extensions; /* with the dot; ends with NULL */
    const char *compiler;          /* the default one */
    bool has_concurrent_loops;     /* it can print RUN_CONCURRENT */
    bool has_unsigned;             /* integers that wrap around */
    bool calls_c_library;          /* new code can include a C header and call what it declares */
    bool scopes_names_by_routine;  /* a routine does not see all that the file declares above it */
    const char *without_prefetch; /* why it cannot print a prefetch, and what may help; else NULL */

    /* Returns NULL after reporting why the file cannot be read. Every statement is
     * TEXT_VERBATIM. */
    Unit *(*read)(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag);

    /* Appends the whole file: the user's bytes, but for the statements that were replaced. */
    void (*print)(const Unit *unit, GString *out);

    /* Prints the unit, parses that text as `read` would, and appends at least one mismatch for
     * each routine in which a name, old or new, binds to another declaration than the tree's, or an
     * expression has another type. They go in the unit's arena. It may instead repair one, by
     * leaving a note in the details that makes `print` spell the name otherwise from then on, in
     * all forks. Called only on a changed unit (driver/output_check.h). May be NULL. */
    void (*check)(const Unit *unit, Mismatches *found);

    /* Writes routines for tuned code, or says why it cannot; see extraction.h. `top` is what the
     * printer adds above the unit's routines. May be NULL. */
    void (*extract)(const Unit *unit, const LineSplices *top, Extraction *extractions, int count);

    /* Appends one expression, on one line. */
    void (*print_expr)(const Unit *unit, const Expr *expr, GString *out);

    /* Only for a language whose compilers call vector versions of exp, sin and the like unasked.
     * The first question about a unit may run the compiler. */
    VectorMath (*vector_math)(const Unit *unit, Span span);

    /* Why the language does not allow this replacement, with its guard, in the site's place; else
     * NULL. May be NULL. */
    const Refusal *(*check_edit)(const Site *site, const Stmt *replacement, const Guard *needs);

    /* The user's directive that the statement is, or that binds to it, on one line and from its
     * first word on: "omp for nowait". NULL if there is none; "" if there are several, or a macro
     * hides it. May be NULL. */
    const char *(*directive)(const Unit *unit, const Stmt *stmt);

    /* Only where Rules.arguments_disjoint: marks as indirect the parameters for which a call in
     * the program breaks that rule. The unit must have just been read. */
    void (*note_callers)(const Unit *unit);

    /* Only for a language whose arrays grow, so that its loops have no affine model: whether a
     * statement is a nest, if none around it is. */
    bool (*is_nest)(const Stmt *stmt);

    /* Likewise: whether it is a call that is a nest too, since the callee's work cannot be taken
     * loop by loop. Passes that take any loop are offered it. */
    bool (*is_call_nest)(const Unit *unit, const Stmt *stmt);

    /* Only for a language with array statements; the functions below of the same names ask them. */
    const Stmt *(*masked)(const Unit *unit, const Stmt *stmt);
    bool (*is_allocatable)(const Unit *unit, const Expr *array);
    bool (*is_assumed_size)(const Unit *unit, const Expr *array);
    bool (*is_elemental)(const Expr *call);

    /* Likewise: whether the compiler, under its flags, writes a small MATMUL as loops that add the
     * products in order, starting from zero. Its library does not. */
    bool (*inlines_products)(const Unit *unit);

    /* Likewise: whether a parameter is an array that takes its shape from its argument. */
    bool (*is_assumed_shape)(const Symbol *parameter);

    /* Only for a language whose code can be copied into another file; see import.h. */
    const struct Importer *importer;
};

/* By the file's extension; NULL if no language has it. */
const Language *language_of_path(const char *path);

/* Loads and reads a file. Returns NULL after reporting why not. */
Unit *language_read(Arena *arena, const char *path, const ReadOptions *options, Diag *diag);

/* The same for a text that stands in for its file. */
Unit *language_read_source(Arena *arena, const Source *source, const ReadOptions *options,
                           Diag *diag);

/* The unit's text as it now stands. */
GString *language_print(Arena *arena, const Unit *unit);

/* The meaning of a WHERE, a FORALL or an assignment that may reshape its target, if that is still
 * as it was read; else NULL. A WHERE is an IF whose conditions are arrays. A FORALL is loops, then
 * perhaps an IF, around a block. Either way the blocks hold assignments only, each of which is done
 * for all elements before the next. */
const Stmt *language_masked(const Unit *unit, const Stmt *stmt);

/* Whether a variable or a component is ALLOCATABLE, so that assigning to all of it may reshape it.
 */
bool language_is_allocatable(const Unit *unit, const Expr *array);

/* Whether an array is a dummy whose last extent cannot be asked for: A(*), or A(1) in old code. */
bool language_is_assumed_size(const Unit *unit, const Expr *array);

/* Whether a call is of an intrinsic function that works element by element. */
bool language_is_elemental(const Unit *unit, const Expr *call);

#endif

/* Running the iterations of a nest side by side, as the lanes of array operations.
 *
 * The outer loops of the nest become lanes: each counter is then an array of all its values. Loops
 * further in stay loops, and work on all lanes at once. On a grid each counter runs along a
 * dimension of its own. When flat, all are columns with one row an iteration, in order, which
 * allows branches: each runs on the rows that a mask selects.
 *
 * After a refusal every function still returns something harmless. */
#ifndef WHET_MATLAB_VECTORIZER_LANES_H
#define WHET_MATLAB_VECTORIZER_LANES_H

#include "matlab/analysis/builtins.h"
#include "matlab/analysis/summary.h"
#include "matlab/rewrite/checks.h"

enum { MOST_LANE_LOOPS = 3 };

/* The dimensions along which a value varies, a bit each. */
typedef unsigned Spread;

typedef struct {
    const Expr *expr;
    Spread spread;
} Value;

/* The orientation of a value that is a vector in each iteration. */
typedef enum { LIE_NONE, LIE_ROW, LIE_COLUMN } Lie;

/* A variable that each iteration assigns to before it reads it. */
typedef struct {
    const Symbol *symbol;
    StmtList assignments;
    Spread spread;
    Lie lie;
    bool is_masked;     /* some assignment is under a condition */
    bool starts_masked; /* the first one is */
    bool is_certain;    /* every iteration assigns to it */
    bool is_total;      /* it is a running total, and a lane holds its value after that iteration */
    const Stmt *record; /* the `if` in which it keeps the greatest or least value so far */
    const Expr *storage; /* holds the lanes; NULL if nothing reads them */
    const Expr *last;    /* the last lane that assigned to it, where that has to be tracked */
} Private;

/* The order is relied on: up to FOLD_PRODUCT the result is rounded, up to FOLD_EXTREME it is one
 * number, and the rest are lists. */
typedef enum {
    FOLD_NONE,
    FOLD_SUM,
    FOLD_PRODUCT,
    FOLD_EXTREME,
    FOLD_ROW,    /* r = [r, x] */
    FOLD_COLUMN, /* r = [r; x] */
    FOLD_APPEND, /* r(end + 1) = x */
} FoldKind;

/* An assignment that adds terms to what its target holds. */
typedef struct {
    FoldKind kind;
    const Stmt *stmt;
    const Expr *target;
    ExprList terms;
    const Expr *factor; /* by which a sum is multiplied before each term; may be NULL */
    bool is_reversed;   /* max(x, m) instead of max(m, x) */
} Fold;

typedef struct {
    const Expr *element;
    const Stmt *stmt;
    int order; /* of its statement */
    bool is_store;
    bool is_repeated; /* in a loop that stays serial */
} Touch;

/* A field that the nest assigns to, and the variable that stands for it. */
typedef struct {
    const Expr *member;
    const Symbol *symbol;
} Field;

typedef struct {
    Arena *arena;
    const Unit *unit;
    Checks checks;
    const Refusal *refusal;
    bool may_reassociate;

    const Loop *loops[MOST_LANE_LOOPS];
    int count;
    bool is_flat;
    bool by_diagonals; /* the lanes are those of one diagonal of two loops, and the diagonals take
                          turns */
    const Stmt *body;  /* normalized */
    Changes changes;   /* of the whole nest */

    VECTOR(Field) fields;
    int spelled_out; /* calls */

    /* From the survey: */
    VECTOR(Private) privates;
    VECTOR(Fold) folds;
    VECTOR(Fold) scans; /* stores; their targets are what the iteration before has stored */
    VECTOR(Touch) touches;
    VECTOR(const Loop *) inner_loops;
    SymbolList stored;   /* arrays */
    SymbolList measured; /* stored arrays whose size is read, so that they must not grow */
    const char *generator;
    const Expr *draws_each; /* how many random numbers an iteration draws */

    /* While code is written: */
    const Expr *trips; /* of all lane loops together */
    int64_t most_elements;
    StmtList *out;
    const Expr *mask;  /* NULL: all lanes */
    int depth;         /* of statements around */
    int repeats;       /* serial loops around */
    ExprList positive; /* what the conditions around say is not negative */
    const Expr *draws, *drawn;
    bool has_committed; /* something has been done that rerunning the loop would not undo */
    bool has_test;      /* the current statement needs the probe */
    int probe_length;   /* how many statements form the probe */
} Lanes;

/* lanes.c */

typedef struct {
    int loops; /* how many of the nest's loops become lanes */
    bool is_flat, by_diagonals, may_reassociate;
    int64_t least_trips, most_trips;
} LanePlan;

Verdict lanes_rewrite(const Site *site, const LanePlan *plan);
void lanes_refuse(Lanes *lanes, Span span, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
const char *lanes_describe(const Lanes *lanes, const Expr *expr);

/* normalize.c: no compound assignment, `continue` or `end` is left, and every block is flat. */
const Stmt *lanes_normalize(Lanes *lanes, const Stmt *body);

/* fields.c: the nest with variables for those fields, and new code with the fields back in it. */
const Stmt *fields_open(Lanes *lanes, const Stmt *nest);
const Stmt *fields_close(Lanes *lanes, const Stmt *fast);

/* windows.c: an inner loop over a window that moves with a lane, as one over fixed offsets. Any
 * other stays as it is. */
const Stmt *windows_open(Lanes *lanes, const Stmt *stmt);

/* calls.c: with the calls of the user's own functions replaced by their values, where possible. */
const Expr *lanes_see_through(Lanes *lanes, const Expr *expr);

/* Statements that do the same with one call less; none if there is no such call. */
StmtList lanes_spell_out(Lanes *lanes, const Stmt *stmt);

/* survey.c */

void lanes_survey(Lanes *lanes);
Private *lanes_private(const Lanes *lanes, const Symbol *symbol);
const Fold *lanes_fold(const Lanes *lanes, const Stmt *stmt);

/* Which of the lane loops it counts, or -1. */
int lanes_counter(const Lanes *lanes, const Symbol *symbol);
const Loop *lanes_loop_of(const Lanes *lanes, const Symbol *counter);
Spread lanes_spread(const Lanes *lanes, const Expr *expr);
Spread lanes_all(const Lanes *lanes);

/* Whether it has one value throughout the nest. */
bool lanes_is_fixed(const Lanes *lanes, const Expr *expr);

/* Whether it is a variable from outside, or a field of one. */
bool lanes_is_place(const Lanes *lanes, const Expr *expr);

/* folds.c */

Fold fold_match(const Lanes *lanes, const Stmt *stmt);

/* The variable whose greatest or least value an `if` keeps, as in: if x > m, m = x; end */
const Symbol *fold_record(const Lanes *lanes, const Stmt *branch);
void fold_write(Lanes *lanes, const Fold *fold);

/* The condition of such an `if`, for the active lanes. */
const Expr *fold_record_test(Lanes *lanes, const Stmt *branch);

/* scans.c */

/* An assignment of `earlier` times a term, or of a multiple of it plus a term; else FOLD_NONE. */
Fold scan_match(const Lanes *lanes, const Stmt *stmt, const Expr *earlier);
Fold scan_of_store(const Lanes *lanes, const Stmt *store);

/* A variable with the start and each result, from a column of the start and the terms; and the
 * results alone. */
const Expr *scan_totals(Lanes *lanes, const Fold *fold, const Expr *all);
const Expr *scan_results(Arena *arena, const Expr *totals);
Value scan_value(Lanes *lanes, const Fold *scan);

/* order.c */

/* Whether it is the element that `store` was in the iteration before. */
bool lanes_is_earlier(const Lanes *lanes, const Expr *expr, const Expr *store);

/* Refuses unless the stores can be done for all lanes at once. */
void lanes_check_order(Lanes *lanes);

/* Has the guard make sure that a store stays inside its array. */
void lanes_require_inside(Lanes *lanes, const Expr *element);

/* The counter of the lane loop in each of whose iterations a subscript takes another value, or
 * NULL. */
const Symbol *lanes_linear_counter(const Lanes *lanes, const Expr *subscript);

/* Whether those values follow each other, up or down. */
bool lanes_is_consecutive(const Lanes *lanes, const Expr *subscript);

/* last - first, if that is the same throughout the nest; else NULL. */
const Expr *lanes_distance(const Lanes *lanes, const Expr *first, const Expr *last);

/* classes.c */

enum { CLASS_DOUBLE = 1, CLASS_LOGICAL = 2 };

/* Makes sure that a value is a double or a logical value, and says which it may be. Elements of
 * `exempt`, which may be NULL, count as doubles. */
unsigned lanes_require_class(Lanes *lanes, const Expr *expr, const Symbol *exempt);

/* Whether a value is proven to lie in a range. With `may_test`, the guard may test that inputs are
 * not negative. */
bool lanes_is_within(Lanes *lanes, const Expr *expr, double least, double most, bool may_test);

/* values.c */

/* The value in all lanes that the mask selects. */
Value lanes_value(Lanes *lanes, const Expr *expr);

/* Likewise, for a value that is only stored, and so may be complex. */
Value lanes_stored_value(Lanes *lanes, const Expr *expr);

/* The elements of all lanes, in the array's own orientation. */
Value lanes_target(Lanes *lanes, const Expr *element);

/* A value, broadcast and arranged to be stored in the target for `element`. */
const Expr *lanes_expand(Lanes *lanes, Value value, Spread spread);
const Expr *lanes_arrange(Lanes *lanes, const Expr *value, const Expr *element);

/* Whether it may be evaluated in lanes in which the loop would have skipped it. */
bool lanes_cannot_fail(const Lanes *lanes, const Expr *expr);

/* The same for taking it as true or false, which fails on a NaN. */
bool lanes_can_test(const Lanes *lanes, const Expr *expr);

/* A column with the value of each iteration, in their order. */
const Expr *lanes_column(Lanes *lanes, const Expr *expr);

/* The size of a value with this spread, as arguments for `zeros`. */
ExprList lanes_size(const Lanes *lanes, Spread spread);

/* rows.c */

/* Which operand of an element is a colon or a range; 0 if none is. */
int rows_run_of(const Expr *element);
Lie rows_lie(const Lanes *lanes, const Expr *expr);

/* A vector in the active lanes, as a matrix with a row each, or one row for all. */
Value rows_value(Lanes *lanes, const Expr *expr);

/* matrix(lanes, :), and one lane of a private as its variable would hold it. */
const Expr *rows_at(Arena *arena, const Expr *matrix, const Expr *lanes);
const Expr *rows_one(Arena *arena, const Private *local, const Expr *lane);
void rows_write_store(Lanes *lanes, const Stmt *stmt);
void rows_write_sum(Lanes *lanes, const Fold *fold);

/* Whether it makes a scalar of a vector that changes in the nest, and that scalar's value. */
bool rows_is_reduction(const Lanes *lanes, const Expr *expr);
Value rows_reduce(Lanes *lanes, const Expr *expr);

/* statements.c */

void lanes_emit(Lanes *lanes, const Expr *target, const Expr *value);
void lanes_write(Lanes *lanes, const Stmt *stmt);

/* A new variable that is given the value. */
const Expr *lanes_keep(Lanes *lanes, const char *name, const Expr *value);

/* Stores a value for the active lanes in a private variable's storage. */
void lanes_assign(Lanes *lanes, const Private *local, const Expr *value);

#endif

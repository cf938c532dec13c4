/* Statements. Like expressions they are immutable: a rewrite builds a replacement, and
 * unit_replace rebuilds the path down to it. Comments are not nodes; see Unit. */
#ifndef WHET_IL_STMT_H
#define WHET_IL_STMT_H

#include "il/expr.h"

typedef struct Stmt Stmt;
typedef VECTOR(const Stmt *) StmtList;

/* STMT_OPAQUE must stay last: the kinds are counted by it. */
typedef enum {
    STMT_ASSIGN,   /* also C's i++ as a statement, and whole-array assignment */
    STMT_EVALUATE, /* a call, or any expression that is run for its effects */
    STMT_DECLARE,  /* one symbol, visible to the end of the nearest enclosing scope block */
    STMT_BLOCK,
    STMT_LOOP,  /* a counted loop */
    STMT_WHILE, /* any other loop */
    STMT_IF,
    STMT_SWITCH,
    STMT_LABEL, /* a jump target, which stands before the statement that it names */
    STMT_JUMP,
    STMT_GUARD,  /* whet's own: a fast version behind run-time checks */
    STMT_OPAQUE, /* not understood, or of no concern to passes */
} StmtKind;

/* How much of a statement is still the user's text. */
typedef enum {
    TEXT_GENERATED, /* none: it is printed from the tree */
    TEXT_VERBATIM,  /* all of span */
    TEXT_SHELL,     /* its own part of span; a statement below it was replaced */
} TextState;

/* The order is relied on: code loops over the modes from RUN_SIMD to RUN_CONCURRENT. */
typedef enum {
    RUN_SERIAL,
    RUN_SIMD,       /* omp simd */
    RUN_THREADS,    /* omp parallel for */
    RUN_CONCURRENT, /* DO CONCURRENT, parfor */
} RunMode;

typedef struct {
    const Symbol *symbol;
    Operator op; /* OP_LESS is a minimum and OP_GREATER a maximum */
} Reduction;

/* for (counter = first; counter COMPARE limit; counter += step). Rules says when limit and step are
 * evaluated. Nothing here promises that the body leaves them or the counter alone. */
typedef struct {
    const Symbol *counter;
    bool declares_counter; /* the counter is not visible after the loop */
    const Expr *first, *limit, *step;
    Operator compare; /* OP_NONE: up to and including limit, in the direction of step's sign */
    const Stmt *body;
    RunMode mode;
    SymbolList privates; /* with a mode: variables from outside that each iteration has its own
                            copy of, besides the counters of this loop and of those inside */
    VECTOR(Reduction) reductions;
    bool is_unbalanced; /* with RUN_THREADS: iterations differ in cost */
    int lanes; /* with RUN_SIMD: the vector length to ask for; 0 leaves it to the compiler */
    const Expr *worth; /* start threads only if so; or what a directive's clauses use; or NULL */
    int unroll_hint;   /* ask the compiler to unroll this many iterations, which with RUN_SIMD are
                          whole vectors; 0 does not */
    int ordered; /* with RUN_THREADS: the iterations of this many perfectly nested loops, from this
                    one in, wait for each other; 0 if they are independent */
    bool stays_scalar; /* the compiler must not vectorize it; see driver/vector_math.h */
} Loop;

/* start; while (condition) { body; next }, with any of the three NULL. continue goes to next. */
typedef struct {
    const Stmt *start, *body, *next;
    const Expr *condition;
    bool tests_last; /* do ... while */
} While;

/* The order is relied on: the first two go with the enclosing loop. */
typedef enum { JUMP_BREAK, JUMP_CONTINUE, JUMP_GOTO, JUMP_RETURN, JUMP_STOP } JumpKind;

typedef struct {
    JumpKind kind;
    int levels;        /* break, continue: how many inner loops it leaves first. A break also
                          counts switches, where Rules.switch_falls_through */
    StringList labels; /* goto: every label that it may reach. Empty means any in the routine */
    const Expr *value; /* the result, or what selects among labels; may be NULL */
    bool may_fall;     /* a computed goto whose selector is out of range goes on */
} Jump;

/* Runs fast if every condition holds (tested in order, stopping at the first that fails), probe
 * leaves flag true, and every buffer can be allocated; else runs fallback, which no pass touches.
 * Inside fast the conditions are facts, and two arrays named by an INTRINSIC_DISJOINT condition or
 * in a pair of `apart` do not overlap. */
typedef struct {
    ExprList conditions;
    const Symbol *flag; /* NULL without a probe */
    const Stmt *probe;  /* checks that need a loop; it may set flag to false */
    ExprList apart;     /* pairs of arrays that probe checks; a table of rows is paired with itself
                           when its rows do not overlap each other */
    SymbolList buffers; /* arrays on the heap, aligned to 64 bytes, not initialized */
    const Stmt *fast, *fallback;
} Guard;

struct Stmt {
    StmtKind kind;
    TextState text;
    Span span;   /* where it came from; a changed copy keeps it, so lines and comments follow */
    Span covers; /* set by unit_replace: the user's text that this statement stands in for */
    int handle;  /* nonzero once a recipe has selected it; a replacement inherits it */
    const char *note; /* a comment to print above it, in plain words; may be NULL */
    bool is_directed; /* one of the user's directives binds to it, so it must stay as it is,
                         though statements inside it may change */
    bool is_finished; /* tuned code, which a pass that was not aimed at it leaves alone */
    union {
        struct {
            const Expr *target, *value;
            Operator op; /* OP_NONE, or the operator of a compound assignment */
        } assign;
        const Expr *evaluate;
        struct {
            const Symbol *symbol;
            const Expr *value; /* may be NULL */
        } declare;
        struct {
            StmtList items;
            bool is_scope; /* false: a mere sequence, whose declarations stay visible after it */
        } block;
        Loop loop;
        While repeat;
        struct {
            const Expr *condition;
            const Stmt *then, *otherwise; /* otherwise may be NULL */
        } branch;
        struct {
            const Expr *selector;
            const Stmt *body; /* a block that holds the case labels */
        } choice;
        struct {
            const char *name; /* NULL for a case */
            ExprList cases;   /* values and ranges; empty for the default */
        } label;
        Jump jump;
        Guard guard;
        struct {
            const char *form;  /* what it is, for messages: "a WRITE statement" */
            ExprList parts;    /* expressions in it, each of which it may read or write */
            StmtList bodies;   /* statements in it, each of which it may run any number of times */
            StringList labels; /* labels that it may jump to */
            bool is_inert;     /* does nothing when run: a FORMAT, a typedef, an unknown pragma */
        } opaque;
    } as;
};

/* The user's text that a statement stands for in its parent's. Nowhere if it has none of its own,
 * as one of several declarators has not. */
Span stmt_place(const Stmt *stmt);

/* The statements and the expressions directly in a statement, in source order, without those that
 * are NULL. A guard's children are probe, fast, fallback. */
int stmt_child_count(const Stmt *stmt);
const Stmt *stmt_child(const Stmt *stmt, int index);
int stmt_expr_count(const Stmt *stmt);
const Expr *stmt_expr(const Stmt *stmt, int index);

/* A copy to be changed and then printed from the tree. It keeps the span, but not the handle. */
Stmt *stmt_copy(Arena *arena, const Stmt *stmt);

/* A stmt_copy with one child or expression replaced; the statement itself if it is the same. */
const Stmt *stmt_with_child(Arena *arena, const Stmt *stmt, int index, const Stmt *child);
const Stmt *stmt_with_expr(Arena *arena, const Stmt *stmt, int index, const Expr *expr);

/* Calls visit on each statement, parents first; false from it skips that statement's children. */
typedef bool StmtVisitor(const Stmt *stmt, void *context);
void stmt_walk(const Stmt *stmt, StmtVisitor *visit, void *context);

/* expr_walk on every expression in and below a statement. */
void stmt_walk_exprs(const Stmt *stmt, ExprVisitor *visit, void *context);

/* As expr_map, for statements. */
typedef const Stmt *StmtMapper(const Stmt *stmt, void *context);
const Stmt *stmt_map(Arena *arena, const Stmt *stmt, StmtMapper *replace, void *context);

/* expr_map on every expression in and below a statement. */
const Stmt *stmt_map_exprs(Arena *arena, const Stmt *stmt, ExprMapper *replace, void *context);

/* Replaces every use of a variable in expressions. */
const Stmt *stmt_substitute(Arena *arena, const Stmt *stmt, const Symbol *symbol,
                            const Expr *value);

/* Replaces a symbol everywhere: in expressions, declarations, loop headers and clauses. */
const Stmt *stmt_rename(Arena *arena, const Stmt *stmt, const Symbol *from, const Symbol *to);

/* Whether the symbol is used, declared, counted or an array's bound in or below the statement. */
bool stmt_mentions(const Stmt *stmt, const Symbol *symbol);

/* Whether it has no check and no buffer. */
bool guard_is_empty(const Guard *needs);

/* Whether a declaration, a loop or a guard in or below the statement introduces the symbol. */
bool stmt_declares(const Stmt *stmt, const Symbol *symbol);

/* Whether a loop's private or reduced variables may live in memory, which only OpenMP knows to
 * give each iteration a copy of. */
bool stmt_has_private_memory(const Stmt *loop);

bool stmt_is_loop(const Stmt *stmt);

/* Whether it is an INTRINSIC_AWAIT or an INTRINSIC_POST. */
bool stmt_synchronizes(const Stmt *stmt);

/* Whether it is that intrinsic, as a whole statement. */
bool stmt_is_intrinsic(const Stmt *stmt, Intrinsic intrinsic);

/* Which child of a block is the first that surely comes after its opening declarations, that every
 * build has, and that another statement may precede; -1 if none. */
int stmt_first_action(const Stmt *block);

/* How deeply loops nest in it, itself included and fallbacks left out. */
int stmt_loop_depth(const Stmt *stmt);

/* The form of an opaque statement whose one part is an EXPR_ASSIGN of the array to the variable. */
#define FORM_FOR_EACH "a loop over the values of an array"

/* How the form of an opaque statement starts if it declares names, or an object with a destructor.
 */
#define FORM_DECLARATION "a declaration of "
bool stmt_hides_declaration(const Stmt *stmt);

/* The statements that a block runs in order, with sequences in it opened up; of anything else, the
 * statement alone. */
StmtList stmt_items(Arena *arena, const Stmt *stmt);

/* The statement under any blocks that hold nothing else. */
const Stmt *stmt_unwrap(const Stmt *stmt);

#endif

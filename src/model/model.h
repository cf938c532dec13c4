/* The affine model of a nest: which statement instances run, in what order, and which elements each
 * touches, as isl sets over the loop counters and the nest's invariant integers (its sizes, which
 * are isl's parameters).
 *
 * What cannot be proven but can be tested cheaply at run time is assumed: that nothing wraps
 * around, that a flattened subscript stays in its row, that pointers do not overlap. model/needs.h
 * turns the assumptions into a guard. */
#ifndef WHET_MODEL_MODEL_H
#define WHET_MODEL_MODEL_H

#include "model/analysis.h"
#include "model/isl.h"

enum { MODEL_MAX_DEPTH = 12, MODEL_MAX_STATEMENTS = 200 };

/* An integer that the nest does not change: n, N, m->rows, an outer counter, flag ? 1 : 0. */
typedef struct {
    const Expr *expr;
    isl_id *id;          /* its user pointer is this Size */
    bool is_used;        /* by the nest, not only by the code around it */
    bool is_extent_only; /* only a declared range uses it, so the context need not hold it */
    bool is_flag;        /* expr is condition ? 1 : 0 */
    bool is_counter;     /* of a loop around the nest */
    isl_set *evaluated;  /* where the program evaluates it, if doing so elsewhere may trap */
    bool is_checked;     /* a guard around the nest evaluates it */
    double magnitude;    /* a bound on its absolute value, once sizes are limited */
} Size;

typedef struct ModelLoop ModelLoop;
struct ModelLoop {
    const Stmt *stmt, *body;
    const Symbol *counter;
    bool declares_counter;
    const ModelLoop *outer;
    int depth;           /* how many loops are around it */
    int serial;          /* loops and statements are numbered in source order */
    bool is_conditional; /* stands under an affine if */
    int64_t step;
    isl_set *entered;  /* the values of the outer counters at which it starts */
    isl_set *domain;   /* its iterations, with those of the outer loops */
    isl_pw_aff *first; /* on the space of domain */
};

/* One step from an array's base to an element. */
typedef struct {
    const Expr *member; /* the member taken, or NULL for subscripts */
    const Expr *node;   /* the element as written, where there is one */
    int subscripts;
} PathStep;

/* How a guard bounds the memory that a nest touches; see overlap/bounds.c. */
typedef enum { BOUNDS_UNASKED, BOUNDS_NONE, BOUNDS_BOX, BOUNDS_WHOLE, BOUNDS_SCANNED } Bounds;

/* Memory that is reached the same way from the same base. A scalar is an array of rank 0. */
typedef struct Array {
    const Expr *base; /* a variable, or an invariant pointer */
    bool is_pointee;  /* the memory is what base points or refers to */
    bool is_table;    /* its two subscripts select a row pointer and then an element */
    VECTOR(PathStep) steps;
    const char *shape; /* the steps as text: "[].x[]" */
    const Type *type;  /* of an element */
    ExprList strides;  /* of a flattened subscript: the extents of all dimensions but the slowest */
    int rank;
    isl_id *id;
    bool is_written;
    bool is_hidden;     /* a temporary whose value never leaves one statement */
    int declared_depth; /* how many of the nest's loops are around its declaration; else -1 */
    Bounds bounds;
    const struct Array *witness; /* with bounds: where the nest touches this one, base is valid */
} Array;

typedef struct ModelStatement ModelStatement;

typedef struct {
    Array *array;
    ModelStatement *statement; /* NULL for the reading of a size */
    const Stmt *stmt;          /* the innermost statement that holds it */
    const Expr *expr;          /* NULL for a declaration's initial value; a call for its callee's */
    bool is_foreign, is_private; /* of a callee's, as in its Touch */
    bool is_write;
    bool is_certain;   /* happens at every instance in relation's domain */
    bool is_reached;   /* likewise, but perhaps not to each element in its range */
    bool is_exact;     /* every subscript is affine */
    bool is_bounded;   /* likewise, if the counters of loops inside the statement count too */
    bool may_spill;    /* a subscript may leave its row, and no check can tell */
    unsigned *varies;  /* for each dimension, a bit for each loop whose counter it depends on */
    isl_map *relation; /* from instances to elements, slowest dimension first */
} Access;

typedef VECTOR(Access *) AccessList;

/* What moves as one: a simple statement, a few that share temporaries, or anything not affine. */
struct ModelStatement {
    const Stmt *stmt;
    const ModelLoop *loops[MODEL_MAX_DEPTH]; /* outermost first */
    int depth;
    int serial;
    int index;           /* in the model */
    bool is_conditional; /* stands under an affine if */
    isl_set *domain;     /* its tuple's user pointer is this statement */
    AccessList accesses;
};

typedef struct {
    Array *first, *second; /* the same one for the rows of a table */
} ArrayPair;

typedef enum {
    MODEL_TO_REORDER, /* statements that share temporaries are joined, and index variables are
                         replaced by their values */
    MODEL_AS_WRITTEN, /* each statement stands for itself */
} ModelMode;

typedef struct {
    Arena *arena; /* holds the model; the IL that it makes is in the unit's */
    isl_ctx *isl;
    Site site;
    const Refusal *refusal; /* why there is no model; the rest is then incomplete */
    VECTOR(Size *) sizes;
    VECTOR(ModelLoop *) loops;
    VECTOR(ModelStatement *) statements;
    VECTOR(Array *) arrays;
    AccessList accesses;
    SymbolList locals;          /* declared in the nest and used by several of its statements */
    VECTOR(ArrayPair) overlaps; /* assumed not to overlap */
    isl_set *known;             /* what the code around the nest proves about sizes */
    isl_set *assumed;           /* what a guard must test */
    isl_set *context;           /* both, without the limits on sizes, which only slow isl down */
    bool is_limited;            /* sizes are small enough for new arithmetic on them */
    isl_map **dependences;      /* see dependence_between */
} NestModel;

/* Never NULL: look at refusal. Starts a new operation budget. */
NestModel *model_build(Analysis *analysis, const Site *site, ModelMode mode);

/* Likewise, but calls may access memory: for those who only reorder whole statements. */
NestModel *model_build_with_calls(Analysis *analysis, const Site *site, ModelMode mode);
void model_free(NestModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NestModel, model_free) /* NOLINT: GLib's own macro */

/* The model's refusal, which includes having run out of budget since it was built. Ask this last:
 * once the budget is spent, isl's answers mean nothing. */
const Refusal *model_refusal(NestModel *model);

/* The size that stands for an invariant integer, added if it is new. */
Size *model_size(NestModel *model, const Expr *expr);

/* A size as a function on the space of a set. */
isl_pw_aff *model_size_on(const Size *size, __isl_keep isl_set *space);

/* Hands an isl object to the model, which frees it with itself. */
isl_set *model_keep_set(NestModel *model, __isl_take isl_set *set);
isl_map *model_keep_map(NestModel *model, __isl_take isl_map *map);
isl_pw_aff *model_keep_value(NestModel *model, __isl_take isl_pw_aff *value);

/* How many loops two statements have in common. */
int model_common_depth(const ModelStatement *a, const ModelStatement *b);

/* How many loops, from the outermost in, are around every statement. */
int model_perfect_depth(const NestModel *model);

/* A counter as a function on a statement's instances, negated if its loop counts down. */
isl_pw_aff *model_progress(const ModelStatement *statement, int depth);

/* The element with these subscripts, one for each of the array's dimensions. */
const Expr *model_element(const NestModel *model, const Array *array,
                          const Expr *const *subscripts);

/* The elements that the nest may touch, where what is known and assumed holds. */
isl_set *model_touched(const NestModel *model, const Array *array);

/* The array's name for a message. */
const char *model_array_name(const NestModel *model, const Array *array);

#endif

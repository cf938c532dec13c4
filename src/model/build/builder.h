/* What the files that build a model share. Nothing outside src/model includes this. */
#ifndef WHET_MODEL_BUILD_BUILDER_H
#define WHET_MODEL_BUILD_BUILDER_H

#include "effects/summary.h"
#include "model/model.h"

/* A variable that holds an index or a pointer computed from counters and sizes. */
typedef struct {
    const Symbol *symbol;
    const Expr *value;
    bool is_dropped; /* its assignment is no statement of the model, so uses become the value */
} Definition;

/* The place in the nest that is being read. */
typedef struct {
    const ModelLoop *loop;
    isl_set *domain; /* kept by the model */
    bool is_certain; /* no condition but the domain decides whether this place is reached */
    bool is_conditional;
    ModelStatement *statement;
    const Stmt *stmt;
} Position;

/* The dimension of a declared array that a subscript runs along. */
typedef struct {
    const Expr *array; /* NULL behind a pointer, where no range is declared */
    const Type *type;
    int dimension; /* in source order */
} DeclaredRange;

/* How an lvalue is reached. */
typedef struct {
    Array array;                  /* its base and steps */
    ExprList subscripts;          /* slowest first; NULL for a whole dimension */
    VECTOR(DeclaredRange) ranges; /* for each subscript */
    bool is_in_callee;            /* which may run on from the element that it is given */
} Path;

/* An access whose subscripts are yet to be read. */
typedef struct {
    Access *access;
    Path path;
    Position place;
    bool seemed_fixed; /* reads an index or a pointer that was taken for invariant */
} PendingAccess;

typedef struct {
    NestModel *model;
    const Unit *unit;
    ModelMode mode;
    bool takes_calls; /* that access memory */
    Position place;
    ExprList targets;     /* every lvalue that the nest writes */
    SymbolList counters;  /* of the loops in the model */
    SymbolList enclosing; /* the counters of the loops around the nest */
    VECTOR(Definition) definitions;
    VECTOR(PendingAccess) pending;
    SymbolList shared;   /* variables whose value passes from one statement to another */
    SymbolList privates; /* those whose value stays in the statement that is being read */
    const SymbolList *routine_writes; /* NULL until it is needed */
    GHashTable *declared_depth;       /* symbol -> depth + 1 */
    isl_set *wraps;  /* on the place's space: where the expressions read so far wrap around */
    bool is_outside; /* reading the code around the nest, which adds no access or assumption */
    VECTOR(isl_set *) spills; /* instances whose subscripts leave their rows; kept by the model */
    bool is_in_range;         /* reading the bounds of a declared range */
    int serial;
} Builder;

/* builder.c */
void builder_fill(NestModel *model, ModelMode mode, bool takes_calls);
void builder_refuse(Builder *builder, Span span, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The expression with every defined variable replaced by its value. */
const Expr *builder_resolve(const Builder *builder, const Expr *expr);

/* Assumes that no instance is in the set. */
void builder_exclude(Builder *builder, __isl_take isl_set *instances);

/* model.c */
isl_id *builder_id(NestModel *model, char letter, int number, void *user);
Size *builder_find_size(const NestModel *model, const Expr *expr);

/* affine.c: resolved expressions as isl functions and sets on the place's space. */
const ModelLoop *affine_loop_of(const Builder *builder, const Symbol *counter);
bool affine_is_invariant(const Builder *builder, const Expr *expr);

/* Whether the expression is made of counters and invariants alone, in whatever way. */
bool affine_is_index(const Builder *builder, const Expr *expr);

bool affine_is_value(const Builder *builder, const Expr *expr);
bool affine_is_condition(const Builder *builder, const Expr *expr);
isl_pw_aff *affine_value(Builder *builder, const Expr *expr);
isl_set *affine_condition(Builder *builder, const Expr *expr);

/* The value of a constant. One that the user named is assumed to keep today's value. */
int64_t affine_pin(Builder *builder, const Expr *expr);

/* Notes that the value must fit the type. Returns it. */
isl_pw_aff *affine_fit(Builder *builder, __isl_take isl_pw_aff *value, const Type *type);

/* Whether arithmetic in the type wraps around, rather than being undefined, when it overflows. */
bool affine_may_wrap(const Builder *builder, const Type *type);

/* Where the values read since the last call wrap around; forgets it. */
isl_set *affine_take_wraps(Builder *builder);

/* Assumes that they do not, anywhere in the place's domain. */
void affine_settle(Builder *builder);

/* domain.c: a loop at the builder's place, or NULL if its iterations are not an affine set. */
ModelLoop *domain_of_loop(Builder *builder, const Stmt *stmt);

/* access.c */
void access_find_targets(Builder *builder, const Stmt *stmt);
void access_add_stmt(Builder *builder, const Stmt *stmt);
void access_add_reads(Builder *builder, const Expr *expr);
bool access_path(Builder *builder, const Expr *lvalue, Path *path);
void access_add_target(Builder *builder, const Expr *target);
void access_read_path(Builder *builder, const Expr *lvalue);
void access_enter_range(Builder *builder, const Stmt *stmt);

/* Returns false if the model has no path to it. */
bool access_add_touch(Builder *builder, const Touch *touch);

/* call.c */
void call_find_targets(Builder *builder, const Expr *call);
void call_add_accesses(Builder *builder, const Expr *call);

/* rows.c: assumes that an access's subscripts stay in their declared ranges. Where no check can
 * tell, it frees the indices that may then be others, sets them to NULL, and returns false. */
bool rows_confine(Builder *builder, const Array *array, const Path *path, isl_pw_aff **indices);

/* Makes those assumptions, but for the ones that the code around the nest proves. */
void rows_settle(Builder *builder);

/* Where 0 <= index < extent fails. */
isl_set *rows_outside(__isl_take isl_pw_aff *index, __isl_take isl_pw_aff *extent);

/* subscript.c */
bool subscript_same_path(const Array *a, const Array *b);

/* Gives each pending access its array and its relation. */
void subscript_finish(Builder *builder);

/* The element of an array that an invariant lvalue names, as a set; NULL if it names none. */
isl_set *subscript_point(Builder *builder, const Array *array, const Expr *lvalue);

/* surroundings.c: fills in what is known, from the guards, loops and ifs around the nest. */
void surroundings_read(Builder *builder);

/* alias.c: refuses, or lists the overlaps to rule out. */
void alias_check(Builder *builder);

#endif

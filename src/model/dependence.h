/* Dependences as plain data, for reports and for passes that work on the tree. */
#ifndef WHET_MODEL_DEPENDENCE_H
#define WHET_MODEL_DEPENDENCE_H

#include "model/analysis.h"

typedef enum { DEPENDENCE_FLOW, DEPENDENCE_ANTI, DEPENDENCE_OUTPUT } DependenceKind;

/* The sink's iteration of one loop against the source's. */
typedef struct {
    bool may_be_later, may_be_same, may_be_earlier;
    bool has_distance; /* one constant number of iterations */
    int64_t distance;
} Direction;

typedef struct {
    DependenceKind kind;
    const Expr *variable;                    /* the array or scalar */
    const Stmt *source_stmt, *sink_stmt;     /* innermost statements; the source runs first */
    const Expr *source_access, *sink_access; /* NULL for a declaration's initial value */
    int carrier; /* which common loop carries it, from 0 for the outermost; -1 for none */
    VECTOR(Direction) directions; /* one for each common loop in the site, outermost first */
    bool is_exact;                /* false where a subscript or a condition is not affine */
} Dependence;

typedef struct {
    const Refusal *refusal; /* why they are not known; the rest is then empty */
    VECTOR(Dependence) list;
    Guard needs; /* what the list takes for granted; put it into the Verdict of a rewrite */
} Dependences;

/* Every dependence between the memory accesses of a statement, one entry a pair of accesses and a
 * carrier. Scalars count as memory, except for loop counters and for those declared inside a loop,
 * of which each iteration has its own. */
Dependences dependence_list(Analysis *analysis, const Site *site);

typedef struct {
    const Refusal *refusal; /* a loop-carried dependence, or NULL if there is none */
    SymbolList privates;    /* scalars from outside of which each iteration needs its own copy */
    Guard needs;
} Independence;

/* Whether the iterations of the loop at the site may run in any order, or at once. */
Independence dependence_of_iterations(Analysis *analysis, const Site *site);

/* The same answer and, from the same model, the dependences that belong to no inner loop. */
Independence dependence_of_loop(Analysis *analysis, const Site *site, Dependences *own);

/* Whether each run of `body`, which is in the loop, can have a copy of the variable to itself. */
bool dependence_can_be_private(const Site *loop, const Stmt *body, const Symbol *symbol);

#endif

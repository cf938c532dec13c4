/* A loop's body, simplified so that each iteration's values can be told apart. */
#ifndef WHET_REWRITE_LANES_BODY_H
#define WHET_REWRITE_LANES_BODY_H

#include "rewrite/rewrite.h"

typedef struct {
    const Site *site; /* of the loop as it is */
    const Stmt *stmt;
    ExprList pins;    /* conditions: the user's constants have the values that were used */
    SymbolList own;   /* new scalars, which each iteration sets first and nothing declares yet */
    bool keeps_last;  /* the old body must run the last iteration, whose values are read later */
    bool is_reshaped; /* something that keeps compilers from vectorizing it has been removed */
} LoopBody;

/* The most iterations of a loop that counts as short. */
enum { BODY_SHORT_LOOP = 8 };

/* The body of the loop at the site, without `continue` where that can be done. */
LoopBody body_open(const Site *site);

/* Unrolls the short loops in it. */
void body_unroll(LoopBody *body);

/* Makes scalars of the elements of scratch arrays that have only constant subscripts. */
void body_split_arrays(LoopBody *body);

/* Where a branch chooses a subscript, as upwind schemes do, has it load the element instead. */
void body_select_neighbours(LoopBody *body);

/* Puts the values of index variables into the subscripts that use them. */
void body_forward_indices(LoopBody *body);

/* Gives the costly terms of sums and scatters statements of their own. */
void body_split_terms(LoopBody *body);

/* Whether only the body's loops over this counter use it, and only their headers change it. */
bool body_binds_counter(const LoopBody *body, const Symbol *counter);

/* Whether nothing but the loop can see what it leaves in a variable. */
bool body_confines(const LoopBody *body, const Symbol *symbol);

/* The loop with this body, which declares its own scalars. */
Stmt *body_loop(const LoopBody *body);

/* A new scalar of the body's own. */
const Symbol *body_new_scalar(LoopBody *body, const char *name, const Type *type);

#endif

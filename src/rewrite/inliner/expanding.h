/* The state and the inner interfaces of the inliner. */
#ifndef WHET_REWRITE_INLINER_EXPANDING_H
#define WHET_REWRITE_INLINER_EXPANDING_H

#include "rewrite/rewrite.h"

/* A routine that is ready to be expanded. */
typedef struct {
    Body origin;
    Routine routine; /* in the caller's names, without returns, and with a variable for a result */
} Callee;

/* A callee's body, as it would stand at one of its calls. */
typedef struct {
    const Refusal *refusal; /* if set, the rest is empty */
    StmtList items;         /* with new variables for the callee's own, declared */
    const Expr *value;      /* of the call, after the items; NULL without a result */
} Expansion;

typedef struct {
    const Unit *unit;
    Arena *arena;
    const Callee *callee;
    const Expr *call;
    const Stmt *body;   /* so far */
    Effects inside;     /* of the body, in the callee's terms */
    Effects outside;    /* of the call, in the caller's */
    bool is_expression; /* the body only assigns the result */
    SymbolList bound;   /* the scalar parameters that have been replaced, and by what */
    ExprList values;
    Expansion expansion;
} Expanding;

/* returns.c: gives the routine a variable for its result, and a body without returns. */
bool inliner_remove_returns(const Unit *unit, Routine *routine);

/* expand.c */

/* Expands a call whose arguments are pure. */
Expansion inliner_expand(const Unit *unit, const Callee *callee, const Expr *call);

/* "'callee' cannot be inlined here: 'name' reason" */
const Refusal *inliner_refusal(Arena *arena, const Expr *call, const char *code, const char *name,
                               const char *reason);

/* Records that refusal unless there is one. Returns false. */
bool expanding_fail(Expanding *expanding, const char *code, const char *name, const char *reason);

/* Whether a variable can be declared for an argument or a result of this type. */
bool inliner_can_hold(const Type *type);

/* A bound or a type of the callee's, with the arguments in it. Both take and may give NULL. */
const Expr *expanding_bound(const Expanding *expanding, const Expr *bound);
const Type *expanding_type(const Expanding *expanding, const Type *type);

/* Puts a new variable, which starts with the value, in a parameter's place. */
const Symbol *expanding_copy(Expanding *expanding, const Symbol *parameter, const Expr *value);

/* scalars.c */
void expanding_bind_scalar(Expanding *expanding, const Symbol *parameter, const Expr *argument);

/* A part of an argument as the whole body can use it: itself, or a new variable with its value. */
const Expr *expanding_steady(Expanding *expanding, const Symbol *parameter, const Expr *part);

/* A variable, an element or a member, with such parts. NULL for any other expression. */
const Expr *expanding_steady_place(Expanding *expanding, const Symbol *parameter,
                                   const Expr *place);

/* pointers.c */
void expanding_bind_pointer(Expanding *expanding, const Symbol *parameter, const Expr *argument);

/* arrays.c: of an array that is passed as such, by its position among the parameters. */
void expanding_bind_array(Expanding *expanding, int position, const Expr *argument);

#endif

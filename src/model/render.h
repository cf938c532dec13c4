/* isl's expressions as IL. */
#ifndef WHET_MODEL_RENDER_H
#define WHET_MODEL_RENDER_H

#include "model/model.h"

typedef struct {
    const Expr *expr;
    double magnitude; /* a bound on its absolute value */
} Rendered;

typedef struct {
    NestModel *model;
    const Type *type;      /* of the arithmetic: int or long */
    GHashTable *iterators; /* isl_id -> Rendered, for those that are not sizes; may be NULL */
    bool relies_on_limits; /* it made arithmetic that is safe only if the sizes are limited */
} Renderer;

/* Works in long if a size or a counter of the model is unsigned or wider than int. */
Renderer render_begin(NestModel *model);

Rendered render_expr(Renderer *renderer, __isl_take isl_ast_expr *expr);

/* The expression plus one, folded into each operand of a minimum. */
Rendered render_successor(Renderer *renderer, __isl_take isl_ast_expr *expr);

/* A function of the sizes, and a condition on them, simplified on the understanding that `context`
 * holds. Both widen their own arithmetic if they must, and need the sizes to be limited. */
const Expr *render_value(NestModel *model, __isl_take isl_pw_aff *value,
                         __isl_keep isl_set *context);
const Expr *render_condition(NestModel *model, __isl_take isl_set *set,
                             __isl_keep isl_set *context);

#endif

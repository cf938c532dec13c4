/* The values of constant expressions. All of whet's arithmetic on them is here; expr.h has the two
 * most common questions, expr_constant and expr_current_value. */
#ifndef WHET_IL_CONSTANT_H
#define WHET_IL_CONSTANT_H

#include "il/expr.h"

/* Whether a condition is an expr_constant, or compares two. */
bool constant_truth(const Expr *condition, bool *is_true);

typedef bool CallFolder(const Expr *call, int64_t *value);

/* As expr_current_value, for an expression that the language requires to be constant. It also folds
 * powers, minima, maxima and calls, unless they stand below a sign, a cast or a name. */
bool constant_required(const Expr *expr, CallFolder *fold_call, int64_t *value);

/* Arithmetic in doubles, for values that need not be exact. NAN stands for an unknown. */
typedef struct {
    /* Only + - * /, as a compiler folds reals: zero times an unknown is zero. Otherwise every
     * operator is known, and works as on integers. */
    bool is_real;
    double (*value_of)(const Expr *leaf, void *context); /* a name, a call, an element, ... */
    void *context;
} Estimator;

double constant_estimate(const Estimator *estimator, const Expr *expr);

/* One binary operator, as an Estimator that is not real applies it to known values. */
double constant_estimate_operator(Operator op, double left, double right);

#endif

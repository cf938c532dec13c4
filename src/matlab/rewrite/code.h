/* Constructors for MATLAB code. */
#ifndef WHET_MATLAB_REWRITE_CODE_H
#define WHET_MATLAB_REWRITE_CODE_H

#include "il/build.h"
#include "lang/matlab/forms.h"

/* A list of expressions in the caller's block. */
#define EXPRS(...)                                                                                 \
    ((ExprList){(const Expr *[]){__VA_ARGS__},                                                     \
                (int)(sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(const Expr *)), 0})

/* A call of one of MATLAB's own functions. */
const Expr *code_call(Arena *arena, const char *name, ExprList arguments);
const Expr *code_index(Arena *arena, const Expr *array, ExprList subscripts);
const Expr *code_form(Arena *arena, Form form, ExprList parts);

/* A literal, as it is to be printed. */
const Expr *code_literal(Arena *arena, const char *text);

/* 'text' */
const Expr *code_quote(Arena *arena, const char *text);

/* `step` may be NULL. */
const Expr *code_range(Arena *arena, const Expr *first, const Expr *last, const Expr *step);
const Expr *code_loop_range(Arena *arena, const Loop *loop);

/* for counter = first:last */
const Stmt *code_loop(Arena *arena, const Expr *counter, const Expr *first, const Expr *last,
                      const Stmt *body);

/* How often a loop runs, give or take a fraction. */
const Expr *code_trips(Arena *arena, const Loop *loop);

/* A sum with a whole number, which is merged with one that ends `base`. Right for whole values. */
const Expr *code_offset(Arena *arena, const Expr *base, int64_t offset);

/* [a, b] or {a, b}, and [a; b] */
const Expr *code_row(Arena *arena, Form brackets, ExprList elements);
const Expr *code_stack(Arena *arena, ExprList rows);

/* array(:) and array(end) */
const Expr *code_all(Arena *arena, const Expr *array);
const Expr *code_last(Arena *arena, const Expr *array);

/* A test that a value lies within the range of an int. */
const Expr *code_test_small(Arena *arena, const Expr *value);

/* Whether it is a whole number in digits, with or without a sign. */
bool code_is_integer(const Expr *expr, int64_t *value);
bool code_is_one(const Expr *expr);

/* Whether an `end` in it belongs to a subscript around it. */
bool code_has_loose_end(const Expr *expr);

/* Appends the names in the parentheses that open `head`, after any @. Returns false if there is
 * more than names. */
bool code_parameter_names(Arena *arena, const char *head, StringList *names);

#endif

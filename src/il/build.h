/* Constructors for generated code. Results are new nodes, which the caller may finish (a span, a
 * note) before it shares them. */
#ifndef WHET_IL_BUILD_H
#define WHET_IL_BUILD_H

#include "il/unit.h"

/* Any node; copies the operands. */
Expr *build_expr(Arena *arena, ExprKind kind, const Type *type, const Expr *const *operands,
                 int count);

/* An int, or a long if the value needs one. */
Expr *build_integer(Arena *arena, int64_t value);
Expr *build_boolean(Arena *arena, bool value);

/* Zero of an arithmetic type. */
const Expr *build_zero(Arena *arena, const Type *type);

Expr *build_variable(Arena *arena, const Symbol *symbol);
Expr *build_unary(Arena *arena, Operator op, const Expr *operand);
Expr *build_binary(Arena *arena, Operator op, const Expr *left, const Expr *right);
Expr *build_conditional(Arena *arena, const Expr *condition, const Expr *then,
                        const Expr *otherwise);
Expr *build_intrinsic(Arena *arena, Intrinsic intrinsic, const Expr *left, const Expr *right);

/* An intrinsic that is a whole statement. */
Stmt *build_action(Arena *arena, Intrinsic intrinsic, const Expr *const *operands, int count);

/* The operand itself if it has the type. */
const Expr *build_convert(Arena *arena, const Type *type, const Expr *operand);

/* Integer arithmetic that leaves out zeroes and ones and merges trailing literals, so that
 * (i + 1) - 1 comes out as i. */
const Expr *build_offset(Arena *arena, const Expr *base, int64_t offset);
const Expr *build_sum(Arena *arena, const Expr *left, const Expr *right);
const Expr *build_difference(Arena *arena, const Expr *left, const Expr *right);
const Expr *build_product(Arena *arena, const Expr *left, const Expr *right);

/* left && right, where a NULL operand is true. */
const Expr *build_and(Arena *arena, const Expr *left, const Expr *right);

/* A new array whose subscripts start at 0, and an element of any array. Extents and subscripts are
 * given slowest first, whatever the language's order. */
const Symbol *build_array(const Unit *unit, const char *name, const Type *element,
                          const Expr *const *extents, int rank);
Expr *build_element(const Unit *unit, const Expr *array, const Expr *const *subscripts, int rank);

Stmt *build_stmt(Arena *arena, StmtKind kind);
Stmt *build_assign(Arena *arena, const Expr *target, const Expr *value);

/* A constant is declared with its own value; an array declared so lives on the stack. */
Stmt *build_declare(Arena *arena, const Symbol *symbol, const Expr *value);

/* Both copy the items and leave out those that are NULL. */
Stmt *build_sequence(Arena *arena, const Stmt *const *items, int count);
Stmt *build_scope(Arena *arena, const Stmt *const *items, int count);

Stmt *build_if(Arena *arena, const Expr *condition, const Stmt *then, const Stmt *otherwise);

/* for (counter = first; counter < end; counter += step), declaring the counter. */
Stmt *build_loop(Arena *arena, const Symbol *counter, const Expr *first, const Expr *end,
                 const Expr *step, const Stmt *body);

#endif

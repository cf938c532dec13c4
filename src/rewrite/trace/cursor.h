/* A variable that stands for a loop's counter, in code that goes through the loop's iterations at
 * a pace of its own. It takes only values that the counter takes, so it cannot overflow. */
#ifndef WHET_REWRITE_TRACE_CURSOR_H
#define WHET_REWRITE_TRACE_CURSOR_H

#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    const Symbol *symbol;
    const Expr *value;
} Cursor;

/* It is named after the counter: i_next for "next". */
Cursor cursor_new(const Counted *loop, const char *suffix);

/* Whether the loop has this many iterations from the cursor on. With more than one, the cursor must
 * have been inside the loop's range. */
const Expr *cursor_has(const Cursor *cursor, int64_t iterations);

/* The counter's value so many iterations further on, and the statement that moves there. */
const Expr *cursor_ahead(const Cursor *cursor, int64_t iterations);
const Stmt *cursor_advance(const Cursor *cursor, int64_t iterations);

/* An expression of the counter, so many iterations further on. */
const Expr *cursor_expr(const Cursor *cursor, const Expr *expr, int64_t iterations);

/* while (each of the conditions holds) body; a condition is evaluated only if those before it hold.
 */
Stmt *cursor_while(const Cursor *cursor, const ExprList *conditions, const Stmt *body);
#define CURSOR_WHILE(cursor, body, ...)                                                            \
    cursor_while((cursor),                                                                         \
                 &(ExprList){.items = (const Expr *[]){__VA_ARGS__},                               \
                             .count = sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(Expr *)},     \
                 (body))

const Stmt *cursor_jump(const Cursor *cursor, JumpKind kind);

/* Declares the cursor at the first iteration, and runs `walk`. Then `rest`, the same loop with any
 * body, runs the iterations that are left; it is NULL if none can be. */
Stmt *cursor_walk(const Cursor *cursor, const Stmt *walk, const Counted *rest);

#endif

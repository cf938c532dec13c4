/* Loops whose iterations are known on entry, and arithmetic on their ranges that cannot overflow
 * where the loop itself does not. */
#ifndef WHET_REWRITE_COUNTED_H
#define WHET_REWRITE_COUNTED_H

#include "rewrite/rewrite.h"

/* A serial loop with an integer counter that only its header changes, a constant step, bounds that
 * can be evaluated at any time while it runs, and a body that no jump enters or leaves. */
typedef struct {
    const Refusal *refusal; /* if set, the rest may be empty */
    const Site *site;
    const Unit *unit;
    Arena *arena;
    const Stmt *stmt, *body;
    const Symbol *counter;
    const Expr *first, *limit; /* converted as the header converts them */
    int64_t step;
    bool is_inclusive;
    bool is_live;    /* the counter is read after the loop */
    Effects effects; /* of the whole loop */
} Counted;

/* What a pass asks of a loop besides that. */
enum {
    COUNTED_ONLY = 0,
    COUNTED_TO_COPY = 1,    /* the body can be copied with other values in the counter's place */
    COUNTED_TO_RESHAPE = 3, /* that, and it has no rewrite_obstacle */
    COUNTED_BY_MODEL = 4, /* the pass hands on the needs of the loop's dependences, so those may be
                             what keeps the loop's stores away from its bounds */
};

Counted counted_loop(const PassContext *context, const Site *site, unsigned demands);

/* Whether an expression is pure and means the same before the loop as anywhere in it. */
bool counted_is_invariant(const Counted *loop, const Expr *expr);

/* The condition under which there is an iteration; NULL if there always is. */
const Expr *counted_runs(const Counted *loop);

/* These three may be evaluated only if the loop runs. counted_value gives the counter after a
 * number of iterations, from none to all. */
const Expr *counted_trips(const Counted *loop);
const Expr *counted_last(const Counted *loop);
const Expr *counted_value(const Counted *loop, const Expr *iterations);

/* In the body: how many iterations came before this one. */
const Expr *counted_iteration(const Counted *loop);

/* Whether the number of iterations is a constant. */
bool counted_constant_trips(const Counted *loop, int64_t *trips);

/* Whether, with today's constants, it has so few that a compiler may unroll it fully. */
bool counted_is_short(const Counted *loop);

/* The same loop from another value of its counter, and up to but not including another. Either
 * may be NULL, which keeps that end. */
Stmt *counted_part(const Counted *loop, const Expr *first, const Expr *end);

/* That part as a loop in its own right, with the site and the effects of the whole. */
Counted counted_narrow(const Counted *loop, const Expr *first, const Expr *end);

/* Runs the first iteration by itself, and then `rest`, which stands for the others. */
const Stmt *counted_peel(const Counted *loop, const Stmt *rest);

/* The counter's value in the second iteration. */
const Expr *counted_second(const Counted *loop);

/* A loop over strips, for when the loop runs. Its counter is the number of iterations before the
 * strip, in a wide type, so the last strip cannot overflow. */
typedef struct {
    Stmt *outer;             /* whose body is to be set */
    const Expr *first, *end; /* the counter's range in a strip, as counted_part takes it */
} Strips;

Strips counted_strips(const Counted *loop, int64_t size);

/* The body with a value in the counter's place. */
const Stmt *counted_instance(const Counted *loop, const Expr *value);

/* Runs the statement if the loop has an iteration. Otherwise it sets the counter as the loop would.
 */
const Stmt *counted_if_runs(const Counted *loop, const Stmt *stmt);

/* Gives the counter its final value after a loop that ran; NULL if nothing reads it. */
const Stmt *counted_finish(const Counted *loop);

/* Why the iterations cannot end in another order, or NULL: one of these scalars, or the counter of
 * a loop in the body, has a value that outlives an iteration. */
const Refusal *counted_leak(const Counted *loop, const SymbolList *privates);

#endif

/* The values in a loop that are the same in each of its iterations, though they may depend on the
 * counters of the loops inside it, and whether they can be computed before it starts. */
#ifndef WHET_REWRITE_REPEAT_STEADY_H
#define WHET_REWRITE_REPEAT_STEADY_H

#include "model/model.h"
#include "rewrite/counted.h"

/* An inner loop that has the same range whenever it runs. */
typedef struct {
    Counted loop;
    const Symbol *twin; /* counts over that range in code that goes before the outer loop */
} Level;

typedef VECTOR(const Level *) LevelList;

/* A place in the outer loop. */
typedef struct {
    const PassContext *context;
    const Site *site; /* of the outer loop */
    Effects effects;  /* likewise */
    const Expr *runs; /* that it has an iteration; NULL if it always has, or nothing is certain */
    const NestModel *model; /* if set, its guard is taken to hold */
    LevelList levels;       /* around this place, outermost first */
    int depth;              /* how many inner loops are around it, levels or not */
    bool is_certain;        /* if `runs`, the first iteration gets here for all values of levels */
} Position;

/* Why no code can be put before the loop at the site, or NULL. */
const Refusal *steady_obstacle(const Site *site);

/* As rewrite_trial, for a replacement that is one loop: the site of that loop. */
Site steady_trial(const Site *site, const Stmt *loop);

/* A counted loop as if its body were empty, which tells whether it has a first iteration. */
Counted steady_header(const PassContext *context, const Site *site);

/* The start of the body of a loop of any kind. */
Position steady_start(const PassContext *context, const Site *site);

/* The position in the body of the inner loop at the site, with one more level if that is one. */
Position steady_enter(const Site *site, Position position);

/* As expr_map on the loop's body, but it offers only values: nothing that is stored to or bound to
 * a reference, and nothing in a fallback or under a directive. */
typedef const Expr *SteadyMapper(const Expr *expr, const Position *position, void *context);
const Stmt *steady_map(const Position *start, SteadyMapper *replace, void *context);

/* Maps the operands of an expression, for a SteadyMapper that works from the inside out. */
const Expr *steady_map_operands(const Expr *expr, const Position *position, SteadyMapper *replace,
                                void *context);

/* Whether only the counters of the levels can make the expression's value differ. */
bool steady_is_invariant(const Position *position, const Expr *expr);

/* Whether it may be evaluated before the loop even if the program does not get to its place. */
bool steady_can_speculate(const Position *position, const Expr *expr);

/* The levels whose counters it mentions. */
LevelList steady_levels_of(const Position *position, const Expr *expr);

/* The statement in loops over the levels, with their twins for their counters. */
const Stmt *steady_loops(const LevelList *levels, const Stmt *body);

#endif

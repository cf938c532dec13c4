/* An order in which to run a model's statement instances. The affine passes edit one, have it
 * checked against the dependences, and have loops generated from it. */
#ifndef WHET_SCHEDULE_ORDER_H
#define WHET_SCHEDULE_ORDER_H

#include "model/model.h"
#include "rewrite/pass.h"

typedef enum {
    SHAPE_ANY,
    SHAPE_ONE_LOOP, /* a single loop, with ifs inside if need be */
    SHAPE_SEPARATE, /* as many loops as it takes to have no ifs inside */
    SHAPE_UNROLLED,
} LoopShape;

/* One loop around a statement: the value that its counter has at each instance. */
typedef struct {
    isl_pw_aff *value; /* kept by the model */
    const char *name;  /* for a counter that is none of the statement's own; may be NULL */
    LoopShape shape;
} Row;

enum { ORDER_MAX_DEPTH = 3 * MODEL_MAX_DEPTH + 2 };

/* Instances run in the lexicographic order of keys[0], rows[0], keys[1], ..., keys[depth].
 * Placements with equal keys up to a row share that loop. */
typedef struct {
    ModelStatement *statement;
    isl_set *part; /* the instances placed here; kept by the model */
    int depth;
    int keys[ORDER_MAX_DEPTH + 1];
    Row rows[ORDER_MAX_DEPTH];
} Placement;

typedef struct {
    NestModel *model;
    VECTOR(Placement) placements;
} Order;

/* The argument that aims a pass at the outermost loops of nests of one depth. */
#define ORDER_HEIGHT                                                                               \
    {"height",                                                                                     \
     ARGUMENT_INTEGER,                                                                             \
     "0",                                                                                          \
     0,                                                                                            \
     MODEL_MAX_DEPTH,                                                                              \
     NULL,                                                                                         \
     "take only the outermost loops of nests this deep; 0 takes any"}

/* Refuses a statement that is not two loops deep, or not as deep as a nonzero `height`. */
const Refusal *order_refuse_depth(const Site *site, int64_t height);

/* The source's order, a placement a statement. Keys are serial numbers. */
Order order_of_source(NestModel *model);
Placement order_source_placement(NestModel *model, ModelStatement *statement);

Order order_copy(const Order *order);

/* Hands the value to the model. */
Row order_row(NestModel *model, __isl_take isl_pw_aff *value, const char *name, LoopShape shape);

/* Puts a loop around rows[level] and what follows it. keys[level] becomes the new loop's key, and
 * inside it the placement has `inner_key`. */
void order_insert(Placement *placement, int level, Row row, int inner_key);

/* Appends another placement's keys and rows, from `level` on, in place of the last key. */
void order_append(Placement *placement, const Placement *tail, int level);

/* NULL if the order respects every dependence; else the reason, ending in `outcome`. For choosing
 * among orders: the one that is accepted is checked again. */
const Refusal *order_check(const Order *order, const char *outcome);

/* The dependences from one placement to another that the keys and rows before `level` leave to
 * the rest to order. */
isl_map *order_open_pairs(const Order *order, const Placement *source, const Placement *sink,
                          int level);

isl_schedule *order_schedule(const Order *order);

/* Loops for the order, with the guard that they need. Refuses an order that loses or repeats an
 * instance or reverses a dependence, as order_check does. */
Verdict order_accept(const Order *order, const char *outcome, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same for a pass that has built the order's loops itself. */
Verdict order_accept_loops(const Order *order, const char *outcome, const Stmt *loops,
                           const char *summary);

/* The innermost of the statement's loops that a row depends on, or -1. */
int order_leading_loop(const ModelStatement *statement, const Row *row);

#endif

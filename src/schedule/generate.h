/* Loops from an order of statement instances. */
#ifndef WHET_SCHEDULE_GENERATE_H
#define WHET_SCHEDULE_GENERATE_H

#include "schedule/order.h"

/* Adds to the model what the loops assume. The result means nothing if the model then refuses. */
const Stmt *generate_loops(const Order *order);

/* The statement with its counters replaced by values, all at once. */
const Stmt *generate_instance(const ModelStatement *statement, const Stmt *stmt,
                              const Expr *const *values, Arena *arena);

/* Assignments that leave each counter that is read later as the source would; NULL if none is. */
const Stmt *generate_last_values(NestModel *model);

/* Whether new loops may count with this counter's own variable. */
bool generate_may_reuse(NestModel *model, const ModelLoop *loop);

#endif

/* isl's syntax tree for an order. */
#ifndef WHET_SCHEDULE_SYNTAX_H
#define WHET_SCHEDULE_SYNTAX_H

#include "schedule/order.h"

/* The model refuses if the tree would reverse a dependence. */
__isl_give isl_ast_node *syntax_of_order(const Order *order);

/* The statement that the expression of a user node runs; NULL once the budget is spent. */
ModelStatement *syntax_statement(isl_ast_expr *call);

#endif

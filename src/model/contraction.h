/* Contractions: three loops around one statement that keeps updating an element chosen by two of
 * them, from operands that each depend on only one of those two. A matrix product is one; so are a
 * triangular update, a min-plus product and a table of distances. */
#ifndef WHET_MODEL_CONTRACTION_H
#define WHET_MODEL_CONTRACTION_H

#include "model/model.h"

/* The target's fastest subscript follows the column loop; the sum runs along the depth loop. The
 * order is relied on: the depth is last. */
typedef enum { AXIS_ROW, AXIS_COLUMN, AXIS_DEPTH, AXES } ContractionAxis;

typedef struct {
    const Expr *expr;
    ContractionAxis axis; /* row or column: the one that it depends on, besides the depth */
} Operand;

typedef struct {
    const ModelStatement *statement;
    int loops[AXES]; /* the depth of each axis' loop */
    const Expr *target;
    VECTOR(Operand) operands; /* the largest parts of the statement that depend on one side only */
} Contraction;

/* Whether the statement has the form, over its three innermost loops. Looks at no dependence. */
const Refusal *contraction_match(const NestModel *model, const ModelStatement *statement,
                                 Contraction *contraction);

/* In a deeper nest, finds by axis three loops that may form one once they are innermost. The depth
 * is the innermost loop of the sum, so that moving it there keeps the order of the terms. */
bool contraction_suggest(const ModelStatement *statement, int loops[AXES]);

/* Whether each target element is updated at one row and column only, and no operand reads one. */
const Refusal *contraction_check(NestModel *model, const Contraction *contraction);

#endif

/* A copy of a matrix, made before a nest, that some of the nest's reads use instead. */
#ifndef WHET_SCHEDULE_COPIES_H
#define WHET_SCHEDULE_COPIES_H

#include "model/model.h"
#include "rewrite/pass.h"

typedef struct {
    const Array *array;
    const char *suffix; /* of the copy's name */
    bool transposes;
    AccessList accesses; /* reads that go to the copy, and assignments that are repeated in it */
} Copy;

/* Whether it is a matrix of numbers, and the box around what is to be copied lies inside it. */
bool copies_can_take(const NestModel *model, const Copy *copy);

/* Whether the access can be changed without changing another. */
bool copies_can_redirect(const NestModel *model, const Access *access);

/* The loops that make the copy, and then the nest. Refuses a copy that would miss a store. The
 * model must be MODEL_AS_WRITTEN. */
Verdict copies_propose(NestModel *model, const Copy *copy, const char *summary);

#endif

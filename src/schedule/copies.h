/* A copy of an array, made before a nest, that some of the nest's accesses use instead. */
#ifndef WHET_SCHEDULE_COPIES_H
#define WHET_SCHEDULE_COPIES_H

#include "model/model.h"
#include "rewrite/pass.h"

typedef struct {
    const Array *array;
    const char *suffix;  /* of the copy's name */
    int rotation;        /* this many of the array's fastest dimensions are the copy's slowest */
    bool replaces;       /* it takes every access, and what was stored goes back after the nest */
    AccessList accesses; /* reads that go to the copy, and assignments that are repeated in it */
} Copy;

/* Whether it is an array of numbers, and the box around what is to be copied lies inside it. Only
 * a copy that replaces may have another rank than 2. */
bool copies_can_take(const NestModel *model, const Copy *copy);

/* The most elements that the copy has along one of the array's dimensions; 0 unless they are few.
 */
int64_t copies_bound(const NestModel *model, const Copy *copy, int dimension);

/* Whether the access can be changed without changing another. */
bool copies_can_redirect(const NestModel *model, const Access *access);

/* The loops that make the copies, and then the nest. Refuses a copy that would miss a store. The
 * model must be MODEL_AS_WRITTEN. */
Verdict copies_propose(NestModel *model, const Copy *copies, int count, const char *summary);

#endif

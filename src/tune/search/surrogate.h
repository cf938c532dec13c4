/* The default strategy: a model of the costs seen so far says which point is most worth trying. */
#ifndef WHET_TUNE_SEARCH_SURROGATE_H
#define WHET_TUNE_SEARCH_SURROGATE_H

#include "tune/search/space.h"

/* Returns false if it came across no new point. */
bool surrogate_next(Space *space, Point *next);

#endif

/* The numbers that decide how long a routine's loops run, and integer expressions at those numbers.
 */
#ifndef WHET_MODEL_ESTIMATE_SIZES_H
#define WHET_MODEL_ESTIMATE_SIZES_H

#include "il/unit.h"

enum { SIZES_ASSUMED = 100 };

typedef enum { SIZE_GIVEN, SIZE_FITTED, SIZE_ASSUMED } SizeOrigin;

/* Something whose value the routine's text does not tell: "n", "grid->rows". */
typedef struct {
    const char *name;
    double value;
    SizeOrigin origin;
} SizeValue;

typedef VECTOR(SizeValue) SizeList;

/* How many iterations the loop that starts on a line has, on average. */
typedef struct {
    int line;
    double trips;
} MeanTrips;

/* What the user or a profile says. */
typedef struct {
    SizeList values;
    VECTOR(MeanTrips) trips;
} SizeFacts;

typedef struct {
    Arena *arena;
    const SizeFacts *facts;
    bool ignores_case;
    SizeList used;      /* grows as expressions need them; each keeps its first value */
    GHashTable *locals; /* what has been assigned */
} Sizes;

Sizes sizes_new(const Unit *unit, const SizeFacts *facts);

/* Both change what a variable stands for from here on. A NULL value is one that is not known. */
void sizes_assign(Sizes *sizes, const Symbol *symbol, const Expr *value);
void sizes_set(Sizes *sizes, const Symbol *symbol, double value);

/* Whether the expression has a value without any new assumption. */
bool sizes_know(Sizes *sizes, const Expr *expr, double *value);

typedef struct {
    double first, step, trips;
} Iterations;

/* Takes the value of each unknown in the loop's bounds from its trip count, or assumes one. */
Iterations sizes_iterations(Sizes *sizes, const Stmt *stmt);

#endif

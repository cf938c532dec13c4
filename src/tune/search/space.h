/* The part of a recipe's parameter space that has been seen, and moves within it. */
#ifndef WHET_TUNE_SEARCH_SPACE_H
#define WHET_TUNE_SEARCH_SPACE_H

#include "tune/search/search.h"

enum { POINT_MAX_AXES = 48 }; /* later parameters keep their defaults */

/* A parameter with one list of values. Its strings are interned, so addresses compare them. */
typedef struct {
    const char *name;
    int number; /* among the space's axes */
    StringList values;
    const char *fallback;
    bool is_ordered; /* neighbouring values behave alike */
    bool is_plan;    /* its alternatives have nothing in common */
} Axis;

typedef struct {
    const Axis *axis;
    int index;
} Coordinate;

/* Values of parameters, in the order in which a run meets them. Others have their defaults. */
typedef struct {
    Coordinate at[POINT_MAX_AXES];
    int count;
    double cost; /* 0 until it is known */
} Point;

typedef struct {
    Arena *arena;
    GRand *random;
    GStringChunk *strings;
    GHashTable *axes;    /* by name and values */
    GHashTable *offered; /* the points that have been proposed, as text */
    VECTOR(Point) points;
    int first_open; /* the points before it have no untried neighbour */
} Space;

void space_init(Space *space, Arena *arena, unsigned seed);
void space_add(Space *space, const ParameterList *met);

/* Whether a run with this point would be a new one. */
bool space_is_new(const Space *space, const Point *point);

/* The point's settings. It is not new from now on. */
Settings space_offer(Space *space, const Point *point);

/* A new point that differs from a known one in one parameter, with defaults for those after it.
 * A recipe is a decision tree, so if there is none the space is exhausted. */
bool space_next_branch(Space *space, Point *next);

/* Likewise, among the alternatives of `plan` alone. */
bool space_next_plan(const Space *space, Point *next);

/* The numbers of the points with a finite cost, cheapest first. Returns how many, at most `most`.
 */
int space_rank(const Space *space, int *numbers, int most);

/* Changes one parameter other than `plan`: most often to a neighbouring value. */
void space_nudge(Space *space, Point *point);

/* A point of any known plan, with values drawn evenly. */
Point space_draw(Space *space);

/* The point's value of `plan`; NULL if it has none. */
const char *point_plan(const Point *point);

#endif

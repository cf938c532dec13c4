/* Choosing which settings to try next. It knows parameters and costs, and nothing of programs.
 *
 * The space is not known in advance: each run of a recipe shows the parameters that it met. So a
 * caller takes settings from search_next, reports what they met to search_visit, and later gives
 * their cost to search_score. */
#ifndef WHET_TUNE_SEARCH_SEARCH_H
#define WHET_TUNE_SEARCH_SEARCH_H

#include "recipe/recipe.h"

typedef enum {
    STRATEGY_SURROGATE,
    STRATEGY_EXHAUSTIVE,
    STRATEGY_RANDOM,
    STRATEGY_PATTERN,
    STRATEGY_ANNEALING,
} Strategy;

/* In the order of Strategy. */
#define STRATEGY_NAMES "surrogate|exhaustive|random|pattern|annealing"

typedef struct Search Search;
typedef VECTOR(Parameter) ParameterList;

Search *search_new(Arena *arena, Strategy strategy, unsigned seed);

/* Has settings that did well elsewhere tried right after the defaults. They are not copied. */
void search_suggest(Search *search, const Settings *settings);

/* First the defaults, then suggestions, then each alternative of a choice named `plan`; then what
 * the strategy picks. Returns false when nothing is left. */
bool search_next(Search *search, Settings *settings);

/* Whether nothing has been tried yet, or some `plan` has not. */
bool search_has_untried_plan(const Search *search);

/* Whether some `plan` or suggestion is still untried. */
bool search_is_opening(Search *search);

/* Copies the parameters. Returns the point's number. */
int search_visit(Search *search, const ParameterList *met);

/* A cost is positive, and INFINITY for a point that failed. */
void search_score(Search *search, int point, double cost);

/* The values that the parameters had. */
Settings search_settings(Arena *arena, const ParameterList *met);

#endif

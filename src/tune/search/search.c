/* The order of a search, and its simpler strategies. */
#include "tune/search/search.h"

#include "tune/search/surrogate.h"

#include <math.h>

enum { ATTEMPTS = 200, PATTERN_CENTRES = 64 };

struct Search {
    Space space;
    Strategy strategy;
    VECTOR(Settings) suggestions;
    int suggested;
    int current;        /* annealing: the point that it stands on, or -1 */
    double temperature; /* annealing: the loss, as a logarithm, that is taken one time in e */
};

Search *search_new(Arena *arena, Strategy strategy, unsigned seed)
{
    Search *search = ARENA_NEW(arena, Search);
    *search = (Search){.strategy = strategy, .current = -1, .temperature = 0.3};
    space_init(&search->space, arena, seed);
    return search;
}

void search_suggest(Search *search, const Settings *settings)
{
    VECTOR_PUSH(search->space.arena, &search->suggestions, *settings);
}

static bool random_next(Space *space, Point *next)
{
    for (int i = 0; i < ATTEMPTS; i++) {
        *next = space_draw(space);
        if (space_is_new(space, next))
            return true;
    }
    return false;
}

/* A new point along one axis: long steps first where its values are ordered, else any value. */
static bool step_along(const Space *space, int position, Point *point)
{
    Coordinate *moved = &point->at[position];
    int centre = moved->index;
    int size = moved->axis->values.count;
    bool is_ordered = moved->axis->is_ordered;
    for (int step = is_ordered ? MAX(size / 4, 1) : size - 1; step > 0;
         step = is_ordered ? step / 2 : step - 1)
        for (int sign = 1; sign >= -1; sign -= 2) {
            moved->index = centre + (sign * step);
            if (moved->index >= 0 && moved->index < size && space_is_new(space, point))
                return true;
        }
    moved->index = centre;
    return false;
}

/* Compass search around the best point and, where that is a local optimum, the next best. */
static bool pattern_next(const Space *space, Point *next)
{
    int centres[PATTERN_CENTRES];
    int count = space_rank(space, centres, PATTERN_CENTRES);
    for (int i = 0; i < count; i++) {
        *next = space->points.items[centres[i]];
        for (int turn = 0; turn < next->count; turn++) {
            int position = (space->points.count + turn) % next->count;
            if (!next->at[position].axis->is_plan && step_along(space, position, next))
                return true;
        }
    }
    return false;
}

static bool annealing_next(Search *search, Point *next)
{
    if (search->current < 0)
        return false;
    for (int i = 0; i < ATTEMPTS; i++) {
        *next = search->space.points.items[search->current];
        for (int moves = 1 + (i / 20); moves > 0; moves--)
            space_nudge(&search->space, next);
        if (space_is_new(&search->space, next))
            return true;
    }
    return false;
}

static void anneal(Search *search, int point)
{
    const Point *points = search->space.points.items;
    if (isinf(points[point].cost))
        return;
    double loss = search->current < 0 ? 0 : log(points[point].cost / points[search->current].cost);
    if (loss <= 0 || g_rand_double(search->space.random) < exp(-loss / search->temperature))
        search->current = point;
    search->temperature = fmax(0.93 * search->temperature, 0.01);
}

static bool strategy_next(Search *search, Point *next)
{
    Space *space = &search->space;
    switch (search->strategy) {
    case STRATEGY_SURROGATE:
        return surrogate_next(space, next) || random_next(space, next);
    case STRATEGY_RANDOM:
        return random_next(space, next);
    case STRATEGY_PATTERN:
        return pattern_next(space, next);
    case STRATEGY_ANNEALING:
        return annealing_next(search, next) || random_next(space, next);
    case STRATEGY_EXHAUSTIVE:
        break;
    }
    return false;
}

bool search_has_untried_plan(const Search *search)
{
    Point next;
    return search->space.points.count == 0 || space_next_plan(&search->space, &next);
}

bool search_is_opening(Search *search)
{
    return search->suggested < search->suggestions.count || search_has_untried_plan(search);
}

bool search_next(Search *search, Settings *settings)
{
    Space *space = &search->space;
    Point next = {0};
    if (space->points.count > 0) {
        if (search->suggested < search->suggestions.count) {
            *settings = search->suggestions.items[search->suggested++];
            return true;
        }
        if (!space_next_plan(space, &next) && !strategy_next(search, &next) &&
            !space_next_branch(space, &next))
            return false;
    }
    *settings = space_offer(space, &next);
    return true;
}

int search_visit(Search *search, const ParameterList *met)
{
    space_add(&search->space, met);
    return search->space.points.count - 1;
}

void search_score(Search *search, int point, double cost)
{
    search->space.points.items[point].cost = cost;
    if (search->strategy == STRATEGY_ANNEALING)
        anneal(search, point);
}

Settings search_settings(Arena *arena, const ParameterList *met)
{
    Settings settings = {0};
    for (int i = 0; i < met->count; i++)
        VECTOR_PUSH(arena, &settings, (Setting){met->items[i].name, met->items[i].value});
    return settings;
}

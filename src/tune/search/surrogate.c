/* The default strategy: a Gaussian process over the logarithm of the cost, and the candidate with
 * the largest expected improvement.
 *
 * Two points are alike if they share a plan. Within a plan, part of their covariance is a sum over
 * the parameters, which lets one trial teach about every point with that value; the rest is a
 * product, which allows for parameters that act together. */
#include "tune/search/surrogate.h"

#include <math.h>

enum { MODEL_POINTS = 120, CANDIDATES = 600, PARENTS = 6 };

static const double plan_share = 0.3;
static const double sum_share = 0.35;
static const double product_share = 0.35;
static const double noise = 0.02;

/* How much worse than the best a point can count. Beyond it, bad is just bad. */
static const double worst_ratio = 2.5;

typedef struct {
    const Point *points[MODEL_POINTS];
    int count;
    double factor[MODEL_POINTS][MODEL_POINTS]; /* Cholesky's, of the points' covariances */
    double whitened[MODEL_POINTS];             /* their scores, solved through the factor */
    double best;                               /* the least score */
} Model;

/* From 0 for the same value to 1 for values that have nothing in common. */
static double distance(const Coordinate *a, const Coordinate *b)
{
    if (a->index == b->index)
        return 0;
    if (!a->axis->is_ordered)
        return 1;
    double steps = abs(a->index - b->index);
    return fmin(1, 1.5 * steps / fmax(a->axis->values.count - 1, 3));
}

static const Coordinate *counterpart(const Point *point, const Coordinate *coordinate)
{
    for (int i = 0; i < point->count; i++)
        if (point->at[i].axis == coordinate->axis)
            return &point->at[i];
    return NULL;
}

static double covariance(const Point *a, const Point *b)
{
    if (point_plan(a) != point_plan(b))
        return 0;
    double agreement = 0;
    int plans = point_plan(a) != NULL;
    for (int i = 0; i < a->count; i++) {
        const Coordinate *other = counterpart(b, &a->at[i]);
        if (other && !other->axis->is_plan)
            agreement += 1 - distance(&a->at[i], other);
    }
    int a_count = a->count - plans;
    int b_count = b->count - plans;
    if (a_count == 0 || b_count == 0)
        return a_count == b_count ? 1 : plan_share;
    double disagreement = (0.5 * (a_count + b_count)) - agreement;
    return plan_share + (sum_share * agreement / sqrt(a_count * b_count)) +
           (product_share * exp(-disagreement));
}

/* Solves factor * x = vector in place, for the first `count` rows. Returns x's squared length. */
static double solve(const Model *model, double *vector, int count)
{
    double length = 0;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i; k++)
            vector[i] -= model->factor[i][k] * vector[k];
        vector[i] /= model->factor[i][i];
        length += vector[i] * vector[i];
    }
    return length;
}

/* The best points, then the latest of those that failed or are still being measured. */
static void choose_points(Model *model, const Space *space)
{
    int ranked[MODEL_POINTS];
    model->count = space_rank(space, ranked, MODEL_POINTS - 20);
    for (int i = 0; i < model->count; i++)
        model->points[i] = &space->points.items[ranked[i]];
    for (int i = space->points.count - 1; i >= 0 && model->count < MODEL_POINTS; i--) {
        const Point *point = &space->points.items[i];
        if (point->cost <= 0 || isinf(point->cost))
            model->points[model->count++] = point;
    }
}

/* Scores have mean 0 and deviation 1. A point that is still being measured counts as a little worse
 * than the best, which keeps the rest of its batch from crowding around it. */
static void score_points(Model *model)
{
    double *scores = model->whitened;
    ASSERT(model->count > 0 && model->points[0]);
    double least = model->points[0]->cost;
    double mean = 0;
    for (int i = 0; i < model->count; i++) {
        double cost = model->points[i]->cost;
        scores[i] = sqrt(0.02 + log(cost <= 0 ? 1.1 : fmin(cost / least, worst_ratio)));
        mean += scores[i] / model->count;
    }
    double variance = 1e-4;
    for (int i = 0; i < model->count; i++)
        variance += pow(scores[i] - mean, 2) / model->count;
    for (int i = 0; i < model->count; i++)
        scores[i] = (scores[i] - mean) / sqrt(variance);
    model->best = scores[0];
}

static void fit(Model *model, const Space *space)
{
    choose_points(model, space);
    score_points(model);
    for (int i = 0; i < model->count; i++) {
        double *row = model->factor[i];
        for (int k = 0; k < i; k++)
            row[k] = covariance(model->points[i], model->points[k]);
        row[i] = sqrt(fmax(1 + noise - solve(model, row, i), noise));
    }
    solve(model, model->whitened, model->count);
}

static double expected_improvement(const Model *model, const Point *point)
{
    double row[MODEL_POINTS];
    for (int i = 0; i < model->count; i++)
        row[i] = covariance(point, model->points[i]);
    double deviation = sqrt(fmax(1 - solve(model, row, model->count), 1e-6));
    double gain = model->best;
    for (int i = 0; i < model->count; i++)
        gain -= row[i] * model->whitened[i];
    double z = gain / deviation;
    return (gain * 0.5 * erfc(-z / G_SQRT2)) + (deviation * exp(-0.5 * z * z) / sqrt(2 * G_PI));
}

/* Most candidates are a few moves from one of the best points, and the rest from any other. */
static Point make_candidate(Space *space, const int *parents, int parent_count)
{
    int parent = g_rand_double(space->random) < 0.75
                     ? parents[(int)(pow(g_rand_double(space->random), 2) * parent_count)]
                     : g_rand_int_range(space->random, 0, space->points.count);
    Point candidate = space->points.items[parent];
    for (int moves = g_rand_int_range(space->random, 1, 4); moves > 0; moves--)
        space_nudge(space, &candidate);
    return candidate;
}

bool surrogate_next(Space *space, Point *next)
{
    int parents[PARENTS];
    int parent_count = space_rank(space, parents, PARENTS);
    if (parent_count == 0)
        return false;
    g_autofree Model *model = g_new0(Model, 1);
    fit(model, space);
    double most = -1;
    for (int i = 0; i < CANDIDATES; i++) {
        Point candidate = make_candidate(space, parents, parent_count);
        double improvement = expected_improvement(model, &candidate);
        if (improvement > most && space_is_new(space, &candidate)) {
            most = improvement;
            *next = candidate;
        }
    }
    return most >= 0;
}

/* interchange: permutes perfectly nested loops.
 *
 *     for j: for i: a[i][j] = ...    ->    for i: for j: a[i][j] = ...
 *
 * Legal if every dependence still runs forward in the new order. */
#include "model/contraction.h"
#include "model/stride.h"
#include "schedule/order.h"

#include <string.h>

enum { ORDER, GOAL };
enum { GOAL_VECTOR, GOAL_STRIDE, GOAL_PRODUCT };

/* More loops than this are permuted only by name. */
enum { MOST_SEARCHED = 5 };

typedef struct {
    int loops[MODEL_MAX_DEPTH]; /* outermost first */
    int64_t cost;
    int64_t disorder; /* breaks ties: how far inside the loops over slow dimensions are */
} Permutation;

typedef struct {
    NestModel *model;
    int depth;
    int64_t inner[MODEL_MAX_DEPTH], outer[MODEL_MAX_DEPTH]; /* each loop's cost there */
    int64_t slowness[MODEL_MAX_DEPTH];
    VECTOR(Permutation) better;
    int64_t source_cost;
} Search;

static int64_t cost_of(const Search *search, const int *loops)
{
    int64_t cost = search->inner[loops[search->depth - 1]];
    for (int i = search->depth - 2; i >= 0; i--)
        cost = cost * 256 + search->outer[loops[i]];
    return cost;
}

static void enumerate(Search *search, Permutation *partial, int placed, unsigned taken)
{
    if (placed == search->depth) {
        partial->cost = cost_of(search, partial->loops);
        partial->disorder = 0;
        for (int i = 0; i < search->depth; i++)
            partial->disorder += i * search->slowness[partial->loops[i]];
        if (partial->cost < search->source_cost)
            VECTOR_PUSH(search->model->arena, &search->better, *partial);
    }
    for (int i = 0; i < search->depth; i++)
        if (!(taken & (1U << i))) {
            partial->loops[placed] = i;
            enumerate(search, partial, placed + 1, taken | (1U << i));
        }
}

static gint compare_costs(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    const Permutation *x = a, *y = b;
    if (x->cost == y->cost)
        return (x->disorder > y->disorder) - (x->disorder < y->disorder);
    return x->cost > y->cost ? 1 : -1;
}

/* Over the accesses, how many dimensions are faster than the slowest that the loop moves along. */
static int slowness_of(const ModelStatement *statement, int loop)
{
    int slowness = 0;
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        int dimension = 0;
        while (dimension < access->array->rank - 1 && !(access->varies[dimension] & (1U << loop)))
            dimension++;
        slowness += MAX(access->array->rank - 1 - dimension, 0);
    }
    return slowness;
}

/* Lists the orders that beat the source's, best first. */
static void find_better(Search *search, int64_t goal)
{
    NestModel *model = search->model;
    Permutation source = {0};
    for (int loop = 0; loop < search->depth; loop++) {
        source.loops[loop] = loop;
        for (int i = 0; i < model->statements.count; i++) {
            const ModelStatement *statement = model->statements.items[i];
            bool is_innermost = goal == GOAL_VECTOR && statement->depth == search->depth;
            search->slowness[loop] += slowness_of(statement, loop);
            search->outer[loop] += stride_cost(statement, loop);
            search->inner[loop] += is_innermost ? stride_inner_cost(model, statement, loop)
                                                : stride_cost(statement, loop);
        }
    }
    search->source_cost = cost_of(search, source.loops);
    enumerate(search, &source, 0, 0);
    g_qsort_with_data(search->better.items, search->better.count, sizeof(Permutation),
                      compare_costs, NULL);
}

/* Reads "k:i:j": those loops take each other's places, in that order. */
static bool read_order(const Search *search, const char *text, Permutation *permutation)
{
    g_auto(GStrv) names = g_strsplit_set(text, ": ,", -1);
    const ModelStatement *statement = search->model->statements.items[0];
    int named[MODEL_MAX_DEPTH], count = 0;
    unsigned taken = 0;
    for (char **name = names; *name; name++) {
        int loop = 0;
        while (loop < search->depth &&
               g_ascii_strcasecmp(statement->loops[loop]->counter->name, *name) != 0)
            loop++;
        if (loop == search->depth || (taken & (1U << loop)))
            return false;
        taken |= 1U << loop;
        named[count++] = loop;
    }
    for (int i = 0, next = 0; i < search->depth; i++)
        permutation->loops[i] = (taken & (1U << i)) && next < count ? named[next++] : i;
    return true;
}

static Verdict permute(const Search *search, const Permutation *permutation)
{
    NestModel *model = search->model;
    Order order = order_of_source(model);
    GString *names = arena_string(model->arena);
    for (int i = 0; i < order.placements.count; i++) {
        const Placement source = order.placements.items[i];
        for (int level = 0; level < search->depth; level++)
            order.placements.items[i].rows[level] = source.rows[permutation->loops[level]];
    }
    for (int level = 0; level < search->depth; level++)
        g_string_append_printf(
            names, "%s%s", level ? ", " : "",
            model->statements.items[0]->loops[permutation->loops[level]]->counter->name);
    return order_accept(&order,
                        arena_printf(model->arena, "which the order %s would reverse", names->str),
                        "reordered the loops to %s", names->str);
}

/* Moves the three loops of a matrix product inside the others, for register-tile. */
static Verdict expose_product(const Search *search)
{
    const NestModel *model = search->model;
    const Site *site = &model->site;
    int axes[AXES];
    if (model->statements.count != 1 || model->statements.items[0]->depth != search->depth ||
        !contraction_suggest(model->statements.items[0], axes))
        return pass_refuse(site, site->stmt->span, "no-contraction",
                           "no three of these loops form a product");
    Permutation permutation = {0};
    int placed = 0;
    for (int loop = 0; loop < search->depth; loop++)
        if (loop != axes[AXIS_ROW] && loop != axes[AXIS_COLUMN] && loop != axes[AXIS_DEPTH])
            permutation.loops[placed++] = loop;
    if (!placed || permutation.loops[placed - 1] == placed - 1)
        return pass_refuse(site, site->stmt->span, "already-best",
                           "the product's loops are innermost");
    memcpy(&permutation.loops[placed], axes, sizeof axes);
    return permute(search, &permutation);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *unfit = order_refuse_depth(site, 0);
    if (unfit)
        return (Verdict){.refusal = unfit};
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    Search search = {.model = model, .depth = model_perfect_depth(model)};
    if (model->loops.count < 2)
        return pass_refuse(site, site->stmt->span, "not-affine",
                           "the inner loop does not step one counter by a constant between linear "
                           "bounds");
    if (search.depth < 2)
        return pass_refuse(site, site->stmt->span, "imperfect",
                           "the loops are not perfectly nested; apply expand and distribute first");
    Permutation named = {0};
    if (args->values[ORDER].is_set)
        return read_order(&search, args->values[ORDER].text, &named)
                   ? permute(&search, &named)
                   : pass_refuse(site, site->stmt->span, "no-such-loop",
                                 "'%s' is not a list of this nest's counters",
                                 args->values[ORDER].text);
    if (args->values[GOAL].integers[0] == GOAL_PRODUCT)
        return expose_product(&search);
    const ModelLoop *outermost = model->loops.items[0];
    if (search.depth > MOST_SEARCHED ||
        (outermost->counter->is_generated && ABS(outermost->step) > 1))
        return pass_refuse(site, site->stmt->span, "not-applicable",
                           "give the order, or aim at the loops inside");
    find_better(&search, args->values[GOAL].integers[0]);
    Verdict first = pass_refuse(site, site->stmt->span, "already-best",
                                "whet finds no better order for these loops; give one with order=");
    for (int i = 0; i < search.better.count && !model_refusal(model); i++) {
        Verdict verdict = permute(&search, &search.better.items[i]);
        if (!verdict.refusal)
            return verdict;
        first = i ? first : verdict;
    }
    return first;
}

const Pass pass_interchange = {
    .name = "interchange",
    .summary = "permute nested loops, by default into the order with the best locality",
    .reach = REACH_OUTERMOST,
    .parameters = {{"order", ARGUMENT_TEXT, NULL, 0, 0, NULL,
                    "counters, outermost first, such as i:k:j"},
                   {"goal", ARGUMENT_CHOICE, "vector", 0, 0, "vector|stride|product",
                    "what goes innermost: a loop with short strides and no dependence, one with "
                    "short strides, or the three loops of a matrix product"}},
    .before = "for (j = 0; j < n; j++)\n    for (i = 0; i < n; i++)\n        a[i][j] = 0;",
    .after = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        a[i][j] = 0;",
    .takes_any_loop = true,
    .propose = propose,
};

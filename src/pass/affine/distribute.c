/* distribute: gives each cycle of dependences in a loop's body a loop of its own, at every level.
 *
 *     for i: { a[i] = b[i-1]; b[i] = c[i]; }    ->    for i: b[i] = c[i];  for i: a[i] = b[i-1];
 *
 * The strongly connected components run in an order that every dependence between them follows. */
#include "model/pairs.h"
#include "schedule/order.h"

enum { KEEP };
enum { KEEP_NOTHING, KEEP_BODIES, KEEP_OUTER };

typedef struct {
    Order order;
    bool keeps_bodies;
    int next_key;
    int splits;
} Splitter;

typedef VECTOR(int) Members;

/* reaches[a * count + b]: a path of dependences leads from member a to member b. */
static bool *find_paths(Splitter *splitter, const Members *members, int level)
{
    NestModel *model = splitter->order.model;
    const int count = members->count;
    bool *reaches = ARENA_ARRAY(model->arena, bool, count *count);
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++) {
            const ModelStatement *source = model->statements.items[members->items[a]],
                                 *sink = model->statements.items[members->items[b]];
            bool shares_body = source->depth == sink->depth &&
                               model_common_depth(source, sink) == sink->depth &&
                               stmt_loop_depth(source->loops[source->depth - 1]->stmt) == 1;
            reaches[a * count + b] =
                a == b || (splitter->keeps_bodies && shares_body) ||
                !poly_map_is_empty(dependence_within(
                    isl_map_copy(dependence_between(model, source, sink)), level));
        }
    for (int via = 0; via < count; via++)
        for (int a = 0; a < count; a++)
            for (int b = 0; reaches[a * count + via] && b < count; b++)
                reaches[a * count + b] |= reaches[via * count + b];
    return reaches;
}

/* The first member that is not placed and depends on none outside its own cycle. */
static int next_ready(const bool *reaches, const bool *is_placed, int count)
{
    for (int a = 0; a < count; a++) {
        bool is_ready = !is_placed[a];
        for (int b = 0; is_ready && b < count; b++)
            is_ready = is_placed[b] || !reaches[b * count + a] || reaches[a * count + b];
        if (is_ready)
            return a;
    }
    return -1;
}

static void split_level(Splitter *splitter, const Members *members, int level);

/* Splits one loop, whose statements are the members. */
static void split_loop(Splitter *splitter, const Members *members, int level)
{
    Arena *arena = splitter->order.model->arena;
    const int count = members->count;
    const bool *reaches = find_paths(splitter, members, level);
    bool *is_placed = ARENA_ARRAY(arena, bool, count);
    for (int lead = next_ready(reaches, is_placed, count); lead >= 0;
         lead = next_ready(reaches, is_placed, count)) {
        Members cycle = {0};
        const int key = splitter->next_key++;
        for (int i = 0; i < count; i++)
            if (reaches[lead * count + i] && reaches[i * count + lead]) {
                is_placed[i] = true;
                splitter->order.placements.items[members->items[i]].keys[level] = key;
                VECTOR_PUSH(arena, &cycle, members->items[i]);
            }
        splitter->splits += cycle.count < count;
        split_level(splitter, &cycle, level + 1);
    }
}

/* Goes through the loops and statements that the members form at a level. */
static void split_level(Splitter *splitter, const Members *members, int level)
{
    const NestModel *model = splitter->order.model;
    for (int first = 0, end = 1; first < members->count; first = end++) {
        const ModelStatement *lead = model->statements.items[members->items[first]];
        while (end < members->count &&
               model_common_depth(lead, model->statements.items[members->items[end]]) > level)
            end++;
        if (lead->depth > level)
            split_loop(splitter, &(Members){members->items + first, end - first, 0}, level);
        else
            splitter->order.placements.items[lead->index].keys[level] = splitter->next_key++;
    }
}

/* Names a dependence that runs lexically backward, as one in every cycle does. */
static const Refusal *explain_cycle(NestModel *model)
{
    for (int i = model->statements.count - 1; i > 0; i--)
        for (int j = 0; j < i; j++) {
            const ModelStatement *source = model->statements.items[i],
                                 *sink = model->statements.items[j];
            isl_map *pairs = dependence_between(model, source, sink);
            if (isl_map_is_empty(pairs) == isl_bool_false)
                return dependence_explain(model, source, sink, isl_map_copy(pairs),
                                          "which closes a cycle through the loop's statements");
        }
    return refusal_new(model->site.unit->arena, model->site.stmt->span, "one-statement",
                       "there is nothing to separate");
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    if (args->values[KEEP].integers[0] == KEEP_OUTER && stmt_loop_depth(site->stmt) > 1)
        return pass_refuse(site, site->stmt->span, "not-applicable",
                           "this is not an innermost loop");
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    Splitter splitter = {.order = order_of_source(model),
                         .keeps_bodies = args->values[KEEP].integers[0] == KEEP_BODIES};
    Members all = {0};
    for (int i = 0; i < model->statements.count; i++)
        VECTOR_PUSH(model->arena, &all, i);
    split_level(&splitter, &all, 0);
    return splitter.splits ? order_accept(&splitter.order, "so the loop stays whole",
                                          "split the loops by statement")
                           : (Verdict){.refusal = explain_cycle(model)};
}

const Pass pass_distribute = {
    .name = "distribute",
    .summary = "split loops so that each holds one dependence cycle (loop fission)",
    .reach = REACH_OUTERMOST,
    .parameters = {{"keep", ARGUMENT_CHOICE, "nothing", 0, 0, "nothing|bodies|outer",
                    "bodies: innermost loops stay whole; outer: only they are split"}},
    .before = "for (i = 1; i < n; i++) {\n    a[i] = b[i - 1];\n    b[i] = c[i];\n}",
    .after =
        "for (i = 1; i < n; i++)\n    b[i] = c[i];\nfor (i = 1; i < n; i++)\n    a[i] = b[i - 1];",
    .takes_any_loop = true,
    .propose = propose,
};

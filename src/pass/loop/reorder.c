/* Statement reordering: sorts a loop's body so that dependences run from the top down, which is
 * what vector code needs. Statements on a cycle keep their order, and so does every pair that
 * depends within one iteration; dependences between iterations hold in any order. */
#include "model/dependence.h"
#include "rewrite/counted.h"

enum { MOST_STATEMENTS = 64 };

/* Bit k of before[i]: statement k must, or should, come before statement i. */
typedef struct {
    StmtList items;
    uint64_t before[MOST_STATEMENTS];
} Order;

static bool precedes(const Order *order, int first, int second)
{
    return (order->before[second] >> first) & 1;
}

static void add_dependence(Order *order, const Dependence *dependence)
{
    for (int i = 0; i < order->items.count; i++) {
        if (!rewrite_holds(order->items.items[i], dependence->source_stmt))
            continue;
        for (int k = 0; k < order->items.count; k++)
            if (rewrite_holds(order->items.items[k], dependence->sink_stmt))
                order->before[k] |= UINT64_C(1) << i;
    }
}

static void add_declarations(Order *order)
{
    const StmtList *items = &order->items;
    for (int i = 0; i < items->count; i++)
        for (int k = i + 1; items->items[i]->kind == STMT_DECLARE && k < items->count; k++)
            if (stmt_mentions(items->items[k], items->items[i]->as.declare.symbol))
                order->before[k] |= UINT64_C(1) << i;
}

static void close_transitively(Order *order)
{
    for (int via = 0; via < order->items.count; via++)
        for (int i = 0; i < order->items.count; i++)
            if (precedes(order, via, i))
                order->before[i] |= order->before[via];
}

static bool is_ready(const Order *order, uint64_t placed, int index)
{
    for (int i = 0; i < order->items.count; i++)
        if (!((placed >> i) & 1) && precedes(order, i, index) && !precedes(order, index, i))
            return false;
    return !((placed >> index) & 1);
}

/* Whether that changes anything. */
static bool sort(Arena *arena, const Order *order, StmtList *sorted)
{
    uint64_t placed = 0;
    bool moved = false;
    while (sorted->count < order->items.count) {
        int next = 0;
        while (!is_ready(order, placed, next))
            next++;
        moved |= next != sorted->count;
        placed |= UINT64_C(1) << next;
        VECTOR_PUSH(arena, sorted, order->items.items[next]);
    }
    return moved;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY | COUNTED_BY_MODEL);
    const Refusal *refusal =
        loop.refusal ? loop.refusal : rewrite_motion_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Order order = {.items = stmt_items(loop.arena, loop.body)};
    if (order.items.count > MOST_STATEMENTS)
        return pass_refuse(site, site->stmt->span, "too-large", "the body has over %d statements",
                           MOST_STATEMENTS);
    Dependences dependences = dependence_list(context->analysis, site);
    if (dependences.refusal)
        return (Verdict){.refusal = dependences.refusal};
    for (int i = 0; i < dependences.list.count; i++)
        add_dependence(&order, &dependences.list.items[i]);
    add_declarations(&order);
    close_transitively(&order);
    StmtList sorted = {0};
    if (!sort(loop.arena, &order, &sorted))
        return rewrite_nothing_to_do(
            site, "has no backward dependence that reordering would make forward");
    Verdict verdict = pass_accept(site, rewrite_with_body(loop.arena, site->stmt, &sorted),
                                  "reordered the statements of %s", loop.counter->name);
    verdict.needs = dependences.needs;
    return verdict;
}

const Pass pass_reorder = {
    .name = "reorder",
    .summary = "sort the statements of an innermost loop so that dependences run forward",
    .reach = REACH_INNERMOST,
    .before = "for (i = 1; i < n; i++) {\n    a[i] = b[i - 1];\n    b[i] = c[i];\n}",
    .after = "for (i = 1; i < n; i++) {\n    b[i] = c[i];\n    a[i] = b[i - 1];\n}",
    .propose = propose,
};

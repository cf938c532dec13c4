/* Minimum-cost flow with convex costs, by successive shortest paths.
 *
 * Each arc starts at its target count, where it costs nothing, which leaves some blocks with a
 * surplus and others short. A surplus goes by the cheapest way to the nearest shortage; the search
 * stops there, so the work stays local. The quadratic cost is piecewise linear, in pieces that
 * double in length. */
#include "profile/fdo/balance.h"

#include "base/diag.h"

#include <math.h>

/* An arc, taken forward to raise its count or backward to lower it. */
typedef struct {
    int arc, direction;
} Move;

typedef struct {
    int64_t surplus;
    double potential, distance;
    int reached, settled; /* the number of the last search that did so */
    Move last;
    VECTOR(Move) moves;
} Node;

typedef struct {
    double distance;
    int node;
} Entry;

typedef struct {
    Arena *arena;
    FlowArc *arcs;
    const ArcTarget *targets;
    Node *nodes;
    int search;
    VECTOR(Entry) heap;
    VECTOR(int) settled;
} Network;

/* The price of one more unit, and for how many units it holds. */
typedef struct {
    double price;
    int64_t capacity;
} Offer;

static int node_of(int block)
{
    return block == FLOW_EXIT ? FLOW_ENTRY : block;
}

static int end_of(const Network *network, Move move, int direction)
{
    const FlowArc *arc = &network->arcs[move.arc];
    return node_of(move.direction == direction ? arc->to : arc->from);
}

static Offer offer_for(const Network *network, Move move)
{
    const ArcTarget *target = &network->targets[move.arc];
    int64_t count = network->arcs[move.arc].count, off = (count - target->count) * move.direction;
    int64_t step = (int64_t)CLAMP(target->spread / 4, 1, 1e15),
            steps = (off < 0 ? -off - 1 : off) / step;
    int64_t end = steps ? step << g_bit_storage((gulong)steps) : step, start = steps ? end / 2 : 0;
    double price = ((double)start + (double)end) / (target->spread * target->spread);
    Offer offer = off < 0 ? (Offer){-price, -off - start} : (Offer){price, end - off};
    if (move.direction < 0)
        offer.capacity = MIN(offer.capacity, count - target->least);
    return offer;
}

static void heap_push(Network *network, Entry entry)
{
    VECTOR_PUSH(network->arena, &network->heap, entry);
    Entry *heap = network->heap.items;
    int at = network->heap.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static int heap_pop(Network *network)
{
    ASSERT(network->heap.count > 0);
    Entry *heap = network->heap.items, last = heap[--network->heap.count];
    int top = heap[0].node, at = 0;
    for (int child = 1; child < network->heap.count; at = child, child = (2 * at) + 1) {
        child += child + 1 < network->heap.count && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static void reach(Network *network, int number, double distance, Move move)
{
    Node *node = &network->nodes[number];
    if (node->reached == network->search && node->distance <= distance)
        return;
    node->reached = network->search;
    node->distance = distance;
    node->last = move;
    heap_push(network, (Entry){distance, number});
}

static void expand(Network *network, const Node *node)
{
    for (int i = 0; i < node->moves.count; i++) {
        Move move = node->moves.items[i];
        int next = end_of(network, move, 1);
        if (network->nodes[next].settled == network->search)
            continue;
        Offer offer = offer_for(network, move);
        double price = offer.price + node->potential - network->nodes[next].potential;
        if (offer.capacity > 0)
            reach(network, next, node->distance + fmax(price, 0), move);
    }
}

/* Dijkstra's search. The potentials keep the next one's prices from being negative. */
static int find_shortage(Network *network, int source)
{
    network->search++;
    network->heap.count = network->settled.count = 0;
    reach(network, source, 0, (Move){0});
    int found = heap_pop(network);
    for (; network->nodes[found].surplus >= 0; found = heap_pop(network)) {
        Node *node = &network->nodes[found];
        if (node->settled == network->search)
            continue;
        node->settled = network->search;
        VECTOR_PUSH(network->arena, &network->settled, found);
        expand(network, node);
    }
    for (int i = 0; i < network->settled.count; i++) {
        Node *node = &network->nodes[network->settled.items[i]];
        node->potential += node->distance - network->nodes[found].distance;
    }
    return found;
}

static void send(Network *network, int source, int sink)
{
    Node *nodes = network->nodes;
    int64_t amount = MIN(nodes[source].surplus, -nodes[sink].surplus);
    for (int at = sink; at != source; at = end_of(network, nodes[at].last, -1))
        amount = MIN(amount, offer_for(network, nodes[at].last).capacity);
    for (int at = sink; at != source; at = end_of(network, nodes[at].last, -1))
        network->arcs[nodes[at].last.arc].count += amount * nodes[at].last.direction;
    nodes[source].surplus -= amount;
    nodes[sink].surplus += amount;
}

void balance_flow(Flow *flow, const ArcTarget *targets)
{
    Arena *arena = arena_new();
    Node *nodes = ARENA_ARRAY(arena, Node, flow->blocks);
    Network network = {
        .arena = arena, .arcs = flow->arcs.items, .targets = targets, .nodes = nodes};
    for (int i = 0; i < flow->arcs.count; i++) {
        FlowArc *arc = &flow->arcs.items[i];
        Node *from = &nodes[node_of(arc->from)], *to = &nodes[node_of(arc->to)];
        arc->count = MAX(targets[i].count, targets[i].least);
        from->surplus -= arc->count;
        to->surplus += arc->count;
        VECTOR_PUSH(arena, &from->moves, (Move){i, 1});
        VECTOR_PUSH(arena, &to->moves, (Move){i, -1});
    }
    for (int block = flow->blocks - 1; block >= 0; block--)
        while (nodes[block].surplus > 0)
            send(&network, block, find_shortage(&network, block));
    arena_free(arena);
}

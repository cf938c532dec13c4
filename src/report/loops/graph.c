/* A listing as a Graphviz graph: a box a loop, a node a statement, and an edge for all the
 * dependences from one to another. */
#include "report/loops/words.h"
#include "report/quote.h"

#include <string.h>

enum { LONGEST_LABEL = 90 };

typedef struct {
    int source, sink;
    GString *label;
    bool is_carried, has_flow;
} Edge;

typedef struct {
    GString *out;
    int loops, nodes; /* so far, in all nests; the rest is of one nest */
    Arena *arena;
    const Listing *listing;
    int next_loop;
    GHashTable *numbers; /* of the statements that have a node */
    VECTOR(Edge) edges;
} Graph;

/* The first line of a text, for a DOT string that is to show it literally. */
static const char *escaped(Arena *arena, const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)strcspn(bytes, "\r\n"));
    g_autofree char *start =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), (glong)LONGEST_LABEL));
    return arena_printf(arena, "%s%s", quote_dot(arena, start),
                        strlen(start) < strlen(text) ? "..." : "");
}

static int node_of(Graph *graph, const Stmt *stmt)
{
    int number = GPOINTER_TO_INT(g_hash_table_lookup(graph->numbers, stmt));
    if (number > 0)
        return number;
    number = ++graph->nodes;
    g_hash_table_insert(graph->numbers, (void *)stmt, GINT_TO_POINTER(number));
    const char *text = stmt->span.source ? span_text(graph->arena, stmt->span) : "(generated)";
    const char *label = arena_printf(graph->arena, "%d: %s", span_line(stmt->span), text);
    g_string_append_printf(graph->out, "  s%d [label=\"%s\"];\n", number,
                           escaped(graph->arena, label));
    return number;
}

static void write_statement(Graph *graph, const Stmt *stmt);

static void write_children(Graph *graph, const Stmt *stmt)
{
    if (stmt->kind == STMT_GUARD) {
        write_statement(graph, stmt->as.guard.fast);
        return;
    }
    for (int i = 0; i < stmt_child_count(stmt); i++)
        write_statement(graph, stmt_child(stmt, i));
}

/* The listing lists loops in the order in which this walk meets them. */
static void write_next_loop(Graph *graph)
{
    const LoopFacts *loop = &graph->listing->items[graph->next_loop++];
    const char *counter = words_counter(loop);
    bool is_serial = loop->parallelism.refusal != NULL;
    const char *label =
        arena_printf(graph->arena, "%s, line %d: %s is %s", loop->site.routine->symbol->name,
                     span_line(loop->site.stmt->span), counter ? counter : "the loop",
                     is_serial ? "serial" : "parallel");
    g_string_append_printf(graph->out, "  subgraph cluster_%d {\n  label=\"%s\"; color=%s;\n",
                           ++graph->loops, escaped(graph->arena, label),
                           is_serial ? "firebrick" : "forestgreen");
    write_children(graph, loop->site.stmt);
    g_string_append(graph->out, "  }\n");
}

static void write_statement(Graph *graph, const Stmt *stmt)
{
    if (stmt_is_loop(stmt)) {
        write_next_loop(graph);
        return;
    }
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_GUARD)
        node_of(graph, stmt);
    write_children(graph, stmt);
}

static Edge *edge_between(Graph *graph, int source, int sink)
{
    for (int i = graph->edges.count - 1; i >= 0; i--)
        if (graph->edges.items[i].source == source && graph->edges.items[i].sink == sink)
            return &graph->edges.items[i];
    VECTOR_PUSH(graph->arena, &graph->edges,
                (Edge){source, sink, .label = arena_string(graph->arena)});
    return &graph->edges.items[graph->edges.count - 1];
}

static void add_dependence(Graph *graph, const LoopFacts *loop, const Dependence *one)
{
    int source = node_of(graph, one->source_stmt);
    Edge *edge = edge_between(graph, source, node_of(graph, one->sink_stmt));
    edge->is_carried |= one->carrier == 0;
    edge->has_flow |= one->kind == DEPENDENCE_FLOW;
    const char *counter = words_counter(loop);
    const char *line =
        arena_printf(graph->arena, "%s %s %s %s: %s", words_kind(one),
                     words_access(loop, one, NULL), one->carrier == 0 ? "across" : "within",
                     counter ? counter : "the loop", words_vectors(loop, one));
    g_string_append_printf(edge->label, " %s\\l", escaped(graph->arena, line));
}

static void write_nest(const Listing *nest, void *data)
{
    Graph *graph = data;
    Arena *arena = nest->items->site.unit->arena;
    *graph = (Graph){graph->out, graph->loops, graph->nodes,
                     arena,      nest,         .numbers = arena_pointer_table(arena)};
    write_next_loop(graph);
    for (int i = 0; i < nest->count; i++)
        for (int k = 0; k < nest->items[i].dependences.list.count; k++)
            add_dependence(graph, &nest->items[i], &nest->items[i].dependences.list.items[k]);
    for (int i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.items[i];
        g_string_append_printf(graph->out, "  s%d -> s%d [label=\"%s\", style=%s, color=%s];\n",
                               edge->source, edge->sink, edge->label->str,
                               edge->has_flow ? "solid" : "dashed",
                               edge->is_carried ? "firebrick" : "gray40");
    }
}

int listing_write_graph(const ListingScope *scope, GString *out)
{
    Graph graph = {.out = out};
    g_string_append(out, "digraph dependences {\n  node [shape=box, fontname=monospace];\n");
    listing_each_nest(scope, write_nest, &graph);
    g_string_append(out, "}\n");
    return graph.loops;
}

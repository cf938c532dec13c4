/* At the entry:          whet_enter(cursor, ROUTINE); sum = START
 * on an edge:            sum = sum + INCREMENT
 * at the end of a path:  whet_path(cursor, sum + INCREMENT); sum = START */
#include "profile/paths/probes.h"

#include "il/build.h"
#include "probe/probe.h"

typedef struct {
    Arena *arena;
    const Numbering *numbering;
    const Expr *sum, *cursor;
} Writer;

static void call(const Writer *writer, CfgSlot slot, const char *name, const Expr *variable,
                 const Expr *value)
{
    cfg_fill(writer->arena, slot,
             probe_call(writer->arena, name, &type_void, (ProbeArguments){{variable, value}}));
}

static void set_sum(const Writer *writer, CfgSlot slot, const Expr *value)
{
    const Expr *operands[] = {writer->sum, value};
    cfg_fill(writer->arena, slot, build_expr(writer->arena, EXPR_ASSIGN, &type_long, operands, 2));
}

static void start_path(const Writer *writer, CfgSlot slot, int block)
{
    set_sum(writer, slot, build_integer(writer->arena, writer->numbering->blocks[block].increment));
}

static void probe_edge(const Writer *writer, const CfgEdge *edge, const NumberedEdge *numbered)
{
    const Expr *sum = build_offset(writer->arena, writer->sum, numbered->increment);
    if (numbered->ends_path) {
        call(writer, edge->slot, "whet_path", writer->cursor, sum);
        if (edge->to != CFG_EXIT)
            start_path(writer, edge->slot, edge->to);
    } else if (numbered->increment && edge->is_unordered) {
        call(writer, edge->slot, "whet_add", writer->sum,
             build_integer(writer->arena, numbered->increment));
    } else if (numbered->increment) {
        set_sum(writer, edge->slot, sum);
    }
}

/* Computed jumps to one label that have the same probe. */
typedef struct {
    int first, last;
} Run;

/* An interpreter has a computed jump from each instruction to each other. With a probe for each
 * pair it would take minutes to compile. */
static bool joins_run(const Writer *writer, GHashTable *runs, int index)
{
    const CfgEdge *edges = writer->numbering->graph->edges.items;
    const NumberedEdge *numbered = writer->numbering->edges;
    if (!edges[index].arrivals)
        return false;
    Run *run = g_hash_table_lookup(runs, edges[index].arrivals);
    if (run && numbered[run->last].ends_path == numbered[index].ends_path &&
        numbered[run->last].increment == numbered[index].increment &&
        cfg_share_slot(writer->arena, &edges[run->first], &edges[run->last], &edges[index])) {
        run->last = index;
        return true;
    }
    g_hash_table_insert(runs, (void *)edges[index].arrivals,
                        arena_copy(writer->arena, &(Run){index, index}, sizeof(Run)));
    return false;
}

static const Expr *declare(Arena *arena, const Cfg *graph, const char *name)
{
    const Symbol *symbol = symbol_fresh(arena, name, &type_long);
    VECTOR_PUSH(arena, &graph->declarations->as.block.items, build_declare(arena, symbol, NULL));
    return build_variable(arena, symbol);
}

void paths_add_probes(Arena *arena, const Numbering *numbering, int routine)
{
    const Cfg *graph = numbering->graph;
    Writer writer = {.arena = arena, .numbering = numbering};
    writer.sum = declare(arena, graph, "whet_sum");
    writer.cursor = declare(arena, graph, "whet_cursor");
    call(&writer, graph->entry, "whet_enter", writer.cursor, build_integer(arena, routine));
    start_path(&writer, graph->entry, 0);
    for (int i = 0; i < graph->handlers.count; i++)
        start_path(&writer, graph->handlers.items[i].slot, graph->handlers.items[i].block);
    GHashTable *runs = arena_pointer_table(arena);
    for (int i = 0; i < graph->edges.count; i++)
        if (!joins_run(&writer, runs, i))
            probe_edge(&writer, &graph->edges.items[i], &numbering->edges[i]);
}

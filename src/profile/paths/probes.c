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
    for (int i = 0; i < graph->edges.count; i++)
        probe_edge(&writer, &graph->edges.items[i], &numbering->edges[i]);
}

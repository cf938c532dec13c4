/* At the entry:          whet_enter(cursor, ROUTINE); sum = START
 * on an edge:            sum = sum + INCREMENT
 * at the end of a path:  whet_path(cursor, sum + INCREMENT); sum = START */
#include "profile/paths/hooks.h"

#include "il/build.h"

typedef struct {
    Arena *arena;
    const Numbering *numbering;
    const Expr *sum, *cursor;
} Hooks;

static void call(const Hooks *hooks, CfgRoom room, const char *name, const Expr *variable,
                 const Expr *value)
{
    Symbol *routine = ARENA_NEW(hooks->arena, Symbol);
    *routine = (Symbol){.name = name, .kind = SYMBOL_ROUTINE, .type = &type_void};
    const Expr *operands[] = {build_variable(hooks->arena, routine), variable, value};
    cfg_fill(hooks->arena, room, build_expr(hooks->arena, EXPR_CALL, &type_void, operands, 3));
}

static void set_sum(const Hooks *hooks, CfgRoom room, const Expr *value)
{
    const Expr *operands[] = {hooks->sum, value};
    cfg_fill(hooks->arena, room, build_expr(hooks->arena, EXPR_ASSIGN, &type_long, operands, 2));
}

static void start_path(const Hooks *hooks, CfgRoom room, int block)
{
    set_sum(hooks, room, build_integer(hooks->arena, hooks->numbering->blocks[block].increment));
}

static void hook_edge(const Hooks *hooks, const CfgEdge *edge, const NumberedEdge *numbered)
{
    const Expr *sum = build_offset(hooks->arena, hooks->sum, numbered->increment);
    if (numbered->ends_path) {
        call(hooks, edge->room, "whet_path", hooks->cursor, sum);
        if (edge->to != CFG_EXIT)
            start_path(hooks, edge->room, edge->to);
    } else if (numbered->increment && edge->is_unordered) {
        call(hooks, edge->room, "whet_add", hooks->sum,
             build_integer(hooks->arena, numbered->increment));
    } else if (numbered->increment) {
        set_sum(hooks, edge->room, sum);
    }
}

static const Expr *declare(Arena *arena, const Cfg *graph, const char *name)
{
    const Symbol *symbol = symbol_fresh(arena, name, &type_long);
    VECTOR_PUSH(arena, &graph->declarations->as.block.items, build_declare(arena, symbol, NULL));
    return build_variable(arena, symbol);
}

void hooks_add(Arena *arena, const Numbering *numbering, int routine)
{
    const Cfg *graph = numbering->graph;
    Hooks hooks = {.arena = arena, .numbering = numbering};
    hooks.sum = declare(arena, graph, "whet_sum");
    hooks.cursor = declare(arena, graph, "whet_cursor");
    call(&hooks, graph->entry, "whet_enter", hooks.cursor, build_integer(arena, routine));
    start_path(&hooks, graph->entry, 0);
    for (int i = 0; i < graph->handlers.count; i++)
        start_path(&hooks, graph->handlers.items[i].room, graph->handlers.items[i].block);
    for (int i = 0; i < graph->edges.count; i++)
        hook_edge(&hooks, &graph->edges.items[i], &numbering->edges[i]);
}

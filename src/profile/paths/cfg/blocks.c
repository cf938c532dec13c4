/* Blocks, edges, and the slots in which instrumentation goes. */
#include "profile/paths/cfg/builder.h"

#include "base/diag.h"

bool cfg_is_back_edge(const CfgEdge *edge)
{
    return edge->to != CFG_EXIT && edge->to <= edge->from;
}

void cfg_fill(Arena *arena, CfgSlot slot, const Expr *effect)
{
    if (slot.sequence) {
        bool assigns = effect->kind == EXPR_ASSIGN;
        Stmt *stmt = assigns
                         ? build_assign(arena, effect->operands.items[0], effect->operands.items[1])
                         : build_stmt(arena, STMT_EVALUATE);
        if (!assigns)
            stmt->as.evaluate = effect;
        VECTOR_PUSH(arena, &slot.sequence->as.block.items, stmt);
        return;
    }
    ASSERT(slot.parentheses);
    const Expr **value = &slot.parentheses->operands.items[0];
    const Expr *constant = *value;
    if (constant->kind == EXPR_BINARY) {
        effect = build_binary(arena, OP_COMMA, constant->operands.items[0], effect);
        constant = constant->operands.items[1];
    }
    *value = build_binary(arena, OP_COMMA, effect, constant);
}

int cfg_current(CfgBuilder *builder)
{
    if (builder->open == CFG_NO_BLOCK) {
        builder->open = builder->graph->blocks.count;
        VECTOR_PUSH(builder->arena, &builder->graph->blocks, (CfgBlock){.depth = builder->depth});
        cfg_lead(builder, &builder->pending, builder->open);
        builder->pending = (IntList){0};
    }
    return builder->open;
}

int cfg_start_block(CfgBuilder *builder)
{
    cfg_join(builder, &(IntList){0});
    return cfg_current(builder);
}

void cfg_step(CfgBuilder *builder, Span span)
{
    int block = cfg_current(builder);
    IntList *lines = &builder->graph->blocks.items[block].lines;
    if (span.source == builder->unit->source)
        builder->line = span_line(span);
    if (lines->count == 0 || lines->items[lines->count - 1] != builder->line)
        VECTOR_PUSH(builder->arena, lines, builder->line);
}

void cfg_add_edge(CfgBuilder *builder, CfgEdge edge, IntList *edges)
{
    Cfg *graph = builder->graph;
    VECTOR_PUSH(builder->arena, edges, graph->edges.count);
    VECTOR_PUSH(builder->arena, &graph->blocks.items[edge.from].edges, graph->edges.count);
    VECTOR_PUSH(builder->arena, &graph->edges, edge);
}

void cfg_leave(CfgBuilder *builder, IntList *edges)
{
    if (builder->open != CFG_NO_BLOCK)
        cfg_add_edge(builder, (CfgEdge){.from = builder->open}, edges);
    for (int i = 0; i < builder->pending.count; i++)
        VECTOR_PUSH(builder->arena, edges, builder->pending.items[i]);
    builder->open = CFG_NO_BLOCK;
    builder->pending = (IntList){0};
}

void cfg_join(CfgBuilder *builder, const IntList *edges)
{
    if (builder->open != CFG_NO_BLOCK)
        cfg_add_edge(builder, (CfgEdge){.from = builder->open}, &builder->pending);
    builder->open = CFG_NO_BLOCK;
    for (int i = 0; i < edges->count; i++)
        VECTOR_PUSH(builder->arena, &builder->pending, edges->items[i]);
}

void cfg_lead(CfgBuilder *builder, const IntList *edges, int to)
{
    for (int i = 0; i < edges->count; i++)
        builder->graph->edges.items[edges->items[i]].to = to;
}

Stmt *cfg_new_slot(CfgBuilder *builder)
{
    return build_sequence(builder->arena, NULL, 0);
}

Stmt *cfg_end_path(CfgBuilder *builder, int to)
{
    Stmt *slot = cfg_new_slot(builder);
    if (builder->open != CFG_NO_BLOCK || builder->pending.count) {
        CfgEdge edge = {.from = cfg_current(builder), .to = to, .slot = {.sequence = slot}};
        cfg_add_edge(builder, edge, &(IntList){0});
    }
    builder->open = CFG_NO_BLOCK;
    return slot;
}

Stmt *cfg_outcome(CfgBuilder *builder, CfgEdge edge)
{
    if (builder->open == edge.from)
        builder->open = CFG_NO_BLOCK;
    IntList edges = {0};
    edge.slot.sequence = cfg_new_slot(builder);
    cfg_add_edge(builder, edge, &edges);
    cfg_join(builder, &edges);
    return edge.slot.sequence;
}

static const Expr *flag_of(CfgBuilder *builder)
{
    if (!builder->flag)
        builder->flag = symbol_fresh(builder->arena, "whet_from", &type_int);
    return build_variable(builder->arena, builder->flag);
}

const Stmt *cfg_set_flag(CfgBuilder *builder, int value)
{
    return build_assign(builder->arena, flag_of(builder), build_integer(builder->arena, value));
}

const Expr *cfg_test_flag(CfgBuilder *builder, Operator op, int value)
{
    return build_binary(builder->arena, op, flag_of(builder), build_integer(builder->arena, value));
}

Stmt *cfg_if_flag(CfgBuilder *builder, int value, const Stmt *slot)
{
    return build_if(builder->arena, cfg_test_flag(builder, OP_EQUAL, value),
                    CFG_SEQUENCE(builder, cfg_set_flag(builder, 0), slot), NULL);
}

bool cfg_share_slot(Arena *arena, const CfgEdge *first, const CfgEdge *last, const CfgEdge *next)
{
    if (next->arrivals != last->arrivals || next->flag_value != last->flag_value + 1)
        return false;
    const Expr *flag = next->arrival->as.branch.condition->operands.items[0];
    first->arrival->as.branch.condition = build_binary(
        arena, OP_AND,
        build_binary(arena, OP_GREATER_EQUAL, flag, build_integer(arena, first->flag_value)),
        build_binary(arena, OP_LESS_EQUAL, flag, build_integer(arena, next->flag_value)));
    *next->arrival = *build_sequence(arena, NULL, 0);
    return true;
}

/* Loops, and code that threads run. */
#include "profile/paths/cfg/builder.h"

static void open_loop(CfgBuilder *builder, CfgTarget *target, const Stmt *stmt)
{
    builder->depth++;
    target->outer = builder->target;
    target->head = cfg_start_block(builder);
    target->line = builder->line = span_line(stmt->span);
    builder->target = target;
}

static const Stmt *loop_body(CfgBuilder *builder, const Stmt *body)
{
    CfgTarget *target = builder->target;
    CfgLoop loop = {.line = target->line, .head = target->head, .body = cfg_current(builder)};
    target->loop = builder->graph->loops.count;
    VECTOR_PUSH(builder->arena, &builder->graph->loops, loop);
    return cfg_stmt(builder, body);
}

static void close_loop(CfgBuilder *builder)
{
    builder->graph->loops.items[builder->target->loop].end = builder->graph->blocks.count;
    cfg_join(builder, &builder->target->breaks);
    builder->target = builder->target->outer;
    builder->depth--;
}

/* A loop whose header stays as it is. */
static const Stmt *flagged_loop(CfgBuilder *builder, const Stmt *stmt)
{
    CfgTarget target = {.is_flagged = true, .flag = ++builder->flags};
    open_loop(builder, &target, stmt);
    cfg_step(builder, stmt->span);
    CfgEdge edge = {.from = target.head, .line = target.line, .outcome = "iterates"};
    const Stmt *enter = cfg_outcome(builder, edge);
    const Stmt *body = loop_body(builder, stmt_child(stmt, 0));
    const Stmt *repeat = cfg_end_path(builder, target.head);
    edge.outcome = "ends";
    const Stmt *after = cfg_outcome(builder, edge);
    if (target.breaks.count) {
        after = build_if(builder->arena, cfg_test_flag(builder, OP_NOT_EQUAL, target.flag), after,
                         NULL);
        after = CFG_SEQUENCE(builder, after, cfg_set_flag(builder, 0));
    }
    close_loop(builder);
    Stmt *loop = (Stmt *)stmt_with_child(builder->arena, stmt, 0,
                                         CFG_SEQUENCE(builder, enter, body, repeat));
    loop->is_directed = false;
    return CFG_SEQUENCE(builder, loop, after);
}

static While as_while(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind == STMT_WHILE)
        return stmt->as.repeat;
    const Loop *loop = &stmt->as.loop;
    const Expr *counter = build_variable(arena, loop->counter);
    Stmt *next = build_assign(arena, counter, loop->step);
    next->as.assign.op = OP_ADD;
    return (While){.start = loop->declares_counter
                                ? build_declare(arena, loop->counter, loop->first)
                                : build_assign(arena, counter, loop->first),
                   .condition = build_binary(arena, loop->compare, counter, loop->limit),
                   .next = next,
                   .body = loop->body};
}

/* A loop with slots in its header. */
static const Stmt *open_header_loop(CfgBuilder *builder, const Stmt *stmt)
{
    While loop = as_while(builder->arena, stmt);
    builder->line = span_line(stmt->span);
    if (loop.start)
        loop.start = cfg_stmt(builder, loop.start);
    CfgTarget target = {0};
    IntList onward = {0};
    open_loop(builder, &target, stmt);
    if (loop.condition && !loop.tests_last) {
        loop.condition = cfg_test(builder, loop.condition, &onward, &target.breaks);
        cfg_join(builder, &onward);
    } else if (loop.next) {
        cfg_step(builder, stmt->span);
    }
    loop.body = loop_body(builder, loop.body);
    cfg_join(builder, &target.continues);
    builder->line = target.line;
    if (loop.tests_last) {
        loop.condition = cfg_test(builder, loop.condition, &onward, &target.breaks);
        cfg_lead(builder, &onward, target.head);
    } else {
        const Stmt *next = loop.next ? cfg_stmt(builder, loop.next) : NULL;
        const Stmt *repeat = cfg_end_path(builder, target.head);
        loop.next = CFG_SEQUENCE(builder, next, repeat);
    }
    close_loop(builder);
    Stmt *result = build_stmt(builder->arena, STMT_WHILE);
    result->span = stmt->span;
    result->as.repeat = loop;
    return result;
}

const Stmt *cfg_loop(CfgBuilder *builder, const Stmt *stmt)
{
    return stmt->kind != STMT_OPAQUE && builder->unit->rules.short_circuits
               ? open_header_loop(builder, stmt)
               : flagged_loop(builder, stmt);
}

const Stmt *cfg_apart(CfgBuilder *builder, const Stmt *stmt)
{
    int last = stmt_child_count(stmt) - 1;
    const Stmt *body = stmt_child(stmt, last), *inner = stmt_unwrap(body);
    if (stmt_is_loop(stmt) && stmt_is_loop(inner) && inner->is_directed)
        return stmt_with_child(builder->arena, stmt, last, cfg_apart(builder, inner));
    CfgBuilder apart = {.arena = builder->arena,
                        .unit = builder->unit,
                        .classify = builder->classify,
                        .context = builder->context,
                        .graph = ARENA_NEW(builder->arena, Cfg),
                        .whole = builder->whole,
                        .line = span_line(stmt->span),
                        .target = &(CfgTarget){.is_apart = true}};
    VECTOR_PUSH(builder->arena, &builder->whole->parts, apart.graph);
    cfg_finish(&apart, body);
    return stmt_with_child(builder->arena, stmt, last, apart.graph->body);
}

/* Statements other than loops, and the routine as a whole. */
#include "profile/paths/cfg/builder.h"

#include "base/diag.h"

static const Stmt *with_values(CfgBuilder *builder, const Stmt *stmt)
{
    cfg_step(builder, stmt->span);
    int count = stmt_expr_count(stmt);
    const Expr **values = ARENA_ARRAY(builder->arena, const Expr *, count + 1);
    builder->unordered += count > 1 && !expr_variable(stmt_expr(stmt, 0));
    for (int i = 0; i < count; i++)
        values[i] = cfg_value(builder, stmt_expr(stmt, i));
    builder->unordered = 0;
    for (int i = 0; i < count; i++)
        stmt = stmt_with_expr(builder->arena, stmt, i, values[i]);
    return stmt;
}

static const Stmt *block(CfgBuilder *builder, const Stmt *stmt)
{
    const StmtList *items = &stmt->as.block.items;
    Stmt *copy = build_sequence(builder->arena, NULL, 0);
    bool is_changed = false;
    for (int i = 0; i < items->count; i++) {
        const Stmt *item = cfg_stmt(builder, items->items[i]);
        is_changed |= item != items->items[i];
        VECTOR_PUSH(builder->arena, &copy->as.block.items, item);
    }
    copy->as.block.is_scope = stmt->as.block.is_scope;
    return is_changed ? copy : stmt;
}

/* A test that runs as a whole runs on its last line too, where its action may also stand. */
static const char *whole_test(CfgBuilder *builder, const Expr *condition)
{
    const Span span = condition->span;
    if (span.source && span.end > span.begin)
        cfg_step(builder, (Span){span.source, span.end - 1, span.end});
    return expr_describe(builder->arena, condition);
}

static const Stmt *branch(CfgBuilder *builder, const Stmt *stmt)
{
    const Expr *condition = stmt->as.branch.condition;
    const Stmt *bodies[] = {stmt->as.branch.then, stmt->as.branch.otherwise};
    bool has_slots = builder->unit->rules.short_circuits;
    IntList ends = {0};
    cfg_step(builder, stmt->span);
    CfgBranch fork = {.line = builder->line, .block = builder->open};
    IntList *sides = fork.edges;
    CfgEdge edge = {.from = builder->open, .line = builder->line};
    if (has_slots)
        condition = cfg_test(builder, condition, &sides[0], &sides[1]);
    else
        edge.test = whole_test(builder, condition);
    for (int i = 0; i < 2; i++) {
        edge.outcome = i ? "false" : "true";
        const Stmt *slot = has_slots ? NULL : cfg_outcome(builder, edge);
        cfg_join(builder, &sides[i]);
        if (slot)
            VECTOR_PUSH(builder->arena, &sides[i], builder->graph->edges.count - 1);
        fork.starts[i] = builder->graph->blocks.count;
        const Stmt *body = bodies[i] ? cfg_stmt(builder, bodies[i]) : NULL;
        bodies[i] = slot ? CFG_SEQUENCE(builder, slot, body) : body;
        cfg_leave(builder, &ends);
    }
    fork.starts[2] = builder->graph->blocks.count;
    VECTOR_PUSH(builder->arena, &builder->graph->branches, fork);
    cfg_join(builder, &ends);
    Stmt *result = build_if(builder->arena, condition, bodies[0], bodies[1]);
    result->span = stmt->span;
    return result;
}

/* The way on from a block that has set the flag, if it has taken none of its other edges. */
static const Stmt *otherwise(CfgBuilder *builder, const CfgTarget *target, const char *outcome)
{
    CfgEdge edge = {.from = target->head, .line = target->line, .outcome = outcome};
    return cfg_if_flag(builder, target->flag, cfg_outcome(builder, edge));
}

/* Ends the current block as one that has several ways on. */
static CfgTarget fork_here(CfgBuilder *builder)
{
    CfgTarget target = {.outer = builder->target,
                        .head = cfg_current(builder),
                        .line = builder->line,
                        .flag = ++builder->flags};
    builder->open = CFG_NO_BLOCK;
    return target;
}

static const Stmt *selection(CfgBuilder *builder, const Stmt *stmt)
{
    Stmt *result = stmt_copy(builder->arena, with_values(builder, stmt));
    CfgTarget target = fork_here(builder);
    target.is_switch = true;
    builder->target = &target;
    result->as.choice.body = cfg_stmt(builder, stmt->as.choice.body);
    builder->target = target.outer;
    cfg_join(builder, &target.breaks);
    const Stmt *after = target.has_default ? NULL : otherwise(builder, &target, "no case");
    CfgBranch fork = {.line = target.line, .block = target.head};
    const IntList *edges = &builder->graph->blocks.items[target.head].edges;
    for (int i = 0; i < edges->count; i++)
        VECTOR_PUSH(builder->arena, &fork.edges[i > 0], edges->items[i]);
    VECTOR_PUSH(builder->arena, &builder->graph->branches, fork);
    return CFG_SEQUENCE(builder, cfg_set_flag(builder, target.flag), result, after);
}

static const Stmt *label(CfgBuilder *builder, const Stmt *stmt)
{
    if (stmt->as.label.name) {
        CfgLabel known = {stmt->as.label.name, cfg_start_block(builder), cfg_new_slot(builder)};
        VECTOR_PUSH(builder->arena, &builder->labels, known);
        return CFG_SEQUENCE(builder, stmt, known.arrivals);
    }
    CfgTarget *target = builder->target;
    while (!target->is_switch)
        target = target->outer;
    if (!builder->unit->rules.switch_falls_through)
        cfg_leave(builder, &target->breaks);
    const ExprList *cases = &stmt->as.label.cases;
    target->has_default |= cases->count == 0;
    const char *outcome = cases->count ? arena_printf(builder->arena, "case %s",
                                                      expr_describe(builder->arena, *cases->items))
                                       : "default";
    const Stmt *arrival = otherwise(builder, target, outcome);
    return CFG_SEQUENCE(builder, stmt, arrival);
}

/* A statement, already stepped, that goes to one of some labels, or perhaps on. */
static const Stmt *scatter(CfgBuilder *builder, const Stmt *stmt, StringList labels, bool may_fall)
{
    CfgTarget fork = fork_here(builder);
    CfgJump jump = {.from = fork.head, .line = fork.line, .labels = labels, .flag = fork.flag};
    VECTOR_PUSH(builder->arena, &builder->jumps, jump);
    const Stmt *after = may_fall ? otherwise(builder, &fork, "goes on") : NULL;
    return CFG_SEQUENCE(builder, cfg_set_flag(builder, fork.flag), stmt, after);
}

static const Stmt *go_to(CfgBuilder *builder, const Stmt *stmt)
{
    const Jump *jump = &stmt->as.jump;
    stmt = with_values(builder, stmt);
    if (jump->value)
        return scatter(builder, stmt, jump->labels, jump->may_fall);
    CfgJump known = {.from = builder->open, .labels = jump->labels};
    known.slot.sequence = cfg_new_slot(builder);
    VECTOR_PUSH(builder->arena, &builder->jumps, known);
    builder->open = CFG_NO_BLOCK;
    return CFG_SEQUENCE(builder, known.slot.sequence, stmt);
}

/* The path ends before the result is computed, or else with the last branch in it. */
static const Stmt *leave_routine(CfgBuilder *builder, const Stmt *stmt)
{
    cfg_step(builder, stmt->span);
    if (!stmt->as.jump.value || cfg_ends_in_order(builder, stmt->as.jump.value))
        stmt = with_values(builder, stmt);
    else
        VECTOR_PUSH(builder->arena, &builder->graph->unsplit, builder->line);
    if (builder->open != CFG_NO_BLOCK) {
        const Stmt *slot = cfg_end_path(builder, CFG_EXIT);
        return CFG_SEQUENCE(builder, slot, stmt);
    }
    IntList ends = {0};
    cfg_leave(builder, &ends);
    cfg_lead(builder, &ends, CFG_EXIT);
    return stmt;
}

static const Stmt *leave_loop(CfgBuilder *builder, const Stmt *stmt)
{
    bool breaks = stmt->as.jump.kind == JUMP_BREAK;
    bool counts_switches = breaks && builder->unit->rules.switch_falls_through;
    CfgTarget *target = builder->target;
    for (int levels = stmt->as.jump.levels; (target->is_switch && !counts_switches) || levels--;)
        target = target->outer;
    cfg_step(builder, stmt->span);
    const Stmt *before = NULL;
    if (!breaks && (target->is_apart || target->is_flagged))
        before = cfg_end_path(builder, target->is_apart ? CFG_EXIT : target->head);
    else if (target->is_flagged)
        before = cfg_set_flag(builder, target->flag);
    cfg_leave(builder, breaks ? &target->breaks : &target->continues);
    return CFG_SEQUENCE(builder, before, stmt);
}

static const Stmt *choice(CfgBuilder *builder, const Stmt *stmt)
{
    CfgTarget fork = fork_here(builder);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const char *outcome = arena_printf(builder->arena, "branch %d", i + 1);
        const Stmt *arrival = otherwise(builder, &fork, outcome);
        const Stmt *body = cfg_stmt(builder, stmt_child(stmt, i));
        stmt = stmt_with_child(builder->arena, stmt, i, CFG_SEQUENCE(builder, arrival, body));
        cfg_leave(builder, &fork.breaks);
    }
    cfg_join(builder, &fork.breaks);
    const Stmt *after = otherwise(builder, &fork, "no branch");
    return CFG_SEQUENCE(builder, cfg_set_flag(builder, fork.flag), stmt, after);
}

/* Control goes through the first body; any others are handlers. */
static const Stmt *enclosure(CfgBuilder *builder, const Stmt *stmt)
{
    IntList ends = {0};
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const Stmt *arrival = NULL;
        if (i > 0) {
            CfgHandler handler = {cfg_current(builder), {.sequence = cfg_new_slot(builder)}};
            VECTOR_PUSH(builder->arena, &builder->graph->handlers, handler);
            arrival = CFG_SEQUENCE(builder, cfg_set_flag(builder, 0), handler.slot.sequence);
        }
        const Stmt *body = cfg_stmt(builder, stmt_child(stmt, i));
        stmt = stmt_with_child(builder->arena, stmt, i, CFG_SEQUENCE(builder, arrival, body));
        cfg_leave(builder, &ends);
    }
    cfg_join(builder, &ends);
    return stmt;
}

static const Stmt *whole(CfgBuilder *builder, const Stmt *stmt)
{
    cfg_step(builder, stmt->span);
    bool jumps = stmt->kind == STMT_OPAQUE && stmt->as.opaque.labels.count;
    return jumps ? scatter(builder, stmt, stmt->as.opaque.labels, true) : stmt;
}

static const Stmt *classified(CfgBuilder *builder, const Stmt *stmt)
{
    switch (builder->classify(builder->unit, stmt, builder->context)) {
    case FLOW_PLAIN:
        return stmt_is_loop(stmt) ? cfg_loop(builder, stmt) : whole(builder, stmt);
    case FLOW_WHOLE:
        VECTOR_PUSH(builder->arena, &builder->graph->unsplit, span_line(stmt->span));
        return whole(builder, stmt);
    case FLOW_IDLE:
        return stmt;
    case FLOW_DROP:
        return cfg_new_slot(builder);
    case FLOW_UNWRAP:
        return cfg_stmt(builder, stmt_child(stmt, 0));
    case FLOW_LOOP:
        return cfg_loop(builder, stmt);
    case FLOW_CHOICE:
        cfg_step(builder, stmt->span);
        return choice(builder, stmt);
    case FLOW_ONCE:
    case FLOW_TRY:
        return enclosure(builder, stmt);
    case FLOW_APART:
        cfg_step(builder, stmt->span);
        return cfg_apart(builder, stmt);
    }
    UNREACHABLE();
}

const Stmt *cfg_stmt(CfgBuilder *builder, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_DECLARE:
        return stmt->as.declare.value ? with_values(builder, stmt) : stmt;
    case STMT_ASSIGN:
    case STMT_EVALUATE:
        return with_values(builder, stmt);
    case STMT_BLOCK:
        return block(builder, stmt);
    case STMT_IF:
        return branch(builder, stmt);
    case STMT_SWITCH:
        return selection(builder, stmt);
    case STMT_LABEL:
        return label(builder, stmt);
    case STMT_JUMP:
        if (stmt->as.jump.kind == JUMP_BREAK || stmt->as.jump.kind == JUMP_CONTINUE)
            return leave_loop(builder, stmt);
        return stmt->as.jump.kind == JUMP_GOTO ? go_to(builder, stmt)
                                               : leave_routine(builder, stmt);
    case STMT_LOOP:
    case STMT_WHILE:
    case STMT_OPAQUE:
        return classified(builder, stmt);
    case STMT_GUARD:
        break;
    }
    UNREACHABLE();
}

static bool may_reach(const CfgBuilder *builder, const CfgJump *jump, const CfgLabel *known)
{
    for (int i = 0; i < jump->labels.count; i++)
        if (builder->unit->rules.ignores_case
                ? g_ascii_strcasecmp(jump->labels.items[i], known->name) == 0
                : g_str_equal(jump->labels.items[i], known->name))
            return true;
    return jump->labels.count == 0;
}

static void resolve(CfgBuilder *builder, const CfgJump *jump)
{
    for (int i = 0; i < builder->labels.count; i++) {
        const CfgLabel *known = &builder->labels.items[i];
        if (!may_reach(builder, jump, known))
            continue;
        CfgEdge edge = {.from = jump->from, .to = known->block, .slot = jump->slot};
        if (jump->flag) {
            edge.line = jump->line;
            edge.outcome = arena_printf(builder->arena, "to %s", known->name);
            edge.slot.sequence = cfg_new_slot(builder);
            edge.arrivals = known->arrivals;
            edge.arrival = cfg_if_flag(builder, jump->flag, edge.slot.sequence);
            edge.flag_value = jump->flag;
            VECTOR_PUSH(builder->arena, &known->arrivals->as.block.items, edge.arrival);
        }
        cfg_add_edge(builder, edge, &(IntList){0});
    }
}

void cfg_finish(CfgBuilder *builder, const Stmt *body)
{
    Cfg *graph = builder->graph;
    graph->line = builder->line;
    graph->declarations = cfg_new_slot(builder);
    graph->entry.sequence = cfg_new_slot(builder);
    builder->open = CFG_NO_BLOCK;
    cfg_current(builder);
    body = cfg_stmt(builder, body);
    const Stmt *end = cfg_end_path(builder, CFG_EXIT);
    for (int i = 0; i < builder->jumps.count; i++)
        resolve(builder, &builder->jumps.items[i]);
    const Stmt *flag = builder->flag ? build_declare(builder->arena, builder->flag,
                                                     build_integer(builder->arena, 0))
                                     : NULL;
    const Stmt *items[] = {graph->declarations, flag, graph->entry.sequence, body, end};
    graph->body = build_scope(builder->arena, items, G_N_ELEMENTS(items));
}

Cfg *cfg_build(const Unit *unit, const Routine *routine, CfgClassifier *classify, void *context)
{
    Cfg *graph = ARENA_NEW(unit->arena, Cfg);
    CfgBuilder builder = {.arena = unit->arena,
                          .unit = unit,
                          .classify = classify,
                          .context = context,
                          .graph = graph,
                          .whole = graph,
                          .line = span_line(routine->span)};
    cfg_finish(&builder, routine->body);
    return graph;
}

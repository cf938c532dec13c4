/* Summaries of routines: each is made once, when a call first asks for it, and those of a recursion
 * by iterating to a fixed point. */
#include "effects/summary.h"

#include "effects/effects.h"
#include "effects/lift.h"
#include "effects/liveness.h"
#include "il/assertion.h"
#include "il/build.h"

#include <limits.h>

/* Past these, a routine is unknown. Bodies are counted only while a recursion is being solved. */
enum { DEEPEST_CALLS = 64, MOST_ROUNDS = 8, MOST_TENTATIVE = 256 };

typedef struct {
    Summary summary;
    int depth;         /* in the stack of those being made, from 1; 0 once it is final */
    bool is_recursive; /* it has been used while it was being made */
    int round;         /* of a tentative one: the Summaries' round for which it holds */
    int rests_on;      /* likewise: the least depth of those that it has used */
} Entry;

struct Summaries {
    GHashTable *entries; /* by routine */
    GHashTable *kept;    /* by parameter: 1 if its routine assigns to it, else 2 */
    int depth, round, tentative;
    int rests_on; /* for the one being made */
};

static Summaries *summaries_of(Program *program)
{
    if (!program->summaries) {
        program->summaries = ARENA_NEW(program->arena, Summaries);
        program->summaries->entries = arena_pointer_table(program->arena);
        program->summaries->kept = arena_pointer_table(program->arena);
    }
    return program->summaries;
}

/* Effects for which every call that is not declared pure is unknown, so that no file is read. */
static Effects local_effects(const Unit *unit, Arena *arena, const Stmt *body)
{
    Unit alone = *unit;
    alone.arena = arena;
    alone.program = NULL;
    alone.facts.count = 0;
    return effects_of_stmt(&alone, body);
}

static void note_parameters(GHashTable *kept, const Unit *unit, const Routine *routine)
{
    Arena *scratch = arena_new();
    const Effects effects = local_effects(unit, scratch, routine->body);
    for (int i = 0; i < routine->parameters.count; i++) {
        const Symbol *parameter = routine->parameters.items[i];
        g_hash_table_insert(kept, (void *)parameter,
                            GINT_TO_POINTER(symbol_list_has(&effects.writes, parameter) ? 1 : 2));
    }
    arena_free(scratch);
}

bool summary_keeps_parameter(const Unit *unit, const Symbol *parameter)
{
    if (!unit->program)
        return false;
    GHashTable *kept = summaries_of(unit->program)->kept;
    const Unit *as_read = unit->as_read;
    for (int i = 0; !g_hash_table_contains(kept, parameter) && i < as_read->routines.count; i++)
        if (symbol_list_has(&as_read->routines.items[i].parameters, parameter))
            note_parameters(kept, as_read, &as_read->routines.items[i]);
    return GPOINTER_TO_INT(g_hash_table_lookup(kept, parameter)) == 2;
}

typedef struct {
    const Unit *unit;
    const Routine *routine;
    Behaviour *does;
} Survey;

static bool is_safe_stmt(const Survey *survey, const Stmt *stmt)
{
    Arena *arena = survey->unit->arena;
    const Expr *value = NULL;
    const Type *type = NULL;
    if (stmt->kind == STMT_ASSIGN) {
        const Expr *target = stmt->as.assign.target;
        value = stmt->as.assign.value;
        if (stmt->as.assign.op)
            value = build_binary(arena, stmt->as.assign.op, target, value);
        if (!expr_variable(target))
            return false;
        type = target->type;
    } else if (stmt->kind == STMT_DECLARE) {
        value = stmt->as.declare.value;
        type = stmt->as.declare.symbol->type;
    } else if (stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_RETURN) {
        value = stmt->as.jump.value;
        type = survey->routine->symbol->type;
    } else {
        return stmt->kind == STMT_BLOCK ||
               (stmt->kind == STMT_IF && can_speculate(survey->unit, stmt->as.branch.condition));
    }
    return !type->rank &&
           (!value || can_speculate(survey->unit, build_convert(arena, type, value)));
}

static bool always_returns(const Stmt *stmt)
{
    if (stmt->kind == STMT_IF)
        return stmt->as.branch.otherwise && always_returns(stmt->as.branch.then) &&
               always_returns(stmt->as.branch.otherwise);
    for (int i = 0; stmt->kind == STMT_BLOCK && i < stmt_child_count(stmt); i++)
        if (always_returns(stmt_child(stmt, i)))
            return true;
    return stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_RETURN;
}

/* In C++, running off the end of a function is undefined even if nothing uses its value. */
static bool may_lack_result(const Routine *routine)
{
    return !routine->result && routine->symbol->type->kind != TYPE_VOID &&
           !always_returns(routine->body);
}

/* A directive may bind to a parallel region of the caller's. */
static bool survey_stmt(const Stmt *stmt, void *context)
{
    const Survey *survey = context;
    Behaviour *does = survey->does;
    if (stmt->is_directed || (stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_THREADS))
        does->barrier = BARRIER_UNKNOWN;
    if ((stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_STOP) || assertion_is_checked(stmt))
        does->barrier = MAX(does->barrier, BARRIER_STOP);
    does->may_trap = does->may_trap || !is_safe_stmt(survey, stmt);
    return true;
}

static bool is_value(const Unit *unit, const Symbol *parameter, const Effects *effects)
{
    if (parameter->is_indirect)
        return false;
    return !parameter->is_seen_after ||
           (type_is_arithmetic(parameter->type) && !parameter->may_be_absent &&
            !effects_may_write(unit, effects, parameter));
}

/* The body, with a variable in the place of what a parameter points or refers to. */
typedef struct {
    Arena *arena;
    const Symbol *parameter;
    const Expr *cell;
    bool is_pointer;
} Cell;

static const Expr *put_cell(const Expr *expr, void *context)
{
    const Cell *cell = context;
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol == cell->parameter)
        return cell->is_pointer ? build_unary(cell->arena, OP_ADDRESS, cell->cell) : cell->cell;
    const bool follows =
        expr->kind == EXPR_ELEMENT || (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
    return follows && expr_variable(expr->operands.items[0]) == cell->parameter ? cell->cell : NULL;
}

/* Whether a write is to a parameter's one scalar, which every path sets before it reads it. */
static bool is_overwritten(const Unit *unit, const Routine *routine, const Summary *summary,
                           const Touch *write)
{
    const Symbol *parameter = write->lvalue ? expr_root(write->lvalue) : NULL;
    if (!write->is_write || !parameter || write->is_private ||
        !type_is_scalar(write->lvalue->type) || write->type->kind == TYPE_UNKNOWN)
        return false;
    int64_t index = -1;
    const bool is_pointer = symbol_list_has(&summary->values, parameter);
    if (is_pointer ? write->lvalue->operands.count != 2 ||
                         !expr_constant(write->lvalue->operands.items[1], &index) || index != 0 ||
                         !place_is_fixed_parameter(unit, parameter)
                   : write->lvalue->kind != EXPR_VARIABLE || parameter->kind != SYMBOL_PARAMETER)
        return false;
    for (int i = 0; i < summary->does.touches.count; i++) {
        const Expr *other = summary->does.touches.items[i].lvalue;
        if (!other || (expr_root(other) == parameter && !expr_equal(other, write->lvalue)))
            return false;
    }
    /* A copy of the address counts as a read. */
    const Symbol *own = symbol_fresh(unit->arena, parameter->name, write->lvalue->type);
    Cell cell = {unit->arena, parameter, build_variable(unit->arena, own), is_pointer};
    return liveness_overwrites(unit, stmt_map_exprs(unit->arena, routine->body, put_cell, &cell),
                               own);
}

/* What is read after it was overwritten is the call's own value. */
static void note_overwrites(const Unit *unit, const Routine *routine, Summary *summary)
{
    TouchList *touches = &summary->does.touches;
    for (int i = 0; i < touches->count; i++)
        touches->items[i].overwrites = is_overwritten(unit, routine, summary, &touches->items[i]);
    for (int i = touches->count - 1; i >= 0; i--) {
        const Touch *read = &touches->items[i];
        bool is_own = false;
        for (int k = 0; !read->is_write && read->lvalue && k < touches->count; k++)
            is_own |=
                touches->items[k].overwrites && expr_equal(touches->items[k].lvalue, read->lvalue);
        if (is_own)
            touches->items[i] = touches->items[--touches->count];
    }
}

/* What the body does, besides what `start` says already. */
static Summary summarize(Body body, Summary start, bool is_coarse)
{
    const Routine *routine = body.routine;
    Arena *arena = body.unit->program->arena;
    Unit unit = *body.unit;
    unit.arena = arena_new();
    Summary summary = start;
    Behaviour *does = &summary.does;
    does->touches.capacity = 0;
    summary.values = (SymbolList){0};
    Effects effects = local_effects(&unit, unit.arena, routine->body);
    if (!effects.opaque && !effects.volatile_access)
        effects = effects_of_stmt(&unit, routine->body);
    if (effects.opaque || effects.volatile_access || unit.rules.arrays_grow ||
        routine->symbol->is_reset_on_entry)
        does->barrier = BARRIER_UNKNOWN;
    else if (effects.unknown_call)
        does->barrier = effects.unknown_call->kind == EXPR_CALL
                            ? call_effects(&unit, effects.unknown_call).does.barrier
                            : BARRIER_UNKNOWN;
    does->barrier = effects.unknown_call && !does->barrier ? BARRIER_UNKNOWN : does->barrier;
    does->sets_errno |= effects.sets_errno;
    does->reads_anything |= effects.reading_call != NULL;
    for (int i = 0; i < routine->parameters.count; i++) {
        const Symbol *parameter = routine->parameters.items[i];
        if (parameter->is_reset_on_entry)
            does->barrier = BARRIER_UNKNOWN;
        if (is_value(&unit, parameter, &effects))
            VECTOR_PUSH(arena, &summary.values, parameter);
    }
    does->may_trap |= does->barrier != BARRIER_NONE || may_lack_result(routine);
    stmt_walk(routine->body, survey_stmt, &(Survey){&unit, routine, does});
    if (!does->barrier)
        lift_touches(&unit, routine, is_coarse, arena, &summary);
    if (!does->barrier && !is_coarse)
        note_overwrites(&unit, routine, &summary);
    arena_free(unit.arena);
    return summary;
}

static bool has_grown(const Summary *before, const Summary *after)
{
    return before->does.touches.count != after->does.touches.count ||
           before->values.count != after->values.count ||
           before->does.sets_errno != after->does.sets_errno ||
           before->does.reads_anything != after->does.reads_anything;
}

/* A recursive call first does nothing, and then what the last round found. */
static void solve(Summaries *all, Body body, Entry *entry)
{
    const SymbolList parameters = body.routine->parameters;
    entry->summary = (Summary){parameters, parameters, {.may_trap = true}};
    const Summary plain = summarize(body, (Summary){.parameters = parameters}, false);
    if (!entry->is_recursive || plain.does.barrier) {
        entry->summary = plain;
        return;
    }
    for (int round = 0; !entry->summary.does.barrier; round++) {
        all->round++;
        const Summary before = entry->summary, after = summarize(body, before, true);
        entry->summary = after;
        if (!has_grown(&before, &after))
            return;
        if (round == MOST_ROUNDS)
            entry->summary.does.barrier = BARRIER_UNKNOWN;
    }
}

const Summary *summary_of_body(Body body)
{
    static const Summary unknown = {.does = {.barrier = BARRIER_UNKNOWN, .may_trap = true}};
    Program *program = body.unit->program;
    Summaries *all = summaries_of(program);
    Entry *entry = g_hash_table_lookup(all->entries, body.routine);
    if (entry && (entry->depth || entry->rests_on == INT_MAX || entry->round == all->round)) {
        entry->is_recursive |= entry->depth > 0;
        all->rests_on = MIN(all->rests_on, entry->depth ? entry->depth : entry->rests_on);
        return &entry->summary;
    }
    if (all->depth == 0)
        all->tentative = 0;
    if (all->depth == DEEPEST_CALLS || all->tentative > MOST_TENTATIVE)
        return &unknown;
    entry = ARENA_NEW(program->arena, Entry);
    g_hash_table_insert(all->entries, (void *)body.routine, entry);
    const int outer = all->rests_on, depth = entry->depth = ++all->depth;
    all->rests_on = INT_MAX;
    solve(all, body, entry);
    /* Those that have used this one's tentative summary are made again when they are next needed.
     */
    all->round += entry->is_recursive;
    const bool is_final = all->rests_on >= depth || entry->summary.does.barrier;
    entry->depth = 0;
    entry->round = all->round;
    entry->rests_on = is_final ? INT_MAX : all->rests_on;
    all->tentative += !is_final;
    all->rests_on = MIN(outer, entry->rests_on);
    all->depth--;
    return &entry->summary;
}

/* A walk over a loop that knows the inner loops around each value, and whether it is evaluated. */
#include "rewrite/repeat/steady.h"

#include "rewrite/sections.h"

typedef struct {
    SteadyMapper *replace;
    void *context;
} Mapper;

const Refusal *steady_obstacle(const Site *site)
{
    Arena *arena = site->unit->arena;
    const Stmt *stmt = site->stmt, *label = effects_of_stmt(site->unit, stmt).label;
    if (stmt->kind == STMT_LOOP && stmt->as.loop.mode != RUN_SERIAL)
        return refusal_new(arena, stmt->span, "already-parallel",
                           "the iterations over '%s' already run in parallel",
                           stmt->as.loop.counter->name);
    return label ? refusal_new(arena, label->span, "jump",
                               "control may enter the loop here; the pass 'structure' may help")
                 : NULL;
}

Site steady_trial(const Site *site, const Stmt *loop)
{
    Site trial = rewrite_trial(site, loop);
    while (trial.stmt->kind == STMT_BLOCK)
        trial = site_child(&trial, 0);
    return trial;
}

Counted steady_header(const PassContext *context, const Site *site)
{
    Arena *arena = site->unit->arena;
    Stmt *loop = rewrite_with_body(arena, site->stmt, &(StmtList){0});
    const Site empty = steady_trial(site, loop);
    return counted_loop(context, arena_copy(arena, &empty, sizeof empty), COUNTED_ONLY);
}

Position steady_start(const PassContext *context, const Site *site)
{
    Position start = {context, site, .effects = effects_of_stmt(site->unit, site->stmt)};
    if (site->stmt->kind != STMT_LOOP)
        return start;
    const Counted header = steady_header(context, site);
    start.is_certain = !header.refusal;
    start.runs = header.refusal ? NULL : counted_runs(&header);
    return start;
}

/* Whether two accesses differ in their subscripts only. */
static bool has_same_path(const Expr *a, const Expr *b)
{
    a = expr_strip(a);
    b = expr_strip(b);
    if (a->kind == EXPR_ELEMENT && b->kind == EXPR_ELEMENT)
        return a->operands.count == b->operands.count &&
               has_same_path(a->operands.items[0], b->operands.items[0]);
    return expr_equal(a, b);
}

/* Whether the model takes the expression for a size, or for an element that nothing writes. */
static bool is_read_only(const NestModel *model, const Expr *expr)
{
    for (int i = 0; i < model->sizes.count; i++)
        if (model->sizes.items[i]->is_used && expr_equal(model->sizes.items[i]->expr, expr))
            return true;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        const Expr *own = access->expr ? expr_strip(access->expr) : NULL;
        if (own && rewrite_is_access(own) && has_same_path(own, expr))
            return !access->array->is_written && access->array->declared_depth < 0;
    }
    return false;
}

static const Expr *hide_invariants(const Expr *expr, void *context);

static const Expr *subscripts_of(const Position *position, const Expr *access)
{
    Arena *arena = position->site->unit->arena;
    const Expr *all = build_integer(arena, 0);
    for (; rewrite_is_access(access); access = expr_strip(access->operands.items[0]))
        for (int i = 1; i < access->operands.count; i++)
            all = build_binary(arena, OP_COMMA, all, access->operands.items[i]);
    if (access->kind != EXPR_VARIABLE || stmt_declares(position->site->stmt, access->as.symbol) ||
        symbol_list_has(&position->effects.writes, access->as.symbol))
        return NULL;
    return expr_map(arena, all, hide_invariants, (void *)position);
}

static const Expr *hide_invariants(const Expr *expr, void *context)
{
    const Position *position = context;
    Arena *arena = position->site->unit->arena;
    for (int i = 0; expr->kind == EXPR_VARIABLE && i < position->levels.count; i++)
        if (position->levels.items[i]->loop.counter == expr->as.symbol)
            return build_variable(arena, position->levels.items[i]->twin);
    if (!position->model)
        return NULL;
    if (expr->kind == EXPR_CALL && !call_is_pure(position->site->unit, expr))
        return expr;
    return rewrite_is_access(expr) && type_is_arithmetic(expr->type) &&
                   is_read_only(position->model, expr)
               ? subscripts_of(position, expr)
               : NULL;
}

bool steady_is_invariant(const Position *position, const Expr *expr)
{
    const Unit *unit = position->site->unit;
    const Effects *effects = &position->effects;
    if (!effects_expr_is_pure(unit, expr))
        return false;
    expr = expr_map(unit->arena, expr, hide_invariants, (void *)position);
    const bool keeps_shapes = !effects->opaque && !effects->unknown_call;
    return !rewrite_uses_local(position->site->stmt, expr) &&
           effects_leave_alone(unit, effects,
                               keeps_shapes ? sections_without_shapes(unit->arena, expr) : expr);
}

/* The header of the loop evaluates its limit, and where it reads one member the others exist. */
static bool header_evaluates(const Expr *part, const void *context)
{
    const Stmt *loop = ((const Position *)context)->site->stmt;
    if (loop->kind != STMT_LOOP)
        return false;
    const Expr *limit = expr_strip(loop->as.loop.limit);
    const bool is_sibling = limit->kind == EXPR_MEMBER && part->kind == EXPR_MEMBER &&
                            type_is_arithmetic(part->type) && !part->as.member.is_indirect &&
                            part->as.member.through_pointer &&
                            expr_equal(limit->operands.items[0], part->operands.items[0]);
    return is_sibling ||
           rewrite_always_evaluates(&(Stmt){.kind = STMT_EVALUATE, .as.evaluate = limit}, part);
}

bool steady_can_speculate(const Position *position, const Expr *expr)
{
    return can_speculate_given(position->site->unit, expr, header_evaluates, position);
}

LevelList steady_levels_of(const Position *position, const Expr *expr)
{
    LevelList levels = {0};
    for (int i = 0; i < position->levels.count; i++)
        if (expr_mentions(expr, position->levels.items[i]->loop.counter))
            VECTOR_PUSH(position->site->unit->arena, &levels, position->levels.items[i]);
    return levels;
}

const Stmt *steady_loops(const LevelList *levels, const Stmt *body)
{
    for (int i = levels->count - 1; i >= 0; i--) {
        const Level *level = levels->items[i];
        const Counted *loop = &level->loop;
        Stmt *twin =
            build_loop(loop->arena, level->twin, loop->first, loop->limit, loop->stmt->as.loop.step,
                       stmt_substitute(loop->arena, body, loop->counter,
                                       build_variable(loop->arena, level->twin)));
        const Operator upward = loop->is_inclusive ? OP_LESS_EQUAL : OP_LESS;
        twin->as.loop.compare = loop->step > 0 ? upward : rewrite_mirror(upward);
        body = twin;
    }
    return body;
}

static const Expr *map_expr(const Mapper *mapper, const Expr *expr, const Position *position,
                            bool is_place);

/* Programs count on MERGE to skip the value that it does not choose. */
static bool surely_evaluates(const Expr *expr, int operand)
{
    const Stmt whole = {.kind = STMT_EVALUATE, .as.evaluate = expr};
    return rewrite_always_evaluates(&whole, expr->operands.items[operand]);
}

static const Expr *map_operands(const Mapper *mapper, const Expr *expr, const Position *position,
                                bool is_place)
{
    const Unit *unit = position->site->unit;
    if (expr->kind == EXPR_OPAQUE || !expr->operands.count)
        return expr;
    const CallEffects call = expr->kind == EXPR_CALL ? call_effects(unit, expr) : (CallEffects){0};
    const bool passes_place = expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO ||
                              expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_CONVERT ||
                              (expr->kind == EXPR_BINARY && expr->as.op == OP_COMMA);
    const bool locates_first = rewrite_is_access(expr) || expr->kind == EXPR_ASSIGN ||
                               expr->kind == EXPR_CALL ||
                               (expr->kind == EXPR_UNARY && expr->as.op >= OP_ADDRESS);
    const Expr **operands = ARENA_ARRAY(unit->arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++) {
        Position inside = *position;
        inside.is_certain = position->is_certain && surely_evaluates(expr, i);
        operands[i] = map_expr(mapper, expr->operands.items[i], &inside,
                               (is_place && passes_place) || (locates_first && i == 0) ||
                                   !call_takes_value(&call, i));
    }
    return expr_with_operands(unit->arena, expr, operands);
}

static const Expr *map_expr(const Mapper *mapper, const Expr *expr, const Position *position,
                            bool is_place)
{
    const Expr *result = is_place ? NULL : mapper->replace(expr, position, mapper->context);
    return result ? result : map_operands(mapper, expr, position, is_place);
}

const Expr *steady_map_operands(const Expr *expr, const Position *position, SteadyMapper *replace,
                                void *context)
{
    return map_operands(&(Mapper){replace, context}, expr, position, false);
}

static bool may_not_end(const Effects *effects)
{
    return effects->jump || effects->unknown_call || effects->opaque;
}

static bool can_bound_level(const Position *position, const Expr *bound)
{
    return steady_is_invariant(position, bound) && !steady_levels_of(position, bound).count &&
           (position->is_certain || steady_can_speculate(position, bound));
}

Position steady_enter(const Site *site, Position position)
{
    Arena *arena = site->unit->arena;
    const Counted loop = counted_loop(position.context, arena_copy(arena, site, sizeof *site),
                                      position.model ? COUNTED_BY_MODEL : COUNTED_ONLY);
    const bool is_level = !loop.refusal && can_bound_level(&position, loop.first) &&
                          can_bound_level(&position, loop.limit);
    position.depth++;
    position.is_certain &= is_level && !may_not_end(&loop.effects);
    if (is_level) {
        const Level level = {loop, symbol_fresh(arena, loop.counter->name, loop.counter->type)};
        position.levels.capacity = 0;
        VECTOR_PUSH(arena, &position.levels, arena_copy(arena, &level, sizeof level));
    }
    return position;
}

static const Stmt *map_own(const Mapper *mapper, const Stmt *stmt, Position position)
{
    const Unit *unit = position.site->unit;
    const bool takes_values =
        stmt->kind == STMT_DECLARE
            ? rewrite_defined(stmt) && !stmt->as.declare.symbol->is_indirect
            : stmt->kind == STMT_ASSIGN || stmt->kind == STMT_EVALUATE || stmt->kind == STMT_IF;
    /* An assignment to no elements need not evaluate anything. */
    position.is_certain &= stmt->kind != STMT_ASSIGN || !stmt->as.assign.target->type->rank;
    for (int i = 0; takes_values && i < stmt_expr_count(stmt); i++)
        position.is_certain &= !effects_of_expr(unit, stmt_expr(stmt, i)).unknown_call;
    for (int i = 0; takes_values && i < stmt_expr_count(stmt); i++)
        stmt = stmt_with_expr(
            unit->arena, stmt, i,
            map_expr(mapper, stmt_expr(stmt, i), &position, stmt->kind == STMT_ASSIGN && i == 0));
    return stmt;
}

static const Stmt *map_stmt(const Mapper *mapper, const Site *site, Position position)
{
    const Stmt *stmt = site->stmt;
    if (stmt->is_directed || stmt->is_finished || stmt->kind == STMT_OPAQUE ||
        (stmt->kind == STMT_LOOP && stmt->as.loop.mode != RUN_SERIAL))
        return stmt;
    stmt = map_own(mapper, stmt, position);
    if (stmt_is_loop(stmt))
        position = steady_enter(site, position);
    else
        position.is_certain &= stmt->kind == STMT_BLOCK;
    const int count = stmt_child_count(stmt), end = count - (stmt->kind == STMT_GUARD);
    const bool has_one_body = stmt->kind == STMT_GUARD || stmt->kind == STMT_WHILE;
    for (int i = has_one_body ? end - 1 : 0; i < end; i++) {
        const Site child = site_child(site, i);
        stmt = stmt_with_child(site->unit->arena, stmt, i, map_stmt(mapper, &child, position));
        if (position.is_certain) {
            const Effects effects = effects_of_stmt(site->unit, child.stmt);
            position.is_certain = !may_not_end(&effects);
        }
    }
    return stmt;
}

const Stmt *steady_map(const Position *start, SteadyMapper *replace, void *context)
{
    const Site *site = start->site;
    const int last = stmt_child_count(site->stmt) - 1;
    const Site body = site_child(site, last);
    return stmt_with_child(site->unit->arena, site->stmt, last,
                           map_stmt(&(Mapper){replace, context}, &body, *start));
}

/* Writes array assignments, WHERE, FORALL and DO CONCURRENT as plain loops, which other passes can
 * then work on.
 *
 * An array assignment reads its whole right side before it writes. The loops do the same if they
 * run in an order that reads each element before it is overwritten; where there is none, the
 * values go through a buffer. */
#include "lang/language.h"
#include "model/dependence.h"
#include "rewrite/overlap.h"
#include "rewrite/sections.h"

typedef struct {
    const Unit *unit;
    Arena *arena;
    StmtList result;
    Guard needs;
} Lowering;

static void add(Lowering *lowering, const Stmt *stmt)
{
    VECTOR_PUSH(lowering->arena, &lowering->result, stmt);
}

static bool find_call(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE;
    return true;
}

static bool has_call(const Expr *expr)
{
    bool found = false;
    expr_walk(expr, find_call, &found);
    return found;
}

/* A buffer with the shape of an array or section. */
static const Expr *buffer_like(Lowering *lowering, const char *name, const Type *element,
                               const Expr *array)
{
    TripletList triplets = sections_triplets(lowering->unit, array);
    const Expr **extents = ARENA_ARRAY(lowering->arena, const Expr *, triplets.count);
    for (int i = 0; i < triplets.count; i++)
        extents[triplets.count - 1 - i] = sections_extent(lowering->arena, triplets.items[i]);
    const Symbol *buffer = build_array(lowering->unit, name, element, extents, triplets.count);
    VECTOR_PUSH(lowering->arena, &lowering->needs.buffers, buffer);
    return build_variable(lowering->arena, buffer);
}

/* `mask` is an array, or NULL. */
static void add_loops(Lowering *lowering, const Stmt *assignment, const Expr *mask,
                      bool is_backward)
{
    Traversal traversal = sections_traverse(lowering->unit, assignment->as.assign.target);
    Stmt *body =
        build_assign(lowering->arena, sections_element(&traversal, assignment->as.assign.target),
                     sections_element(&traversal, assignment->as.assign.value));
    if (mask)
        body = build_if(lowering->arena, sections_element(&traversal, mask), body, NULL);
    body->span = assignment->span;
    add(lowering, sections_loops(&traversal, body, is_backward));
}

/* Scalars that the assignment may change, or that are costly, are computed once. */
static const Stmt *with_scalars_saved(Lowering *lowering, const Stmt *assignment,
                                      const ExprList *scalars)
{
    for (int i = 0; i < scalars->count; i++) {
        const Expr *scalar = scalars->items[i];
        if (!has_call(scalar) &&
            !overlap_may_read(lowering->unit, scalar, assignment->as.assign.target))
            continue;
        const Symbol *value = symbol_fresh(lowering->arena, "value", scalar->type);
        add(lowering, build_declare(lowering->arena, value, scalar));
        const Stmt *changed = rewrite_replace_equal(lowering->arena, assignment, scalar,
                                                    build_variable(lowering->arena, value));
        assignment = stmt_with_expr(lowering->arena, assignment, 1, changed->as.assign.value);
    }
    return assignment;
}

static void lower_assignment(Lowering *lowering, const Stmt *assignment, const Expr *mask)
{
    Arena *arena = lowering->arena;
    const Expr *target = assignment->as.assign.target;
    Operands operands = {0};
    sections_add_operands(lowering->unit, assignment->as.assign.value, &operands);
    assignment = with_scalars_saved(lowering, assignment, &operands.scalars);
    unsigned orders = OVERLAP_EITHER;
    for (int i = 0; i < operands.arrays.count; i++)
        orders &= overlap_safe_orders(lowering->unit, target, operands.arrays.items[i]);
    if (!orders) {
        const Expr *buffer = buffer_like(lowering, "values", target->type->element, target);
        add_loops(lowering, stmt_with_expr(arena, assignment, 0, buffer), mask, false);
        assignment = stmt_with_expr(arena, assignment, 1, buffer);
    }
    add_loops(lowering, assignment, mask, orders == OVERLAP_BACKWARD);
}

static const Expr *array_logic(Arena *arena, Expr *expr)
{
    const Type *shape = expr->operands.items[0]->type;
    expr->type = type_array(arena, &type_boolean, shape->dimensions, shape->rank);
    return expr;
}

/* Each mask is saved before the assignments under it. `open` is where no earlier mask held. */
static void lower_masked(Lowering *lowering, const Stmt *stmt, const Expr *open, const Expr *shape)
{
    Arena *arena = lowering->arena;
    if (stmt->kind == STMT_BLOCK) {
        for (int i = 0; i < stmt->as.block.items.count; i++)
            lower_assignment(lowering, stmt->as.block.items.items[i], open);
        return;
    }
    const Expr *mask = buffer_like(lowering, "mask", &type_boolean, shape);
    if (open)
        add_loops(lowering, build_assign(arena, mask, build_boolean(arena, false)), NULL, false);
    lower_assignment(lowering, build_assign(arena, mask, stmt->as.branch.condition), open);
    lower_masked(lowering, stmt->as.branch.then, mask, shape);
    const Expr *rest = array_logic(arena, build_unary(arena, OP_NOT, mask));
    if (stmt->as.branch.otherwise)
        lower_masked(lowering, stmt->as.branch.otherwise,
                     open ? array_logic(arena, build_binary(arena, OP_AND, open, rest)) : rest,
                     shape);
}

typedef struct {
    const Unit *unit;
    Operands operands;
    ExprList targets;
} Survey;

static bool survey_stmt(const Stmt *stmt, void *context)
{
    Survey *survey = context;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        sections_add_operands(survey->unit, stmt_expr(stmt, i), &survey->operands);
    if (stmt->kind == STMT_ASSIGN)
        VECTOR_PUSH(survey->unit->arena, &survey->targets, stmt->as.assign.target);
    return true;
}

/* An operand that cannot be taken apart, or whose place the assignments may move. */
static const Expr *find_obstacle(const Survey *survey)
{
    const ExprList *arrays = &survey->operands.arrays;
    for (int i = 0; i < arrays->count && !survey->operands.obstacle; i++) {
        const Expr *array = arrays->items[i];
        if (!effects_expr_is_pure(survey->unit, array) ||
            array->type->rank != arrays->items[0]->type->rank)
            return array;
        for (int k = 0; k < survey->targets.count; k++)
            for (int s = 1; s < array->operands.count; s++)
                if (overlap_may_read(survey->unit, array->operands.items[s],
                                     survey->targets.items[k]))
                    return array;
    }
    for (int i = 0; i < survey->operands.scalars.count; i++)
        if (!effects_expr_is_pure(survey->unit, survey->operands.scalars.items[i]))
            return survey->operands.scalars.items[i];
    for (int i = 0; i < survey->targets.count; i++)
        if (!survey->targets.items[i]->type->rank || survey->targets.items[i]->kind == EXPR_MACRO)
            return survey->targets.items[i];
    return survey->operands.obstacle;
}

/* Whether each element depends on nothing written but the same element of other arrays. */
static bool is_elementwise(const Survey *survey)
{
    const Operands *operands = &survey->operands;
    for (int i = 0; i < survey->targets.count; i++) {
        const Expr *target = survey->targets.items[i];
        for (int k = 0; k < operands->arrays.count; k++)
            if (overlap_safe_orders(survey->unit, target, operands->arrays.items[k]) !=
                OVERLAP_EITHER)
                return false;
        for (int k = 0; k < operands->scalars.count; k++)
            if (has_call(operands->scalars.items[k]) ||
                overlap_may_read(survey->unit, operands->scalars.items[k], target))
                return false;
    }
    return true;
}

static const Expr *to_element(const Expr *expr, void *traversal)
{
    return sections_element(traversal, expr);
}

/* Assignment gives an allocatable the shape of the right side, so it must have that already. */
static void require_shape(Lowering *lowering, const Expr *target, const Expr *source)
{
    Arena *arena = lowering->arena;
    VECTOR_PUSH(arena, &lowering->needs.conditions, sections_is_allocated(arena, target));
    TripletList triplets = sections_triplets(lowering->unit, source);
    for (int i = 0; i < triplets.count; i++) {
        const Expr *extent =
            build_intrinsic(arena, INTRINSIC_EXTENT, target, build_integer(arena, i));
        VECTOR_PUSH(
            arena, &lowering->needs.conditions,
            build_binary(arena, OP_EQUAL, extent, sections_extent(arena, triplets.items[i])));
    }
}

static Verdict lower_sections(const Site *site, const Stmt *stmt)
{
    Lowering lowering = {.unit = site->unit, .arena = site->unit->arena};
    Survey survey = {.unit = site->unit};
    stmt_walk(stmt, survey_stmt, &survey);
    const Expr *obstacle = find_obstacle(&survey);
    if (obstacle)
        return pass_refuse(site, obstacle->span, "not-elemental",
                           "'%s' cannot be evaluated element by element; assign what is not "
                           "elemental to an array first",
                           expr_describe(lowering.arena, obstacle));
    if (survey.targets.count == 0)
        return rewrite_not_applicable(site);
    const Expr *target = survey.targets.items[0];
    if (stmt->kind == STMT_ASSIGN) {
        if (stmt != site->stmt)
            require_shape(&lowering, target, survey.operands.arrays.items[1]);
        lower_assignment(&lowering, stmt, NULL);
    } else if (is_elementwise(&survey)) {
        Traversal traversal = sections_traverse(site->unit, target);
        Stmt *body =
            stmt_copy(lowering.arena, stmt_map_exprs(lowering.arena, stmt, to_element, &traversal));
        body->span = site->stmt->span;
        add(&lowering, sections_loops(&traversal, body, false));
    } else {
        lower_masked(&lowering, stmt, NULL, target);
    }
    const Stmt *result = lowering.result.count == 1
                             ? lowering.result.items[0]
                             : rewrite_block(lowering.arena, &lowering.result);
    Verdict verdict =
        pass_accept(site, result, "wrote the assignment to %s as loops", expr_root(target)->name);
    verdict.needs = lowering.needs;
    return verdict;
}

static Stmt *as_serial(Arena *arena, const Stmt *loop)
{
    Stmt *serial = stmt_copy(arena, loop);
    serial->as.loop.mode = RUN_SERIAL;
    return serial;
}

static const Stmt *all_serial(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind != STMT_LOOP)
        return stmt;
    Stmt *serial = as_serial(arena, stmt);
    serial->as.loop.body = all_serial(arena, stmt->as.loop.body);
    return serial;
}

/* A FORALL reads everything before it writes, which independent iterations may as well do. */
static Verdict lower_forall(const PassContext *context, const Site *site, const Stmt *forall)
{
    const Stmt *loops = all_serial(site->unit->arena, forall);
    Site modern = *site; /* FORALL is newer than the habit of running past a row */
    modern.unit = arena_copy(site->unit->arena, site->unit, sizeof *site->unit);
    modern.unit->rules.rows_may_spill = false;
    for (Site loop = rewrite_trial(&modern, loops); loop.stmt->kind == STMT_LOOP;
         loop = site_child(&loop, 0)) {
        Independence independence = dependence_of_iterations(context->analysis, &loop);
        if (independence.refusal)
            return (Verdict){.refusal = independence.refusal};
        if (independence.needs.conditions.count || independence.privates.count)
            return pass_refuse(site, site->stmt->span, "dependence",
                               "the elements of this FORALL may overlap; write it as DO CONCURRENT "
                               "if they do not");
    }
    return pass_accept(site, loops, "wrote a FORALL as loops");
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    const Stmt *stmt = site->stmt, *masked = language_masked(site->unit, stmt);
    if (!site->unit->rules.has_array_syntax)
        return rewrite_not_applicable(site);
    if (masked)
        return masked->kind == STMT_LOOP ? lower_forall(context, site, masked)
                                         : lower_sections(site, masked);
    if (stmt->kind == STMT_ASSIGN && stmt->as.assign.target->type->rank)
        return lower_sections(site, stmt);
    if (stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_CONCURRENT)
        return pass_accept(site, as_serial(site->unit->arena, stmt),
                           "wrote DO CONCURRENT over %s as a plain loop",
                           stmt->as.loop.counter->name);
    return rewrite_not_applicable(site);
}

const Pass pass_scalarize = {
    .name = "scalarize",
    .summary = "write Fortran's array assignments, WHERE, FORALL and DO CONCURRENT as plain loops",
    .reach = REACH_STATEMENT,
    .before = "a(2:n) = a(1:n-1) + b(2:n)",
    .after = "do i1 = n, 2, -1\n    a(i1) = a(i1-1) + b(i1)\nend do",
    .propose = propose,
};

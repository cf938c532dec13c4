/* Adds up operation costs over a routine. Loops are not run: a few iterations, evenly spread, stand
 * for them all, which is exact for rectangular and triangular nests. */
#include "model/estimate/estimate.h"

#include "model/dependence.h"

#include <math.h>

enum { SAMPLES_A_NEST = 4000, SAMPLES_A_LOOP = 32 };

typedef struct {
    const MachineModel *machine;
    Sizes *sizes;
    const Unit *unit;
    GHashTable *independent; /* loops */
    const Symbol *counter;   /* of the innermost loop around */
    int samples;             /* of each loop in the nest; 0 outside any */
    double cost;             /* of the expressions being priced */
} Walk;

static Estimate of_stmt(Walk *walk, const Stmt *stmt);

static Estimate uniform(double cost)
{
    Estimate estimate = {.serial = cost, .single = cost};
    for (int i = 0; i < MODEL_MAX_COUNTS; i++)
        estimate.parallel[i] = cost;
    return estimate;
}

static void add(Estimate *sum, Estimate part, double weight)
{
    sum->serial += weight * part.serial;
    sum->single += weight * part.single;
    for (int i = 0; i < MODEL_MAX_COUNTS; i++)
        sum->parallel[i] += weight * part.parallel[i];
}

static bool scales(const Expr *expr, const Symbol *counter)
{
    expr = expr_strip(expr);
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_MULTIPLY)
        return expr_mentions(expr, counter);
    for (int i = 0; i < expr->operands.count; i++)
        if (scales(expr->operands.items[i], counter))
            return true;
    return false;
}

/* Whether the next iteration takes an element that is not next to this one. */
static bool is_strided(const Walk *walk, const Expr *element)
{
    int rank = element->operands.count - 1;
    if (!walk->counter || rank < 1)
        return false;
    for (int dimension = 0; dimension < rank - 1; dimension++)
        if (expr_mentions(unit_subscript(walk->unit, element, dimension), walk->counter))
            return true;
    return expr_mentions(element->operands.items[0], walk->counter) ||
           scales(unit_subscript(walk->unit, element, rank - 1), walk->counter);
}

static double operator_cost(const MachineModel *machine, Operator op)
{
    if (op == OP_DIVIDE || op == OP_REMAINDER || op == OP_POWER)
        return machine->divide;
    if (op == OP_NONE || op == OP_COMMA || op == OP_PLUS || op == OP_ADDRESS)
        return 0;
    if (op == OP_DEREFERENCE)
        return machine->memory;
    return op == OP_MULTIPLY ? machine->multiply : machine->add;
}

/* Subscripts are free: compilers turn them into pointers that step. */
static bool price(const Expr *expr, void *context)
{
    Walk *walk = context;
    const MachineModel *machine = walk->machine;
    if (expr->kind == EXPR_ELEMENT)
        walk->cost += is_strided(walk, expr) ? machine->strided_memory : machine->memory;
    else if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN)
        walk->cost += operator_cost(machine, expr->as.op);
    else if (expr->kind == EXPR_CALL)
        walk->cost += machine->call;
    else if (expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_INTRINSIC)
        walk->cost += machine->add;
    return expr->kind != EXPR_ELEMENT;
}

static double own_cost(Walk *walk, const Stmt *stmt)
{
    walk->cost = 0;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), price, walk);
    if (stmt->kind == STMT_ASSIGN && stmt->as.assign.op != OP_NONE) {
        walk->cost += operator_cost(walk->machine, stmt->as.assign.op);
        expr_walk(stmt->as.assign.target, price, walk);
    }
    return walk->cost;
}

static void follow_value(Walk *walk, const Stmt *stmt)
{
    bool is_declaration = stmt->kind == STMT_DECLARE;
    const Symbol *symbol =
        is_declaration ? stmt->as.declare.symbol : expr_variable(stmt->as.assign.target);
    if (!symbol || symbol->type->kind == TYPE_REAL)
        return;
    if (is_declaration)
        sizes_assign(walk->sizes, symbol, stmt->as.declare.value);
    else
        sizes_assign(walk->sizes, symbol,
                     stmt->as.assign.op == OP_NONE ? stmt->as.assign.value : NULL);
}

/* A few samples would say nothing about a test that holds in every other iteration. */
static bool find_periodic(const Expr *expr, void *context)
{
    *(bool *)context |=
        expr->kind == EXPR_CALL || expr->kind == EXPR_ELEMENT ||
        (expr->kind == EXPR_BINARY && (expr->as.op == OP_REMAINDER || expr->as.op == OP_BIT_AND));
    return true;
}

/* Where the sizes do not decide, each arm is taken half the time; a lone arm that holds the loops
 * is taken always, as it is what the estimate is about. */
static Estimate of_branch(Walk *walk, const Stmt *stmt)
{
    const Stmt *then = stmt->as.branch.then, *otherwise = stmt->as.branch.otherwise;
    bool is_periodic = false;
    expr_walk(stmt->as.branch.condition, find_periodic, &is_periodic);
    double value, share = !otherwise && stmt_loop_depth(then) > 0 && !is_periodic ? 1 : 0.5;
    if (!is_periodic && sizes_know(walk->sizes, stmt->as.branch.condition, &value))
        share = value != 0;
    Estimate total = uniform(own_cost(walk, stmt));
    if (share > 0)
        add(&total, of_stmt(walk, then), share);
    if (share < 1 && otherwise)
        add(&total, of_stmt(walk, otherwise), 1 - share);
    return total;
}

static Estimate of_children(Walk *walk, const Stmt *stmt, double cost)
{
    Estimate total = uniform(cost);
    for (int i = 0; i < stmt_child_count(stmt); i++)
        add(&total, of_stmt(walk, stmt_child(stmt, i)), 1);
    return total;
}

/* The mean iteration, and in *longest the slowest. */
static Estimate of_iteration(Walk *walk, const Stmt *stmt, Iterations range, Estimate *longest)
{
    bool is_counted = stmt->kind == STMT_LOOP;
    Walk inner = *walk;
    inner.counter = is_counted ? stmt->as.loop.counter : NULL;
    if (inner.samples == 0)
        inner.samples = (int)fmin(SAMPLES_A_LOOP, pow(SAMPLES_A_NEST, 1.0 / stmt_loop_depth(stmt)));
    int samples = is_counted ? (int)fmin(ceil(range.trips), inner.samples) : 1;
    Estimate mean = uniform(0);
    *longest = mean;
    for (int i = 0; i < samples; i++) {
        /* The middle comes first, because sizes are fitted to an inner loop's mean count. */
        double place = ((i + (samples >> 1)) % samples + 0.5) * range.trips / samples - 0.5;
        if (is_counted)
            sizes_set(walk->sizes, inner.counter, range.first + round(place) * range.step);
        double control = walk->machine->loop + (is_counted ? 0 : own_cost(&inner, stmt));
        Estimate one = of_children(&inner, stmt, control);
        add(&mean, one, 1.0 / samples);
        longest->single = fmax(longest->single, one.single);
        for (int k = 0; k < MODEL_MAX_COUNTS; k++)
            longest->parallel[k] = fmax(longest->parallel[k], one.parallel[k]);
    }
    if (is_counted)
        sizes_set(walk->sizes, inner.counter, range.first + range.trips * range.step);
    return mean;
}

/* Iterations on one processor. */
static double in_a_row(const MachineModel *machine, bool has_lanes, double trips, double each)
{
    double vectors = ceil(trips / machine->vector_length) * machine->vector_cost;
    return has_lanes ? fmin(trips * each, machine->vector_startup + vectors * each) : trips * each;
}

static Estimate of_loop(Walk *walk, const Stmt *stmt)
{
    const MachineModel *machine = walk->machine;
    Iterations range = sizes_iterations(walk->sizes, stmt);
    Estimate longest, mean = of_iteration(walk, stmt, range, &longest), total = uniform(0);
    add(&total, mean, range.trips);
    if (!g_hash_table_contains(walk->independent, stmt))
        return total;
    bool has_lanes = stmt_loop_depth(stmt) == 1;
    total.single = in_a_row(machine, has_lanes, range.trips, mean.single);
    for (int i = 0; i < machine->counts; i++) {
        double processors = machine->processors[i], shared = longest.parallel[i];
        if (isfinite(processors))
            shared = fmax(longest.single, in_a_row(machine, has_lanes,
                                                   ceil(range.trips / processors), mean.single));
        total.parallel[i] = fmin(fmin(total.parallel[i], total.single), machine->fork + shared);
    }
    return total;
}

static Estimate of_stmt(Walk *walk, const Stmt *stmt)
{
    if (stmt_is_loop(stmt))
        return of_loop(walk, stmt);
    if (stmt->kind == STMT_IF)
        return of_branch(walk, stmt);
    if (stmt->kind == STMT_GUARD)
        return of_stmt(walk, stmt->as.guard.fast);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DECLARE)
        follow_value(walk, stmt);
    return of_children(walk, stmt, own_cost(walk, stmt));
}

static void find_independent(Analysis *analysis, const Site *site, GHashTable *loops)
{
    const Stmt *stmt = site->stmt;
    if (stmt->kind == STMT_LOOP &&
        (stmt->as.loop.mode != RUN_SERIAL || !dependence_of_iterations(analysis, site).refusal))
        g_hash_table_add(loops, (void *)stmt);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const Stmt *child = stmt_child(stmt, i);
        if (stmt_loop_depth(child) > 0 &&
            (stmt->kind != STMT_GUARD || child == stmt->as.guard.fast)) {
            Site inner = site_child(site, i);
            find_independent(analysis, &inner, loops);
        }
    }
}

const Estimate *estimate_routine(Analysis *analysis, const Site *routine,
                                 const MachineModels *machines, Sizes *sizes)
{
    Arena *arena = routine->unit->arena;
    Walk walk = {.sizes = sizes, .unit = routine->unit, .independent = arena_pointer_table(arena)};
    find_independent(analysis, routine, walk.independent);
    Estimate *estimates = ARENA_ARRAY(arena, Estimate, machines->count);
    for (int i = 0; i < machines->count; i++) {
        g_hash_table_remove_all(sizes->locals);
        walk.machine = &machines->items[i];
        estimates[i] = of_stmt(&walk, routine->stmt);
    }
    return estimates;
}

Counts estimate_counts(const Site *site, Sizes *sizes)
{
    const MachineModel arithmetic = {.add = 1, .multiply = 1, .divide = 1, .call = 1};
    const MachineModel memory = {.memory = 1, .strided_memory = 1};
    Walk walk = {.machine = &arithmetic,
                 .sizes = sizes,
                 .unit = site->unit,
                 .independent = arena_pointer_table(sizes->arena)};
    const double operations = of_stmt(&walk, site->stmt).serial;
    walk.machine = &memory;
    return (Counts){operations, of_stmt(&walk, site->stmt).serial};
}

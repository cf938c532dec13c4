/* Evaluates integer expressions at given, fitted or assumed sizes. */
#include "model/estimate/sizes.h"

#include "il/constant.h"

#include <math.h>
#include <string.h>

/* An unknown reads as NaN, which arithmetic passes on. */
typedef struct {
    double value;
    const Expr *pending; /* what was assigned, if that had no value yet */
    bool is_open;        /* pending is being evaluated */
} Local;

typedef struct {
    Sizes *sizes;
    const char *unknown; /* the first that was met */
} Evaluation;

static double evaluate(Evaluation *evaluation, const Expr *expr);

Sizes sizes_new(const Unit *unit, const SizeFacts *facts)
{
    return (Sizes){.arena = unit->arena,
                   .facts = facts,
                   .ignores_case = unit->rules.ignores_case,
                   .locals = arena_pointer_table(unit->arena)};
}

static SizeValue *find(const Sizes *sizes, const SizeList *list, const char *name)
{
    for (int i = list->count - 1; i >= 0; i--)
        if ((sizes->ignores_case ? g_ascii_strcasecmp : strcmp)(list->items[i].name, name) == 0)
            return &list->items[i];
    return NULL;
}

static const SizeValue *known_size(Sizes *sizes, const char *name)
{
    const SizeValue *size = find(sizes, &sizes->used, name);
    if (!size && (size = find(sizes, &sizes->facts->values, name)))
        VECTOR_PUSH(sizes->arena, &sizes->used, *size);
    return size;
}

static double named(Evaluation *evaluation, const char *name)
{
    const SizeValue *size = known_size(evaluation->sizes, name);
    if (!size && !evaluation->unknown)
        evaluation->unknown = name;
    return size ? size->value : NAN;
}

static double variable(Evaluation *evaluation, const Symbol *symbol)
{
    Sizes *sizes = evaluation->sizes;
    Local *local = g_hash_table_lookup(sizes->locals, symbol);
    if (local && !isnan(local->value))
        return local->value;
    if (local && local->pending && !local->is_open) {
        local->is_open = true;
        double value = evaluate(evaluation, local->pending);
        local->is_open = false;
        return value;
    }
    if (symbol->value && !find(sizes, &sizes->facts->values, symbol->name))
        return evaluate(evaluation, symbol->value);
    return named(evaluation, symbol->name);
}

/* Fortran's and C++'s own minimum, maximum and remainder are calls. */
static double call(Evaluation *evaluation, const Expr *expr)
{
    const Symbol *callee = expr_variable(expr->operands.items[0]);
    g_autofree char *name = g_ascii_strdown(callee ? callee->name : "", -1);
    const char *const known[] = {"min", "min0", "max", "max0", "mod", NULL};
    if (expr->operands.count != 3 || !g_strv_contains(known, name))
        return named(evaluation, expr_describe(evaluation->sizes->arena, expr));
    double left = evaluate(evaluation, expr->operands.items[1]);
    double right = evaluate(evaluation, expr->operands.items[2]);
    if (isnan(left + right))
        return NAN;
    if (strcmp(name, "mod") == 0)
        return constant_estimate_operator(OP_REMAINDER, left, right);
    return g_str_has_prefix(name, "min") ? MIN(left, right) : MAX(left, right);
}

static double value_of(const Expr *leaf, void *context)
{
    Evaluation *evaluation = context;
    if (leaf->kind == EXPR_VARIABLE)
        return variable(evaluation, leaf->as.symbol);
    if (leaf->kind == EXPR_CALL)
        return call(evaluation, leaf);
    return named(evaluation, expr_describe(evaluation->sizes->arena, leaf));
}

static double evaluate(Evaluation *evaluation, const Expr *expr)
{
    return constant_estimate(&(Estimator){.value_of = value_of, .context = evaluation}, expr);
}

bool sizes_know(Sizes *sizes, const Expr *expr, double *value)
{
    Evaluation evaluation = {.sizes = sizes};
    *value = evaluate(&evaluation, expr);
    return !isnan(*value);
}

static Local *local_of(Sizes *sizes, const Symbol *symbol)
{
    Local *local = g_hash_table_lookup(sizes->locals, symbol);
    if (!local) {
        local = ARENA_NEW(sizes->arena, Local);
        g_hash_table_insert(sizes->locals, (void *)symbol, local);
    }
    return local;
}

void sizes_set(Sizes *sizes, const Symbol *symbol, double value)
{
    *local_of(sizes, symbol) = (Local){.value = value};
}

static bool find_data(const Expr *expr, void *context)
{
    *(bool *)context |= expr->kind == EXPR_ELEMENT;
    return true;
}

void sizes_assign(Sizes *sizes, const Symbol *symbol, const Expr *value)
{
    /* What comes from the program's input is better known by the variable's name. */
    bool is_data =
        !value || expr_mentions(value, symbol) || find(sizes, &sizes->facts->values, symbol->name);
    if (!is_data)
        expr_walk(value, find_data, &is_data);
    double number = NAN;
    bool is_pending = !is_data && !sizes_know(sizes, value, &number);
    *local_of(sizes, symbol) = (Local){.value = number, .pending = is_pending ? value : NULL};
}

/* The count is not rounded, and is negative for a loop that starts past its limit. */
static Iterations iterations_of(Sizes *sizes, const Loop *loop)
{
    Evaluation evaluation = {.sizes = sizes};
    double first = evaluate(&evaluation, loop->first), limit = evaluate(&evaluation, loop->limit);
    double step = evaluate(&evaluation, loop->step);
    if (isnan(step) || step == 0)
        step = loop->compare == OP_GREATER || loop->compare == OP_GREATER_EQUAL ? -1 : 1;
    bool is_inclusive = loop->compare == OP_NONE || loop->compare == OP_LESS_EQUAL ||
                        loop->compare == OP_GREATER_EQUAL;
    return (Iterations){first, step, (limit - first) / step + (is_inclusive ? 1 / fabs(step) : 0)};
}

static const MeanTrips *trips_given(const Sizes *sizes, const Stmt *loop)
{
    for (int i = 0; i < sizes->facts->trips.count; i++)
        if (sizes->facts->trips.items[i].line == span_line(loop->span))
            return &sizes->facts->trips.items[i];
    return NULL;
}

static SizeValue *add_size(Sizes *sizes, const char *name, double value)
{
    VECTOR_PUSH(sizes->arena, &sizes->used, (SizeValue){name, value, SIZE_ASSUMED});
    return &sizes->used.items[sizes->used.count - 1];
}

/* Bounds are mostly linear in a size, so two trials tell which value gives the count. */
static void fit(Sizes *sizes, const Loop *loop, int index, double wanted)
{
    enum { LOW = 1 << 20, HIGH = 1 << 21 };
    sizes->used.items[index].value = LOW;
    double low = iterations_of(sizes, loop).trips;
    sizes->used.items[index].value = HIGH;
    double high = iterations_of(sizes, loop).trips;
    double value = round(LOW + (wanted - low) * (HIGH - LOW) / (high - low));
    sizes->used.items[index].value = value;
    double trips = iterations_of(sizes, loop).trips;
    if (fabs(trips - wanted) <= 1)
        sizes->used.items[index].origin = SIZE_FITTED;
    else
        sizes->used.items[index].value = wanted;
}

static Iterations uncounted(Sizes *sizes, const Stmt *loop, const MeanTrips *given)
{
    char name[64];
    g_snprintf(name, sizeof name, "iterations at line %d", span_line(loop->span));
    SizeValue *size = find(sizes, &sizes->used, name);
    if (!size) {
        size =
            add_size(sizes, arena_strdup(sizes->arena, name), given ? given->trips : SIZES_ASSUMED);
        size->origin = given ? SIZE_FITTED : SIZE_ASSUMED;
    }
    return (Iterations){0, 1, size->value};
}

static void assume_unknowns(Sizes *sizes, const Expr *expr, double value)
{
    for (;;) {
        Evaluation evaluation = {.sizes = sizes};
        evaluate(&evaluation, expr);
        if (!evaluation.unknown)
            return;
        add_size(sizes, evaluation.unknown, value);
    }
}

Iterations sizes_iterations(Sizes *sizes, const Stmt *stmt)
{
    const MeanTrips *given = trips_given(sizes, stmt);
    if (stmt->kind != STMT_LOOP)
        return uncounted(sizes, stmt, given);
    const Loop *loop = &stmt->as.loop;
    bool is_upward = iterations_of(sizes, loop).step > 0;
    int first_new = sizes->used.count;
    assume_unknowns(sizes, is_upward ? loop->limit : loop->first, SIZES_ASSUMED);
    assume_unknowns(sizes, is_upward ? loop->first : loop->limit, 0);
    if (given && first_new < sizes->used.count &&
        sizes->used.items[first_new].origin == SIZE_ASSUMED)
        fit(sizes, loop, first_new, given->trips);
    Iterations iterations = iterations_of(sizes, loop);
    iterations.trips = iterations.trips > 0 ? ceil(iterations.trips) : 0;
    return iterations;
}

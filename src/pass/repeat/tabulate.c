/* Tabulation: a costly value that depends on the counters of inner loops, but is the same in every
 * iteration of the loop around them, is computed once for each of their values.
 *
 * The tables are filled before the loop, by the same operations. A value that may trap goes into
 * one only if the first iteration computes it for every entry, and the guard makes sure that there
 * is such an iteration. It also bounds the tables' size. */
#include "model/needs.h"
#include "rewrite/dead_code.h"
#include "rewrite/repeat/steady.h"
#include "rewrite/values.h"

enum { COST, MOST };
enum { COST_OF_DIVISION = 6, COST_OF_CALL = 20, MOST_TABLES = 12, MOST_ON_STACK = 64 };

typedef struct {
    const Expr *value, *entry;
    LevelList levels;
    const Symbol *symbol;
    bool is_on_stack;
} Table;

typedef struct {
    const Unit *unit;
    Arena *arena;
    int64_t least_cost, most_entries;
    VECTOR(Table) tables;
    Guard needs;
} Tabulating;

/* Roughly in multiplications. Integer sums and products are part of addressing. */
static int cost_of(const Unit *unit, const Expr *expr)
{
    if (expr_current_value(expr, &(int64_t){0}))
        return 0;
    int cost = 0;
    if (expr->kind == EXPR_CALL) {
        cost = effects_calls_library(unit, expr, LIBRARY_PLAIN) ||
                       effects_calls_library(unit, expr, LIBRARY_TO_REAL)
                   ? 1
                   : COST_OF_CALL;
    } else if (expr->kind == EXPR_BINARY && expr->as.op <= OP_POWER) {
        const bool is_small = expr_current_value(expr->operands.items[1], &(int64_t){0});
        if (expr->as.op == OP_POWER)
            cost = is_small ? 1 : COST_OF_CALL;
        else if (expr->as.op >= OP_DIVIDE)
            cost = is_small && expr->type->kind == TYPE_INTEGER ? 1 : COST_OF_DIVISION;
        else
            cost = expr->type->kind != TYPE_INTEGER;
    }
    for (int i = 0; i < expr->operands.count; i++)
        cost += cost_of(unit, expr->operands.items[i]);
    return cost;
}

/* Whether a compiler could compute the whole table, and round it otherwise than the library. */
static bool is_foldable(const Position *position, const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_foldable(position, expr->operands.items[i]))
            return false;
    if (expr->kind != EXPR_VARIABLE || expr->as.symbol->kind >= SYMBOL_CONSTANT ||
        expr->as.symbol->value)
        return true;
    const LevelList levels = steady_levels_of(position, expr);
    return levels.count && levels.items[0]->loop.stmt && counted_is_short(&levels.items[0]->loop);
}

static void require(Tabulating *tabulating, const Expr *condition)
{
    if (condition)
        VECTOR_PUSH(tabulating->arena, &tabulating->needs.conditions, condition);
}

static bool is_too_long(const Tabulating *tabulating, const LevelList *levels)
{
    double entries = 1;
    for (int i = 0; i < levels->count; i++) {
        int64_t trips = 1;
        counted_constant_trips(&levels->items[i]->loop, &trips);
        entries *= (double)trips;
    }
    return entries < 1 || entries > (double)tabulating->most_entries;
}

/* Gives the table its storage, and the guard its limit. */
static void allocate(Tabulating *tabulating, Table *table)
{
    Arena *arena = tabulating->arena;
    const int rank = table->levels.count;
    const Expr **extents = ARENA_ARRAY(arena, const Expr *, rank);
    const Expr **subscripts = ARENA_ARRAY(arena, const Expr *, rank);
    const Expr *entries = NULL;
    for (int i = 0; i < rank; i++) {
        const Counted *loop = &table->levels.items[i]->loop;
        extents[i] = counted_trips(loop);
        subscripts[i] = counted_iteration(loop);
        entries = entries ? build_binary(arena, OP_MULTIPLY,
                                         build_convert(arena, &type_double, entries), extents[i])
                          : extents[i];
    }
    int64_t most = tabulating->most_entries, today = 0;
    table->is_on_stack = rank == 1 && expr_current_value(entries, &today) && today > 0 &&
                         today <= MIN(most, MOST_ON_STACK);
    if (table->is_on_stack) {
        most = MIN(most, MOST_ON_STACK);
        extents[0] = build_integer(arena, expr_constant(entries, &today) ? today : most);
    }
    table->symbol = build_array(tabulating->unit, "table", table->value->type, extents, rank);
    table->entry =
        build_element(tabulating->unit, build_variable(arena, table->symbol), subscripts, rank);
    if (!expr_constant(entries, &(int64_t){0}))
        require(tabulating,
                build_binary(arena, OP_LESS_EQUAL, entries, build_integer(arena, most)));
    if (!table->is_on_stack)
        VECTOR_PUSH(arena, &tabulating->needs.buffers, table->symbol);
}

static bool have_same_ranges(const LevelList *a, const LevelList *b)
{
    bool have = a->count == b->count;
    for (int i = 0; have && i < a->count; i++) {
        const Counted *one = &a->items[i]->loop, *other = &b->items[i]->loop;
        have = one->counter == other->counter && one->step == other->step &&
               one->is_inclusive == other->is_inclusive && expr_equal(one->first, other->first) &&
               expr_equal(one->limit, other->limit);
    }
    return have;
}

static const Expr *look_up(const Expr *expr, const Position *position, void *context)
{
    Tabulating *tabulating = context;
    Arena *arena = tabulating->arena;
    if (expr->kind == EXPR_PAREN || rewrite_is_access(expr) || !rewrite_can_hold(expr->type) ||
        cost_of(tabulating->unit, expr) < tabulating->least_cost || is_foldable(position, expr) ||
        !steady_is_invariant(position, expr))
        return NULL;
    Table table = {expr, .levels = steady_levels_of(position, expr)};
    for (int i = 0; i < tabulating->tables.count; i++) {
        const Table *known = &tabulating->tables.items[i];
        if (expr_equal(known->value, expr) && have_same_ranges(&known->levels, &table.levels))
            return known->entry;
    }
    if (!(position->is_certain || steady_can_speculate(position, expr)) ||
        tabulating->tables.count == MOST_TABLES || is_too_long(tabulating, &table.levels))
        return NULL;
    require(tabulating, position->runs);
    for (int i = 0; i < position->levels.count; i++)
        require(tabulating, counted_runs(&position->levels.items[i]->loop));
    if (table.levels.count) {
        allocate(tabulating, &table);
    } else {
        table.symbol = symbol_fresh(arena, "invariant", type_mutable(arena, expr->type));
        table.entry = build_variable(arena, table.symbol);
    }
    VECTOR_PUSH(arena, &tabulating->tables, table);
    return table.entry;
}

/* One nest for each run of tables over the same ranges. */
static StmtList fill(const Tabulating *tabulating)
{
    Arena *arena = tabulating->arena;
    StmtList items = {0}, stores = {0};
    for (int i = 0; i < tabulating->tables.count; i++)
        if (tabulating->tables.items[i].is_on_stack)
            VECTOR_PUSH(arena, &items,
                        build_declare(arena, tabulating->tables.items[i].symbol, NULL));
    for (int i = 0; i < tabulating->tables.count; i++) {
        const Table *table = &tabulating->tables.items[i];
        if (!table->levels.count) {
            VECTOR_PUSH(arena, &items, build_declare(arena, table->symbol, table->value));
            continue;
        }
        VECTOR_PUSH(arena, &stores, build_assign(arena, table->entry, table->value));
        if (i + 1 < tabulating->tables.count && have_same_ranges(&table->levels, &table[1].levels))
            continue;
        VECTOR_PUSH(arena, &items, steady_loops(&table->levels, rewrite_block(arena, &stores)));
        stores = (StmtList){0};
    }
    return items;
}

static const char *describe(const Tabulating *tabulating)
{
    Arena *arena = tabulating->arena;
    const int count = tabulating->tables.count;
    int bytes = 0;
    for (int i = 0; i < count; i++) {
        const Table *table = &tabulating->tables.items[i];
        bytes += table->levels.count && !table->is_on_stack ? table->value->type->size : 0;
    }
    const char *values = count == 1 ? "a value" : arena_printf(arena, "%d values", count);
    if (!bytes)
        return arena_printf(arena, "computed %s ahead", values);
    return arena_printf(arena, "tabulated %s, in %d bytes an iteration and at most %.0f MiB",
                        values, bytes,
                        MAX(1, (double)(bytes * tabulating->most_entries) / (1 << 20)));
}

static bool find_counter(const Stmt *stmt, void *context)
{
    Position *position = context;
    if (stmt->kind == STMT_LOOP && stmt != position->site->stmt) {
        Arena *arena = position->site->unit->arena;
        const Symbol *counter = stmt->as.loop.counter;
        const Level level = {{.counter = counter}, symbol_fresh(arena, "", counter->type)};
        VECTOR_PUSH(arena, &position->levels, arena_copy(arena, &level, sizeof level));
    }
    return true;
}

static bool is_steady(const Symbol *symbol, const Expr *value, void *position)
{
    return type_is_arithmetic(symbol->type) && !is_foldable(position, value) &&
           steady_is_invariant(position, value);
}

/* The loop, with the scalars that may be part of a table's value written out. */
static Site written_out(const PassContext *context, const Site *site, const NestModel *model)
{
    Position anywhere = steady_start(context, site);
    anywhere.model = model;
    stmt_walk(site->stmt, find_counter, &anywhere);
    const Forwarded forwarded = values_forward(site, false, is_steady, &anywhere);
    return steady_trial(site, dead_code_remove(site, forwarded.stmt, &forwarded.replaced));
}

static Verdict attempt(const PassContext *context, const Site *site, const PassArgs *args,
                       NestModel *model, int *saved)
{
    Arena *arena = site->unit->arena;
    const Site trial = written_out(context, site, model);
    Position start = steady_start(context, &trial);
    start.model = model;
    Tabulating tabulating = {.unit = site->unit,
                             .arena = arena,
                             .least_cost = args->values[COST].integers[0],
                             .most_entries = args->values[MOST].integers[0],
                             .needs = model ? needs_guard(model) : (Guard){.flag = NULL}};
    const Stmt *loop = steady_map(&start, look_up, &tabulating);
    for (int i = 0; i < tabulating.tables.count; i++)
        *saved += cost_of(site->unit, tabulating.tables.items[i].value);
    if (!tabulating.tables.count)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "this loop has no costly value that can be computed ahead for all of "
                           "its iterations");
    StmtList items = fill(&tabulating);
    VECTOR_PUSH(arena, &items, loop);
    Verdict verdict = pass_accept(site, rewrite_block(arena, &items), "%s", describe(&tabulating));
    verdict.needs = tabulating.needs;
    return verdict;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *refusal = steady_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Effects effects = effects_of_stmt(site->unit, site->stmt);
    if (effects.jump)
        return pass_refuse(site, effects.jump->span, "jump",
                           "this jump would leave the loop without freeing its tables");
    int saved = 0, saved_with_checks = 0;
    const Verdict plain = attempt(context, site, args, NULL, &saved);
    if (!effects.written_places.count || site->stmt->kind != STMT_LOOP)
        return plain;
    /* Where a store might hit what a value reads, a run-time check may show that it does not. */
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_AS_WRITTEN);
    if (model->refusal)
        return plain;
    const Verdict checked = attempt(context, site, args, model, &saved_with_checks);
    return saved_with_checks > saved && !model_refusal(model) ? checked : plain;
}

const Pass pass_tabulate = {
    .name = "tabulate",
    .summary = "compute ahead, into tables, what is the same in every iteration of an outer loop",
    .reach = REACH_OUTERMOST,
    .parameters =
        {{"cost", ARGUMENT_INTEGER, "8", 1, 1000, NULL,
          "least cost of a value: 1 for a sum or product, 6 for a division, 20 for a call"},
         {"most", ARGUMENT_INTEGER, "1048576", 1, 1 << 28, NULL, "entries in a table"}},
    .before = "for (t = 0; t < steps; t++)\n    for (i = 0; i < n; i++)\n"
              "        a[i] += t * sin(i * dx);",
    .after = "for (i = 0; i < n; i++)\n    table[i] = sin(i * dx);\nfor (t = 0; t < steps; t++)\n"
             "    for (i = 0; i < n; i++)\n        a[i] += t * table[i];",
    .takes_any_loop = true,
    .propose = propose,
};

/* The loops of a register-tiled contraction:
 *
 *     for each block of depths and of columns
 *         pack the columns' operands, a tile's worth of columns side by side
 *         for each strip of rows
 *             pack the rows' operands
 *             for each tile of columns
 *                 load the tile; for each depth, update it in registers; store it
 *
 * Lanes past an edge work on zeroes and are never stored. Where the range of depths differs among
 * a tile's elements, the common part is done so and the rest in plain loops before and after. */
#include "schedule/microkernel.h"

#include "il/build.h"
#include "il/tidy.h"
#include "model/stride.h"
#include "schedule/generate.h"

/* Packed columns up to this size go on the stack. */
enum { STACK_BYTES = 40 * 1024 };

/* Below this many updates a block, starting threads costs more than it gains. */
enum { THREAD_WORK = 200 * 1000 };

typedef struct {
    const MicrokernelPlan *plan;
    const Unit *unit;
    Arena *arena;
    const Symbol *sizes[2], *depth, *width;      /* the named constants; sizes is by axis */
    const Symbol *block[AXES], *block_end[AXES]; /* for the columns and the depth */
    const Symbol *tile[2], *lane[2], *step;
    const Symbol *panel; /* which tile of the block */
    const Symbol *sums;
    const Symbol **packs; /* one an operand */
} Kernel;

static const Expr *use(const Kernel *kernel, const Symbol *symbol)
{
    return build_variable(kernel->arena, symbol);
}

static const Expr *plus(const Kernel *kernel, const Symbol *a, const Symbol *b)
{
    return build_sum(kernel->arena, use(kernel, a), use(kernel, b));
}

static const Stmt *when(const Kernel *kernel, const Expr *condition, const Stmt *then,
                        const Stmt *otherwise)
{
    return condition ? build_if(kernel->arena, condition, then, otherwise) : then;
}

static Stmt *count(const Kernel *kernel, const Symbol *counter, const Expr *first, const Expr *end,
                   const Stmt *body)
{
    return build_loop(kernel->arena, counter, first, end, build_integer(kernel->arena, 1), body);
}

static Stmt *each_lane(const Kernel *kernel, ContractionAxis axis, const Stmt *body)
{
    return count(kernel, kernel->lane[axis], build_integer(kernel->arena, 0),
                 use(kernel, kernel->sizes[axis]), body);
}

static Stmt *each_step(const Kernel *kernel, const Stmt *body)
{
    return count(kernel, kernel->step, use(kernel, kernel->block[AXIS_DEPTH]),
                 use(kernel, kernel->block_end[AXIS_DEPTH]), body);
}

/* The lane's own point. */
static Box point_box(const Kernel *kernel)
{
    Box box;
    for (int axis = 0; axis < AXES; axis++)
        box.low[axis] = box.high[axis] = axis == AXIS_DEPTH
                                             ? use(kernel, kernel->step)
                                             : plus(kernel, kernel->tile[axis], kernel->lane[axis]);
    return box;
}

/* The block, with the first `tiled` axes narrowed to their tile. */
static Box block_box(const Kernel *kernel, int tiled)
{
    Box box;
    for (int axis = 0; axis < AXES; axis++) {
        const bool is_tiled = axis < tiled;
        box.low[axis] = is_tiled           ? use(kernel, kernel->tile[axis])
                        : axis == AXIS_ROW ? kernel->plan->first[axis]
                                           : use(kernel, kernel->block[axis]);
        const Expr *end = is_tiled           ? plus(kernel, kernel->tile[axis], kernel->sizes[axis])
                          : axis == AXIS_ROW ? kernel->plan->end[axis]
                                             : use(kernel, kernel->block_end[axis]);
        box.high[axis] = build_offset(kernel->arena, end, -1);
    }
    return box;
}

/* A statement written in the source's counters, at the lane's point. */
static const Stmt *at_lane(const Kernel *kernel, const Stmt *stmt)
{
    const Contraction *contraction = kernel->plan->contraction;
    const Box point = point_box(kernel);
    const Expr *values[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        const bool is_negated =
            axis == AXIS_DEPTH && contraction->statement->loops[contraction->loops[axis]]->step < 0;
        values[contraction->loops[axis]] =
            is_negated ? build_unary(kernel->arena, OP_NEGATE, point.low[axis]) : point.low[axis];
    }
    return generate_instance(contraction->statement, stmt, values, kernel->arena);
}

static const Expr *sum_slot(const Kernel *kernel)
{
    return build_element(kernel->unit, use(kernel, kernel->sums),
                         (const Expr *[]){use(kernel, kernel->lane[AXIS_ROW]),
                                          use(kernel, kernel->lane[AXIS_COLUMN])},
                         2);
}

static const Expr *pack_slot(const Kernel *kernel, int operand)
{
    const Expr *pack = use(kernel, kernel->packs[operand]);
    const Expr *step = build_difference(kernel->arena, use(kernel, kernel->step),
                                        use(kernel, kernel->block[AXIS_DEPTH]));
    if (kernel->plan->contraction->operands.items[operand].axis == AXIS_ROW)
        return build_element(kernel->unit, pack,
                             (const Expr *[]){use(kernel, kernel->lane[AXIS_ROW]), step}, 2);
    return build_element(
        kernel->unit, pack,
        (const Expr *[]){use(kernel, kernel->panel), step, use(kernel, kernel->lane[AXIS_COLUMN])},
        3);
}

static const Expr *to_registers(const Expr *expr, void *context)
{
    const Kernel *kernel = context;
    const Contraction *contraction = kernel->plan->contraction;
    if (expr_equal(expr, contraction->target))
        return sum_slot(kernel);
    for (int i = 0; i < contraction->operands.count; i++)
        if (expr_equal(expr, contraction->operands.items[i].expr))
            return pack_slot(kernel, i);
    return NULL;
}

/* Stores one side's operands at the lane's point, or zeroes. */
static const Stmt *fill_packs(const Kernel *kernel, ContractionAxis axis, bool with_zeroes)
{
    const Contraction *contraction = kernel->plan->contraction;
    Stmt *stores = build_sequence(kernel->arena, NULL, 0);
    for (int i = 0; i < contraction->operands.count; i++) {
        const Expr *slot = pack_slot(kernel, i), *value = contraction->operands.items[i].expr;
        if (contraction->operands.items[i].axis == axis)
            VECTOR_PUSH(kernel->arena, &stores->as.block.items,
                        build_assign(kernel->arena, slot,
                                     with_zeroes ? build_zero(kernel->arena, slot->type) : value));
    }
    return at_lane(kernel, stmt_unwrap(stores));
}

/* Whether one side's operands lie along the depth in memory. */
static bool runs_along_depth(const Kernel *kernel, ContractionAxis axis)
{
    const Contraction *contraction = kernel->plan->contraction;
    for (int i = 0; i < contraction->statement->accesses.count; i++) {
        const Access *access = contraction->statement->accesses.items[i];
        if (stride_of(access, contraction->loops[axis]) == STRIDE_FAR &&
            stride_of(access, contraction->loops[AXIS_DEPTH]) == STRIDE_UNIT)
            return true;
    }
    return false;
}

static const Stmt *pack_rows(const Kernel *kernel)
{
    const Box point = point_box(kernel);
    const Stmt *fill =
        when(kernel, facets_test(&kernel->plan->operands[AXIS_ROW], FACETS_ALL, &point, true),
             fill_packs(kernel, AXIS_ROW, false), fill_packs(kernel, AXIS_ROW, true));
    return runs_along_depth(kernel, AXIS_ROW)
               ? each_lane(kernel, AXIS_ROW, each_step(kernel, fill))
               : each_step(kernel, each_lane(kernel, AXIS_ROW, fill));
}

static Stmt *each_column_tile(const Kernel *kernel, const Stmt *body)
{
    Arena *arena = kernel->arena;
    const Expr *offset = build_difference(arena, use(kernel, kernel->tile[AXIS_COLUMN]),
                                          use(kernel, kernel->block[AXIS_COLUMN]));
    const Stmt *panel = build_declare(
        arena, kernel->panel,
        build_binary(arena, OP_DIVIDE, offset, use(kernel, kernel->sizes[AXIS_COLUMN])));
    return build_loop(arena, kernel->tile[AXIS_COLUMN], use(kernel, kernel->block[AXIS_COLUMN]),
                      use(kernel, kernel->block_end[AXIS_COLUMN]),
                      use(kernel, kernel->sizes[AXIS_COLUMN]),
                      build_scope(arena, (const Stmt *[]){panel, body}, 2));
}

static const Stmt *in_parallel(const Kernel *kernel, Stmt *loop, bool is_unbalanced)
{
    const MicrokernelPlan *plan = kernel->plan;
    Arena *arena = kernel->arena;
    if (!plan->uses_threads)
        return loop;
    const Expr *work = build_convert(
        arena, &type_double,
        tidy_sums(arena, build_difference(arena, plan->end[AXIS_ROW], plan->first[AXIS_ROW])));
    for (int axis = AXIS_COLUMN; axis < AXES; axis++)
        work = build_product(arena, work,
                             build_difference(arena, use(kernel, kernel->block_end[axis]),
                                              use(kernel, kernel->block[axis])));
    loop->as.loop.mode = RUN_THREADS;
    loop->as.loop.is_unbalanced = is_unbalanced;
    loop->as.loop.worth = build_binary(arena, OP_GREATER, work, build_integer(arena, THREAD_WORK));
    return loop;
}

static const Stmt *pack_columns(const Kernel *kernel)
{
    const Facets *exist = &kernel->plan->operands[AXIS_COLUMN];
    const Box point = point_box(kernel);
    Box lanes = block_box(kernel, 2);
    lanes.low[AXIS_DEPTH] = lanes.high[AXIS_DEPTH] = point.low[AXIS_DEPTH];
    const Stmt *fill = fill_packs(kernel, AXIS_COLUMN, false);
    const Stmt *edge = when(kernel, facets_test(exist, FACETS_ALL, &point, true), fill,
                            fill_packs(kernel, AXIS_COLUMN, true));
    const Stmt *row =
        when(kernel, facets_test(exist, FACETS_ALL, &lanes, true),
             each_lane(kernel, AXIS_COLUMN, fill), each_lane(kernel, AXIS_COLUMN, edge));
    return in_parallel(kernel,
                       runs_along_depth(kernel, AXIS_COLUMN)
                           ? each_column_tile(kernel, each_step(kernel, row))
                           : each_step(kernel, each_column_tile(kernel, row)),
                       false);
}

static Stmt *each_element(const Kernel *kernel, const Stmt *body)
{
    return each_lane(kernel, AXIS_ROW, each_lane(kernel, AXIS_COLUMN, body));
}

/* One row of the tile. */
static Stmt *in_vectors(const Kernel *kernel, const Stmt *body)
{
    Stmt *lanes = each_lane(kernel, AXIS_COLUMN, body);
    lanes->as.loop.mode = RUN_SIMD;
    lanes->as.loop.unroll_hint = kernel->plan->vectors;
    lanes->as.loop.lanes = kernel->plan->lanes;
    return lanes;
}

/* Copies the tile into the sums, or back. */
static const Stmt *move_tile(const Kernel *kernel, bool loads)
{
    Arena *arena = kernel->arena;
    const Expr *slot = sum_slot(kernel), *target = kernel->plan->contraction->target;
    const Box point = point_box(kernel), tile = block_box(kernel, 2);
    const Stmt *move = at_lane(kernel, loads ? build_assign(arena, slot, target)
                                             : build_assign(arena, target, slot));
    const Stmt *edge =
        when(kernel, facets_test(&kernel->plan->instances, FACETS_ACROSS, &point, true), move,
             loads ? build_assign(arena, slot, build_zero(arena, slot->type)) : NULL);
    Stmt *whole = each_lane(kernel, AXIS_ROW, in_vectors(kernel, move));
    whole->as.loop.unroll_hint = (int)kernel->plan->rows;
    return when(kernel, facets_test(&kernel->plan->instances, FACETS_ACROSS, &tile, true), whole,
                each_element(kernel, edge));
}

static SymbolList temporaries(const Kernel *kernel)
{
    const NestModel *model = kernel->plan->model;
    SymbolList list = {0};
    for (int i = 0; i < model->arrays.count; i++)
        if (model->arrays.items[i]->is_hidden && model->arrays.items[i]->declared_depth < 0)
            symbol_list_add(kernel->arena, &list, expr_variable(model->arrays.items[i]->base));
    return list;
}

/* gcc takes no unroll hint beside `omp simd`, and leaves a row of several vectors a loop where it
 * guesses the code to be cold. The sums then stay in memory. A loop over one vector always goes. */
static const Stmt *vector_by_vector(const Kernel *kernel, Stmt *lanes)
{
    Arena *arena = kernel->arena;
    const MicrokernelPlan *plan = kernel->plan;
    if (kernel->unit->simd_hint != SIMD_OPENMP || plan->lanes == 0 || plan->vectors == 1)
        return lanes;
    const Symbol *part = symbol_fresh(arena, "part", lanes->as.loop.counter->type);
    lanes->as.loop.first = use(kernel, part);
    lanes->as.loop.limit = build_offset(arena, use(kernel, part), plan->lanes);
    lanes->as.loop.unroll_hint = 1;
    Stmt *parts = count(kernel, part, build_integer(arena, 0),
                        use(kernel, kernel->sizes[AXIS_COLUMN]), lanes);
    parts->as.loop.step = build_integer(arena, plan->lanes);
    parts->as.loop.unroll_hint = plan->vectors;
    return parts;
}

static const Stmt *update_tile(const Kernel *kernel, const Expr *from, const Expr *to)
{
    Arena *arena = kernel->arena;
    const Stmt *update = stmt_map_exprs(arena, kernel->plan->contraction->statement->stmt,
                                        to_registers, (void *)kernel);
    Stmt *lanes = in_vectors(kernel, at_lane(kernel, update));
    lanes->as.loop.privates = temporaries(kernel);
    Stmt *rows = each_lane(kernel, AXIS_ROW, vector_by_vector(kernel, lanes));
    rows->as.loop.unroll_hint = (int)kernel->plan->rows;
    return build_scope(
        arena,
        (const Stmt *[]){build_declare(arena, kernel->sums, NULL), move_tile(kernel, true),
                         count(kernel, kernel->step, from, to, rows), move_tile(kernel, false)},
        4);
}

/* The source's own statement, at those points of the tile that are instances. */
static const Stmt *update_plainly(const Kernel *kernel, const Expr *from, const Expr *to)
{
    const Box point = point_box(kernel);
    const Stmt *update = at_lane(kernel, kernel->plan->contraction->statement->stmt);
    return count(
        kernel, kernel->step, from, to,
        each_element(kernel,
                     when(kernel, facets_test(&kernel->plan->instances, FACETS_ALL, &point, true),
                          update, NULL)));
}

static const Stmt *run_tile(const Kernel *kernel)
{
    Arena *arena = kernel->arena;
    const Facets *instances = &kernel->plan->instances;
    const Box tile = block_box(kernel, 2);
    const Expr *const start = use(kernel, kernel->block[AXIS_DEPTH]),
                      *const end = use(kernel, kernel->block_end[AXIS_DEPTH]);
    const Expr *all_from = start, *all_to = end, *some_from = start, *some_to = end;
    facets_narrow(instances, &tile, true, &all_from, &all_to);
    facets_narrow(instances, &tile, false, &some_from, &some_to);
    if (all_from == start && all_to == end)
        return update_tile(kernel, start, end);
    const Symbol *from = symbol_fresh(arena, "common_from", kernel->plan->type),
                 *to = symbol_fresh(arena, "common_to", kernel->plan->type);
    const Stmt *parts[] = {
        build_declare(arena, from, all_from),
        build_declare(arena, to, build_intrinsic(arena, INTRINSIC_MAX, use(kernel, from), all_to)),
        all_from == start
            ? NULL
            : update_plainly(kernel, some_from,
                             build_intrinsic(arena, INTRINSIC_MIN, use(kernel, from), end)),
        when(kernel, build_binary(arena, OP_LESS, use(kernel, from), use(kernel, to)),
             update_tile(kernel, use(kernel, from), use(kernel, to)), NULL),
        all_to == end ? NULL : update_plainly(kernel, use(kernel, to), some_to),
    };
    return build_sequence(arena, parts, G_N_ELEMENTS(parts));
}

static const Stmt *if_any_work(const Kernel *kernel, int tiled, const Stmt *body)
{
    const Box box = block_box(kernel, tiled);
    return when(kernel, facets_test(&kernel->plan->instances, FACETS_COUPLED, &box, false), body,
                NULL);
}

static const Stmt *run_strips(const Kernel *kernel)
{
    Arena *arena = kernel->arena;
    const MicrokernelPlan *plan = kernel->plan;
    StmtList items = {0};
    for (int i = 0; i < plan->contraction->operands.count; i++)
        if (plan->contraction->operands.items[i].axis == AXIS_ROW)
            VECTOR_PUSH(arena, &items, build_declare(arena, kernel->packs[i], NULL));
    VECTOR_PUSH(arena, &items, pack_rows(kernel));
    VECTOR_PUSH(arena, &items, each_column_tile(kernel, if_any_work(kernel, 2, run_tile(kernel))));
    const Stmt *strip = build_scope(arena, items.items, items.count),
               *guarded = if_any_work(kernel, 1, strip);
    Stmt *loop = build_loop(arena, kernel->tile[AXIS_ROW], plan->first[AXIS_ROW],
                            plan->end[AXIS_ROW], use(kernel, kernel->sizes[AXIS_ROW]), guarded);
    loop->as.loop.privates = plan->uses_threads ? temporaries(kernel) : (SymbolList){0};
    return in_parallel(kernel, loop, guarded != strip);
}

static const Stmt *each_block(const Kernel *kernel, ContractionAxis axis, const Symbol *size,
                              const Stmt *body)
{
    Arena *arena = kernel->arena;
    const MicrokernelPlan *plan = kernel->plan;
    if (plan->has_one_block[axis])
        return build_sequence(
            arena,
            (const Stmt *[]){build_declare(arena, kernel->block[axis], plan->first[axis]),
                             build_declare(arena, kernel->block_end[axis], plan->end[axis]), body},
            3);
    const Stmt *end =
        build_declare(arena, kernel->block_end[axis],
                      build_intrinsic(arena, INTRINSIC_MIN, plus(kernel, kernel->block[axis], size),
                                      plan->end[axis]));
    return build_loop(arena, kernel->block[axis], plan->first[axis], plan->end[axis],
                      use(kernel, size), build_scope(arena, (const Stmt *[]){end, body}, 2));
}

static bool find_spelling(const Expr *expr, void *context)
{
    const Type **type = context;
    if (expr->kind == EXPR_ELEMENT && type_equal(expr->type, *type))
        *type = expr->type;
    return expr->kind != EXPR_ELEMENT;
}

static bool find_array(const Expr *expr, void *context)
{
    const Symbol **array = context;
    if (!*array && expr->kind == EXPR_ELEMENT)
        *array = expr_root(expr);
    return !*array;
}

static const Symbol *new_pack(const Kernel *kernel, const Operand *operand)
{
    const Type *type = operand->expr->type;
    const Symbol *array = NULL;
    expr_walk(operand->expr, find_spelling, (void *)&type);
    expr_walk(operand->expr, find_array, (void *)&array);
    const char *name = arena_printf(kernel->arena, "%s_%s", array ? array->name : "packed",
                                    operand->axis == AXIS_ROW ? "rows" : "columns");
    const Expr *size = use(kernel, kernel->sizes[operand->axis]),
               *depth = use(kernel, kernel->depth);
    if (operand->axis == AXIS_ROW)
        return build_array(kernel->unit, name, type, (const Expr *[]){size, depth}, 2);
    const Expr *panels = build_binary(kernel->arena, OP_DIVIDE, use(kernel, kernel->width), size);
    return build_array(kernel->unit, name, type, (const Expr *[]){panels, depth, size}, 3);
}

static void name_things(Kernel *kernel)
{
    Arena *arena = kernel->arena;
    const MicrokernelPlan *plan = kernel->plan;
    const Contraction *contraction = plan->contraction;
    kernel->sizes[AXIS_ROW] = symbol_constant(arena, "tile_rows", build_integer(arena, plan->rows));
    kernel->sizes[AXIS_COLUMN] =
        symbol_constant(arena, "tile_columns", build_integer(arena, plan->columns));
    kernel->depth = symbol_constant(arena, "block_depth", build_integer(arena, plan->depth));
    kernel->width =
        symbol_constant(arena, "block_width",
                        build_product(arena, build_integer(arena, plan->width / plan->columns),
                                      use(kernel, kernel->sizes[AXIS_COLUMN])));
    for (int axis = 0; axis < AXES; axis++) {
        const char *name = contraction->statement->loops[contraction->loops[axis]]->counter->name;
        kernel->block[axis] = symbol_fresh(arena, arena_printf(arena, "%s_from", name), plan->type);
        kernel->block_end[axis] =
            symbol_fresh(arena, arena_printf(arena, "%s_to", name), plan->type);
        if (axis == AXIS_DEPTH) {
            kernel->step = symbol_fresh(arena, arena_printf(arena, "%s_at", name), plan->type);
        } else {
            kernel->tile[axis] =
                symbol_fresh(arena, arena_printf(arena, "%s_at", name), plan->type);
            kernel->lane[axis] =
                symbol_fresh(arena, axis == AXIS_ROW ? "row" : "column", plan->type);
        }
    }
    kernel->panel = symbol_fresh(arena, "panel", plan->type);
    kernel->sums = build_array(kernel->unit, "sums", contraction->target->type,
                               (const Expr *[]){use(kernel, kernel->sizes[AXIS_ROW]),
                                                use(kernel, kernel->sizes[AXIS_COLUMN])},
                               2);
    kernel->packs = ARENA_ARRAY(arena, const Symbol *, contraction->operands.count);
    for (int i = 0; i < contraction->operands.count; i++)
        kernel->packs[i] = new_pack(kernel, &contraction->operands.items[i]);
}

const Stmt *microkernel_build(const MicrokernelPlan *plan)
{
    Kernel kernel = {
        .plan = plan, .unit = plan->model->site.unit, .arena = plan->model->site.unit->arena};
    Arena *arena = kernel.arena;
    name_things(&kernel);
    const Stmt *block = if_any_work(
        &kernel, 0,
        build_sequence(arena, (const Stmt *[]){pack_columns(&kernel), run_strips(&kernel)}, 2));
    const Stmt *loops = each_block(&kernel, AXIS_DEPTH, kernel.depth,
                                   each_block(&kernel, AXIS_COLUMN, kernel.width, block));
    StmtList items = {0};
    const Symbol *constants[] = {kernel.sizes[AXIS_ROW], kernel.sizes[AXIS_COLUMN], kernel.depth,
                                 kernel.width};
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        VECTOR_PUSH(arena, &items, build_declare(arena, constants[i], NULL));
    SymbolList packs = {0};
    int64_t bytes = 0;
    for (int i = 0; i < plan->contraction->operands.count; i++)
        if (plan->contraction->operands.items[i].axis == AXIS_COLUMN) {
            VECTOR_PUSH(arena, &packs, kernel.packs[i]);
            bytes += plan->depth * plan->width * kernel.packs[i]->type->element->size;
        }
    for (int i = 0; bytes <= STACK_BYTES && i < packs.count; i++)
        VECTOR_PUSH(arena, &items, build_declare(arena, packs.items[i], NULL));
    if (bytes > STACK_BYTES) {
        Stmt *guard = build_stmt(arena, STMT_GUARD);
        guard->as.guard = (Guard){.buffers = packs,
                                  .fast = build_scope(arena, &loops, 1),
                                  .fallback = stmt_copy(arena, plan->model->site.stmt)};
        loops = guard;
    }
    VECTOR_PUSH(arena, &items, loops);
    Stmt *scope = build_scope(arena, items.items, items.count);
    scope->is_finished = true;
    return scope;
}

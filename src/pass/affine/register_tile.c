/* register-tile: runs a contraction from packed operands, with a tile of its results in registers.
 *
 *     for i: for j: for k: c[i][j] += a[i][k] * b[k][j]    ->    see schedule/microkernel.c
 *
 * Legal if the only dependences are those of each element's own updates. Every element still starts
 * from its value in memory and takes the same updates in the same order, so results are the same to
 * the bit. */
#include "il/build.h"
#include "il/tidy.h"
#include "model/needs.h"
#include "model/render.h"
#include "schedule/generate.h"
#include "schedule/microkernel.h"

enum { ROWS, VECTORS, DEPTH, WIDTH, THREADS };

/* The instances in the kernel's coordinates. */
static isl_set *on_axes(const NestModel *model, const Contraction *contraction)
{
    const ModelStatement *statement = contraction->statement;
    isl_map *to_axes = isl_map_from_domain(isl_set_copy(statement->domain));
    for (int axis = 0; axis < AXES; axis++) {
        const int loop = contraction->loops[axis];
        isl_pw_aff *value = axis == AXIS_DEPTH ? model_progress(statement, loop)
                                               : poly_dimension(statement->domain, loop);
        to_axes = isl_map_flat_range_product(to_axes, isl_map_from_pw_aff(value));
    }
    return isl_set_coalesce(
        isl_set_intersect_params(isl_map_range(to_axes), isl_set_copy(model->context)));
}

/* Fills in the box, and returns the points that the kernel's loops can reach. */
static isl_set *measure(MicrokernelPlan *plan, isl_set *instances, isl_set *context)
{
    NestModel *model = plan->model;
    Arena *arena = model->site.unit->arena;
    isl_set *reached = isl_set_intersect_params(isl_set_universe(isl_set_get_space(instances)),
                                                isl_set_copy(context));
    for (int axis = 0; axis < AXES; axis++) {
        g_autoptr(isl_pw_aff) least =
            poly_extreme(isl_set_copy(instances), poly_dimension(instances, axis), false);
        g_autoptr(isl_pw_aff) end = poly_offset(
            poly_extreme(isl_set_copy(instances), poly_dimension(instances, axis), true), 1);
        plan->first[axis] = tidy_sums(arena, render_value(model, isl_pw_aff_copy(least), context));
        plan->end[axis] = tidy_sums(arena, render_value(model, isl_pw_aff_copy(end), context));
        reached = isl_set_intersect(
            reached, isl_pw_aff_ge_set(poly_dimension(reached, axis),
                                       isl_pw_aff_insert_domain(isl_pw_aff_copy(least),
                                                                isl_set_get_space(reached))));
        if (axis == AXIS_DEPTH)
            reached = isl_set_intersect(
                reached, isl_pw_aff_lt_set(poly_dimension(reached, axis),
                                           isl_pw_aff_insert_domain(isl_pw_aff_copy(end),
                                                                    isl_set_get_space(reached))));
        int64_t longest = 0, *block = axis == AXIS_DEPTH ? &plan->depth : &plan->width;
        plan->has_one_block[axis] =
            axis != AXIS_ROW &&
            poly_greatest(isl_pw_aff_sub(isl_pw_aff_copy(end), isl_pw_aff_copy(least)), &longest) &&
            longest <= *block;
        if (plan->has_one_block[axis])
            *block = longest;
    }
    plan->width = (plan->width + plan->columns - 1) / plan->columns * plan->columns;
    return isl_set_coalesce(reached);
}

static bool read_shape(MicrokernelPlan *plan, isl_set *instances, isl_set *reached)
{
    NestModel *model = plan->model;
    Facets *all[] = {&plan->operands[AXIS_ROW], &plan->operands[AXIS_COLUMN], &plan->instances};
    double magnitude = 0;
    for (int i = 0; i < 3; i++) {
        isl_set *set = isl_set_copy(instances),
                *known = isl_set_from_basic_set(isl_set_simple_hull(isl_set_copy(reached)));
        if (i < 2) {
            set = isl_set_eliminate(set, isl_dim_set, (unsigned)(1 - i), 1);
            known = isl_set_eliminate(known, isl_dim_set, (unsigned)(1 - i), 1);
        }
        if (!facets_read(model, isl_set_gist(set, known), all[i]))
            return false;
        magnitude = MAX(magnitude, all[i]->magnitude);
    }
    plan->type = magnitude > INT32_MAX ? &type_long : render_begin(model).type;
    for (int i = 0; i < 3; i++)
        facets_widen(all[i], plan->type);
    return true;
}

static bool is_in_parallel(const Site *site)
{
    for (int i = 0; i < site->path.count; i++)
        if (site->path.items[i]->kind == STMT_LOOP &&
            site->path.items[i]->as.loop.mode == RUN_THREADS)
            return true;
    return false;
}

/* Element by element, each through its depths. The kernel only interleaves these elements, which
 * contraction_check shows to be independent. */
static Order kernel_order(const MicrokernelPlan *plan)
{
    NestModel *model = plan->model;
    const int *loops = plan->contraction->loops;
    Order order = order_of_source(model);
    Placement *placement = &order.placements.items[0];
    const Placement source = *placement;
    isl_set *domain = source.statement->domain;
    placement->rows[0] = order_row(model, poly_dimension(domain, loops[AXIS_ROW]), NULL, SHAPE_ANY);
    placement->rows[1] =
        order_row(model, poly_dimension(domain, loops[AXIS_COLUMN]), NULL, SHAPE_ANY);
    placement->rows[2] = source.rows[loops[AXIS_DEPTH]];
    return order;
}

static Verdict build(const PassContext *context, NestModel *model, const Contraction *contraction,
                     const PassArgs *args)
{
    const Site *site = &model->site;
    const int lanes = MAX(1, context->vector_bytes / MAX(1, contraction->target->type->size));
    const PassValue *threads = &args->values[THREADS];
    MicrokernelPlan plan = {.model = model,
                            .contraction = contraction,
                            .rows = args->values[ROWS].integers[0],
                            .columns = args->values[VECTORS].integers[0] * lanes,
                            .vectors = (int)args->values[VECTORS].integers[0],
                            .lanes = pass_wide_lanes(context, contraction->target->type->size),
                            .depth = args->values[DEPTH].integers[0],
                            .width = args->values[WIDTH].integers[0],
                            .uses_threads =
                                (threads->is_set ? threads->integers[0] : context->threads > 1) &&
                                !is_in_parallel(site)};
    const Stmt *last_values = generate_last_values(model);
    g_autoptr(isl_set) instances = on_axes(model, contraction);
    g_autoptr(isl_set) runs = isl_set_params(isl_set_copy(instances));
    g_autoptr(isl_set) reached = measure(&plan, instances, runs);
    if (!read_shape(&plan, instances, reached) && !model_refusal(model))
        return pass_refuse(site, site->stmt->span, "shape",
                           "the iteration space is not convex, or has a stride");
    if (model_refusal(model))
        return (Verdict){.refusal = model->refusal};
    Arena *arena = site->unit->arena;
    const Stmt *kernel = microkernel_build(&plan);
    if (!poly_is_subset(model->context, runs))
        kernel = build_if(arena, render_condition(model, isl_set_copy(runs), model->context),
                          kernel, NULL);
    const Order order = kernel_order(&plan);
    return order_accept_loops(
        &order, "which a register tile would reverse",
        last_values ? build_sequence(arena, (const Stmt *[]){kernel, last_values}, 2) : kernel,
        arena_printf(arena, "packed the operands and kept %d x %d of %s in registers%s",
                     (int)plan.rows, (int)plan.columns, expr_describe(arena, contraction->target),
                     plan.uses_threads ? ", on threads" : ""));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    if (stmt_loop_depth(site->stmt) != AXES)
        return pass_refuse(site, site->stmt->span,
                           stmt_loop_depth(site->stmt) < AXES ? "too-shallow" : "not-applicable",
                           "needs three nested loops");
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    if (model->statements.count > 1 || model->locals.count)
        return pass_refuse(
            site, site->stmt->span, "imperfect",
            "the loops hold more than one statement; apply expand and distribute first");
    needs_limit_sizes(model);
    Contraction contraction;
    const Refusal *refusal = contraction_match(model, model->statements.items[0], &contraction);
    if (!refusal)
        refusal = contraction_check(model, &contraction);
    return refusal ? (Verdict){.refusal = refusal} : build(context, model, &contraction, args);
}

const Pass pass_register_tile = {
    .name = "register-tile",
    .summary =
        "run a matrix product, or any nest like one, from packed operands with a tile in registers",
    .reach = REACH_OUTERMOST,
    .parameters = {{"rows", ARGUMENT_INTEGER, "6", 1, 16, NULL, "rows of the register tile"},
                   {"vectors", ARGUMENT_INTEGER, "2", 1, 8, NULL,
                    "its width, in this machine's vectors"},
                   {"depth", ARGUMENT_INTEGER, "256", 1, 512, NULL,
                    "terms of each sum in a packed block"},
                   {"width", ARGUMENT_INTEGER, "1024", 1, 16384, NULL, "columns in a packed block"},
                   {"threads", ARGUMENT_SWITCH, NULL, 0, 0, NULL,
                    "share the rows among threads; by default, with --threads"}},
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        for (k = 0; k < n; "
              "k++)\n            c[i][j] += a[i][k] * b[k][j];",
    .after = "/* for each packed block, and each 6 x 8 tile of c: load sums */\nfor (k = k_from; k "
             "< k_to; k++)\n    for (row = 0; row < 6; row++)\n#pragma omp simd\n        for "
             "(column = 0; column < 8; column++)\n            sums[row][column] += a_rows[row][k] "
             "* b_columns[panel][k][column];\n/* store sums */",
    .takes_any_loop = true,
    .propose = propose,
};

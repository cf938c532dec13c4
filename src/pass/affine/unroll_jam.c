/* unroll-jam: unrolls an outer loop and fuses the copies of the loops inside it.
 *
 *     for i: for j: S(i, j)    ->    for i by 2: for j: { S(i, j); S(i + 1, j); }
 *
 * The copies share loads, and their dependence chains overlap in the processor. Where inner ranges
 * differ, only the common part is jammed; where a copy needs what the one before it has just
 * computed, it lags behind by a skew. Each candidate order is checked against the dependences. */
#include "model/needs.h"
#include "schedule/order.h"

enum { FACTOR, SKEW, HEIGHT, FINISH };
enum { STEEPEST = 2 };

/* Keys inside a strip: each item of the body has a slot for each phase. They run in this order. */
enum { PHASE_HEAD, PHASE_JAMMED, PHASE_TAIL, PHASES };

typedef struct {
    NestModel *model;
    int64_t factor, skew;
    bool defers; /* all that follows the first jammed loop runs in the source's order */
} Jam;

/* How far the outer loop has come, from 0 where its start is a plain linear function. */
static isl_pw_aff *position(const ModelStatement *statement)
{
    const ModelLoop *loop = statement->loops[0];
    isl_pw_aff *progress = model_progress(statement, 0);
    if (isl_pw_aff_isa_aff(loop->first) != isl_bool_true)
        return progress;
    isl_pw_aff *first = isl_pw_aff_add_dims(isl_pw_aff_copy(loop->first), isl_dim_in,
                                            (unsigned)statement->depth - 1);
    first = isl_pw_aff_set_tuple_id(first, isl_dim_in, isl_set_get_tuple_id(statement->domain));
    return loop->step > 0 ? isl_pw_aff_sub(progress, first) : isl_pw_aff_add(progress, first);
}

/* Which copy an instance belongs to, from 0. */
static isl_pw_aff *copy_of(const Jam *jam, const ModelStatement *statement)
{
    return isl_pw_aff_mod_val(position(statement),
                              isl_val_int_from_si(jam->model->isl, jam->factor));
}

static isl_pw_aff *strip_of(const Jam *jam, const ModelStatement *statement)
{
    return isl_pw_aff_sub(model_progress(statement, 0), copy_of(jam, statement));
}

static isl_pw_aff *lagging(const Jam *jam, const ModelStatement *statement)
{
    return isl_pw_aff_add(model_progress(statement, 1),
                          poly_scale(copy_of(jam, statement), jam->skew));
}

/* The iterations of one of the statement's loops, on the statement's space. */
static isl_set *range_of(const ModelStatement *statement, int depth)
{
    isl_set *range = isl_set_add_dims(isl_set_copy(statement->loops[depth]->domain), isl_dim_set,
                                      (unsigned)(statement->depth - depth - 1));
    return isl_set_set_tuple_id(range, isl_set_get_tuple_id(statement->domain));
}

/* The points whose counterpart in the given copy lies in the range of a loop. */
static isl_set *in_range_at(const Jam *jam, const ModelStatement *statement, int depth,
                            int64_t copy)
{
    isl_multi_pw_aff *moved =
        isl_multi_pw_aff_identity_on_domain_space(isl_set_get_space(statement->domain));
    isl_pw_aff *outer = poly_offset(strip_of(jam, statement), copy);
    moved = isl_multi_pw_aff_set_at(moved, 0,
                                    statement->loops[0]->step > 0 ? outer : isl_pw_aff_neg(outer));
    if (depth) {
        isl_pw_aff *inner = poly_offset(lagging(jam, statement), -copy * jam->skew);
        moved = isl_multi_pw_aff_set_at(
            moved, 1, statement->loops[1]->step > 0 ? inner : isl_pw_aff_neg(inner));
    }
    return isl_set_preimage_multi_pw_aff(range_of(statement, depth), moved);
}

static isl_set *in_every_copy(const Jam *jam, const ModelStatement *statement, int depth)
{
    return isl_set_intersect(in_range_at(jam, statement, depth, 0),
                             in_range_at(jam, statement, depth, jam->factor - 1));
}

static void place(const Jam *jam, Order *order, Placement placement, isl_set *part)
{
    placement.part = model_keep_set(jam->model, isl_set_coalesce(part));
    if (!poly_is_empty(isl_set_intersect_params(isl_set_copy(placement.part),
                                                isl_set_copy(jam->model->context))))
        VECTOR_PUSH(jam->model->arena, &order->placements, placement);
}

/* One copy after another, inside the strip. */
static Placement in_turn(const Placement *source, Row strip, int key)
{
    Placement placement = *source;
    order_insert(&placement, 0, strip, key);
    placement.rows[1].shape = SHAPE_ONE_LOOP;

    return placement;
}

static Placement side_by_side(const Jam *jam, const Placement *source, Row strip)
{
    NestModel *model = jam->model;
    Placement placement = *source;
    placement.rows[0] = strip;
    placement.keys[1] = source->keys[1] * PHASES + PHASE_JAMMED;
    if (source->depth > 1)
        placement.rows[1] = order_row(model, lagging(jam, source->statement), NULL, SHAPE_ANY);
    /* An innermost body is copied whole, so that one copy may use what the one before it left. */
    const ModelStatement *statement = source->statement;
    if (statement->depth > 1 && stmt_loop_depth(statement->loops[statement->depth - 1]->stmt) == 1)
        placement.keys[placement.depth] = 0;
    order_insert(&placement, placement.depth,
                 order_row(model, copy_of(jam, statement), NULL, SHAPE_UNROLLED),
                 statement->serial);
    return placement;
}

/* The points that come before some jammed iteration of their inner loop. */
static isl_set *ahead_of(const Jam *jam, const ModelStatement *statement, isl_set *common)
{
    g_autoptr(isl_pw_aff) strip = strip_of(jam, statement);
    g_autoptr(isl_pw_aff) inner = lagging(jam, statement);
    return isl_set_apply(isl_set_copy(common),
                         isl_map_intersect(poly_same(strip, strip), poly_greater(inner, inner)));
}

static void place_statement(const Jam *jam, Order *order, ModelStatement *statement, int first_loop)
{
    NestModel *model = jam->model;
    Placement source = order_source_placement(model, statement);
    const char *name =
        arena_printf(model->site.unit->arena, "%s_strip", statement->loops[0]->counter->name);
    const Row strip = order_row(model, strip_of(jam, statement), name, SHAPE_ONE_LOOP);
    isl_set *full =
        isl_set_intersect(isl_set_copy(statement->domain), in_every_copy(jam, statement, 0));
    source.keys[0] = 1;
    place(jam, order, source,
          isl_set_subtract(isl_set_copy(statement->domain), isl_set_copy(full)));
    source.keys[0] = 0;
    const int slot = source.keys[1] * PHASES,
              tail = jam->defers ? first_loop * PHASES + PHASE_TAIL : slot + PHASE_TAIL;
    if (jam->defers && source.keys[1] > first_loop) {
        place(jam, order, in_turn(&source, strip, tail), full);
    } else if (statement->depth == 1) {
        place(jam, order, side_by_side(jam, &source, strip), full);
    } else {
        g_autoptr(isl_set) common = in_every_copy(jam, statement, 1);
        place(jam, order, side_by_side(jam, &source, strip),
              isl_set_intersect(isl_set_copy(full), isl_set_copy(common)));
        isl_set *rest = isl_set_subtract(full, isl_set_copy(common));
        isl_set *head = isl_set_intersect(isl_set_copy(rest), ahead_of(jam, statement, common));
        place(jam, order, in_turn(&source, strip, tail),
              isl_set_subtract(rest, isl_set_copy(head)));
        place(jam, order, in_turn(&source, strip, slot + PHASE_HEAD), head);
    }
}

static Order jammed(const Jam *jam)
{
    Order order = {.model = jam->model};
    for (int i = 0; i < jam->model->statements.count; i++)
        place_statement(jam, &order, jam->model->statements.items[i],
                        jam->model->loops.items[1]->serial);
    return order;
}

static bool jams_something(const Order *order)
{
    for (int i = 0; i < order->placements.count; i++) {
        const Placement *placement = &order->placements.items[i];
        if (placement->statement->depth > 1 &&
            placement->rows[placement->depth - 1].shape == SHAPE_UNROLLED)
            return true;
    }
    return false;
}

static Verdict search(Jam *jam, int64_t least_skew, int64_t most_skew)
{
    NestModel *model = jam->model;
    const Refusal *first = NULL;
    for (jam->skew = least_skew; jam->skew <= most_skew; jam->skew++)
        for (int defers = 0; defers < 2 && !model_refusal(model); defers++) {
            jam->defers = defers;
            Order order = jammed(jam);
            const Verdict verdict =
                jams_something(&order)
                    ? order_accept(&order, "so these iterations cannot be jammed",
                                   "jammed %d iterations of %s%s", (int)jam->factor,
                                   model->loops.items[0]->counter->name,
                                   jam->skew ? " on a skew" : "")
                    : pass_refuse(&model->site, model->site.stmt->span, "too-short",
                                  "no %d iterations share a range of the inner loop",
                                  (int)jam->factor);
            if (!verdict.refusal)
                return verdict;
            first = first ? first : verdict.refusal;
        }
    return (Verdict){.refusal = first ? first : model->refusal};
}

static bool count_statement(const Stmt *stmt, void *count)
{
    *(int *)count += stmt->kind != STMT_BLOCK && !stmt_loop_depth(stmt);
    return stmt->kind == STMT_BLOCK || stmt_loop_depth(stmt);
}

typedef struct {
    Arena *arena;
    int factor;
} Edges;

/* An innermost loop that holds fewer statements than there are copies is not a jammed one. */
static const Stmt *finish_edge(const Stmt *stmt, void *context)
{
    const Edges *edges = context;
    if (!stmt_is_loop(stmt) || stmt_loop_depth(stmt) > 1)
        return NULL;
    int count = 0;
    stmt_walk(stmt, count_statement, &count);
    Stmt *copy = stmt_copy(edges->arena, stmt);
    copy->is_finished |= count < edges->factor;
    return copy;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *unfit = order_refuse_depth(site, args->values[HEIGHT].integers[0]);
    if (unfit)
        return (Verdict){.refusal = unfit};
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    if (model->loops.count < 2 || ABS(model->loops.items[0]->step) != 1)
        return pass_refuse(site, site->stmt->span, "not-affine",
                           "needs a loop with a step of 1, and a counted loop inside it");
    needs_limit_sizes(model);
    Jam jam = {.model = model, .factor = args->values[FACTOR].integers[0]};
    const PassValue *skew = &args->values[SKEW];
    Verdict verdict = search(&jam, skew->is_set ? skew->integers[0] : 0,
                             skew->is_set ? skew->integers[0] : STEEPEST);
    if (!verdict.refusal && args->values[FINISH].integers[0])
        verdict.replacement = stmt_map(site->unit->arena, verdict.replacement, finish_edge,
                                       &(Edges){site->unit->arena, (int)jam.factor});
    return verdict;
}

const Pass pass_unroll_jam = {
    .name = "unroll-jam",
    .summary = "unroll an outer loop and fuse the copies of the loops inside it",
    .reach = REACH_OUTERMOST,
    .parameters = {{"factor", ARGUMENT_INTEGER, "4", 2, 32, NULL, "how many iterations"},
                   {"skew", ARGUMENT_INTEGER, NULL, 0, 64, NULL,
                    "by how many inner iterations each copy lags; by default the fewest that work"},
                   ORDER_HEIGHT,
                   {"finish", ARGUMENT_SWITCH, "false", 0, 0, NULL,
                    "have later passes skip the remainder loops"}},
    .before =
        "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        y[i] += a[i][j] * x[j];",
    .after =
        "for (i = 0; i < n - 1; i += 2)\n    for (j = 0; j < n; j++) {\n        y[i] += a[i][j] * "
        "x[j];\n        y[i + 1] += a[i + 1][j] * x[j];\n    }\n/* and the odd row */",
    .takes_any_loop = true,
    .propose = propose,
};

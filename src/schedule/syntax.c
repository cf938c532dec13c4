/* isl's syntax tree for an order, held against the dependences where isl departs from the order.
 *
 * Where the statements of one loop have a stride and different offsets, such as odd and even
 * iterations, isl shifts them onto one offset. It measures each against a single statement, and
 * gets no offset for those that never run along with that one, so it can shift a definition past
 * its use. No option turns this off. */
#include "schedule/syntax.h"

#include <isl/val.h>

ModelStatement *syntax_statement(isl_ast_expr *call)
{
    g_autoptr(isl_ast_expr) name = isl_ast_expr_op_get_arg(call, 0);
    g_autoptr(isl_id) id = isl_ast_expr_get_id(name);
    return isl_id_get_user(id);
}

/* The values that a placement's rows take, up to and including `level`. */
static isl_set *times_of(const Placement *placement, int level)
{
    isl_map *times = isl_map_from_domain(isl_set_copy(placement->part));
    for (int i = 0; i <= level; i++)
        times = isl_map_flat_range_product(
            times, isl_map_from_pw_aff(isl_pw_aff_copy(placement->rows[i].value)));
    return isl_map_range(times);
}

static long stride_at(isl_set *times, int level)
{
    isl_val *stride = isl_set_get_stride(times, level);
    const long value = isl_val_get_num_si(stride);
    isl_val_free(stride);
    return value;
}

/* Part of a placement's times, whose last row has a stride. */
typedef struct {
    const Placement *placement;
    isl_set *times; /* kept by the model */
    long stride;
} Strided;

typedef VECTOR(Strided) StridedList;

static void add_strided(NestModel *model, const Placement *placement, int level, StridedList *list)
{
    g_autoptr(isl_set) times = times_of(placement, level);
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(times);
    for (int i = 0; i < isl_basic_set_list_size(pieces); i++) {
        isl_set *piece =
            model_keep_set(model, isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, i)));
        const Strided strided = {placement, piece, stride_at(piece, level)};
        if (strided.stride > 1)
            VECTOR_PUSH(model->arena, list, strided);
    }
    isl_basic_set_list_free(pieces);
}

/* Whether two parts have a stride in common that their union lacks. */
static bool differ_in_offset(const Strided *a, const Strided *b, int level)
{
    g_autoptr(isl_set) both = isl_set_union(isl_set_copy(a->times), isl_set_copy(b->times));
    isl_ctx *isl = isl_set_get_ctx(both);
    g_autoptr(isl_val) common =
        isl_val_gcd(isl_val_int_from_si(isl, a->stride), isl_val_int_from_si(isl, b->stride));
    return isl_val_get_num_si(common) > stride_at(both, level);
}

static bool is_in_loop(const Placement *placement, const Placement *first, int level)
{
    bool is = level < placement->depth;
    for (int i = 0; is && i <= level; i++)
        is = placement->keys[i] == first->keys[i];
    return is;
}

/* isl shifts a loop only if two of its statements differ so. Its first placement answers for it. */
static bool mixes_offsets(const Order *order, const Placement *first, int level)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (int i = 0; i < order->placements.count; i++)
        if (is_in_loop(&order->placements.items[i], first, level))
            g_ptr_array_add(members, &order->placements.items[i]);
    if (members->len < 2 || members->pdata[0] != first)
        return false;
    StridedList parts = {0};
    for (guint i = 0; i < members->len; i++)
        add_strided(order->model, members->pdata[i], level, &parts);
    for (int i = 0; i < parts.count; i++)
        for (int j = 0; j < i; j++)
            if (parts.items[i].placement != parts.items[j].placement &&
                differ_in_offset(&parts.items[i], &parts.items[j], level))
                return true;
    return false;
}

static bool may_be_shifted(const Order *order)
{
    for (int i = 0; i < order->placements.count; i++)
        for (int level = 0; level < order->placements.items[i].depth; level++)
            if (mixes_offsets(order, &order->placements.items[i], level))
                return true;
    return false;
}

static void free_times(void *times)
{
    isl_map_free(times);
}

/* Gives a user node the map from its instances to the iterators of the loops around it. */
static isl_ast_node *note_times(isl_ast_node *node, isl_ast_build *build, void *context)
{
    (void)context;
    isl_map *times =
        isl_map_flatten_range(isl_map_from_union_map(isl_ast_build_get_schedule(build)));
    isl_id *note = isl_id_alloc(isl_ast_node_get_ctx(node), "times", times);
    return isl_ast_node_set_annotation(node, isl_id_set_free_user(note, free_times));
}

typedef struct {
    Order order;    /* the tree's own */
    Placement path; /* the keys of the loops around the node being read */
    int serial;
} Reader;

static void place_user(Reader *reader, isl_ast_node *node)
{
    NestModel *model = reader->order.model;
    g_autoptr(isl_ast_expr) call = isl_ast_node_user_get_expr(node);
    g_autoptr(isl_id) note = isl_ast_node_get_annotation(node);
    isl_map *times = isl_id_get_user(note);
    Placement placement = reader->path;
    placement.statement = syntax_statement(call);
    if (!placement.statement || isl_map_dim(times, isl_dim_out) != placement.depth) {
        isl_ctx_set_error(model->isl, isl_error_quota);
        return;
    }
    placement.part =
        model_keep_set(model, isl_set_intersect_params(isl_map_domain(isl_map_copy(times)),
                                                       isl_set_copy(model->context)));
    isl_pw_multi_aff *values = isl_pw_multi_aff_from_map(isl_map_copy(times));
    for (int i = 0; i < placement.depth; i++)
        placement.rows[i] = order_row(model, isl_pw_multi_aff_get_at(values, i), NULL, SHAPE_ANY);
    isl_pw_multi_aff_free(values);
    VECTOR_PUSH(model->arena, &reader->order.placements, placement);
}

static isl_bool place_node(isl_ast_node *node, void *context)
{
    Reader *reader = context;
    reader->path.keys[reader->path.depth] = reader->serial++;
    if (isl_ast_node_get_type(node) == isl_ast_node_user)
        place_user(reader, node);
    if (isl_ast_node_get_type(node) != isl_ast_node_for)
        return isl_bool_true;
    if (reader->path.depth == ORDER_MAX_DEPTH) {
        isl_ctx_set_error(reader->order.model->isl, isl_error_quota);
        return isl_bool_error;
    }
    g_autoptr(isl_ast_node) body = isl_ast_node_for_get_body(node);
    reader->path.depth++;
    isl_ast_node_foreach_descendant_top_down(body, place_node, reader);
    reader->path.depth--;
    return isl_bool_false;
}

isl_ast_node *syntax_of_order(const Order *order)
{
    NestModel *model = order->model;
    isl_schedule *schedule =
        isl_schedule_align_params(order_schedule(order), isl_set_get_space(model->context));
    schedule = isl_schedule_intersect_domain(
        schedule, isl_union_set_intersect_params(isl_schedule_get_domain(schedule),
                                                 isl_set_copy(model->context)));
    g_autoptr(isl_ast_build) build = isl_ast_build_from_context(isl_set_copy(model->context));
    if (!may_be_shifted(order))
        return isl_ast_build_node_from_schedule(build, schedule);
    build = isl_ast_build_set_at_each_domain(build, note_times, NULL);
    isl_ast_node *tree = isl_ast_build_node_from_schedule(build, schedule);
    Reader reader = {.order.model = model};
    isl_ast_node_foreach_descendant_top_down(tree, place_node, &reader);
    const Refusal *refusal = order_check(&reader.order, "which the generated loops would reverse");
    if (!model_refusal(model))
        model->refusal = refusal;
    return tree;
}

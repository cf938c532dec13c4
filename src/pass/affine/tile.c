/* tile: runs a nest block by block, so that what a block touches stays in cache.
 *
 *     for i: for j: S    ->    for i_tile: for j_tile: for i in the tile: for j in the tile: S
 *
 * Tiles are cut along a band: directions in which no dependence runs backward, skewed if need be,
 * as time steps over a stencil must be. Tiles then run in order, and the source's own order is
 * valid inside each. */
#include "model/contraction.h"
#include "model/needs.h"
#include "model/pairs.h"
#include "schedule/scheduler.h"

enum { SIZE, OUTER, POINTS, SEPARATE, WAVEFRONT, HEIGHT };
/* The order is relied on: it is that of the choices, and from POINTS_FIRST on a loop's position. */
enum { POINTS_SOURCE, POINTS_BEST, POINTS_FIRST, POINTS_SECOND };
enum { SEPARATE_NONE, SEPARATE_FULL, SEPARATE_FREE };

enum { SHORT_TRIP = 4 };

typedef struct {
    NestModel *model;
    const PassArgs *args;
    Scheduled scheduled;
    Order tiles; /* for each statement, the rows that choose its tile */
} Tiler;

/* The first of the deepest statements in a placement's band. */
static int lead_of(const Tiler *tiler, int placement)
{
    const Placement *placements = tiler->scheduled.order.placements.items;
    int lead = placement;
    for (int i = tiler->scheduled.order.placements.count - 1; i >= 0; i--)
        if (scheduler_shares_band(&tiler->scheduled, placement, i) &&
            placements[i].statement->depth >= placements[lead].statement->depth)
            lead = i;
    return lead;
}

/* The loop that a row of a band mainly follows, or NULL. */
static const ModelLoop *member_loop(const Tiler *tiler, int placement, int member)
{
    const Placement *lead = &tiler->scheduled.order.placements.items[lead_of(tiler, placement)];
    int loop = order_leading_loop(lead->statement,
                                  &lead->rows[tiler->scheduled.bands[placement].first + member]);
    return loop >= 0 ? lead->statement->loops[loop] : NULL;
}

static const char *member_name(const Tiler *tiler, int placement, int member)
{
    const ModelLoop *loop = member_loop(tiler, placement, member);
    return loop ? loop->counter->name : "step";
}

/* A loop over two colours or three components is not worth a size. */
static bool is_short(const ModelLoop *loop)
{
    int64_t least = 0, most = 0;
    g_autoptr(isl_set) values =
        loop ? isl_set_project_out_all_params(isl_set_copy(loop->domain)) : NULL;
    return loop && poly_integer(isl_set_dim_min_val(isl_set_copy(values), loop->depth), &least) &&
           poly_integer(isl_set_dim_max_val(isl_set_copy(values), loop->depth), &most) &&
           most - least < SHORT_TRIP;
}

/* Sizes go to the rows that are not short, and the last size repeats. */
static int64_t size_of(const Tiler *tiler, const PassValue *sizes, int placement, int member)
{
    int slot = 0;
    for (int i = 0; i < member; i++)
        slot += !is_short(member_loop(tiler, placement, i));
    return sizes->is_set && !is_short(member_loop(tiler, placement, member))
               ? sizes->integers[MIN(slot, sizes->count - 1)]
               : 0;
}

static void add_tile_rows(Tiler *tiler, int index, const PassValue *sizes, const char *suffix,
                          Placement *tile)
{
    NestModel *model = tiler->model;
    const Placement *banded = &tiler->scheduled.order.placements.items[index];
    const Band band = tiler->scheduled.bands[index];
    for (int member = 0; member < band.count; member++) {
        int64_t size = size_of(tiler, sizes, index, member);
        if (!size)
            continue;
        isl_pw_aff *start = poly_scale(
            poly_floor_divide(isl_pw_aff_copy(banded->rows[band.first + member].value), size),
            size);
        const char *name = arena_printf(model->site.unit->arena, "%s_%s",
                                        member_name(tiler, index, member), suffix);
        order_insert(tile, tile->depth, order_row(model, start, name, SHAPE_ONE_LOOP), 0);
    }
}

/* Runs the tiles diagonal by diagonal: those on one diagonal are independent. */
static void make_wavefront(Tiler *tiler, int index, Placement *tile)
{
    const int first = tiler->scheduled.bands[index].first;
    const PassValue *sizes = &tiler->args->values[tiler->args->values[OUTER].is_set ? OUTER : SIZE];
    const Row *band = &tiler->scheduled.order.placements.items[index].rows[first];
    g_autoptr(isl_pw_aff) wave = poly_constant(tile->part, 0);
    int members = 0;
    for (int member = 0; member < tiler->scheduled.bands[index].count && members < 2; member++) {
        const int64_t size = size_of(tiler, sizes, index, member);
        if (size)
            wave =
                isl_pw_aff_add(wave, poly_floor_divide(isl_pw_aff_copy(band[member].value), size));
        members += size > 0;
    }
    if (members < 2)
        return;
    tile->rows[first + 1] = tile->rows[first];
    tile->rows[first] = order_row(tiler->model, isl_pw_aff_copy(wave), "wave", SHAPE_ONE_LOOP);
}

static void cut_tiles(Tiler *tiler)
{
    tiler->tiles = order_copy(&tiler->scheduled.order);
    for (int i = 0; i < tiler->tiles.placements.count; i++) {
        Placement *tile = &tiler->tiles.placements.items[i];
        if (!tiler->scheduled.bands[i].count)
            continue;
        tile->depth = tiler->scheduled.bands[i].first;
        add_tile_rows(tiler, i, &tiler->args->values[OUTER], "block", tile);
        add_tile_rows(tiler, i, &tiler->args->values[SIZE], "tile", tile);
        if (tiler->args->values[WAVEFRONT].integers[0])
            make_wavefront(tiler, i, tile);
    }
}

static isl_map *same_tile(const Placement *a, const Placement *b)
{
    isl_map *same = poly_same(a->rows[0].value, b->rows[0].value);
    for (int i = 1; i < a->depth; i++)
        same = isl_map_intersect(same, poly_same(a->rows[i].value, b->rows[i].value));
    return same;
}

static isl_map *to_tile(const Placement *tile)
{
    isl_map *map = isl_map_from_domain(isl_set_universe(isl_set_get_space(tile->part)));
    for (int i = 0; i < tile->depth; i++)
        map = isl_map_flat_range_product(map,
                                         isl_map_from_pw_aff(isl_pw_aff_copy(tile->rows[i].value)));
    return map;
}

/* One statement's instances that share a tile with none of these points of another's space. */
static isl_set *away_from(const Placement *tile, const Placement *other, isl_set *points)
{
    isl_set *tiles = isl_set_coalesce(isl_set_apply(points, to_tile(other)));
    return isl_set_coalesce(isl_set_subtract(isl_set_copy(tile->part),
                                             isl_set_apply(tiles, isl_map_reverse(to_tile(tile)))));
}

/* The instances in tiles that the band's lead statement fills. */
static isl_set *in_full_tiles(const Tiler *tiler, int index)
{
    const int lead = lead_of(tiler, index);
    const Placement *tile = &tiler->tiles.placements.items[lead];
    const Band band = tiler->scheduled.bands[lead];
    const Row *rows = &tiler->scheduled.order.placements.items[lead].rows[band.first];
    isl_map *alike = isl_map_universe(isl_space_map_from_set(isl_set_get_space(tile->part)));
    for (int i = 0; i < band.count; i++)
        if (size_of(tiler, &tiler->args->values[SIZE], lead, i))
            alike = isl_map_intersect(alike, poly_same(rows[i].value, rows[i].value));
    isl_set *covered = isl_set_remove_divs(isl_set_apply(isl_set_copy(tile->part), alike));
    return away_from(&tiler->tiles.placements.items[index], tile, isl_set_complement(covered));
}

/* The pairs of instances that update the same element: a sum's own chain. */
static isl_map *same_target(const ModelStatement *statement)
{
    isl_map *same = NULL;
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        if (access->is_write && !access->array->is_hidden && !same)
            same = isl_map_apply_range(isl_map_copy(access->relation),
                                       isl_map_reverse(isl_map_copy(access->relation)));
    }
    return same ? same
                : isl_map_empty(isl_space_map_from_set(isl_set_get_space(statement->domain)));
}

/* The instances in tiles where the statement depends on nothing but its own sums. */
static isl_set *in_free_tiles(const Tiler *tiler, int index)
{
    NestModel *model = tiler->model;
    const Placement *tile = &tiler->tiles.placements.items[index];
    isl_set *waiting = isl_set_empty(isl_set_get_space(tile->part));
    for (int i = 0; i < tiler->tiles.placements.count; i++) {
        const Placement *other = &tiler->tiles.placements.items[i];
        if (!scheduler_shares_band(&tiler->scheduled, index, i))
            continue;
        isl_map *pairs = isl_map_copy(dependence_between(model, other->statement, tile->statement));
        if (i == index)
            pairs = isl_map_subtract(pairs, same_target(tile->statement));
        waiting =
            isl_set_union(waiting, isl_map_range(isl_map_intersect(pairs, same_tile(other, tile))));
    }
    return away_from(tile, tile, waiting);
}

static void add_points(const Tiler *tiler, int index, bool keeps_source, Placement *placement)
{
    const Band band = tiler->scheduled.bands[index];
    const int64_t points = tiler->args->values[POINTS].integers[0];
    Placement banded = tiler->scheduled.order.placements.items[index];
    if (points == POINTS_SOURCE && placement->depth == band.first) {
        /* With no tile loop around it, only the scheduler's key places this band among others. */
        order_append(placement, &banded, band.first);
        return;
    }
    if (keeps_source || points == POINTS_SOURCE) {
        const Placement source = order_source_placement(tiler->model, placement->statement);
        order_append(placement, &source, 0);
        return;
    }
    scheduler_sink_row(&banded, band,
                       points == POINTS_BEST ? scheduler_best_inner(&tiler->scheduled, index)
                                             : (int)points - POINTS_FIRST);
    banded.rows[band.first + band.count - 1].shape = SHAPE_SEPARATE;
    order_append(placement, &banded, band.first);
}

static bool is_contraction(const NestModel *model, const ModelStatement *statement)
{
    Contraction contraction;
    return !contraction_match(model, statement, &contraction);
}

static bool has_contraction(const NestModel *model)
{
    for (int i = 0; i < model->statements.count; i++)
        if (is_contraction(model, model->statements.items[i]))
            return true;
    return false;
}

static void add_placements(const Tiler *tiler, int index, Order *order)
{
    NestModel *model = tiler->model;
    Placement rest = tiler->tiles.placements.items[index];
    const int64_t separate = tiler->args->values[SEPARATE].integers[0];
    const int level = rest.depth, members = tiler->scheduled.bands[index].count;
    const bool wants_free = separate == SEPARATE_FREE && is_contraction(model, rest.statement);
    if (members && level && (separate == SEPARATE_FULL || wants_free)) {
        Placement apart = rest;
        apart.part = model_keep_set(model, wants_free ? in_free_tiles(tiler, index)
                                                      : in_full_tiles(tiler, index));
        rest.part = model_keep_set(model, isl_set_coalesce(isl_set_subtract(
                                              isl_set_copy(rest.part), isl_set_copy(apart.part))));
        add_points(tiler, index, wants_free, &apart);
        apart.keys[level] =
            wants_free ? index - MODEL_MAX_STATEMENTS : apart.keys[level] - INT32_MAX;
        VECTOR_PUSH(model->arena, &order->placements, apart);
    }
    if (members)
        add_points(tiler, index, false, &rest);
    VECTOR_PUSH(model->arena, &order->placements, rest);
}

/* The placement with the widest band. */
static int widest(const Scheduled *scheduled)
{
    int best = 0;
    for (int i = 1; i < scheduled->order.placements.count; i++)
        if (scheduled->bands[i].count > scheduled->bands[best].count)
            best = i;
    return best;
}

static Scheduled find_band(NestModel *model)
{
    const Scheduled kept = scheduler_keep(model);
    int deepest = 0;
    for (int i = 0; i < model->statements.count; i++)
        deepest = MAX(deepest, model->statements.items[i]->depth);
    if (kept.bands[0].count == deepest || deepest < 2)
        return kept;
    const Scheduled found = scheduler_run(model, FUSE_LEAST);
    return found.bands[widest(&found)].count > kept.bands[0].count ? found : kept;
}

static const char *describe(const Tiler *tiler, int index)
{
    GString *names = arena_string(tiler->model->arena), *sizes = arena_string(tiler->model->arena);
    for (int member = 0; member < tiler->scheduled.bands[index].count; member++) {
        int size = (int)size_of(tiler, &tiler->args->values[SIZE], index, member);
        if (size) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   member_name(tiler, index, member));
            g_string_append_printf(sizes, "%s%d", sizes->len ? " x " : "", size);
        }
    }
    return names->len ? arena_printf(tiler->model->arena, "%s by %s", names->str, sizes->str)
                      : NULL;
}

static Verdict refuse_band(NestModel *model)
{
    if (model->loops.count < 2)
        return pass_refuse(&model->site, model->site.stmt->span, "no-band",
                           "only one of these loops counts by a constant step between linear "
                           "bounds, and tiles need two");
    Order swapped = order_of_source(model);
    for (int i = 0; model_perfect_depth(model) > 1 && i < swapped.placements.count; i++)
        scheduler_sink_row(&swapped.placements.items[i], (Band){0, 2}, 0);
    const Refusal *refusal = order_check(&swapped, "and no skew lets tiles respect that");
    if (refusal)
        return (Verdict){.refusal = refusal};
    return pass_refuse(&model->site, model->site.stmt->span, "no-band",
                       "no two of these loops can be cut into tiles; if a scalar carries a "
                       "dependence across them, apply expand first");
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *unfit = order_refuse_depth(site, args->values[HEIGHT].integers[0]);
    if (unfit)
        return (Verdict){.refusal = unfit};
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    if (args->values[SEPARATE].integers[0] == SEPARATE_FREE && !has_contraction(model))
        return pass_refuse(site, site->stmt->span, "no-contraction",
                           "there is no sum over three loops to separate");
    needs_limit_sizes(model);
    Tiler tiler = {.model = model, .args = args, .scheduled = find_band(model)};
    const int lead = widest(&tiler.scheduled);
    if (model_refusal(model) || !tiler.scheduled.bands[lead].count)
        return refuse_band(model);
    const char *summary = describe(&tiler, lead);
    if (!summary)
        return pass_refuse(site, site->stmt->span, "not-applicable",
                           "every loop is short, or has the size 0");
    if (context->only_asks && args->values[SEPARATE].integers[0] == SEPARATE_NONE)
        return (Verdict){.refusal = scheduler_check(&tiler.scheduled)};
    cut_tiles(&tiler);
    Order order = {.model = model};
    for (int i = 0; i < model->statements.count && !model_refusal(model); i++)
        add_placements(&tiler, i, &order);
    return order_accept(&order, "which these tiles would reverse", "tiled %s", summary);
}

const Pass pass_tile = {
    .name = "tile",
    .summary = "run a nest in blocks that fit the cache, skewing it first if need be",
    .reach = REACH_OUTERMOST,
    .parameters =
        {{"size", ARGUMENT_INTEGERS, "32", 0, 65536, NULL,
          "a size for each loop, outermost first; the last repeats, and 0 leaves a loop whole"},
         {"outer", ARGUMENT_INTEGERS, NULL, 0, 1048576, NULL,
          "sizes of a second, larger level of tiles"},
         {"points", ARGUMENT_CHOICE, "source", 0, 0, "source|best|first|second",
          "inside a tile: the source's order, or which tiled loop runs innermost"},
         {"separate", ARGUMENT_CHOICE, "none", 0, 0, "none|full|free",
          "which tiles get loops of their own: full ones, or those in which a sum depends only on "
          "itself"},
         {"wavefront", ARGUMENT_SWITCH, "false", 0, 0, NULL,
          "run tiles by diagonals, so that the second loop can be parallel"},
         ORDER_HEIGHT},
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        a[i][j] = b[j][i];",
    .after = "for (i_tile = 0; i_tile < n; i_tile += 32)\n    for (j_tile = 0; j_tile < n; j_tile "
             "+= 32)\n        for (i = i_tile; i < min(n, i_tile + 32); i++)\n            for (j = "
             "j_tile; j < min(n, j_tile + 32); j++)\n                a[i][j] = b[j][i];",
    .takes_any_loop = true,
    .propose = propose,
};

/* The data that a nest reads and writes. */
#include "model/footprint.h"

#include "effects/liveness.h"
#include "il/build.h"
#include "model/needs.h"

static const Refusal *find_unbounded(const NestModel *model, bool with_reads)
{
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (!access->is_exact && access->array->declared_depth < 0 &&
            (with_reads || access->array->is_written))
            return refusal_new(model->site.unit->arena, access->stmt->span, "not-affine",
                               "which elements of '%s' the nest touches depends on its data",
                               model_array_name(model, access->array));
    }
    return NULL;
}

static Piece piece_of(NestModel *model, const Array *array)
{
    const Expr **first = needs_corner(model, array, false),
               **last = needs_corner(model, array, true);
    Piece piece = {.base = array->base,
                   .is_written = array->is_written,
                   .is_table = array->is_table,
                   .first = model_element(model, array, first),
                   .last = model_element(model, array, last)};
    if (array->is_table) {
        piece.first = piece.first->operands.items[0];
        piece.last = piece.last->operands.items[0];
        piece.row_first = first[1];
        piece.row_last = last[1];
    } else if (expr_equal(piece.first, piece.last) && piece.first->kind != EXPR_ELEMENT) {
        piece.base = piece.last = piece.first;
    }
    /* A temporary's last value is no result, and a rewrite need not leave it. */
    const Symbol *scalar =
        array->is_pointee || array->steps.count ? NULL : expr_variable(array->base);
    if (scalar && piece.is_written)
        piece.is_written = liveness_after(&model->site, scalar);
    return piece;
}

static bool is_table_index(const NestModel *model, const Array *array)
{
    for (int i = 0; i < model->arrays.count; i++)
        if (model->arrays.items[i]->is_table && !array->is_table && array->rank == 1 &&
            expr_equal(model->arrays.items[i]->base, array->base))
            return true;
    return false;
}

static void add_pieces(NestModel *model, Footprint *footprint, bool wants_scalars, bool with_reads)
{
    for (int i = 0; i < model->arrays.count; i++) {
        const Array *array = model->arrays.items[i];
        if (array->declared_depth < 0 && (array->steps.count == 0) == wants_scalars &&
            (with_reads || array->is_written) && !is_table_index(model, array)) {
            Piece piece = piece_of(model, array);
            VECTOR_PUSH(model->site.unit->arena, &footprint->pieces, piece);
        }
    }
}

static Footprint find_footprint(Analysis *analysis, const Site *site, bool with_reads)
{
    g_autoptr(NestModel) model = model_build(analysis, site, MODEL_AS_WRITTEN);
    Footprint footprint = {.refusal =
                               model->refusal ? model->refusal : find_unbounded(model, with_reads)};
    if (footprint.refusal)
        return footprint;
    needs_limit_sizes(model);
    for (int i = 0; i < model->arrays.count; i++)
        if (with_reads || model->arrays.items[i]->is_written)
            needs_touch(model, model->arrays.items[i]);
    footprint.conditions = needs_size_conditions(model);
    add_pieces(model, &footprint, true, with_reads);
    add_pieces(model, &footprint, false, with_reads);
    for (int i = 0; i < model->sizes.count; i++)
        if (model->sizes.items[i]->is_used && !model->sizes.items[i]->is_counter)
            VECTOR_PUSH(site->unit->arena, &footprint.sizes, model->sizes.items[i]->expr);
    return model_refusal(model) ? (Footprint){.refusal = model->refusal} : footprint;
}

Footprint footprint_of(Analysis *analysis, const Site *site)
{
    return find_footprint(analysis, site, true);
}

Footprint footprint_of_writes(Analysis *analysis, const Site *site)
{
    return find_footprint(analysis, site, false);
}

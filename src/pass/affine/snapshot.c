/* snapshot: reads the old values of a matrix that a nest overwrites from a copy made before it.
 *
 *     for i: for k > i: b[i] += a[k][i] * b[k]   ->   old = b;  for i: for k > i: ... * old[k]
 *
 * Legal for a read that no store of the nest to the same element comes before. That removes the
 * anti-dependence on that read, so the loops can be reordered freely. */
#include "model/needs.h"
#include "model/pairs.h"
#include "schedule/copies.h"

/* Whether some store touches the read's element, and all that do run at later instances. */
static bool reads_before_stores(const NestModel *model, const Access *read)
{
    bool is_met = false;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *store = model->accesses.items[i];
        if (store->array != read->array || !store->is_write)
            continue;
        is_met |= !poly_map_is_empty(dependence_conflicts(model, read, store));
        if (!poly_map_is_empty(dependence_reaching(model, store, read)))
            return false;
    }
    return is_met;
}

static AccessList find_old_reads(NestModel *model, const Array *array, int depth)
{
    AccessList reads = {0};
    for (int i = 0; array->is_written && i < model->accesses.count; i++) {
        Access *access = model->accesses.items[i];
        if (access->array == array && !access->is_write && copies_can_redirect(model, access) &&
            access->statement->depth == depth && reads_before_stores(model, access))
            VECTOR_PUSH(model->arena, &reads, access);
    }
    return reads;
}

/* A compound assignment reads and writes through one expression, which must stay where it is. */
static bool is_stored_through(const NestModel *model, const AccessList *reads)
{
    for (int i = 0; i < reads->count; i++)
        for (int k = 0; k < model->accesses.count; k++)
            if (model->accesses.items[k]->is_write &&
                model->accesses.items[k]->expr == reads->items[i]->expr)
                return true;
    return false;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_AS_WRITTEN);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    for (int i = 0; i < model->arrays.count; i++) {
        Copy copy = {.array = model->arrays.items[i], .suffix = "old"};
        copy.accesses = find_old_reads(model, copy.array, MAX(2, stmt_loop_depth(site->stmt)));
        if (copy.accesses.count && !is_stored_through(model, &copy.accesses) &&
            copies_can_take(model, &copy))
            return copies_propose(model, &copy, 1,
                                  arena_printf(site->unit->arena,
                                               "read the old values of %s from a copy",
                                               model_array_name(model, copy.array)));
    }
    if (model_refusal(model))
        return (Verdict){.refusal = model->refusal};
    return pass_refuse(site, site->stmt->span, "no-old-values",
                       "no matrix in the innermost loops is read only before it is overwritten");
}

const Pass pass_snapshot = {
    .name = "snapshot",
    .summary = "read the old values of a matrix that is overwritten from a copy",
    .reach = REACH_OUTERMOST,
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n"
              "        for (k = i + 1; k < n; k++)\n            b[i][j] += a[k][i] * b[k][j];",
    .after = "/* b_old[k][j] = b[k][j], or the original if there is no memory for it */\n"
             "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n"
             "        for (k = i + 1; k < n; k++)\n            b[i][j] += a[k][i] * b_old[k][j];",
    .takes_any_loop = true,
    .propose = propose,
};

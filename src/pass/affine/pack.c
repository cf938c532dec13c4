/* pack: copies what a nest reads of a matrix into a contiguous buffer, laid out the way the
 * innermost loop walks it.
 *
 *     for i: for j: for k: s += b[k][j]
 *         ->    t[j][k] = b[k][j];  for i: for j: for k: s += t[j][k]
 *
 * The copy takes only elements inside the matrix, and wherever the nest writes the matrix it writes
 * the copy too, so the two always agree. Inside a tile it packs that tile's part. */
#include "model/needs.h"
#include "model/stride.h"
#include "schedule/copies.h"

enum { VARIABLE };

static bool is_across(const Access *access)
{
    return access->statement->depth &&
           stride_of(access, access->statement->depth - 1) == STRIDE_FAR;
}

/* Whether the access can be redirected or mirrored by itself. */
static bool is_plain(const NestModel *model, const Access *access)
{
    return copies_can_redirect(model, access) &&
           (!access->is_write ||
            (access->stmt->kind == STMT_ASSIGN &&
             expr_strip(access->stmt->as.assign.target) == access->expr && !is_across(access)));
}

/* Unless it is named, a matrix must be read with a long stride three loops deep, and not written
 * that deep. */
static bool is_worth_packing(const NestModel *model, const Array *array, bool is_named,
                             int *transposes)
{
    if (array->rank != 2)
        return false;
    int across_depth = 0, write_depth = 0;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (access->array != array)
            continue;
        if (!is_plain(model, access))
            return false;
        int *depth = access->is_write ? &write_depth : &across_depth;
        if (access->is_write || is_across(access))
            *depth = MAX(*depth, access->statement->depth);
    }
    *transposes = across_depth > 0;
    return across_depth > MAX(2, write_depth) || (is_named && (!array->is_written || *transposes));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_AS_WRITTEN);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    const PassValue *wanted = &args->values[VARIABLE];
    for (int i = 0; i < model->arrays.count; i++) {
        Copy copy = {.array = model->arrays.items[i], .suffix = "packed"};
        const char *name = model_array_name(model, copy.array);
        if ((wanted->is_set && g_ascii_strcasecmp(name, wanted->text) != 0) ||
            !is_worth_packing(model, copy.array, wanted->is_set, &copy.rotation))
            continue;
        /* A matrix that is written stays in use, for all but the reads across it. */
        for (int k = 0; k < model->accesses.count; k++) {
            Access *access = model->accesses.items[k];
            if (access->array == copy.array &&
                (access->is_write || is_across(access) || !copy.array->is_written))
                VECTOR_PUSH(model->arena, &copy.accesses, access);
        }
        if (copies_can_take(model, &copy))
            return copies_propose(model, &copy, 1,
                                  arena_printf(site->unit->arena, "packed %s%s", name,
                                               copy.rotation ? ", transposed" : ""));
    }
    return pass_refuse(site, site->stmt->span, "nothing-to-pack",
                       "no matrix here is read repeatedly with a long stride");
}

const Pass pass_pack = {
    .name = "pack",
    .summary = "copy a matrix that is read with a long stride into a contiguous buffer",
    .reach = REACH_OUTERMOST,
    .parameters = {{"variable", ARGUMENT_TEXT, NULL, 0, 0, NULL,
                    "which; by default the first that is read with a long stride more than once"}},
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        for (k = 0; k < n; "
              "k++)\n            c[i][j] += a[i][k] * b[k][j];",
    .after = "/* b_packed[j][k] = b[k][j], or the original if there is no memory for it */\nfor (i "
             "= 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        for (k = 0; k < n; k++)\n     "
             "       c[i][j] += a[i][k] * b_packed[j][k];",
    .takes_any_loop = true,
    .propose = propose,
};

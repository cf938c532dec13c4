/* Copies a statement's slices into variables first, so that the blocks of instructions that they
 * kept apart can merge.
 *
 * The statement has no effects and its variables are arrays, so the order of evaluation cannot
 * show. An `end` belongs to its own slice, and moves with it. */
#include "matlab/engine/chain.h"
#include "matlab/rewrite/slices.h"

enum { MODEL };

typedef struct {
    Checks checks;
    EngineModel model;
    StmtList before;
} Repacking;

static const Expr *take_out(const Expr *expr, void *context)
{
    Repacking *repacking = context;
    SliceKind kind = chain_slice_kind(&repacking->checks.known, expr);
    if (kind == SLICE_KINDS || !repacking->model.copies[kind])
        return NULL;
    return slices_keep(&repacking->checks, expr, &repacking->before);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    const Expr *value = slices_plain_value(site);
    if (!value || value->operands.count == 0)
        return slices_pass_over(site);
    Repacking repacking = {.checks = checks_new(site)};
    Checks *checks = &repacking.checks;
    const char *problem =
        engine_model_load(checks->arena, args->values[MODEL].text, &repacking.model);
    if (problem)
        return pass_refuse(site, site->routine->span, "no-model", "%s", problem);
    const Expr *packed = slices_map(checks->arena, value, take_out, &repacking);
    if (packed == value)
        return slices_pass_over(site);
    int before = chain_predict(&repacking.model, &checks->known, value).blocks;
    int after = chain_predict(&repacking.model, &checks->known, packed).blocks;
    if (after >= before)
        return pass_refuse(site, NOWHERE, "no-gain",
                           "no slice keeps two blocks apart here, by the model %s",
                           repacking.model.name);
    checks_require_arrays(checks, value);
    return slices_accept(checks, repacking.before, packed,
                         arena_printf(checks->arena,
                                      "copied slices first, so that %d blocks become %d", before,
                                      after));
}

const Pass pass_repack = {
    .name = "repack",
    .summary = "copy MATLAB's slices first, where that lets the engine combine more operations",
    .reach = REACH_STATEMENT,
    .parameters =
        {[MODEL] = {"model", ARGUMENT_TEXT, "matlab-r2018b",
                    .help =
                        "the engine's model: a name, or a file from `whet explain --calibrate`"}},
    .before = "R = B(1:n) + C(1:n) + A(1:n);",
    .after = "B_part = B(1:n);\nC_part = C(1:n);\nA_part = A(1:n);\nR = B_part + C_part + A_part;",
    .takes_arrays_that_grow = true,
    .propose = propose,
};

/* pack: copies what a nest reads of a matrix into a contiguous buffer, laid out the way the
 * innermost loop walks it.
 *
 *     for i: for j: for k: s += b[k][j]    ->    t[j][k] = b[k][j];  for i: for j: for k: s +=
 * t[j][k]
 *
 * The copy takes only elements inside the matrix, and wherever the nest writes the matrix it writes
 * the copy too, so the two always agree. Inside a tile it packs that tile's part. */
#include "analysis/linear.h"
#include "analysis/needs.h"
#include "analysis/render.h"
#include "analysis/stride.h"
#include "il/build.h"
#include "pass/pass.h"

enum { VARIABLE };

/* An extent that is bounded by less than this is a tile's, and the buffer takes the bound. */
enum { LARGEST_TILE = 1024 };

typedef struct {
    NestModel *model;
    const Array *array;
    const Symbol *buffer;
    bool transposes;
    const Expr *origins[2];
    const Stmt *stmt; /* the one being redirected */
} Packing;

static const Expr *slot(const Packing *packing, const Expr *const *subscripts)
{
    const Unit *unit = packing->model->site.unit;
    const Expr *indices[2];
    for (int i = 0; i < 2; i++) {
        const Expr *index = subscripts[i]->type->is_unsigned
                                ? build_convert(unit->arena, &type_long, subscripts[i])
                                : subscripts[i];
        indices[packing->transposes ? 1 - i : i] =
            linear_tidy(unit->arena, build_difference(unit->arena, index, packing->origins[i]));
    }
    return build_element(unit, build_variable(unit->arena, packing->buffer), indices, 2);
}

/* One subscript of an access, also where the source has flattened it: the counters are made sizes,
 * so that it can be rendered as a function of those. */
static const Expr *subscript_of(NestModel *model, const Access *access, int dimension)
{
    isl_map *relation = isl_map_copy(access->relation);
    for (int i = 0; i < access->statement->depth; i++) {
        const ModelLoop *loop = access->statement->loops[i];
        const Size *counter =
            model_size(model, build_variable(model->site.unit->arena, loop->counter));
        isl_pw_aff *value = poly_dimension(access->statement->domain, i);
        relation = isl_map_intersect_domain(
            relation, isl_pw_aff_eq_set(value, model_size_on(counter, access->statement->domain)));
    }
    isl_set *element = isl_map_range(relation);
    g_autoptr(isl_set) reached = isl_set_params(isl_set_copy(element));
    return render_value(model, isl_set_dim_max(element, dimension), reached);
}

static const Expr *slot_of(const Packing *packing, const Access *access)
{
    const Expr *subscripts[2];
    for (int dimension = 0; dimension < 2; dimension++)
        subscripts[dimension] = subscript_of(packing->model, access, dimension);
    return slot(packing, subscripts);
}

static bool is_across(const Access *access)
{
    return access->statement->depth &&
           stride_of(access, access->statement->depth - 1) == STRIDE_FAR;
}

/* A matrix that is written stays in use, for all but the reads across it. */
static bool is_redirected(const Access *access)
{
    return !access->array->is_written || (!access->is_write && is_across(access));
}

static const Expr *redirect(const Expr *expr, void *context)
{
    const Packing *packing = context;
    const NestModel *model = packing->model;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (access->array == packing->array && access->expr == expr &&
            access->stmt == packing->stmt && is_redirected(access))
            return slot_of(packing, access);
    }
    return NULL;
}

/* Statements may share nodes, as unrolled copies do, so each is redirected by its own accesses. */
static const Stmt *redirect_stmt(const Stmt *stmt, void *context)
{
    Packing *packing = context;
    Arena *arena = packing->model->site.unit->arena;
    const Stmt *result = stmt;
    packing->stmt = stmt;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        result = stmt_with_expr(arena, result, i,
                                expr_map(arena, stmt_expr(stmt, i), redirect, packing));
    for (int i = 0; i < stmt_child_count(stmt); i++)
        result = stmt_with_child(arena, result, i, redirect_stmt(stmt_child(stmt, i), packing));
    for (int i = 0; i < packing->model->accesses.count; i++) {
        const Access *access = packing->model->accesses.items[i];
        if (access->array == packing->array && access->stmt == stmt && access->is_write)
            return build_sequence(
                arena,
                (const Stmt *[]){result,
                                 build_assign(arena, slot_of(packing, access), access->expr)},
                2);
    }
    return result;
}

/* Whether the access can be redirected or mirrored by itself. */
static bool is_plain(const NestModel *model, const Access *access)
{
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *other = model->accesses.items[i];
        if (other->expr == access->expr && other->stmt == access->stmt &&
            other->statement != access->statement)
            return false;
    }
    if (!access->statement || !access->is_exact || !access->expr || access->stmt->kind == STMT_LOOP)
        return false;
    return !access->is_write ||
           (access->stmt->kind == STMT_ASSIGN &&
            expr_strip(access->stmt->as.assign.target) == access->expr && !is_across(access));
}

/* Whether the box around the touched elements is known to lie inside the matrix. */
static bool has_safe_box(const NestModel *model, const Array *array)
{
    g_autoptr(isl_set) touched = model_touched(model, array);
    g_autoptr(isl_set) certain = isl_set_empty(isl_set_get_space(touched));
    for (int i = 0; i < model->accesses.count; i++)
        if (model->accesses.items[i]->array == array && model->accesses.items[i]->is_certain)
            certain = isl_set_union(
                certain, isl_map_range(isl_map_copy(model->accesses.items[i]->relation)));
    const bool has_whole_rows = !array->strides.count && !array->is_table &&
                                array->steps.count == 1 && !model->site.unit->rules.rows_may_spill;
    return poly_is_subset(touched, certain) &&
           (has_whole_rows || isl_set_is_box(touched) == isl_bool_true);
}

/* Unless it is named, a matrix must be read across its layout three loops deep, and not written
 * that deep. */
static bool is_worth_packing(const NestModel *model, const Array *array, bool is_named,
                             bool *transposes)
{
    if (array->rank != 2 || array->declared_depth >= 0 || !type_is_arithmetic(array->type))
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
    const bool pays =
        across_depth > MAX(2, write_depth) || (is_named && (!array->is_written || *transposes));
    return pays && has_safe_box(model, array);
}

/* Makes the buffer, and returns the loops that fill it. */
static const Stmt *fill(Packing *packing)
{
    NestModel *model = packing->model;
    Arena *arena = model->site.unit->arena;
    g_autoptr(isl_set) touched = model_touched(model, packing->array);
    const Expr **first = needs_corner(model, packing->array, false),
               **last = needs_corner(model, packing->array, true);
    const Expr *extents[2], *subscripts[2];
    for (int i = 0; i < 2; i++) {
        isl_pw_aff *span =
            isl_pw_aff_sub(poly_extreme(isl_set_copy(touched), poly_dimension(touched, i), true),
                           poly_extreme(isl_set_copy(touched), poly_dimension(touched, i), false));
        int64_t longest = 0;
        const bool is_bounded = poly_integer(isl_pw_aff_max_val(isl_pw_aff_copy(span)), &longest) &&
                                longest < LARGEST_TILE;
        const Expr *extent =
            linear_tidy(arena, render_value(model, poly_offset(span, 1), model->context));
        extents[packing->transposes ? 1 - i : i] =
            is_bounded ? build_integer(arena, longest + 1) : extent;
        packing->origins[i] = first[i];
        subscripts[i] = build_variable(
            arena, symbol_fresh(arena, i ? "column" : "row", render_begin(model).type));
    }
    const Symbol *root = expr_root(packing->array->base);
    packing->buffer =
        build_array(model->site.unit, arena_printf(arena, "%s_packed", root ? root->name : "array"),
                    packing->array->type, extents, 2);
    const Stmt *copy = build_assign(arena, slot(packing, subscripts),
                                    model_element(model, packing->array, subscripts));
    for (int i = 1; i >= 0; i--)
        copy = build_loop(arena, subscripts[i]->as.symbol, first[i],
                          linear_tidy(arena, build_offset(arena, last[i], 1)),
                          build_integer(arena, 1), copy);
    return copy;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Arena *arena = site->unit->arena;
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_AS_WRITTEN);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    const PassValue *wanted = &args->values[VARIABLE];
    for (int i = 0; i < model->arrays.count; i++) {
        Packing packing = {.model = model, .array = model->arrays.items[i]};
        const char *name = model_array_name(model, packing.array);
        if ((wanted->is_set && g_ascii_strcasecmp(name, wanted->text) != 0) ||
            !is_worth_packing(model, packing.array, wanted->is_set, &packing.transposes))
            continue;
        needs_assume(model, isl_set_params(model_touched(model, packing.array)));
        const Stmt *copy = fill(&packing);
        Guard needs = needs_guard(model);
        const Stmt *nest = redirect_stmt(site->stmt, &packing);
        Verdict verdict =
            pass_accept(site, build_sequence(arena, (const Stmt *[]){copy, nest}, 2), "packed %s%s",
                        name, packing.transposes ? ", transposed" : "");
        verdict.needs = needs;
        VECTOR_PUSH(arena, &verdict.needs.buffers, packing.buffer);
        return model_refusal(model) ? (Verdict){.refusal = model->refusal} : verdict;
    }
    return pass_refuse(site, site->stmt->span, "nothing-to-pack",
                       "no matrix here is read again and again across its layout");
}

const Pass pass_pack = {
    .name = "pack",
    .summary = "copy a matrix that is read across its layout into a contiguous buffer",
    .reach = REACH_OUTERMOST,
    .parameters = {{"variable", ARGUMENT_TEXT, NULL, 0, 0, NULL,
                    "which; by default the first that is read across its layout more than once"}},
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        for (k = 0; k < n; "
              "k++)\n            c[i][j] += a[i][k] * b[k][j];",
    .after = "/* b_packed[j][k] = b[k][j], or the original if there is no memory for it */\nfor (i "
             "= 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        for (k = 0; k < n; k++)\n     "
             "       c[i][j] += a[i][k] * b_packed[j][k];",
    .takes_any_loop = true,
    .propose = propose,
};

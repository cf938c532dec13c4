/* Reads the members that say where an array is, and how long, once before the nest.
 *
 *     for (k = 0; k < v.size(); k++)          size_t v_size = v.size();
 *         v[k] += by;                   ->    uint8_t *v_data = v.data();
 *                                             for (k = 0; k < v_size; k++) v_data[k] += by;
 *
 * A compiler must assume that storing a byte or an integer changes such a member, so it loads the
 * member again in every iteration and uses no vectors. The affine model takes as a size or as the
 * base of an array only what the nest leaves alone, and its run-time checks confirm that. */
#include "model/needs.h"
#include "rewrite/rewrite.h"

#include <string.h>

typedef struct {
    const NestModel *model;
    const Stmt *nest;
    StmtList items;
    const char *names;
} Localizing;

/* Whether a compiler must fear that the nest's stores change a value of this type. */
static bool seems_to_change(const NestModel *model, const Type *type)
{
    for (int i = 0; i < model->arrays.count; i++) {
        const Array *array = model->arrays.items[i];
        const bool is_integer = array->type->kind == TYPE_INTEGER;
        if (array->is_written && array->is_pointee &&
            (!model->site.unit->rules.strict_aliasing || (is_integer && array->type->size == 1) ||
             (is_integer && type->kind == TYPE_INTEGER && array->type->size == type->size)))
            return true;
    }
    return false;
}

/* An object is there if the outermost loop is bounded by one of its members. */
static bool can_read_early(const Site *site, const Expr *member)
{
    const Expr *limit = expr_strip(site->stmt->as.loop.limit);
    return can_speculate(site->unit, member) ||
           (limit->kind == EXPR_MEMBER &&
            expr_equal(limit->operands.items[0], member->operands.items[0]));
}

static const char *name_for(Arena *arena, const Expr *member)
{
    const Symbol *object = expr_variable(member->operands.items[0]);
    const char *name = member->as.member.name;
    name = arena_strndup(arena, name, strcspn(name, ".("));
    return object ? arena_printf(arena, "%s_%s", object->name, name) : name;
}

static void localize(Localizing *localizing, const Expr *member)
{
    const Site *site = &localizing->model->site;
    Arena *arena = site->unit->arena;
    member = expr_strip(member);
    const Type *type = member->type;
    const bool is_plain = type->kind == TYPE_INTEGER ||
                          (type->kind == TYPE_POINTER && type_is_arithmetic(type->element));
    if (member->kind != EXPR_MEMBER || !is_plain || !seems_to_change(localizing->model, type) ||
        rewrite_uses_local(site->stmt, member) || !can_read_early(site, member) ||
        !rewrite_count(localizing->nest, member))
        return;
    const Symbol *local = symbol_fresh(arena, name_for(arena, member), type);
    VECTOR_PUSH(arena, &localizing->items, build_declare(arena, local, member));
    localizing->nest =
        rewrite_replace_equal(arena, localizing->nest, member, build_variable(arena, local));
    localizing->names = rewrite_list(arena, localizing->names, expr_describe(arena, member));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const Refusal *obstacle = rewrite_obstacle(site->unit, site->stmt);
    if (obstacle)
        return (Verdict){.refusal = obstacle};
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    Localizing localizing = {.model = model, .nest = site->stmt};
    for (int i = 0; i < model->arrays.count && site->unit->rules.has_pointers; i++)
        if (model->arrays.items[i]->is_pointee && !model->arrays.items[i]->is_table)
            localize(&localizing, model->arrays.items[i]->base);
    for (int i = 0; i < model->sizes.count && site->unit->rules.has_pointers; i++)
        if (model->sizes.items[i]->is_used)
            localize(&localizing, model->sizes.items[i]->expr);
    if (!localizing.names)
        return rewrite_nothing_to_do(site, "reads no member that its stores seem to change");
    const Guard needs = needs_guard(model);
    if (model_refusal(model))
        return (Verdict){.refusal = model->refusal};
    VECTOR_PUSH(arena, &localizing.items, localizing.nest);
    Verdict verdict = pass_accept(site, rewrite_block(arena, &localizing.items), "read %s once",
                                  localizing.names);
    verdict.needs = needs;
    return verdict;
}

const Pass pass_localize = {
    .name = "localize",
    .summary = "copy the members that hold an array's address and size to local variables",
    .reach = REACH_OUTERMOST,
    .before = "for (k = 0; k < s->size; k++)\n    s->bytes[k] += 1;",
    .after =
        "if (/* the bytes are not in *s */) {\n    char *s_bytes = s->bytes;\n"
        "    int s_size = s->size;\n    for (k = 0; k < s_size; k++)\n        s_bytes[k] += 1;\n}",
    .propose = propose,
};

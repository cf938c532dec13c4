/* Turns an array of records into an array for each field, for as long as a nest runs.
 *
 *     for t: for i: p[i].x += p[i].v     ->    p_x[i] = p[i].x; p_v[i] = p[i].v;
 *                                              for t: for i: p_x[i] += p_v[i];
 *                                              p[i].x = p_x[i];
 *
 * The nest then walks memory in steps of one number, which vectors can load. Every access to a
 * field goes to its copy, the model's checks keep all other accesses away from it, and no code can
 * leave the nest early. A copy holds only elements that the nest is sure to touch. */
#include "il/record.h"
#include "model/needs.h"
#include "rewrite/rewrite.h"
#include "schedule/copies.h"

#include <string.h>

enum { SHARE };

typedef VECTOR(Copy) Copies;

/* The step that picks a field of an element, or -1. */
static int field_step(const Array *array)
{
    for (int i = 1; i < array->steps.count && !array->is_table; i++)
        if (array->steps.items[i].member && !array->steps.items[i - 1].member)
            return i;
    return -1;
}

/* Whether a loop repeats one inside it that walks the array. */
static bool is_repeated(const Access *access, int record_rank)
{
    unsigned walks = 0, varies = 0;
    for (int i = 0; i < access->array->rank; i++) {
        varies |= access->varies[i];
        walks |= i < record_rank ? access->varies[i] : 0;
    }
    return !(varies & 1) && walks != 0;
}

/* The copy for an array of the model, without accesses if it cannot or need not have one. */
static Copy copy_for(const NestModel *model, const Array *array)
{
    Arena *arena = model->site.unit->arena;
    Copy copy = {.array = array, .replaces = true};
    const int first = field_step(array);
    if (first < 0 || strchr(array->shape, '|'))
        return copy;
    for (int i = first; i < array->steps.count; i++) {
        const PathStep *step = &array->steps.items[i];
        copy.rotation += step->subscripts;
        if (step->member)
            copy.suffix = copy.suffix ? arena_printf(arena, "%s_%s", copy.suffix,
                                                     step->member->as.member.name)
                                      : step->member->as.member.name;
    }
    AccessList accesses = {0};
    bool pays = false;
    for (int i = 0; i < model->accesses.count; i++) {
        Access *access = model->accesses.items[i];
        if (access->array != array)
            continue;
        if (!copies_can_redirect(model, access) || access->may_spill ||
            !type_is_arithmetic(access->expr->type))
            return copy;
        pays |= is_repeated(access, array->rank - copy.rotation);
        VECTOR_PUSH(model->arena, &accesses, access);
    }
    copy.accesses = accesses;
    if (!pays || strpbrk(copy.suffix, "(.") || !copies_can_take(model, &copy))
        copy.accesses.count = 0;
    return copy;
}

/* Whether the nest also reaches the field as a part of something larger. */
static bool is_reached_whole(const NestModel *model, const Array *field)
{
    for (int i = 0; i < model->arrays.count; i++) {
        const Array *other = model->arrays.items[i];
        if (other != field && other->is_pointee == field->is_pointee &&
            expr_equal(other->base, field->base) && g_str_has_prefix(field->shape, other->shape))
            return true;
    }
    return false;
}

/* Without padding, where the reader does not know its size. */
static double size_of(const Type *type)
{
    double bytes = type->size;
    int64_t extent = 0;
    if (type->kind == TYPE_ARRAY && type->element)
        bytes = size_of(type->element);
    for (int i = 0; i < type->rank; i++)
        bytes *=
            type->dimensions[i].extent && expr_current_value(type->dimensions[i].extent, &extent)
                ? (double)extent
                : 0;
    for (int i = 0; !type->size && type->record && i < type->record->fields.count; i++)
        bytes += size_of(type->record->fields.items[i].type);
    return bytes;
}

/* How many hundredths of its array's size a copy takes; 0 for one as small as a tile. */
static double share_of(const NestModel *model, const Copy *copy)
{
    enum { MOST_SMALL = 1 << 16 };
    const Array *array = copy->array;
    const Type *record = array->steps.items[field_step(array)].member->operands.items[0]->type;
    double bytes = array->type->size, records = 1;
    for (int i = 0; i < array->rank; i++)
        *(i < array->rank - copy->rotation ? &records : &bytes) *=
            (double)copies_bound(model, copy, i);
    if (records * bytes > 0 && records * bytes <= MOST_SMALL)
        return 0;
    record = record->element ? record->element : record;
    return bytes > 0 && size_of(record) > 0 ? 100 * bytes / size_of(record) : 100;
}

static const Array *find_too_large(const NestModel *model, const Copies *copies, int64_t most)
{
    double *shares = ARENA_ARRAY(model->arena, double, copies->count);
    for (int i = 0; i < copies->count; i++) {
        const Array *array = copies->items[i].array;
        double total = shares[i] = share_of(model, &copies->items[i]);
        for (int k = 0; k < i; k++)
            total += expr_equal(copies->items[k].array->base, array->base) ? shares[k] : 0;
        if (MIN(total, 100) > (double)most + 1e-6)
            return array;
    }
    return NULL;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Arena *arena = site->unit->arena;
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_AS_WRITTEN);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    Copies copies = {0};
    const char *names = NULL;
    for (int i = 0; i < model->arrays.count; i++) {
        const Copy copy = copy_for(model, model->arrays.items[i]);
        if (copy.accesses.count && !is_reached_whole(model, copy.array)) {
            VECTOR_PUSH(model->arena, &copies, copy);
            names = rewrite_list(arena, names, copy.suffix);
        }
    }
    if (model_refusal(model))
        return (Verdict){.refusal = model->refusal};
    if (!names)
        return rewrite_nothing_to_do(site, "does not repeat a walk over the fields of an array");
    const int64_t most = args->values[SHARE].integers[0];
    const Array *large = find_too_large(model, &copies, most);
    if (large)
        return pass_refuse(site, site->stmt->span, "memory",
                           "copies of the fields of '%s' would take over %d%% of its size; tile "
                           "the nest first, or allow more with share=",
                           expr_describe(arena, large->base), (int)most);
    return copies_propose(
        model, copies.items, copies.count,
        find_too_large(model, &copies, 0)
            ? arena_printf(arena, "kept %s in arrays of their own, with up to %d%% more memory",
                           names, (int)most)
            : arena_printf(arena, "kept %s in arrays of their own, of at most 64 KB each", names));
}

const Pass pass_split_fields = {
    .name = "split-fields",
    .summary = "keep the fields of an array of records in arrays of their own while a nest runs",
    .reach = REACH_OUTERMOST,
    .parameters =
        {{"share", ARGUMENT_INTEGER, "50", 0, 100, NULL,
          "the most extra memory, in percent of each array; copies of up to 64 KB are free"}},
    .before = "for (t = 0; t < steps; t++)\n    for (i = 0; i < n; i++)\n        p[i].x += p[i].v;",
    .after = "/* p_x[i] = p[i].x, p_v[i] = p[i].v; or the original, without memory for them */\n"
             "for (t = 0; t < steps; t++)\n    for (i = 0; i < n; i++)\n        p_x[i] += p_v[i];\n"
             "/* p[i].x = p_x[i] */",
    .propose = propose,
};

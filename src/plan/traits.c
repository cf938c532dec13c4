/* A nest's traits, from its tree and its model. */
#include "plan/traits.h"

#include "base/diag.h"
#include "lang/import.h"
#include "model/dependence.h"
#include "model/stride.h"
#include "rewrite/lanes/streams.h"

#include <math.h>
#include <string.h>

enum { SHORT_TRIPS = 9, MANY_STREAMS = 12 };

unsigned trait_named(const char *name)
{
    static const struct {
        const char *name;
        Trait trait;
    } traits[] = {
        {"chained", TRAIT_CHAINED},   {"strided", TRAIT_STRIDED},
        {"indirect", TRAIT_INDIRECT}, {"branchy", TRAIT_BRANCHY},
        {"sweeps", TRAIT_SWEEPS},     {"neighbours", TRAIT_NEIGHBOURS},
        {"modelled", TRAIT_MODELLED}, {"nested", TRAIT_NESTED},
        {"deep", TRAIT_DEEP},         {"several", TRAIT_SEVERAL},
        {"carries", TRAIT_CARRIES},   {"few-carry", TRAIT_FEW_CARRY},
        {"open", TRAIT_OPEN},         {"jammable", TRAIT_JAMMABLE},
        {"obscure", TRAIT_OBSCURE},   {"shared", TRAIT_SHARED},
        {"improved", TRAIT_IMPROVED}, {"tests", TRAIT_TESTS},
        {"short", TRAIT_SHORT},       {"calls", TRAIT_CALLS},
        {"costly", TRAIT_COSTLY},     {"sections", TRAIT_SECTIONS},
        {"threads", TRAIT_THREADS},   {"stencil", TRAIT_STENCIL},
        {"members", TRAIT_MEMBERS},   {"records", TRAIT_RECORDS},
        {"scratch", TRAIT_SCRATCH},   {"product", TRAIT_PRODUCT},
        {"in-place", TRAIT_IN_PLACE}, {"copies", TRAIT_COPIES},
        {"crowded", TRAIT_CROWDED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        if (strcmp(traits[i].name, name) == 0)
            return traits[i].trait;
    return 0;
}

static unsigned counters_of(const Access *access)
{
    unsigned counters = 0;
    for (int i = 0; i < access->array->rank; i++)
        counters |= access->varies[i];
    return counters;
}

static bool reads_neighbours(const ModelStatement *statement, const Access *read)
{
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *other = statement->accesses.items[i];
        if (other->array == read->array &&
            memcmp(other->varies, read->varies, sizeof *read->varies * (size_t)read->array->rank) ==
                0 &&
            other->expr && read->expr && !expr_equal(other->expr, read->expr))
            return true;
    }
    return false;
}

/* Whether it has the shape of c[i][j] += a[i][k] * b[k][j], in any three of its loops. */
static bool is_like_product(const ModelStatement *statement)
{
    const AccessList *all = &statement->accesses;
    unsigned written_by = 0;
    for (int i = 0; i < all->count; i++)
        written_by |= all->items[i]->is_write ? counters_of(all->items[i]) : 0;
    for (int i = 0; statement->depth > 2 && i < all->count; i++)
        for (int k = 0; k < i; k++) {
            const unsigned left = counters_of(all->items[i]), right = counters_of(all->items[k]);
            if ((left & ~right) && (right & ~left) && (left & right & ~written_by))
                return true;
        }
    return false;
}

static bool updates_in_place(const ModelStatement *statement)
{
    for (int i = 0; i < statement->accesses.count; i++)
        if (statement->accesses.items[i]->is_write &&
            reads_neighbours(statement, statement->accesses.items[i]))
            return true;
    return false;
}

static bool is_short(const Stmt *stmt)
{
    int64_t first = 0, limit = 0;
    return stmt->kind == STMT_LOOP && expr_current_value(stmt->as.loop.first, &first) &&
           expr_current_value(stmt->as.loop.limit, &limit) &&
           fabs((double)limit - (double)first) <= SHORT_TRIPS;
}

bool traits_is_short(const Stmt *stmt)
{
    return is_short(stmt) && stmt_loop_depth(stmt) == 1;
}

static bool fills_scratch(const ModelStatement *statement, const Access *access)
{
    unsigned short_loops = 0;
    for (int i = 0; i < statement->depth; i++)
        short_loops |= is_short(statement->loops[i]->stmt) ? 1U << i : 0;
    return access->is_write && counters_of(access) && !(counters_of(access) & ~short_loops) &&
           !(short_loops & 1);
}

static void add_statement(NestModel *model, const ModelStatement *statement, Traits *traits,
                          unsigned *written_by)
{
    const int innermost = statement->depth - 1;
    if (stride_is_chained(model, statement, innermost))
        traits->has |=
            TRAIT_CHAINED | TRAIT_JAMMABLE | (updates_in_place(statement) ? TRAIT_IN_PLACE : 0);
    else if (!poly_map_is_empty(stride_carried(model, statement, statement, innermost)))
        traits->has |= TRAIT_FEW_CARRY;
    traits->has |= is_like_product(statement) ? TRAIT_PRODUCT : 0;
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        traits->has |= stride_of(access, innermost) == STRIDE_FAR ? TRAIT_STRIDED : 0;
        traits->has |= !access->is_exact                         ? TRAIT_INDIRECT
                       : !access->is_certain && access->is_write ? TRAIT_BRANCHY
                                                                 : 0;
        if (reads_neighbours(statement, access))
            traits->has |= TRAIT_STENCIL | (access->array->is_written ? TRAIT_NEIGHBOURS : 0);
        traits->has |= fills_scratch(statement, access) ? TRAIT_SCRATCH : 0;
        if (innermost > 0 &&
            (stride_of(access, innermost) == STRIDE_NONE) !=
                (stride_of(access, innermost - 1) == STRIDE_NONE) &&
            (access->is_write || stride_of(access, innermost) != STRIDE_NONE))
            traits->has |= TRAIT_JAMMABLE;
        if (access->is_write && access->array->rank) {
            *written_by |= counters_of(access);
            traits->element_size = MAX(1, access->array->type->size);
        }
    }
}

static bool carries_dependence(NestModel *model)
{
    for (int i = 0; i < model->statements.count; i++)
        for (int j = 0; j < model->statements.count; j++) {
            const ModelStatement *source = model->statements.items[i],
                                 *sink = model->statements.items[j];
            if (source->depth && source->depth == sink->depth &&
                model_common_depth(source, sink) == sink->depth &&
                !poly_map_is_empty(stride_carried(model, source, sink, sink->depth - 1)))
                return true;
        }
    return false;
}

static bool find_directed(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->is_directed;
    return stmt->kind == STMT_BLOCK;
}

/* Of a statement with a directive at its top: the child with the loops that passes can take, or -1.
 */
static int child_under_directive(const Stmt *stmt)
{
    bool is_directed = false;
    stmt_walk(stmt, find_directed, &is_directed);
    int child = is_directed ? stmt_child_count(stmt) - 1 : -1;
    while (child >= 0 && !stmt_loop_depth(stmt_child(stmt, child)))
        child--;
    return child;
}

static bool add_expr(const Expr *expr, void *context)
{
    Traits *traits = context;
    traits->size++;
    if (expr->kind == EXPR_VARIABLE && import_is_copy(expr->as.symbol))
        traits->has |= TRAIT_COPIES;
    if (expr->kind == EXPR_CALL) {
        const Symbol *callee = expr_variable(expr->operands.items[0]);
        traits->has |= callee && callee->is_library ? TRAIT_COSTLY : TRAIT_CALLS;
    }
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_DIVIDE && expr->type->kind == TYPE_REAL)
        traits->has |= TRAIT_COSTLY;
    if (expr->kind == EXPR_MEMBER)
        traits->has |=
            TRAIT_MEMBERS |
            (expr_strip(expr->operands.items[0])->kind == EXPR_ELEMENT ? TRAIT_RECORDS : 0);
    traits->has |= expr->kind == EXPR_CONDITIONAL ? TRAIT_TESTS : 0;
    return true;
}

/* The traits that need no model. Returns how many loops the statement holds. */
static int add_tree(const Stmt *stmt, int depth, Traits *traits)
{
    if (stmt->kind == STMT_GUARD)
        return add_tree(stmt->as.guard.fast, depth, traits);
    traits->size++;
    traits->has |= depth && (stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH) ? TRAIT_TESTS : 0;
    traits->has |= depth && is_short(stmt) ? TRAIT_SHORT : 0;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), add_expr, traits);
    int loops = stmt_is_loop(stmt);
    for (int i = 0; i < stmt_child_count(stmt); i++)
        loops += add_tree(stmt_child(stmt, i), depth + stmt_is_loop(stmt), traits);
    return loops;
}

static bool is_crowded(const NestModel *model)
{
    for (int i = 0; i < model->loops.count; i++) {
        const Stmt *loop = model->loops.items[i]->stmt;
        const Unit *unit = model->site.unit;
        if (loop->kind != STMT_LOOP || stmt_loop_depth(loop) > 1 || is_short(loop))
            continue;
        const StmtList items = stmt_items(unit->arena, loop->as.loop.body);
        if (streams_count(unit, loop->as.loop.counter, &items) > MANY_STREAMS)
            return true;
    }
    return false;
}

static void add_model(NestModel *model, Traits *traits)
{
    traits->has |= is_crowded(model) ? TRAIT_CROWDED : 0;
    int deepest = 0;
    for (int i = 0; i < model->statements.count; i++)
        deepest = MAX(deepest, model->statements.items[i]->depth);
    unsigned written_by = 0; /* the counters on which the deepest stores depend */
    for (int i = 0; i < model->statements.count; i++)
        if (deepest && model->statements.items[i]->depth == deepest)
            add_statement(model, model->statements.items[i], traits, &written_by);
    traits->has |= (carries_dependence(model) ? TRAIT_CARRIES : 0) |
                   (model->loops.count > deepest ? TRAIT_SEVERAL : 0);
    int sweep_loops = 0;
    while (written_by && sweep_loops < model_perfect_depth(model) &&
           !(written_by & (1U << sweep_loops)))
        sweep_loops++;
    traits->sweep_loops = MAX(traits->sweep_loops, sweep_loops);
    traits->has |= sweep_loops ? TRAIT_SWEEPS : 0;
}

/* Adds the nests below a statement that has no model, and returns how many loops they hold. */
static int add_parts(Analysis *analysis, const Site *site, Traits *traits)
{
    int loops = 0, parts = 0;
    const int count = stmt_child_count(site->stmt) - (site->stmt->kind == STMT_GUARD);
    for (int i = site->stmt->kind == STMT_GUARD ? count - 1 : 0; i < count; i++) {
        const Site child = site_child(site, i);
        if (!stmt_loop_depth(child.stmt))
            continue;
        traits->has |= parts++ && site->stmt->kind == STMT_BLOCK ? TRAIT_SEVERAL : 0;
        g_autoptr(NestModel) model =
            stmt_is_loop(child.stmt) ? model_build_with_calls(analysis, &child, MODEL_TO_REORDER)
                                     : NULL;
        if (model && !model->refusal) {
            add_model(model, traits);
            loops += add_tree(child.stmt, 0, &(Traits){0});
            continue;
        }
        if (model)
            VECTOR_PUSH(site->unit->arena, &traits->obstacles, model->refusal->code);
        loops += add_parts(analysis, &child, traits);
    }
    return loops;
}

typedef struct {
    const Stmt *loop;
    int depth, size;
    int next_size; /* of the next largest at that depth */
} Core;

static void find_core(const Stmt *stmt, int depth, Core *core)
{
    if (!stmt_is_loop(stmt) || stmt_loop_depth(stmt) > 1) {
        for (int i = 0; i < stmt_child_count(stmt); i++)
            find_core(stmt_child(stmt, i), depth + stmt_is_loop(stmt), core);
        return;
    }
    Traits own = {0};
    add_tree(stmt, 0, &own);
    if (!core->loop || depth > core->depth)
        *core = (Core){stmt, depth, own.size, 0};
    else if (depth == core->depth && own.size > core->size)
        *core = (Core){stmt, depth, own.size, core->size};
    else if (depth == core->depth)
        core->next_size = MAX(core->next_size, own.size);
}

static Span core_of(const Stmt *nest)
{
    Core core = {0};
    find_core(nest, 0, &core);
    return core.loop && core.size > 2 * core.next_size ? core.loop->span : NOWHERE;
}

Traits traits_of(const PassContext *context, const Site *site)
{
    if (child_under_directive(site->stmt) >= 0) {
        const Site inside = site_child(site, child_under_directive(site->stmt));
        return traits_of(context, &inside);
    }
    if (site->stmt->kind == STMT_GUARD) {
        const Site fast = site_child(site, stmt_child_count(site->stmt) - 2);
        return traits_of(context, &fast);
    }
    Traits traits = {.element_size = type_double.size, .depth = stmt_loop_depth(site->stmt)};
    traits.has = TRAIT_OPEN | (traits.depth > 1 ? TRAIT_NESTED : 0) |
                 (traits.depth > 2 ? TRAIT_DEEP : 0) | (context->threads > 1 ? TRAIT_THREADS : 0) |
                 (site->unit->rules.has_array_syntax ? TRAIT_SECTIONS : 0);
    const int loops = add_tree(site->stmt, 0, &traits);
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal) {
        VECTOR_PUSH(site->unit->arena, &traits.obstacles, model->refusal->code);
        traits.has |= TRAIT_CARRIES | TRAIT_OBSCURE;
        traits.clarity = add_parts(context->analysis, site, &traits) / (loops + 1.0);
        return traits;
    }
    add_model(model, &traits);
    traits.has |=
        TRAIT_MODELLED | (traits.has & TRAIT_INDIRECT || traits.depth < 2 ? TRAIT_OBSCURE : 0);
    traits.clarity = 1;
    traits.core = traits.has & TRAIT_SHORT ? NOWHERE : core_of(site->stmt);
    return traits;
}

const Refusal *traits_obstacle(Analysis *analysis, Unit *unit, int handle)
{
    Site site = unit_find_handle(unit, handle);
    while (!stmt_is_loop(site.stmt) || stmt_loop_depth(site.stmt) > 1) {
        const bool is_guard = site.stmt->kind == STMT_GUARD;
        int deepest = is_guard ? stmt_child_count(site.stmt) - 2 : 0;
        for (int i = 1; !is_guard && i < stmt_child_count(site.stmt); i++)
            if (stmt_loop_depth(stmt_child(site.stmt, i)) >
                stmt_loop_depth(stmt_child(site.stmt, deepest)))
                deepest = i;
        site = site_child(&site, deepest);
    }
    const Refusal *refusal = dependence_of_iterations(analysis, &site).refusal;
    return refusal ? refusal
                   : refusal_new(unit->arena, site.stmt->span, "nothing-to-gain",
                                 "the loop is already as plain as whet could make it");
}

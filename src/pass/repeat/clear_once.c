/* An array that each time step clears and then overwrites, all but its border, is cleared once.
 *
 * The clear stores the same values in the same places in every step. One later nest is all else
 * that writes the array. It writes the same elements in every step, each before reading it, and
 * nothing looks at the array between the two. So after the first step the clear changes only
 * elements that are about to be overwritten. */
#include "effects/liveness.h"
#include "model/needs.h"
#include "rewrite/repeat/stepped.h"

static bool take_memset(Stepped *clearing, const Position *position, const Expr *call)
{
    const Symbol *callee = call->kind == EXPR_CALL ? expr_variable(call->operands.items[0]) : NULL;
    if (!callee || !callee->is_library || g_strcmp0(library_argument_uses(call), "W--") != 0)
        return false;
    const Expr *const *operands = call->operands.items;
    clearing->array = stepped_array_of(operands[1]);
    clearing->place = place_behind(clearing->unit, operands[1], &type_unknown);
    if (!operands[1]->type->element)
        return false;
    clearing->place.type = operands[1]->type->element;
    const bool is_fixed = operands[1]->type->kind == TYPE_ARRAY
                              ? stepped_stays_in_place(position, operands[1])
                              : steady_is_invariant(position, operands[1]);
    return is_fixed && steady_is_invariant(position, operands[2]) &&
           steady_is_invariant(position, operands[3]);
}

/* Whether the statement does nothing but store the same values in the same elements of one array.
 */
static bool take_clear(Stepped *clearing, const Site *site, Position position)
{
    const Stmt *stmt = site->stmt;
    if (stmt->is_directed)
        return false;
    if (stmt->kind == STMT_EVALUATE)
        return take_memset(clearing, &position, expr_strip(stmt->as.evaluate));
    if (stmt->kind == STMT_ASSIGN) {
        const Expr *target = stmt->as.assign.target;
        clearing->array = stepped_array_of(target);
        clearing->place = place_of(clearing->unit, target);
        return stmt->as.assign.op == OP_NONE && clearing->array->type->element &&
               stepped_stays_in_place(&position, target) &&
               steady_is_invariant(&position, stmt->as.assign.value);
    }
    if (stmt->kind == STMT_LOOP) {
        const Position inside = steady_enter(site, position);
        /* The clear sets its counter too, and will do so before the first step. */
        if (inside.levels.count == position.levels.count ||
            inside.levels.items[position.levels.count]->loop.is_live ||
            liveness_reads_first(clearing->unit, position.site->stmt, stmt->as.loop.counter))
            return false;
        position = inside;
    } else if (stmt->kind != STMT_BLOCK || stmt_child_count(stmt) != 1) {
        return false;
    }
    const Site child = site_child(site, 0);
    return take_clear(clearing, &child, position);
}

/* Whether every access that the model counts to the array is written with its name. */
static bool has_one_name(const Stepped *clearing)
{
    const NestModel *model = clearing->start.model;
    for (int i = 0; model && i < model->accesses.count; i++)
        for (int k = 0; k < model->accesses.count; k++) {
            const Access *one = model->accesses.items[i], *other = model->accesses.items[k];
            if (one->array == other->array && one->is_write && one->expr && other->expr &&
                stepped_is_named(clearing, one->expr) && !stepped_is_named(clearing, other->expr))
                return false;
        }
    return true;
}

static bool is_needed_once(Stepped *clearing, int index)
{
    const Site clear = site_child(&clearing->body, index);
    if (!take_clear(clearing, &clear, clearing->start) || !has_one_name(clearing))
        return false;
    if (stepped_uses(clearing, rewrite_with_body(clearing->arena, clearing->start.site->stmt,
                                                 &(StmtList){0})))
        return false;
    bool is_overwritten = false;
    for (int i = 0; i < stmt_child_count(clearing->body.stmt); i++) {
        const Site item = site_child(&clearing->body, i);
        const unsigned uses = i == index ? 0 : stepped_uses(clearing, item.stmt);
        const Effects effects = effects_of_stmt(clearing->unit, item.stmt);
        if (is_overwritten ? uses & STEPPED_WRITTEN
                           : effects.jump || effects.unknown_call || effects.volatile_access ||
                                 (uses && (i < index || !stepped_is_overwritten(clearing, &item,
                                                                                clearing->start))))
            return false;
        is_overwritten |= uses != 0;
    }
    return is_overwritten;
}

static Verdict attempt(const PassContext *context, const Site *site, NestModel *model)
{
    Arena *arena = site->unit->arena;
    const StmtList items = stmt_items(arena, site->stmt->as.loop.body);
    const Site flat = rewrite_trial(site, rewrite_with_body(arena, site->stmt, &items));
    Stepped clearing = {flat.unit, arena, steady_start(context, &flat),
                        .body = site_child(&flat, 0)};
    clearing.start.model = model;
    StmtList moved = {0}, kept = {0};
    const char *names = NULL;
    for (int i = 0; i < items.count; i++) {
        const bool moves = clearing.start.is_certain && is_needed_once(&clearing, i);
        VECTOR_PUSH(arena, moves ? &moved : &kept, items.items[i]);
        if (moves)
            names = rewrite_list(arena, names, expr_describe(arena, clearing.array));
    }
    if (!names)
        return rewrite_nothing_to_do(site, "clears no array that it goes on to overwrite");
    const Stmt *once = rewrite_block(arena, &moved);
    if (clearing.start.runs)
        once = build_if(arena, clearing.start.runs, once, NULL);
    Verdict verdict =
        pass_accept(site, REWRITE_BLOCK(arena, once, rewrite_with_body(arena, site->stmt, &kept)),
                    "cleared %s once", names);
    if (model)
        verdict.needs = needs_guard(model);
    return verdict;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    const Refusal *refusal = steady_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Verdict plain = attempt(context, site, NULL);
    if (!plain.refusal || stmt_loop_depth(site->stmt) < 2 ||
        !effects_of_stmt(site->unit, site->stmt).written_places.count)
        return plain;
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_AS_WRITTEN);
    if (model->refusal)
        return plain;
    const Verdict checked = attempt(context, site, model);
    return model_refusal(model) ? plain : checked;
}

const Pass pass_clear_once = {
    .name = "clear-once",
    .summary = "clear an array before a time loop, where each step overwrites the same part of it",
    .reach = REACH_OUTERMOST,
    .before = "for (t = 0; t < steps; t++) {\n    for (i = 0; i <= n; i++)\n        b[i] = 0;\n"
              "    for (i = 1; i < n; i++)\n        b[i] = a[i];\n    use(b);\n}",
    .after = "for (i = 0; i <= n; i++)\n    b[i] = 0;\nfor (t = 0; t < steps; t++) {\n"
             "    for (i = 1; i < n; i++)\n        b[i] = a[i];\n    use(b);\n}",
    .propose = propose,
};

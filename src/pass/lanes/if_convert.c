/* If-conversion turns control dependences into data dependences. Where both branches assign the
 * same thing, or one assigns a local scalar, the branch becomes a choice between values. Longer
 * branches are first broken into single statements under a flag, which can then be reordered or
 * distributed. No store is added that the program did not make. */
#include "rewrite/counted.h"

typedef struct {
    const Unit *unit;
    const Stmt *body;
    int converted;
} Converting;

typedef struct {
    const Converting *converting;
    const Stmt *branch;
} Choice;

/* Whether both paths evaluate it, or the rest of the body does. */
static bool is_evaluated(const Expr *part, const void *context)
{
    const Choice *choice = context;
    const Unit *unit = choice->converting->unit;
    const Stmt *body = choice->converting->body;
    if (rewrite_always_evaluates(choice->branch, part))
        return true;
    if (!rewrite_is_access(part))
        return false;
    const Effects effects = effects_of_stmt(unit, body);
    return rewrite_address_is_fixed(unit, &effects, part) && rewrite_always_evaluates(body, part);
}

static const Stmt *choose(const Converting *converting, const Stmt *branch)
{
    const Unit *unit = converting->unit;
    Arena *arena = unit->arena;
    const Stmt *then = stmt_unwrap(branch->as.branch.then),
               *otherwise = branch->as.branch.otherwise;
    if (then->kind != STMT_ASSIGN || !rewrite_is_simple(unit, then))
        return NULL;
    const Expr *target = then->as.assign.target, *other = target;
    const Symbol *scalar = expr_variable(target);
    if (otherwise) {
        otherwise = stmt_unwrap(otherwise);
        if (otherwise->kind != STMT_ASSIGN || !rewrite_is_simple(unit, otherwise) ||
            !expr_equal(otherwise->as.assign.target, target))
            return NULL;
        other = rewrite_stored(arena, otherwise);
    } else if (!scalar || effects_escapes(scalar) || scalar->is_seen_after) {
        return NULL;
    }
    const Expr *value = rewrite_stored(arena, then);
    if (!rewrite_can_hold(target->type) || !type_is_arithmetic(value->type) ||
        !type_is_arithmetic(other->type))
        return NULL;
    value = build_convert(arena, target->type, value);
    other = build_convert(arena, target->type, other);
    const Choice both = {converting, branch};
    /* Without short circuits, a conditional may evaluate both of its values. */
    if (!unit->rules.short_circuits && !(can_speculate_given(unit, value, is_evaluated, &both) &&
                                         can_speculate_given(unit, other, is_evaluated, &both)))
        return NULL;
    Expr *choice = build_conditional(arena, branch->as.branch.condition, value, other);
    if (target->type->kind == TYPE_BOOLEAN)
        choice->type = target->type;
    Stmt *assign = build_assign(arena, target, choice);
    assign->span = branch->span;
    return assign;
}

static void add_guarded(const Converting *converting, StmtList *result, const Expr *flag,
                        const StmtList *items)
{
    Arena *arena = converting->unit->arena;
    for (int i = 0; i < items->count; i++) {
        const Stmt *guarded = build_if(arena, flag, items->items[i], NULL);
        const Stmt *chosen = choose(converting, guarded);
        VECTOR_PUSH(arena, result, chosen ? chosen : guarded);
    }
}

static const Stmt *flatten(const Converting *converting, const Stmt *branch)
{
    Arena *arena = converting->unit->arena;
    StmtList then = stmt_items(arena, branch->as.branch.then), otherwise = {0}, result = {0};
    if (branch->as.branch.otherwise)
        otherwise = stmt_items(arena, branch->as.branch.otherwise);
    const Expr *condition = branch->as.branch.condition;
    if (then.count + otherwise.count < 2 || !type_is_arithmetic(condition->type) ||
        rewrite_block(arena, &then)->as.block.is_scope ||
        rewrite_block(arena, &otherwise)->as.block.is_scope)
        return NULL;
    if (condition->type->kind != TYPE_BOOLEAN)
        condition = build_binary(arena, OP_NOT_EQUAL, condition, build_integer(arena, 0));
    const Symbol *flag = symbol_fresh(arena, "taken", &type_boolean);
    const Expr *taken = build_variable(arena, flag);
    VECTOR_PUSH(arena, &result, build_declare(arena, flag, condition));
    add_guarded(converting, &result, taken, &then);
    add_guarded(converting, &result, rewrite_negate(arena, taken), &otherwise);
    return build_sequence(arena, result.items, result.count);
}

static const Stmt *convert(const Stmt *stmt, void *context)
{
    Converting *converting = context;
    Arena *arena = converting->unit->arena;
    if (stmt->kind != STMT_IF)
        return stmt->kind == STMT_BLOCK ? NULL : stmt;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        stmt =
            stmt_with_child(arena, stmt, i, stmt_map(arena, stmt_child(stmt, i), convert, context));
    if (!effects_expr_is_pure(converting->unit, stmt->as.branch.condition))
        return stmt;
    const Stmt *converted = choose(converting, stmt);
    if (!converted)
        converted = flatten(converting, stmt);
    converting->converted += converted != NULL;
    return converted ? converted : stmt;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    const Refusal *refusal = loop.refusal ? loop.refusal : rewrite_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    if (rewrite_is_concurrent(site))
        return pass_refuse(site, site->stmt->span, "already-parallel",
                           "other threads may share the scalars of this loop");
    Converting converting = {site->unit, loop.body, 0};
    StmtList items = stmt_items(loop.arena, stmt_map(loop.arena, loop.body, convert, &converting));
    if (!converting.converted)
        return rewrite_nothing_to_do(site, "has no branch that can be if-converted");
    return pass_accept(site, rewrite_with_body(loop.arena, site->stmt, &items),
                       "if-converted the branches in the loop over %s", loop.counter->name);
}

const Pass pass_if_convert = {
    .name = "if-convert",
    .summary = "turn branches in an innermost loop into conditional expressions or flags",
    .reach = REACH_INNERMOST,
    .before = "if (b[i] > 0)\n    a[i] = b[i];\nelse\n    a[i] = c[i];",
    .after = "a[i] = b[i] > 0 ? b[i] : c[i];",
    .propose = propose,
};

/* Node splitting breaks a cycle that closes through an anti or output dependence, which only reuses
 * storage. A read of what a later iteration overwrites is made at the top of the body, and a store
 * over what an earlier iteration stored at the bottom. Each is legal if nothing that it passes in
 * the same iteration depends on it. */
#include "model/dependence.h"
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    const Dependences *dependences;
    Effects effects; /* of the body */
    StmtList original, items, early, late;
    const char *names;
} Splitting;

/* The place of a statement of the body itself that stands there once, else -1. */
static int position(const Splitting *splitting, const Stmt *stmt)
{
    int found = -1;
    for (int i = 0; i < splitting->original.count; i++)
        if (rewrite_holds(splitting->original.items[i], stmt)) {
            if (found >= 0)
                return -1;
            found = i;
        }
    return found;
}

static bool has_other_dependence(const Splitting *splitting, const Stmt *stmt, const Expr *access,
                                 bool as_sink)
{
    for (int i = 0; i < splitting->dependences->list.count; i++) {
        const Dependence *other = &splitting->dependences->list.items[i];
        const Expr *end = as_sink ? other->sink_access : other->source_access;
        if (other->carrier < 0 && other->kind != DEPENDENCE_ANTI && end &&
            expr_equal(end, access) && (as_sink ? other->sink_stmt : other->source_stmt) == stmt)
            return true;
    }
    return false;
}

static bool can_move(const Splitting *splitting, int index, const Stmt *stmt, const Expr *access)
{
    const Counted *loop = splitting->loop;
    return access && splitting->original.items[index] == stmt &&
           rewrite_is_simple(loop->unit, stmt) && rewrite_is_access(expr_strip(access)) &&
           rewrite_can_hold(access->type) && !rewrite_uses_local(loop->body, access) &&
           rewrite_address_is_fixed(loop->unit, &splitting->effects, access) &&
           rewrite_always_evaluates(splitting->items.items[index], access);
}

static void note(Splitting *splitting, const Expr *access)
{
    Arena *arena = splitting->loop->arena;
    splitting->names = rewrite_list(arena, splitting->names, expr_describe(arena, access));
}

static void read_early(Splitting *splitting, int index, const Expr *read)
{
    Arena *arena = splitting->loop->arena;
    const Stmt *stmt = splitting->items.items[index];
    const Symbol *scalar = rewrite_temporary(arena, read, "old");
    const Expr *stored = rewrite_stored(arena, stmt);
    const Stmt *probe = rewrite_replace_equal(arena, rewrite_set(arena, scalar, stored), read,
                                              build_variable(arena, scalar));
    if (probe->as.assign.value == stored)
        return;
    Stmt *reader = stmt_copy(arena, stmt);
    if (stmt->kind == STMT_DECLARE) {
        reader->as.declare.value = probe->as.assign.value;
    } else {
        reader->as.assign.op = OP_NONE;
        reader->as.assign.value = probe->as.assign.value;
    }
    splitting->items.items[index] = reader;
    VECTOR_PUSH(arena, &splitting->early, build_declare(arena, scalar, read));
    note(splitting, read);
}

static void store_late(Splitting *splitting, int index)
{
    Arena *arena = splitting->loop->arena;
    const Stmt *stmt = splitting->items.items[index];
    const Expr *target = stmt->as.assign.target;
    const Symbol *scalar = rewrite_temporary(arena, target, "new");
    Stmt *value = build_declare(arena, scalar, rewrite_stored(arena, stmt));
    value->span = stmt->span;
    splitting->items.items[index] = value;
    VECTOR_PUSH(arena, &splitting->late,
                build_assign(arena, target, build_variable(arena, scalar)));
    note(splitting, target);
}

static void split(Splitting *splitting, const Dependence *dependence)
{
    int source = position(splitting, dependence->source_stmt);
    int sink = position(splitting, dependence->sink_stmt);
    if (dependence->carrier != 0 || sink < 0 || source <= sink)
        return;
    if (dependence->kind == DEPENDENCE_ANTI &&
        can_move(splitting, source, dependence->source_stmt, dependence->source_access) &&
        !has_other_dependence(splitting, dependence->source_stmt, dependence->source_access, true))
        read_early(splitting, source, dependence->source_access);
    if (dependence->kind == DEPENDENCE_OUTPUT &&
        splitting->items.items[sink]->kind == STMT_ASSIGN &&
        can_move(splitting, sink, dependence->sink_stmt, dependence->sink_access) &&
        !has_other_dependence(splitting, dependence->sink_stmt, dependence->sink_access, false))
        store_late(splitting, sink);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Dependences dependences = dependence_list(context->analysis, site);
    if (dependences.refusal)
        return (Verdict){.refusal = dependences.refusal};
    Splitting splitting = {&loop, &dependences, effects_of_stmt(loop.unit, loop.body),
                           stmt_items(loop.arena, loop.body),
                           .items = stmt_items(loop.arena, loop.body)};
    for (int i = 0; i < dependences.list.count; i++)
        split(&splitting, &dependences.list.items[i]);
    if (!splitting.names)
        return rewrite_nothing_to_do(site, "has no backward dependence that a copy would remove");
    rewrite_append(loop.arena, &splitting.early, &splitting.items);
    rewrite_append(loop.arena, &splitting.early, &splitting.late);
    Verdict verdict = pass_accept(site, rewrite_with_body(loop.arena, site->stmt, &splitting.early),
                                  "passed %s through scalars", splitting.names);
    verdict.needs = dependences.needs;
    return verdict;
}

const Pass pass_split_nodes = {
    .name = "split-nodes",
    .summary = "break a cycle of dependences by reading an element early or storing it late",
    .reach = REACH_INNERMOST,
    .before = "a[i] = b[i] * c[i];\nb[i] = a[i] * a[i + 1];",
    .after = "double a_old = a[i + 1];\na[i] = b[i] * c[i];\nb[i] = a[i] * a_old;",
    .propose = propose,
};

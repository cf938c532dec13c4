/* Forward jumps. From a branch that holds one, each way is followed up to the first item that all
 * ways reach; an item that several ways pass before then is copied. */
#include "rewrite/jumps.h"

#include "rewrite/rewrite.h"

enum { MOST_COPIES = 4, SPARE_STATEMENTS = 16 };

typedef struct {
    const Unit *unit;
    const StmtList *items;
    JumpTarget *target;
    void *context;
    bool *is_landing;
    GHashTable *emitted;
    int budget, depth;
    bool has_failed;
} Lowering;

/* The furthest that a jump in the statement goes, or -1. */
static int furthest(Lowering *lowering, const Stmt *stmt)
{
    int far = lowering->target(stmt, lowering->context);
    if (far >= 0)
        lowering->is_landing[far] = true;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        int inner = furthest(lowering, stmt_child(stmt, i));
        far = MAX(far, inner);
    }
    return far;
}

static void emit(Lowering *lowering, StmtList *out, const Stmt *stmt)
{
    bool is_copy = !g_hash_table_add(lowering->emitted, (void *)stmt);
    if (--lowering->budget < 0 || (is_copy && rewrite_copy_obstacle(lowering->unit, stmt)) ||
        (lowering->depth > 0 && effects_of_stmt(lowering->unit, stmt).label))
        lowering->has_failed = true;
    VECTOR_PUSH(lowering->unit->arena, out, stmt);
}

static void follow_items(Lowering *lowering, StmtList *out, int next, int stop);
static void follow(Lowering *lowering, StmtList *out, const StmtList *pending, int next, int stop);

static const Stmt *follow_way(Lowering *lowering, const Stmt *way, const StmtList *rest, int next,
                              int stop)
{
    Arena *arena = lowering->unit->arena;
    StmtList pending = way ? stmt_items(arena, way) : (StmtList){0}, out = {0};
    /* What follows would come to stand in the scope of the declaration. */
    for (int i = 0; i < pending.count; i++)
        lowering->has_failed |= stmt_hides_declaration(pending.items[i]);
    rewrite_append(arena, &pending, rest);
    lowering->depth++;
    follow(lowering, &out, &pending, next, stop);
    lowering->depth--;
    return out.count ? rewrite_block(arena, &out) : NULL;
}

static void follow_branch(Lowering *lowering, StmtList *out, const Stmt *branch,
                          const StmtList *rest, int next, int stop)
{
    Arena *arena = lowering->unit->arena;
    const Stmt *then = follow_way(lowering, branch->as.branch.then, rest, next, stop);
    const Stmt *otherwise = follow_way(lowering, branch->as.branch.otherwise, rest, next, stop);
    const Expr *condition = branch->as.branch.condition;
    Stmt *result =
        then || !otherwise
            ? build_if(arena, condition, then ? then : build_scope(arena, NULL, 0), otherwise)
            : build_if(arena, rewrite_negate(arena, condition), otherwise, NULL);
    result->span = branch->span;
    lowering->budget--;
    VECTOR_PUSH(arena, out, result);
}

/* Runs the pending statements, and unless one of them jumps, the items from next to stop. */
static void follow(Lowering *lowering, StmtList *out, const StmtList *pending, int next, int stop)
{
    for (int i = 0; i < pending->count && !lowering->has_failed; i++) {
        const Stmt *stmt = pending->items[i];
        int target = lowering->target(stmt, lowering->context);
        if (furthest(lowering, stmt) < 0) {
            emit(lowering, out, stmt);
            continue;
        }
        StmtList rest = rewrite_slice(pending, i + 1, pending->count);
        if (target >= 0)
            follow_items(lowering, out, target, stop);
        else if (stmt->kind == STMT_IF && !stmt->is_directed && lowering->budget > 0)
            follow_branch(lowering, out, stmt, &rest, next, stop);
        else
            lowering->has_failed = true;
        return;
    }
    follow_items(lowering, out, next, stop);
}

static int join_after(Lowering *lowering, int index, int stop)
{
    int join = index + 1;
    for (int i = index; i < MIN(join, stop); i++) {
        int far = furthest(lowering, lowering->items->items[i]);
        join = MAX(join, far);
    }
    return MIN(join, stop);
}

/* A pragma, a typedef or a FORMAT counts even where it is not reached. */
static bool is_fixture(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && stmt->as.opaque.is_inert;
}

/* Whether the items between may move into a branch, or be left out as unreachable. */
static bool can_enclose(const Lowering *lowering, int first, int end)
{
    const StmtList *items = lowering->items;
    for (int i = first; i < end; i++) {
        const Stmt *item = items->items[i];
        bool is_landing = item->kind == STMT_LABEL && lowering->is_landing[i];
        if (!is_landing && (effects_of_stmt(lowering->unit, item).label || is_fixture(item)))
            return false;
        bool is_passed = false;
        for (int k = i + 1; item->kind == STMT_DECLARE && k < items->count; k++) {
            is_passed |= lowering->is_landing[k];
            if (is_passed && stmt_mentions(items->items[k], item->as.declare.symbol))
                return false;
        }
    }
    return true;
}

static void follow_items(Lowering *lowering, StmtList *out, int next, int stop)
{
    while (next < stop && !lowering->has_failed) {
        const Stmt *item = lowering->items->items[next];
        int join = join_after(lowering, next, stop);
        if (!can_enclose(lowering, next + 1, join))
            lowering->has_failed = true;
        else if (item->kind != STMT_LABEL || !lowering->is_landing[next])
            follow(lowering, out, &(StmtList){.items = &item, .count = 1}, next + 1, join);
        next = join;
    }
}

bool jumps_remove(const Unit *unit, StmtList *items, JumpTarget *target, void *context)
{
    Lowering lowering = {unit,
                         items,
                         target,
                         context,
                         ARENA_ARRAY(unit->arena, bool, items->count + 1),
                         arena_pointer_table(unit->arena),
                         .budget = MOST_COPIES * items->count + SPARE_STATEMENTS};
    for (int i = 0; i < items->count; i++)
        furthest(&lowering, items->items[i]);
    StmtList out = {0};
    follow_items(&lowering, &out, 0, items->count);
    if (!lowering.has_failed)
        *items = out;
    return !lowering.has_failed;
}

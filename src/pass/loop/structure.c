/* Turns jumps into structure, one block at a time: a jump back to a label becomes a loop, and jumps
 * forward, to a label or to the next iteration, become branches. Each statement still runs exactly
 * when it did. */
#include "rewrite/jumps.h"
#include "rewrite/rewrite.h"

#include <string.h>

typedef struct {
    const char *name;
    int count;
    bool has_unknown; /* a jump that may land on any label */
} References;

static bool is_goto(const Stmt *stmt, const char *name)
{
    const Jump *jump = &stmt->as.jump;
    return stmt->kind == STMT_JUMP && jump->kind == JUMP_GOTO && jump->labels.count == 1 &&
           !jump->value && !jump->may_fall && (!name || strcmp(jump->labels.items[0], name) == 0);
}

static bool count_reference(const Stmt *stmt, void *context)
{
    References *references = context;
    bool jumps = stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_GOTO;
    if (!jumps && stmt->kind != STMT_OPAQUE)
        return true;
    const StringList *labels = jumps ? &stmt->as.jump.labels : &stmt->as.opaque.labels;
    references->has_unknown |= jumps && labels->count == 0;
    for (int i = 0; i < labels->count; i++)
        references->count += strcmp(labels->items[i], references->name) == 0;
    return true;
}

static int references_in(const Stmt *stmt, const char *name)
{
    References references = {.name = name};
    stmt_walk(stmt, count_reference, &references);
    return references.has_unknown ? INT16_MAX : references.count;
}

static const char *label_name(const Stmt *stmt)
{
    return stmt->kind == STMT_LABEL ? stmt->as.label.name : NULL;
}

/* How many jumps of a kind stand under nothing but blocks and branches. */
static int reachable(const Stmt *stmt, const char *name)
{
    if (stmt->kind == STMT_JUMP)
        return name ? is_goto(stmt, name)
                    : stmt->as.jump.kind == JUMP_CONTINUE && stmt->as.jump.levels == 0;
    int count = 0;
    for (int i = 0;
         (stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK) && stmt_child_count(stmt) > i; i++)
        count += reachable(stmt_child(stmt, i), name);
    return count;
}

static bool mark_continue(const Stmt *stmt, void *landings)
{
    if (stmt->kind == STMT_JUMP && reachable(stmt, NULL))
        g_hash_table_add(landings, (void *)stmt);
    return stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK;
}

typedef struct {
    const StmtList *items;
    GHashTable *labels;    /* to the place in items */
    GHashTable *continues; /* those that end this very list */
} Landings;

static int landing_of(const Stmt *stmt, void *context)
{
    const Landings *landings = context;
    if (g_hash_table_contains(landings->continues, stmt))
        return landings->items->count;
    const Stmt **place =
        is_goto(stmt, NULL)
            ? (const Stmt **)g_hash_table_lookup(landings->labels, stmt->as.jump.labels.items[0])
            : NULL;
    return place ? (int)(place - landings->items->items) : -1;
}

/* `whole` holds every jump that may lead into the items. */
static bool make_branches(const Unit *unit, const Stmt *whole, StmtList *items, bool is_loop_body)
{
    Arena *arena = unit->arena;
    Landings landings = {items, arena_string_table(arena), arena_pointer_table(arena)};
    for (int i = 0; i < items->count; i++) {
        const char *name = label_name(items->items[i]);
        int forward = 0;
        for (int k = 0; name && k < i; k++)
            forward += reachable(items->items[k], name);
        if (forward && forward == references_in(whole, name))
            g_hash_table_insert(landings.labels, (void *)name, (void *)&items->items[i]);
        if (is_loop_body)
            stmt_walk(items->items[i], mark_continue, landings.continues);
    }
    return g_hash_table_size(landings.labels) + g_hash_table_size(landings.continues) > 0 &&
           jumps_remove(unit, items, landing_of, &landings);
}

/* The condition under which a statement does nothing but jump to the label. */
static const Expr *jump_condition(const Stmt *stmt, const char *name)
{
    bool jumps = stmt->kind == STMT_IF && !stmt->as.branch.otherwise && name &&
                 is_goto(stmt_unwrap(stmt->as.branch.then), name);
    return jumps ? stmt->as.branch.condition : NULL;
}

typedef struct {
    const Stmt *whole, *body;
    bool is_closed;
} Closure;

static bool check_closed(const Stmt *stmt, void *context)
{
    Closure *closure = context;
    const char *name = label_name(stmt);
    if (name && references_in(closure->body, name) != references_in(closure->whole, name))
        closure->is_closed = false;
    if (stmt->kind == STMT_JUMP && stmt->as.jump.levels > 0)
        closure->is_closed = false;
    return true;
}

static bool is_captured(const Stmt *stmt)
{
    if (stmt->kind == STMT_JUMP)
        return stmt->as.jump.kind == JUMP_CONTINUE || stmt->as.jump.kind == JUMP_BREAK;
    if (stmt->kind == STMT_LABEL)
        return !stmt->as.label.name;
    for (int i = 0, count = stmt_child_count(stmt); i < count && !stmt_is_loop(stmt); i++)
        if (is_captured(stmt_child(stmt, i)))
            return true;
    return false;
}

/* Whether nothing jumps into the statements, and a loop around them would take no break for its
 * own.
 */
static bool can_be_body(const Unit *unit, const Stmt *whole, const StmtList *items)
{
    const Stmt *body = rewrite_block(unit->arena, items);
    Closure closure = {whole, body, true};
    stmt_walk(body, check_closed, &closure);
    for (int i = 0; i < items->count; i++)
        closure.is_closed &= items->items[i]->kind != STMT_DECLARE;
    bool may_hide_break = unit->rules.switch_falls_through && effects_of_stmt(unit, body).opaque;
    return closure.is_closed && !is_captured(body) && !may_hide_break;
}

/* The loop that the items from a label to the only jump back to it make, or NULL. Adds 1 to *last
 * if the label after them goes too. */
static const Stmt *make_loop(const Unit *unit, const Stmt *whole, const StmtList *items, int first,
                             int *last)
{
    Arena *arena = unit->arena;
    const char *name = label_name(items->items[first]);
    const char *exit = *last + 1 < items->count ? label_name(items->items[*last + 1]) : NULL;
    const Expr *again = jump_condition(items->items[*last], name);
    const Expr *done = is_goto(items->items[*last], name) && first + 1 < *last
                           ? jump_condition(items->items[first + 1], exit)
                           : NULL;
    StmtList body = rewrite_slice(items, first + 1 + (done != NULL), *last);
    if ((!again && !done) || references_in(whole, name) != 1 || !can_be_body(unit, whole, &body))
        return NULL;
    make_branches(unit, whole, &body, false);
    Stmt *loop = build_stmt(arena, STMT_WHILE);
    loop->span = span_join(items->items[first]->span, items->items[*last]->span);
    loop->as.repeat = (While){.body = build_scope(arena, body.items, body.count),
                              .condition = again ? again : rewrite_negate(arena, done),
                              .tests_last = again != NULL};
    *last += done && references_in(whole, exit) == 1;
    return loop;
}

/* From the last label to the first, so that inner loops come before outer ones. */
static bool make_loops(const Unit *unit, const Stmt *whole, StmtList *items)
{
    bool made = false;
    for (int first = items->count - 1; first >= 0; first--)
        for (int last = first + 1; label_name(items->items[first]) && last < items->count; last++) {
            const Stmt *loop = make_loop(unit, whole, items, first, &last);
            if (!loop)
                continue;
            StmtList result = rewrite_slice(items, 0, first);
            StmtList rest = rewrite_slice(items, last + 1, items->count);
            VECTOR_PUSH(unit->arena, &result, loop);
            rewrite_append(unit->arena, &result, &rest);
            *items = result;
            made = true;
        }
    return made;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Stmt *block = site->stmt, *whole = site->routine->body;
    const Stmt *parent = site->path.count > 1 ? site->path.items[site->path.count - 2] : NULL;
    if (block->kind != STMT_BLOCK || (parent && parent->kind == STMT_SWITCH))
        return rewrite_not_applicable(site);
    StmtList items = stmt_items(site->unit->arena, block);
    bool has_loops = make_loops(site->unit, whole, &items);
    bool has_branches = make_branches(site->unit, whole, &items, parent && stmt_is_loop(parent));
    if (has_loops || has_branches)
        return pass_accept(site, rewrite_with_items(site->unit->arena, block, &items),
                           "turned jumps into %s",
                           !has_loops     ? "branches"
                           : has_branches ? "loops and branches"
                                          : "loops");
    for (int i = 0; i < items.count; i++) {
        const char *name = label_name(items.items[i]);
        if (name && references_in(whole, name))
            return pass_refuse(site, items.items[i]->span, "unstructured",
                               "the jumps to '%s' make neither a loop nor a branch", name);
    }
    return rewrite_not_applicable(site);
}

const Pass pass_structure = {
    .name = "structure",
    .summary = "turn GOTO loops into loops, and forward jumps and continue into branches",
    .reach = REACH_STATEMENT,
    .before = "again:\n    if (a[i] < 0)\n        goto next;\n    b[i] = a[i];\nnext:\n    i++;\n"
              "    if (i < n)\n        goto again;",
    .after = "do {\n    if (a[i] >= 0)\n        b[i] = a[i];\n    i++;\n} while (i < n);",
    .propose = propose,
};

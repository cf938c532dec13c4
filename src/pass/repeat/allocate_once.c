/* Takes allocations out of a loop. Storage that every iteration takes, with the same size, and
 * gives back is taken once. A vector is filled or emptied where it used to be constructed.
 *
 * No jump leaves an iteration, so each gets from the allocation to its end. The values in new
 * storage are undefined, so those of the last iteration will do. */
#include "lang/storage.h"
#include "rewrite/repeat/steady.h"

#include <string.h>

typedef struct {
    const Stmt *stmt;
    Storage storage;
    bool moves;
} Item;

typedef struct {
    const Unit *unit;
    Arena *arena;
    VECTOR(Item) items;
} Hoisting;

typedef struct {
    const Unit *unit;
    const Symbol *owner;
    bool is_found;
} Search;

static bool find_namesake(const Expr *expr, void *context)
{
    Search *search = context;
    search->is_found |= expr->kind == EXPR_VARIABLE && expr->as.symbol != search->owner &&
                        strcmp(expr->as.symbol->name, search->owner->name) == 0;
    return true;
}

static bool find_unknown_use(const Expr *expr, void *context)
{
    Search *search = context;
    const bool is_unknown =
        expr->kind == EXPR_OPAQUE ||
        (expr->kind == EXPR_CALL && call_effects(search->unit, expr).does.barrier);
    for (int i = 0; is_unknown && i < expr->operands.count; i++)
        search->is_found |= expr_variable(expr->operands.items[i]) == search->owner;
    return true;
}

static bool find_opaque_use(const Stmt *stmt, void *context)
{
    Search *search = context;
    search->is_found |= stmt->kind == STMT_OPAQUE && stmt_mentions(stmt, search->owner);
    return true;
}

/* Whether what stays in the loop leaves the owner with the storage that it was given. */
static bool keeps_storage(const Position *rest, const Storage *storage, const Symbol *owner)
{
    const Unit *unit = rest->site->unit;
    Search search = {unit, owner, false};
    stmt_walk_exprs(rest->site->stmt, find_namesake, &search);
    if (storage->kind > STORAGE_FREES)
        return !search.is_found;
    if (!owner->type->rank)
        return !search.is_found && !effects_may_write(unit, &rest->effects, owner);
    stmt_walk_exprs(rest->site->stmt, find_unknown_use, &search);
    stmt_walk(rest->site->stmt, find_opaque_use, &search);
    return !search.is_found && !effects_escapes(owner);
}

/* Whether the item's partner moves too, and nothing outside the two mentions the owner. */
static bool is_paired(const Hoisting *hoisting, const Symbol *owner)
{
    StorageKind state = STORAGE_NONE;
    for (int i = 0; i < hoisting->items.count; i++) {
        const Item *item = &hoisting->items.items[i];
        const StorageKind next = state == STORAGE_NONE ? STORAGE_TAKES : STORAGE_FREES;
        if (symbol_list_has(&item->storage.owners, owner)) {
            if (!item->moves || item->storage.kind != next || state == STORAGE_FREES)
                return false;
            state = next;
        } else if (state != STORAGE_TAKES && stmt_mentions(item->stmt, owner)) {
            return false;
        }
    }
    return state == STORAGE_FREES;
}

static bool can_move(const Hoisting *hoisting, const Position *rest, int index)
{
    const Storage *storage = &hoisting->items.items[index].storage;
    for (int i = 0; i < storage->owners.count; i++) {
        const Symbol *owner = storage->owners.items[i];
        const Loop *header = &rest->site->stmt->as.loop;
        if (expr_mentions(header->first, owner) || expr_mentions(header->limit, owner) ||
            !keeps_storage(rest, storage, owner) ||
            (storage->kind <= STORAGE_FREES && !is_paired(hoisting, owner)))
            return false;
    }
    for (int i = 0; i < storage->inputs.count; i++) {
        const Expr *input = storage->inputs.items[i];
        if (!steady_is_invariant(rest, input))
            return false;
        for (int k = 0; k < hoisting->items.count; k++)
            for (int o = 0; o < hoisting->items.items[k].storage.owners.count; o++)
                if (expr_mentions(input, hoisting->items.items[k].storage.owners.items[o]))
                    return false;
    }
    /* A test before it may be what keeps the size valid. */
    for (int i = 0; i < index && storage->inputs.count; i++) {
        const Effects effects = effects_of_stmt(hoisting->unit, hoisting->items.items[i].stmt);
        if (!hoisting->items.items[i].moves && (effects.unknown_call || effects.opaque))
            return false;
    }
    return true;
}

/* Leaves `moves` set where that is legal, given all others for which it is. */
static void settle(Hoisting *hoisting, const PassContext *context, const Site *site)
{
    for (bool has_changed = true; has_changed;) {
        StmtList kept = {0};
        for (int i = 0; i < hoisting->items.count; i++)
            if (!hoisting->items.items[i].moves)
                VECTOR_PUSH(hoisting->arena, &kept, hoisting->items.items[i].stmt);
        const Site trial =
            steady_trial(site, rewrite_with_body(hoisting->arena, site->stmt, &kept));
        const Position rest = steady_start(context, &trial);
        has_changed = false;
        for (int i = 0; i < hoisting->items.count; i++)
            if (hoisting->items.items[i].moves && !can_move(hoisting, &rest, i)) {
                hoisting->items.items[i].moves = false;
                has_changed = true;
            }
    }
}

/* Adds what must be saved after the vector's construction, and returns what repeats that. */
static const Stmt *refill(Arena *arena, const Storage *storage, StmtList *before)
{
    const Type *type = type_mutable(arena, storage->first->type);
    const Symbol *initial = symbol_fresh(arena, "initial", type);
    const Symbol *counter = symbol_fresh(arena, "index", storage->size->type);
    const Expr *zero = build_integer(arena, 0);
    VECTOR_PUSH(
        arena, before,
        build_declare(arena, initial,
                      build_conditional(arena, build_binary(arena, OP_GREATER, storage->size, zero),
                                        storage->first, zero)));
    const Expr *operands[] = {storage->first->operands.items[0], build_variable(arena, counter)};
    return build_loop(arena, counter, zero, storage->size, build_integer(arena, 1),
                      build_assign(arena, expr_with_operands(arena, storage->first, operands),
                                   build_variable(arena, initial)));
}

static Verdict assemble(const Hoisting *hoisting, const Site *site, const Counted *header)
{
    Arena *arena = hoisting->arena;
    StmtList before = {0}, body = {0}, after = {0};
    const char *names = NULL;
    for (int i = 0; i < hoisting->items.count; i++) {
        const Item *item = &hoisting->items.items[i];
        const StorageKind kind = item->moves ? item->storage.kind : STORAGE_NONE;
        StmtList *place = kind == STORAGE_NONE ? &body : kind == STORAGE_FREES ? &after : &before;
        VECTOR_PUSH(arena, place, item->stmt);
        if (kind > STORAGE_FREES)
            VECTOR_PUSH(arena, &body,
                        kind == STORAGE_EMPTY ? item->storage.reset
                                              : refill(arena, &item->storage, &before));
        for (int k = 0; place == &before && k < item->storage.owners.count; k++)
            names = rewrite_list(arena, names, item->storage.owners.items[k]->name);
    }
    if (!names)
        return rewrite_nothing_to_do(site, "allocates nothing that its iterations could share");
    VECTOR_PUSH(arena, &before, rewrite_with_body(arena, site->stmt, &body));
    rewrite_append(arena, &before, &after);
    return pass_accept(site, counted_if_runs(header, rewrite_block(arena, &before)),
                       "allocated %s once", names);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *body = site->stmt->as.loop.body;
    const Counted header = steady_header(context, site);
    const Refusal *refusal = header.refusal ? header.refusal : steady_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Stmt *jump = effects_of_stmt(site->unit, body).jump;
    Hoisting hoisting = {site->unit, arena, {0}};
    const StmtList items = stmt_items(arena, body);
    for (int i = 0; i < items.count; i++) {
        const Storage storage = storage_of(site->unit, body, items.items[i]);
        /* An empty vector costs nothing to make, and frees itself wherever control goes. */
        const bool moves = storage.kind == STORAGE_EMPTY || (storage.kind && !jump);
        VECTOR_PUSH(arena, &hoisting.items, (Item){items.items[i], storage, moves});
    }
    settle(&hoisting, context, site);
    return assemble(&hoisting, site, &header);
}

const Pass pass_allocate_once = {
    .name = "allocate-once",
    .summary = "take malloc, ALLOCATE and local std::vectors out of a loop",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++) {\n    double *row = malloc(size);\n    work(row, i);\n"
              "    free(row);\n}",
    .after = "if (n > 0) {\n    double *row = malloc(size);\n    for (i = 0; i < n; i++)\n"
             "        work(row, i);\n    free(row);\n}",
    .propose = propose,
};

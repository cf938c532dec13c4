/* Lets two arrays take turns, where each time step ends by copying one to the other.
 *
 *     do t: next(2:n) = f(now); now = next    ->    do t: next = f(now) or now = f(next), in turn
 *
 * The first step still copies, so the two are equal. From then on they differ only in the elements
 * that a step writes. Those are the same in every step and are written before they are read, so
 * either array can take the next values. One last copy makes the two equal again. */
#include "lang/language.h"
#include "rewrite/repeat/stepped.h"

/* The values of the variable that says whose turn it is. */
enum { COPYING, IN_TARGET, IN_SOURCE };

typedef struct {
    const Unit *unit;
    Arena *arena;
    const Symbol *target, *source; /* of the copy */
    const Expr *turn;
    StmtList items;
    int copy; /* among the items */
} Turns;

static const Stmt *without_copy(const Turns *turns)
{
    Stmt *rest = build_scope(turns->arena, turns->items.items, turns->items.count);
    rest->as.block.items.items[turns->copy] = build_sequence(turns->arena, NULL, 0);
    return rest;
}

static bool take_copy(Turns *turns, int index)
{
    const Stmt *stmt = stepped_meaning(turns->unit, turns->items.items[index]);
    if (stmt->kind != STMT_ASSIGN || turns->items.items[index]->is_directed ||
        stmt->as.assign.op != OP_NONE || stmt->as.assign.value->kind != EXPR_VARIABLE)
        return false;
    const Symbol *target = turns->target = expr_variable(stmt->as.assign.target);
    const Symbol *source = turns->source = stmt->as.assign.value->as.symbol;
    turns->copy = index;
    const Stmt *body = without_copy(turns);
    return target && target != source && !target->is_indirect && !source->is_indirect &&
           target->type->rank && source->kind != SYMBOL_CONSTANT &&
           type_equal(target->type, source->type) && type_is_arithmetic(target->type->element) &&
           language_is_allocatable(turns->unit, stmt->as.assign.target) ==
               language_is_allocatable(turns->unit, stmt->as.assign.value) &&
           !stmt_declares(body, target) && !stmt_declares(body, source) &&
           !places_overlap(turns->unit, place_of_variable(target), place_of_variable(source)) &&
           rewrite_can_rename(turns->unit, body, target) &&
           rewrite_can_rename(turns->unit, body, source);
}

/* A scalar that is assigned to the whole array. */
static bool fills(const Stmt *stmt, const Symbol *array)
{
    return stmt->kind == STMT_ASSIGN && expr_variable(stmt->as.assign.target) == array &&
           type_is_arithmetic(stmt->as.assign.value->type) &&
           !expr_mentions(stmt->as.assign.value, array);
}

/* Assigning an array to the whole source may give it another shape. */
static bool may_reshape(const Stmt *stmt, void *context)
{
    Turns *turns = context;
    if (stmt->kind == STMT_ASSIGN && expr_variable(stmt->as.assign.target) == turns->source &&
        !fills(stmt, turns->source))
        turns->source = NULL;
    return turns->source != NULL;
}

/* The first item that could tell which array holds which values, or NULL. */
static const Stmt *find_witness(const Turns *turns, Stepped *stepped)
{
    const Symbol *source = turns->source;
    bool is_filled = false, is_read = false;
    stepped->array = build_variable(turns->arena, source);
    stepped->place = place_of_variable(source);
    for (int i = 0; i < turns->items.count; i++) {
        const Site item = site_child(&stepped->body, i);
        if (i == turns->copy)
            continue;
        const Effects effects = effects_of_stmt(turns->unit, item.stmt);
        const unsigned uses = stepped_uses(stepped, item.stmt);
        Turns reshaping = *turns;
        stmt_walk(item.stmt, may_reshape, &reshaping);
        is_filled |= !is_read && fills(item.stmt, source);
        if (effects_may_write(turns->unit, &effects, turns->target) || !reshaping.source ||
            (i > turns->copy && item.stmt->kind == STMT_DECLARE) ||
            ((uses & STEPPED_WRITTEN) &&
             (i > turns->copy || effects.unknown_call ||
              !(is_filled ||
                (!is_read && stepped_is_overwritten(stepped, &item, stepped->start))))))
            return item.stmt;
        is_read |= uses == STEPPED_READ;
    }
    return NULL;
}

static const Stmt *set_turn(const Turns *turns, int turn)
{
    return build_assign(turns->arena, turns->turn, build_integer(turns->arena, turn));
}

static const Expr *is_turn(const Turns *turns, int turn)
{
    return build_binary(turns->arena, OP_EQUAL, turns->turn, build_integer(turns->arena, turn));
}

/* A copy between arrays with other bounds moves the elements, so those never take turns. */
static const Expr *have_same_bounds(const Turns *turns)
{
    Arena *arena = turns->arena;
    const Expr *same = NULL;
    for (int i = 0; i < turns->target->type->rank; i++) {
        const Expr *bounds[2];
        for (int k = 0; k < 2; k++)
            bounds[k] = build_intrinsic(arena, INTRINSIC_LOWER_BOUND,
                                        build_variable(arena, k ? turns->source : turns->target),
                                        build_integer(arena, i));
        same = build_and(arena, same, build_binary(arena, OP_EQUAL, bounds[0], bounds[1]));
    }
    return same;
}

/* One step, from the values in one array into the other. */
static const Stmt *step(const Turns *turns, bool is_swapped, const Stmt *in_place_of_copy)
{
    Arena *arena = turns->arena;
    const Symbol *from = is_swapped ? turns->source : turns->target,
                 *into = is_swapped ? turns->target : turns->source;
    const Symbol *spare = symbol_fresh(arena, "spare", into->type);
    StmtList items = {0};
    for (int i = 0; i < turns->items.count; i++) {
        const Stmt *item = turns->items.items[i];
        if (i > turns->copy) {
            const Stmt *renamed = stmt_rename(arena, item, from, into);
            item = is_swapped || renamed == item
                       ? renamed
                       : build_if(arena, is_turn(turns, IN_SOURCE), renamed, item);
        } else if (is_swapped) {
            item = stmt_rename(arena, item, into, spare);
            item = stmt_rename(arena, stmt_rename(arena, item, from, into), spare, from);
        }
        VECTOR_PUSH(arena, &items, i == turns->copy ? in_place_of_copy : item);
    }
    return rewrite_block(arena, &items);
}

static const Stmt *alternate(Turns *turns, const Stmt *loop)
{
    Arena *arena = turns->arena;
    const Symbol *turn = symbol_fresh(arena, "turn", &type_int);
    turns->turn = build_variable(arena, turn);
    const Stmt *copy = turns->items.items[turns->copy];
    const Stmt *first = REWRITE_BLOCK(
        arena, copy, build_if(arena, have_same_bounds(turns), set_turn(turns, IN_TARGET), NULL));
    const Stmt *body =
        build_if(arena, is_turn(turns, IN_SOURCE), step(turns, true, set_turn(turns, IN_TARGET)),
                 step(turns, false,
                      build_if(arena, is_turn(turns, COPYING), first, set_turn(turns, IN_SOURCE))));
    const Stmt *back = rewrite_set(arena, turns->source, build_variable(arena, turns->target));
    return REWRITE_BLOCK(
        arena, build_declare(arena, turn, build_integer(arena, COPYING)),
        stmt_with_child(arena, loop, stmt_child_count(loop) - 1, build_scope(arena, &body, 1)),
        build_if(arena, is_turn(turns, IN_SOURCE), copy,
                 build_if(arena, is_turn(turns, IN_TARGET), back, NULL)));
}

/* By its name, through a pointer or in a call. */
static bool header_uses(const Site *site, const Symbol *symbol)
{
    const Stmt *header = rewrite_with_body(site->unit->arena, site->stmt, &(StmtList){0});
    const Effects effects = effects_of_stmt(site->unit, header);
    return stmt_mentions(header, symbol) || effects_may_read(site->unit, &effects, symbol) ||
           effects_may_write(site->unit, &effects, symbol);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *loop = site->stmt, *body = stmt_child(loop, stmt_child_count(loop) - 1);
    Turns turns = {.unit = site->unit, .arena = arena, .items = stmt_items(arena, body)};
    int index = turns.items.count - 1;
    while (index >= 0 && !take_copy(&turns, index))
        index--;
    if (index < 0 || header_uses(site, turns.target) || header_uses(site, turns.source))
        return rewrite_nothing_to_do(site, "copies no whole array to one that can take its place");
    const Refusal *refusal = steady_obstacle(site);
    if (!refusal)
        refusal = rewrite_copy_obstacle(site->unit, without_copy(&turns));
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Effects effects = effects_of_stmt(site->unit, body);
    if (effects.jump || rewrite_is_concurrent(site))
        return pass_refuse(site, (effects.jump ? effects.jump : loop)->span, "jump",
                           "each step must run to its end, on one thread");
    const Site flat = steady_trial(
        site, stmt_with_child(arena, loop, stmt_child_count(loop) - 1,
                              build_scope(arena, turns.items.items, turns.items.count)));
    Stepped stepped = {flat.unit, arena, steady_start(context, &flat),
                       .body = site_child(&flat, stmt_child_count(loop) - 1)};
    const Stmt *witness = find_witness(&turns, &stepped);
    if (witness)
        return pass_refuse(site, witness->span, "dependence",
                           "this needs '%s' and '%s' to be equal when each step starts",
                           turns.target->name, turns.source->name);
    return pass_accept(site, alternate(&turns, loop), "let %s and %s take turns, without the copy",
                       turns.target->name, turns.source->name);
}

const Pass pass_alternate = {
    .name = "alternate",
    .summary = "let two arrays take turns, where each time step copies one to the other",
    .reach = REACH_OUTERMOST,
    .takes_any_loop = true,
    .before =
        "do t = 1, steps\n  do i = 2, n - 1\n    next(i) = now(i - 1) + now(i + 1)\n  end do\n"
        "  now = next\nend do",
    .after =
        "do t = 1, steps\n  if (turn == 2) then\n    ! now(i) = next(i - 1) + next(i + 1)\n  else\n"
        "    ! next(i) = now(i - 1) + now(i + 1), and the copy in the first step only\n  end if\n"
        "end do\n! one last copy",
    .propose = propose,
};

/* What the steps of a time loop do to one array. */
#include "rewrite/repeat/stepped.h"

#include "effects/liveness.h"
#include "lang/language.h"

bool stepped_stays_in_place(const Position *position, const Expr *lvalue)
{
    lvalue = expr_strip(lvalue);
    if (lvalue->kind == EXPR_VARIABLE)
        return !stmt_declares(position->site->stmt, lvalue->as.symbol) &&
               !lvalue->as.symbol->is_indirect;
    if (!rewrite_is_access(lvalue) ||
        (lvalue->kind == EXPR_MEMBER && lvalue->as.member.is_indirect))
        return false;
    for (int i = 1; i < lvalue->operands.count; i++)
        if (!steady_is_invariant(position, lvalue->operands.items[i]))
            return false;
    const Expr *whole = lvalue->operands.items[0];
    return whole->type->kind == TYPE_POINTER ? steady_is_invariant(position, whole)
                                             : stepped_stays_in_place(position, whole);
}

const Expr *stepped_array_of(const Expr *lvalue)
{
    for (lvalue = expr_strip(lvalue); lvalue->kind == EXPR_ELEMENT;)
        lvalue = expr_strip(lvalue->operands.items[0]);
    return lvalue;
}

bool stepped_is_named(const Stepped *stepped, const Expr *lvalue)
{
    return rewrite_count(&(Stmt){.kind = STMT_EVALUATE, .as.evaluate = lvalue}, stepped->array) > 0;
}

const Stmt *stepped_meaning(const Unit *unit, const Stmt *stmt)
{
    const Stmt *meaning = language_masked(unit, stmt);
    return meaning && meaning->kind == STMT_ASSIGN ? meaning : stmt;
}

unsigned stepped_uses(const Stepped *stepped, const Stmt *stmt)
{
    stmt = stepped_meaning(stepped->unit, stmt);
    const Effects effects = effects_of_stmt(stepped->unit, stmt);
    const bool is_hidden =
        stepped->place.root == ROOT_VARIABLE && !effects_escapes(stepped->place.symbol);
    if (!is_hidden && (effects.unknown_call || effects.opaque))
        return STEPPED_READ | STEPPED_WRITTEN;
    unsigned uses = !is_hidden && effects.reading_call ? STEPPED_READ : 0;
    const TouchList touches = effects_touches(stepped->unit, stmt, true);
    for (int i = 0; i < touches.count; i++) {
        const Touch *touch = &touches.items[i];
        const bool is_apart = stepped->start.model && !touch->call && touch->lvalue &&
                              !(stepped_is_named(stepped, touch->lvalue) &&
                                touch->lvalue->type->kind != TYPE_POINTER);
        if (!is_apart &&
            places_overlap(stepped->unit, effects_place(stepped->unit, touch), stepped->place))
            uses |= touch->is_write ? STEPPED_WRITTEN : STEPPED_READ;
    }
    return uses;
}

typedef struct {
    const Stepped *stepped;
    const Expr *element;
} StoreSearch;

static bool find_store(const Stmt *stmt, void *context)
{
    StoreSearch *search = context;
    if (stmt->kind == STMT_ASSIGN &&
        expr_equal(stepped_array_of(stmt->as.assign.target), search->stepped->array))
        search->element = stmt->as.assign.target;
    return true;
}

/* Whether the statement uses one element only, and sets it before it reads it. */
static bool overwrites_element(const Stepped *stepped, const Stmt *stmt, const Position *position)
{
    StoreSearch search = {stepped, NULL};
    stmt_walk(stmt, find_store, &search);
    if (!search.element || !rewrite_can_hold(search.element->type) ||
        !stepped_stays_in_place(position, search.element) || rewrite_obstacle(stepped->unit, stmt))
        return false;
    const Symbol *cell = symbol_fresh(stepped->arena, "cell", search.element->type);
    stmt = rewrite_replace_equal(stepped->arena, stmt, search.element,
                                 build_variable(stepped->arena, cell));
    return !stepped_uses(stepped, stmt) && liveness_overwrites(stepped->unit, stmt, cell);
}

bool stepped_is_overwritten(const Stepped *stepped, const Site *site, Position position)
{
    const Stmt *stmt = site->stmt;
    if (stmt->kind == STMT_LOOP) {
        const Position inside = steady_enter(site, position);
        const Site body = site_child(site, 0);
        return inside.levels.count > position.levels.count &&
               stepped_is_overwritten(stepped, &body, inside);
    }
    int users = 0, user = 0;
    for (int i = 0; stmt->kind == STMT_BLOCK && i < stmt_child_count(stmt); i++)
        if (stepped_uses(stepped, stmt_child(stmt, i))) {
            users++;
            user = i;
        }
    if (users != 1)
        return overwrites_element(stepped, stmt, &position);
    const Site child = site_child(site, user);
    return stepped_is_overwritten(stepped, &child, position);
}

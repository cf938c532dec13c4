/* Aliasing: by root, by field, by restrict and by type. */
#include "effects/place.h"

#include "effects/effects.h"
#include "effects/summary.h"

#include <string.h>

bool place_is_fixed_parameter(const Unit *unit, const Symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_PARAMETER && !symbol->is_exposed &&
           !symbol->is_seen_after && summary_keeps_parameter(unit, symbol);
}

Place place_of_variable(const Symbol *symbol)
{
    return (Place){.root = symbol->is_indirect ? ROOT_UNKNOWN : ROOT_VARIABLE,
                   .symbol = symbol,
                   .type = symbol->type};
}

Place place_behind(const Unit *unit, const Expr *pointer, const Type *type)
{
    pointer = expr_strip(pointer);
    const Expr *const *operands = pointer->operands.items;
    Place place = {ROOT_UNKNOWN};
    if (pointer->kind == EXPR_BINARY && pointer->as.op <= OP_SUBTRACT)
        return place_behind(unit, operands[operands[0]->type->kind == TYPE_INTEGER], type);
    if (pointer->kind == EXPR_UNARY && pointer->as.op == OP_ADDRESS)
        place = place_of(unit, operands[0]);
    else if (pointer->type->kind == TYPE_ARRAY)
        place = place_of(unit, pointer);
    else if (pointer->type->kind == TYPE_POINTER &&
             place_is_fixed_parameter(unit, expr_variable(pointer)))
        place = (Place){.root = ROOT_TARGET, .symbol = pointer->as.symbol};
    place.field = NULL;
    if (place.type != &type_unknown)
        place.type = type;
    return place;
}

static Place place_of_member(const Unit *unit, const Expr *member)
{
    const Expr *whole = member->operands.items[0];
    if (member->as.member.is_indirect)
        return (Place){.type = member->type};
    const bool follows = member->as.member.through_pointer || whole->type->kind == TYPE_POINTER;
    const Type *record = whole->type->element ? whole->type->element : whole->type;
    Place place = follows ? place_behind(unit, whole, record) : place_of(unit, whole);
    const bool is_typed = place.type != &type_unknown && !record->is_union;
    place.type = is_typed ? member->type : &type_unknown;
    /* Old code runs from an array on into the next member. */
    place.field = is_typed && type_is_scalar(member->type) ? member : NULL;
    return place;
}

Place place_of(const Unit *unit, const Expr *lvalue)
{
    const Expr *expr = expr_strip(lvalue);
    if (expr->kind == EXPR_VARIABLE)
        return place_of_variable(expr->as.symbol);
    if (expr->kind == EXPR_MEMBER)
        return place_of_member(unit, expr);
    if (expr->kind == EXPR_ELEMENT || (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE))
        return place_behind(unit, expr->operands.items[0], expr->type);
    return (Place){.type = expr->type};
}

static const Type *record_of(const Expr *member)
{
    const Type *whole = member->operands.items[0]->type;
    return whole->element ? whole->element : whole;
}

static bool are_other_fields(const Unit *unit, const Expr *a, const Expr *b)
{
    return a && b && unit->rules.strict_aliasing && type_equal(record_of(a), record_of(b)) &&
           strcmp(a->as.member.name, b->as.member.name) != 0;
}

static bool variables_overlap(Place a, Place b)
{
    const Symbol *one = a.symbol, *other = b.symbol;
    if (one == other)
        return true;
    if (!a.is_foreign && !b.is_foreign)
        return one->overlay && one->overlay == other->overlay;
    if (one->overlay || other->overlay)
        return effects_escapes(one) && effects_escapes(other);
    return one->kind == SYMBOL_GLOBAL && other->kind == SYMBOL_GLOBAL &&
           (!one->link_name || !other->link_name || strcmp(one->link_name, other->link_name) == 0);
}

/* A parameter got its value before the routine's own variables existed. restrict rules out only
 * pointers that are not derived from it. */
static bool is_apart_from(Place target, Place other)
{
    if (target.root != ROOT_TARGET || other.root == ROOT_UNKNOWN || target.symbol == other.symbol)
        return false;
    return target.symbol->type->is_restrict ||
           (other.root == ROOT_VARIABLE && other.symbol->kind == SYMBOL_LOCAL);
}

/* A caller may have passed a callee's global by reference, which the callee's file does not show.
 */
static bool has_one_name(const Unit *unit, Place place)
{
    return place.root == ROOT_VARIABLE && !place.symbol->is_exposed &&
           !(place.is_foreign && unit->rules.arguments_by_reference);
}

bool places_overlap(const Unit *unit, Place a, Place b)
{
    if (are_other_fields(unit, a.field, b.field))
        return false;
    if (a.root == ROOT_VARIABLE && b.root == ROOT_VARIABLE)
        return variables_overlap(a, b);
    return !has_one_name(unit, a) && !has_one_name(unit, b) && !is_apart_from(a, b) &&
           !is_apart_from(b, a) && effects_types_overlap(unit, a.type, b.type);
}

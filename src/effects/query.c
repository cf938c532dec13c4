/* Questions about effects: which names may stand for the same storage, and what may be moved. */
#include "effects/effects.h"

/* One side of an Effects: what is read, or what is written. */
typedef struct {
    const SymbolList *symbols;
    const PlaceList *places;
    bool is_unbounded; /* whatever a callee can reach */
} Touches;

static Touches written(const Effects *effects)
{
    return (Touches){&effects->writes, &effects->written_places,
                     effects->unknown_call || effects->opaque};
}

static Touches fetched(const Effects *effects)
{
    return (Touches){&effects->reads, &effects->read_places,
                     effects->unknown_call || effects->opaque || effects->reading_call};
}

static bool may_be_anything(const Type *type)
{
    return !type_is_scalar(type) || (type->kind == TYPE_INTEGER && type->size <= 1);
}

bool effects_types_overlap(const Unit *unit, const Type *a, const Type *b)
{
    a = a->kind == TYPE_ARRAY ? a->element : a;
    b = b->kind == TYPE_ARRAY ? b->element : b;
    if (!unit->rules.strict_aliasing || may_be_anything(a) || may_be_anything(b))
        return true;
    if (a->kind == TYPE_COMPLEX || b->kind == TYPE_COMPLEX)
        return a->kind == b->kind || a->kind == TYPE_REAL || b->kind == TYPE_REAL;
    return a->kind == b->kind &&
           (a->kind == TYPE_POINTER || a->size == b->size || !a->size || !b->size);
}

static bool is_pointed_at(const Symbol *symbol)
{
    return symbol->is_exposed || symbol->is_indirect;
}

bool effects_escapes(const Symbol *symbol)
{
    return is_pointed_at(symbol) || symbol->kind == SYMBOL_GLOBAL || symbol->overlay;
}

static bool touches_place(const Unit *unit, Touches touches, Place place)
{
    for (int i = 0; i < touches.places->count; i++)
        if (places_overlap(unit, touches.places->items[i], place))
            return true;
    return false;
}

static bool touches_symbol(const Unit *unit, Touches touches, const Symbol *symbol)
{
    if (symbol_list_has(touches.symbols, symbol))
        return true;
    if (!effects_escapes(symbol))
        return false;
    const Place place = place_of_variable(symbol);
    if (touches.is_unbounded || touches_place(unit, touches, place))
        return true;
    for (int i = 0; (symbol->overlay || symbol->is_indirect) && i < touches.symbols->count; i++)
        if (places_overlap(unit, place_of_variable(touches.symbols->items[i]), place))
            return true;
    return false;
}

void effects_forget_parameters(Effects *effects)
{
    const PlaceList *lists[] = {&effects->read_places, &effects->written_places};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (int k = 0; k < lists[i]->count; k++)
            if (lists[i]->items[k].root == ROOT_TARGET)
                lists[i]->items[k].root = ROOT_UNKNOWN;
}

bool effects_may_write(const Unit *unit, const Effects *effects, const Symbol *symbol)
{
    const Type *cell = symbol->type->kind == TYPE_ARRAY ? symbol->type->element : symbol->type;
    if (cell->is_const && !cell->is_volatile && !symbol->is_indirect && type_is_scalar(cell) &&
        symbol->kind != SYMBOL_PARAMETER)
        return symbol_list_has(&effects->writes, symbol);
    return touches_symbol(unit, written(effects), symbol);
}

bool effects_may_read(const Unit *unit, const Effects *effects, const Symbol *symbol)
{
    return touches_symbol(unit, fetched(effects), symbol);
}

/* Whether the writes may change memory that `touches` reaches without naming it. */
static bool writes_unnamed(const Unit *unit, Touches writes, Touches touches)
{
    if ((touches.is_unbounded || touches.places->count) && writes.is_unbounded)
        return true;
    if (touches.is_unbounded && writes.places->count)
        return true;
    for (int i = 0; i < writes.symbols->count; i++)
        if (touches_symbol(unit, touches, writes.symbols->items[i]))
            return true;
    for (int i = 0; i < writes.places->count; i++)
        if (touches_place(unit, touches, writes.places->items[i]))
            return true;
    return false;
}

static bool may_clobber(const Unit *unit, const Effects *writer, Touches touches)
{
    for (int i = 0; i < touches.symbols->count; i++)
        if (effects_may_write(unit, writer, touches.symbols->items[i]))
            return true;
    return writes_unnamed(unit, written(writer), touches);
}

bool effects_commute(const Unit *unit, const Effects *a, const Effects *b)
{
    return !a->jump && !b->jump && !a->label && !b->label &&
           !(a->volatile_access && b->volatile_access) && !may_clobber(unit, a, fetched(b)) &&
           !may_clobber(unit, b, fetched(a)) && !may_clobber(unit, a, written(b));
}

bool effects_expr_is_pure(const Unit *unit, const Expr *expr)
{
    Effects effects = effects_of_expr(unit, expr);
    return !effects.writes.count && !effects.written_places.count && !effects.unknown_call &&
           !effects.volatile_access;
}

bool effects_leave_alone(const Unit *unit, const Effects *effects, const Expr *expr)
{
    Effects own = effects_of_expr(unit, expr);
    return !own.volatile_access && !own.unknown_call &&
           !(own.sets_errno && effects->unknown_call) && !may_clobber(unit, effects, fetched(&own));
}

bool effects_calls_library(const Unit *unit, const Expr *call, LibraryFamily family)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    return callee && callee->purity == PURITY_PURE && !effects_callee(unit, call) &&
           library_is_named(call, family);
}

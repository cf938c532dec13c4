/* The traits of variables, in a digital search tree that is never changed in place. So a copy is
 * free, and joining two paths costs only as much as they differ. */
#include "matlab/analysis/traits.h"

struct Fixed {
    const Symbol *symbol;
    ValueTraits traits;
    const Fixed *below[2];
};

/* Different symbols have different keys, whose high bits are well mixed. */
static uint64_t key_of(const Symbol *symbol)
{
    return (uint64_t)(uintptr_t)symbol * UINT64_C(0x9e3779b97f4a7c15);
}

ValueTraits known_get(const Known *known, const Symbol *symbol)
{
    const Fixed *node = known->variables;
    for (uint64_t key = key_of(symbol); node && node->symbol != symbol; key <<= 1)
        node = node->below[key >> 63];
    return node ? node->traits : 0;
}

static const Fixed *put(Arena *arena, const Fixed *node, const Fixed *entry, uint64_t key)
{
    Fixed *copy = arena_copy(arena, node ? node : entry, sizeof *entry);
    if (copy->symbol == entry->symbol)
        copy->traits = entry->traits;
    else
        copy->below[key >> 63] = put(arena, copy->below[key >> 63], entry, key << 1);
    return copy;
}

/* Any call may change a global variable. */
void known_set(Known *known, const Symbol *symbol, ValueTraits traits)
{
    traits &= symbol->kind == SYMBOL_GLOBAL ? VALUE_DEFINED : ~0U;
    if (known_get(known, symbol) != traits)
        known->variables = put(known->unit->arena, known->variables,
                               &(Fixed){.symbol = symbol, .traits = traits}, key_of(symbol));
}

/* `twin` has the same position in the other's tree. */
static const Fixed *intersect(Arena *arena, const Fixed *node, const Fixed *twin,
                              const Known *other)
{
    if (!node || node == twin)
        return node;
    Fixed met = {.symbol = node->symbol, .traits = node->traits & known_get(other, node->symbol)};
    for (int i = 0; i < 2; i++)
        met.below[i] = intersect(arena, node->below[i], twin ? twin->below[i] : NULL, other);
    bool is_same = met.traits == node->traits && met.below[0] == node->below[0] &&
                   met.below[1] == node->below[1];
    return is_same ? node : arena_copy(arena, &met, sizeof met);
}

bool known_meet(Known *known, const Known *other)
{
    if (other->is_dead)
        return false;
    if (known->is_dead) {
        *known = *other;
        return true;
    }
    Known before = *known;
    known->is_open |= other->is_open;
    known->variables =
        other->variables ? intersect(known->unit->arena, known->variables, other->variables, other)
                         : NULL;
    return known->variables != before.variables || known->is_open != before.is_open;
}

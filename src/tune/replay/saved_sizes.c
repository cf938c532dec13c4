/* From a saved call's slots to the sizes that estimates take. */
#include "tune/replay/saved_sizes.h"

#include "tune/replay/dialect.h"

Sizes saved_sizes(const Subject *subject)
{
    static const SizeFacts none = {0};
    Sizes sizes = sizes_new(subject->site.unit, &none);
    for (int i = 0; i < subject->interface.variables.count; i++) {
        const Variable *variable = &subject->interface.variables.items[i];
        const Slot *slot = &subject->slots[i];
        if (variable->type->kind == TYPE_INTEGER && !(slot->flags & DATA_OBJECT))
            sizes_set(&sizes, variable->symbol, (double)dialect_slot_integer(slot));
    }
    return sizes;
}

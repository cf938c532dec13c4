/* Outlining in the nest's own language. */
#include "tune/replay/outline.h"

const char *outline_write(Arena *arena, const Outline *outline)
{
    return outline->variant.unit->rules.has_pointers ? outline_c(arena, outline)
                                                     : outline_fortran(arena, outline);
}

void outline_add_flags(Arena *arena, const Unit *unit, const char *beside, StringList *flags)
{
    const char *const for_c[] = {"-iquote", beside, "-fno-access-control"};
    for (size_t i = 0; unit->rules.has_pointers && i < G_N_ELEMENTS(for_c); i++)
        VECTOR_PUSH(arena, flags, for_c[i]);
}

/* A C or C++ unit as text, for machines that have no libclang to read its source with. */
#ifndef WHET_TUNE_BUNDLE_SAVED_UNIT_H
#define WHET_TUNE_BUNDLE_SAVED_UNIT_H

#include "il/unit.h"

/* NULL for a language whose reader is built into whet. */
const char *saved_unit_write(Arena *arena, const Unit *unit);

/* NULL if the text is not a unit of this version. */
Unit *saved_unit_read(Arena *arena, const char *text);

#endif

/* Prints C that belongs to no file of the user's. */
#ifndef WHET_LANG_C_PRINT_STANDALONE_H
#define WHET_LANG_C_PRINT_STANDALONE_H

#include "il/unit.h"

/* Appends a static function whose tree is all generated, or its prototype if it has no body. Its
 * symbols keep their names. */
void c_print_function(const Routine *routine, GString *out);

#endif

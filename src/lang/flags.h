/* Which words of a compiler's command line belong together. */
#ifndef WHET_LANG_FLAGS_H
#define WHET_LANG_FLAGS_H

#include "base/arena.h"

/* The next word, if it is the value of the flag at `index`, as in `-module dir`; else NULL. */
const char *flag_value(const StringList *words, int index);

#endif

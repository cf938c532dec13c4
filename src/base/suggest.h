/* The nearest match for a misspelt name. */
#ifndef WHET_BASE_SUGGEST_H
#define WHET_BASE_SUGGEST_H

#include "base/arena.h"

/* The candidate that `word` most likely stands for, or NULL if none is close. */
const char *suggest_nearest(const char *word, const StringList *candidates);

/* The end of a message: "; did you mean 'NEAREST'?", or "" if no candidate is close. */
const char *suggest_hint(Arena *arena, const char *word, const StringList *candidates);

/* As suggest_hint, but if none is close it lists them: "; there are a, b, c". */
const char *suggest_or_list(Arena *arena, const char *word, const StringList *candidates);

#endif

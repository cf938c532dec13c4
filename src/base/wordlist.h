/* Texts that are lists of words. */
#ifndef WHET_BASE_WORDLIST_H
#define WHET_BASE_WORDLIST_H

#include "base/arena.h"

/* Whether a word is one of those in a list, which spaces separate. */
bool wordlist_has(const char *list, const char *word);

/* Splits a text into words as a shell would, but expands nothing. A NULL or blank text has none.
 * Returns false, with no words, if a quote or a backslash is not closed. */
bool wordlist_split(Arena *arena, const char *text, StringList *words);

#endif

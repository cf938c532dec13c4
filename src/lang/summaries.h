/* What calls do whose bodies are in other files. */
#ifndef WHET_LANG_SUMMARIES_H
#define WHET_LANG_SUMMARIES_H

#include "lang/language.h"

typedef struct {
    const char *path;
    const ReadOptions *options;
} CompiledFile;

typedef VECTOR(CompiledFile) CompiledFiles;

/* Sets the summary of each function that the unit's loops may call, from its body in a header or in
 * one of `all`, the program's compiled files. The unit must have just been read from `own`. */
void summaries_import(const Unit *unit, CompiledFile own, const CompiledFiles *all);

#endif

/* Finds the bodies of callees that are in other files. */
#ifndef WHET_LANG_LINKER_H
#define WHET_LANG_LINKER_H

#include "lang/language.h"

typedef struct {
    const char *path;
    const ReadOptions *options;
} CompiledFile;

typedef VECTOR(CompiledFile) CompiledFiles;

/* Lets the unit's program follow calls into the user's headers and into `all`, the files that the
 * build compiles. The unit must have just been read from `own`. Nothing more is read yet. */
void linker_attach(const Unit *unit, CompiledFile own, const CompiledFiles *all);

/* A flag that only one of two units of a program is compiled with, or NULL: of those that define
 * macros, and of the others that can change what code computes. */
const char *linker_other_macro(const Unit *a, const Unit *b);
const char *linker_other_flag(const Unit *a, const Unit *b);

typedef VECTOR(const Unit *) Initializers;

/* The compiled files that may give a variable of this name a value; none if one cannot be read. */
Initializers linker_initializers(const Unit *unit, const char *name);

/* Whether text that was not parsed looks as if it defined the name, as a function or a macro. */
bool linker_text_defines(const char *text, const char *name);

#endif

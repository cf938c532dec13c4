/* The reader of C and C++. */
#ifndef WHET_LANG_C_READ_READ_H
#define WHET_LANG_C_READ_READ_H

#include "lang/language.h"

extern const Language language_c, language_cpp;

/* As Language.read. */
Unit *c_read(Arena *arena, const Language *language, const Source *source,
             const ReadOptions *options, Diag *diag);

#endif

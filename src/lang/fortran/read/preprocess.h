/* The C preprocessor in its traditional mode, as Fortran compilers run it. */
#ifndef WHET_LANG_FORTRAN_READ_PREPROCESS_H
#define WHET_LANG_FORTRAN_READ_PREPROCESS_H

#include "lang/fortran/read/logical_line.h"

typedef struct Preprocessor Preprocessor;

Preprocessor *preprocessor_new(Arena *arena, const StringList *definitions);

/* Obeys a line, given without its #. Returns the name of a file to include, or NULL. */
const char *preprocessor_obey(Preprocessor *preprocessor, const char *line);

/* Whether lines are being left out, and how many conditionals are open. */
bool preprocessor_skips(const Preprocessor *preprocessor);
int preprocessor_depth(const Preprocessor *preprocessor);

/* The glyphs with macros expanded; `uses` gets the calls that the user wrote. Returns false if the
 * expansion is too large to follow. */
bool preprocessor_expand(Preprocessor *preprocessor, const Source *source, const GlyphList *in,
                         GlyphList *out, MacroUseList *uses);

#endif

/* Language.extract for C and C++. */
#ifndef WHET_LANG_C_EXTRACT_EXTRACT_H
#define WHET_LANG_C_EXTRACT_EXTRACT_H

#include "lang/extraction.h"

void c_extract(const Unit *unit, const LineSplices *top, Extraction *extractions, int count);

#endif

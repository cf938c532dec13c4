/* Knowing the code that whet wrote, when it is read back from a patched file. */
#ifndef WHET_IL_REWRITTEN_H
#define WHET_IL_REWRITTEN_H

#include "il/unit.h"

/* How the comment above a rewritten statement starts. */
#define REWRITTEN_MARK "whet: "

/* Whether the text is in the first nest below such a comment. */
bool rewritten_holds(const Unit *unit, const Routine *routine, Span text);

#endif

/* Knowing the code that whet wrote, when it is read back from a patched file. */
#ifndef WHET_IL_REWRITTEN_H
#define WHET_IL_REWRITTEN_H

#include "il/unit.h"

/* How each of whet's comments starts, and how those go on that stand above no rewritten statement.
 * patch/marks.h has their grammar. */
#define REWRITTEN_MARK "whet: "
#define REWRITTEN_START "start of "
#define REWRITTEN_END "end of "
#define REWRITTEN_ADDED "added for "

/* What a comment of whet's says after its mark, up to the end of the file; NULL for any other. */
const char *rewritten_words(Span comment);

/* Whether the text is in a routine that whet added or in the first nest below one of its comments,
 * or has such a comment in it. */
bool rewritten_holds(const Unit *unit, const Routine *routine, Span text);

#endif

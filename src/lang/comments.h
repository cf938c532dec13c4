/* Carries the comments in replaced text over to its replacement. For printers.
 *
 * A comment goes, once, to the first new statement that came from the one it stood above or behind.
 * One that is inside a statement whose text is copied stays there. One on a heading goes
 * above that, and one at the end of a block after the statement before it. The rest are left over.
 */
#ifndef WHET_LANG_COMMENTS_H
#define WHET_LANG_COMMENTS_H

#include "il/unit.h"

typedef struct Comments Comments;

/* For `replacement`, which is printed from the tree in place of `replaced`. */
Comments *comments_carry(Arena *arena, const Unit *unit, const Stmt *replacement, Span replaced);

/* To print above the replacement. */
SpanList comments_left_over(const Comments *comments);

/* To print above a statement and behind it. Ask for every statement of the replacement, blocks
 * too; asking again gives nothing. */
SpanList comments_take_above(Comments *comments, const Stmt *stmt);
SpanList comments_take_behind(Comments *comments, const Stmt *stmt);

/* Whether it had a line of its own, as it then must after a statement too. */
bool comments_starts_line(Span comment);

#endif

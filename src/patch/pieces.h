/* Private to this folder: a changed file as pieces, each of which can be taken by itself. */
#ifndef WHET_PATCH_PIECES_H
#define WHET_PATCH_PIECES_H

#include "lang/extraction.h"
#include "patch/patch.h"

typedef struct {
    Span span;   /* the user's statements that it stands for */
    Span lines;  /* the whole lines that printing it changes, which hold those */
    int region;  /* the first that it belongs to, or -1 */
    Unit *alone; /* a fork with no other change, and without whet's notes */
    Site site; /* in a fork of that; without a statement if it has several, or is no run in a block
                */
    const char *text;      /* in place of the lines */
    LineSplices additions; /* that it needs further up in its routine */
    bool has_copies;       /* the text has a guard, or serves one instance of a template */
    bool is_wide;          /* the lines have more in them than the statements and comments */
} Piece;

typedef struct {
    VECTOR(Piece) list; /* in the order of the text */
    LineSplices top;    /* what they need above the file's routines */
} Pieces;

Pieces pieces_find(Arena *arena, const Unit *unit, const Tokens *file, const PatchRegions *regions);

/* The piece's text before and after the fallback of its guard, and that one's indentation. False if
 * the piece is not one guard. */
bool pieces_split_at_fallback(Arena *arena, const Piece *piece, const Tokens *file,
                              const char **before, const char **indent, const char **after);

#endif

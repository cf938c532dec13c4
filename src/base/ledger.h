/* Folders in which whet chooses the files' names. A ledger there lists each file that whet wrote,
 * with its checksum, and whet replaces or removes only a file that still matches. Names are
 * relative to the folder. Functions that return a string return a problem, or NULL. */
#ifndef WHET_BASE_LEDGER_H
#define WHET_BASE_LEDGER_H

#include "base/arena.h"

typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
} LedgerFile;

typedef VECTOR(LedgerFile) LedgerFiles;

typedef struct {
    const char *folder;
    LedgerFiles files;  /* to be written */
    StringList claimed; /* names that may be written later */
    /* Files of a release that kept no ledger. Nothing tells whether they have been edited, so they
     * are moved to a folder `earlier`. They count only where there is no ledger. */
    StringList inherited;
    bool keeps_others; /* else whet's other files there are removed */
} Delivery;

void delivery_add(Arena *arena, Delivery *delivery, const char *name, const char *text);

/* Adds a copy of the file at `path`. */
const char *delivery_add_copy(Arena *arena, Delivery *delivery, const char *name, const char *path);

bool ledger_exists(Arena *arena, const char *folder);

/* What is in the delivery's way: a file that is not whet's, was edited, or is of a newer version.
 */
const char *ledger_obstacle(Arena *arena, const Delivery *delivery);

/* Before the work starts: refuses an obstacle, or a folder that cannot be written, with advice. */
const char *delivery_claim(Arena *arena, const Delivery *delivery);

/* Refuses if there is an obstacle. A full disk leaves the folder's files as they were. */
const char *ledger_write(Arena *arena, const Delivery *delivery);

#endif

/* The judge of a confined child's file calls. It notes what the confinement stands in the way of,
 * refuses what Landlock alone would let through, and does the renames that overlays cannot. */
#ifndef WHET_PROJECT_SANDBOX_GATE_H
#define WHET_PROJECT_SANDBOX_GATE_H

#include "base/file_watch.h"
#include "project/sandbox/layer.h"

/* Between a child's start and its end, only the watch's thread touches a gate. */
typedef struct {
    Arena *arena; /* its own */
    const Layer *layer;
    const char *home;
    StringList shared;  /* folders that children really write to */
    bool is_overlay;    /* else children work in a copy, under Landlock */
    bool has_all_users; /* so that an overlay can copy up anyone's file */

    GHashTable *sought; /* paths to look out for; may be NULL */
    GHashTable *opened; /* those that were read or run */
    bool has_watched;

    StringList blocked;   /* real files and folders that a child could not change */
    const char *launcher; /* that it tried to run, and was refused */
    StringList leftovers; /* what it made in /dev/shm, under Landlock */
} Gate;

/* The FileJudge's function, with a Gate as its context. */
int gate_decide(Arena *arena, void *context, const FileCall *call);

/* Whether the owner or the group is not ours, which bars copying up in a user namespace. */
bool gate_is_foreign(unsigned user, unsigned group);

#endif

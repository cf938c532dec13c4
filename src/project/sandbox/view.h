/* The mounts that show a child the whole file system, at its real paths, under a layer that takes
 * what it writes. */
#ifndef WHET_PROJECT_SANDBOX_VIEW_H
#define WHET_PROJECT_SANDBOX_VIEW_H

#include "base/confine.h"
#include "project/sandbox/layer.h"

typedef struct {
    const char *folder; /* for the overlays' own use; it is made */
    const char *home;   /* gets an overlay even on a read-only disk */
    const char *hidden; /* a folder that is left out; may be NULL */
    StringList shared;  /* folders that children really write to */
} ViewOrder;

/* Whether it is /proc, /sys or /dev, which children see as they are. */
bool view_is_kernel_folder(const char *path);

/* Adds to the layer's base what the mounts need. Returns a problem or NULL. */
const char *view_plan(Arena *arena, Layer *layer, const ViewOrder *order, Mounts *mounts);

#endif

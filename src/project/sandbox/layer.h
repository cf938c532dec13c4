/* A layer: a scratch folder that stands for the root of the file system, and takes all that builds
 * and runs write. It is the upper layer of overlay mounts, or else a copy in which links lead to
 * whatever was not copied. What it holds can be saved and brought back, so that versions of a
 * program take turns in it. All paths here are the real, absolute ones. */
#ifndef WHET_PROJECT_SANDBOX_LAYER_H
#define WHET_PROJECT_SANDBOX_LAYER_H

#include "base/arena.h"

typedef struct Layer Layer;

/* How a layer's contents differ from its base. NULL stands for the base itself. */
typedef struct Snapshot Snapshot;

Layer *layer_new(Arena *arena, const char *root, bool is_copy);

/* Where the layer keeps a path. */
const char *layer_path(Arena *arena, const Layer *layer, const char *path);

/* The base is what the layer holds under every snapshot. These add to it, with effect from the next
 * layer_restore. */

/* A real file, link or folder, without the folder's contents, and the folders above it. Returns
 * false if the base had it, or if it cannot be read. */
bool layer_adopt(Layer *layer, const char *path);

/* An empty folder or file, whatever is really there, or an overlay's mark that nothing is. */
typedef enum { BLANK_FOLDER, BLANK_FILE, BLANK_WHITEOUT } Blank;
void layer_add_blank(Layer *layer, const char *path, Blank blank);

void layer_add_link(Layer *layer, const char *path, const char *target);

/* Leaves a path out of a copy. */
void layer_omit(Layer *layer, const char *path);

bool layer_has_adopted(const Layer *layer, const char *path);

/* Makes the layer match a snapshot. Returns a problem or NULL. */
const char *layer_restore(Arena *arena, Layer *layer, const Snapshot *snapshot);

/* Puts a file with this text, or a NULL for the text that it has, in the restored layer, dated now.
 * Its folder must have been adopted. Returns a problem or NULL. */
const char *layer_put(Arena *arena, const Layer *layer, const char *path, const char *text);

/* The layer as it is now. Files that are not as in `before` are kept in the folder `store`. Returns
 * NULL with a problem. */
const Snapshot *layer_save(Arena *arena, Layer *layer, const Snapshot *before, const char *store,
                           const char **problem);

/* The files that were written since the layer matched a snapshot, in a fixed order. */
StringList layer_changes(Arena *arena, Layer *layer, const Snapshot *snapshot);

/* The files of a snapshot that are not as in an earlier one. */
StringList snapshot_new_files(Arena *arena, const Snapshot *snapshot, const Snapshot *before);

/* Fills a new folder so that it shows the file system as it is under a snapshot, to a process that
 * has no mounts of its own: with the snapshot's files, and links to all else. Returns a problem. */
const char *layer_expose(Arena *arena, const Layer *layer, const Snapshot *snapshot,
                         const char *folder);

#endif

/* Keeping a child process from changing files: by a mount namespace of its own, or by Landlock. */
#ifndef WHET_BASE_CONFINE_H
#define WHET_BASE_CONFINE_H

#include "base/file_watch.h"

typedef enum {
    MOUNT_OVERLAY,   /* the source, copy on write; read-only if its file system cannot do that */
    MOUNT_READ_ONLY, /* the source, with all that is mounted below it */
    MOUNT_WRITABLE,  /* the same, and writes reach it */
    MOUNT_STAND_IN,  /* a file, read-only, for as long as the target is empty and dated 0 */
} MountKind;

typedef struct {
    MountKind kind;
    const char *source, *target;
    const char *upper, *work; /* an overlay's folders */
} Mount;

typedef VECTOR(Mount) Mounts;

typedef enum {
    CONFINE_NEW_ROOT,  /* the child sees only `mounts`, of which the first becomes its root */
    CONFINE_READ_ONLY, /* it sees all our mounts, read-only but for `writable` */
    CONFINE_LANDLOCK,  /* it may write only to devices and below `writable` */
} ConfineKind;

typedef struct {
    ConfineKind kind;
    bool needs_user_namespace; /* for the right to mount; only our own user and group exist in it */
    Mounts mounts;
    StringList writable;
    FileJudge judge; /* sees the child's file calls, unless it is all zeroes */
} Confinement;

/* Confines the calling process, a fresh fork, and stays in the current folder. It does not
 * allocate. `watch` is the parent's, or NULL if there is no judge. Returns an errno value. */
int confine_enter(const Confinement *confinement, const FileWatch *watch);

#endif

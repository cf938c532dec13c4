/* Seeing which files a child and its descendants are about to change or run, by seccomp's user
 * notification. It works for static programs too. It is meant for honest programs: one that tries
 * can slip past it. */
#ifndef WHET_BASE_FILE_WATCH_H
#define WHET_BASE_FILE_WATCH_H

#include "base/arena.h"

typedef enum {
    FILE_CALL_READ,
    FILE_CALL_RUN,
    FILE_CALL_CHANGE, /* of the contents or attributes of something that exists */
    FILE_CALL_CREATE,
    FILE_CALL_REMOVE,
    FILE_CALL_RENAME,
} FileCallKind;

/* Paths are absolute, as the child sees them, with the links that the call follows followed. */
typedef struct {
    FileCallKind kind;
    const char *path;
    const char *target; /* of a rename */
    const char *given;  /* the path as the child wrote it */
    const char *root;   /* put before a path, it shows us what the child sees */
    bool is_plain;      /* a rename with no flags */
} FileCall;

/* What a judge answers, unless it is an errno value to fail the call with. */
enum { FILE_CALL_GO_ON = 0, FILE_CALL_DONE = -1 };

typedef struct {
    /* Runs on a thread of its own while the child waits; the arena lasts for this one call. Calls
     * that are bound to fail for a missing file, or for one in the way, are not shown. */
    int (*decide)(Arena *arena, void *context, const FileCall *call);
    void *context;
    bool sees_reads;
} FileJudge;

typedef struct FileWatch FileWatch;

/* In the parent, before the fork. NULL if the judge is all zeroes. */
FileWatch *file_watch_start(Arena *arena, const FileJudge *judge);

/* In the child; it does not allocate. Returns an errno value. */
int file_watch_enter(const FileWatch *watch);

/* In the parent, once the child is gone. The watch may be NULL. */
void file_watch_stop(FileWatch *watch);

#endif

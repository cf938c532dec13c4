/* The system calls that change or run files, and reading one out of a process that waits in it. */
#ifndef WHET_BASE_FILE_CALLS_H
#define WHET_BASE_FILE_CALLS_H

#include "base/file_watch.h"

#include <fcntl.h>
#include <linux/seccomp.h>

enum { FILE_OPEN_WRITES = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC };

/* Here and below, arguments are counted from 1, and 0 means that there is none. */
typedef struct {
    int folder, name;
} PathArguments;

typedef struct {
    unsigned number;
    FileCallKind kind;
    PathArguments path, target;
    bool follows;   /* a link in the last place */
    int open_flags; /* they decide the kind */
    int flags;      /* AT_SYMLINK_NOFOLLOW among them, or a rename's */
} SystemCall;

/* Ends with a row that has no path. */
extern const SystemCall file_system_calls[];

/* Returns false if the call concerns no file, is bound to fail, or cannot be read. */
bool file_call_decode(Arena *arena, const struct seccomp_notif *request, FileCall *call);

#endif

/* Atomic file replacement, through a temporary file and rename. */
#include "base/draft.h"

#include "base/diag.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int descriptor_write(int file, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(file, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(count, 0);
    }
    return 0;
}

void draft_drop(Draft *draft)
{
    if (!draft->path)
        return;
    if (draft->file >= 0)
        close(draft->file);
    unlink(draft->path);
    draft->path = NULL;
}

const char *draft_fail(Draft *draft, int error)
{
    draft_drop(draft);
    return file_problem(draft->arena, draft->target, error);
}

const char *draft_open(Arena *arena, const char *target, Draft *draft)
{
    *draft = (Draft){arena, target, NULL, -1};
    const char *folder = path_folder(arena, target);
    const char *problem = folder_make(arena, folder);
    if (problem)
        return problem;
    char *path = arena_printf(arena, "%s/.whet-draft-XXXXXX", folder);
    draft->file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    if (draft->file < 0)
        return draft_fail(draft, errno);
    draft->path = path;
    return NULL;
}

const char *draft_close(Draft *draft, bool is_durable)
{
    ASSERT(draft->file >= 0);
    if (is_durable && fsync(draft->file) != 0)
        return draft_fail(draft, errno);
    const int file = draft->file;
    draft->file = -1;
    return close(file) == 0 ? NULL : draft_fail(draft, errno);
}

const char *draft_write(Arena *arena, const char *target, const char *bytes, size_t size,
                        bool is_durable, Draft *draft)
{
    const char *problem = draft_open(arena, target, draft);
    if (problem)
        return problem;
    const int error = descriptor_write(draft->file, bytes, size);
    return error ? draft_fail(draft, error) : draft_close(draft, is_durable);
}

const char *draft_commit(Draft *draft)
{
    if (rename(draft->path, draft->target) != 0)
        return draft_fail(draft, errno);
    draft->path = NULL;
    return NULL;
}

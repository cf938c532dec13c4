/* Changing the user's own files. Only writing into a file keeps its links, owner and attributes,
 * and that is not atomic. So a copy of each original is on the disk first, and no file gives up a
 * block until all have their new text: going back then needs no space. */
#include "base/in_place.h"

#include "base/diag.h"
#include "base/draft.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const FileEdit *edit;
    int file;
    struct stat status;
    const char *copy; /* of the original; NULL until there is one */
} Target;

static const char *open_target(Arena *arena, Target *target)
{
    const FileEdit *edit = target->edit;
    size_t size = 0;
    const char *text = file_read(arena, edit->path, &size);
    if (g_strcmp0(text, edit->before) != 0 || size != strlen(edit->before))
        return arena_printf(arena, "%s was edited while whet ran", edit->path);
    target->file = open(edit->path, O_WRONLY | O_CLOEXEC);
    if (target->file < 0 && (errno == EACCES || errno == EROFS))
        return arena_printf(arena, "%s is read-only", edit->path);
    if (target->file < 0 || fstat(target->file, &target->status) != 0)
        return file_problem(arena, edit->path, errno);
    return NULL;
}

static const char *check_distinct(Arena *arena, const Target *targets, int last)
{
    const FileEdit *edit = targets[last].edit;
    for (int i = 0; i < last; i++)
        if (path_is_same_file(targets[i].edit->path, edit->path) &&
            !g_str_equal(targets[i].edit->after, edit->after))
            return arena_printf(arena, "%s and %s are one file, with two different changes",
                                targets[i].edit->path, edit->path);
    return NULL;
}

static const char *copy_original(Arena *arena, Target *target)
{
    const FileEdit *edit = target->edit;
    char *path = arena_printf(arena, "%s.original-XXXXXX", path_real(arena, edit->path));
    const int file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return file_problem(arena, edit->path, errno);
    target->copy = path;
    int error = descriptor_write(file, edit->before, strlen(edit->before));
    if (!error && fsync(file) != 0)
        error = errno;
    close(file);
    return error ? file_problem(arena, edit->path, error) : NULL;
}

/* These two return 0 or an errno. */
static int overwrite(const Target *target, const char *text)
{
    ASSERT(target->file >= 0);
    lseek(target->file, 0, SEEK_SET);
    const int error = descriptor_write(target->file, text, strlen(text));
    return error || fsync(target->file) == 0 ? error : errno;
}

static int cut(const Target *target, const char *text)
{
    return ftruncate(target->file, (off_t)strlen(text)) == 0 && fsync(target->file) == 0 ? 0
                                                                                         : errno;
}

static const char *restore(Arena *arena, Target *target, const char *problem)
{
    if (cut(target, target->edit->before) == 0 && overwrite(target, target->edit->before) == 0) {
        futimens(target->file, (struct timespec[]){target->status.st_atim, target->status.st_mtim});
        return problem;
    }
    problem = arena_printf(arena, "%s\n%s could not be put back; its original is %s", problem,
                           target->edit->path, target->copy);
    target->copy = NULL;
    return problem;
}

static const char *change_all(Arena *arena, Target *targets, int count)
{
    const char *problem = NULL;
    int touched = 0;
    for (; touched < count && !problem; touched++) {
        const int error = overwrite(&targets[touched], targets[touched].edit->after);
        problem = error ? file_problem(arena, targets[touched].edit->path, error) : NULL;
    }
    for (int i = 0; i < count && !problem; i++) {
        const int error = cut(&targets[i], targets[i].edit->after);
        problem = error ? file_problem(arena, targets[i].edit->path, error) : NULL;
    }
    while (problem && touched > 0)
        problem = restore(arena, &targets[--touched], problem);
    return problem;
}

static void close_target(const Target *target)
{
    if (target->copy)
        unlink(target->copy);
    if (target->file < 0)
        return;
    if (target->status.st_mode & (S_ISUID | S_ISGID)) /* which a write clears */
        fchmod(target->file, target->status.st_mode & ALLPERMS);
    close(target->file);
}

const char *in_place_edit(Arena *arena, const FileEdit *edits, int count)
{
    Target *targets = ARENA_ARRAY(arena, Target, count);
    const char *problem = NULL;
    int opened = 0;
    for (; opened < count && !problem; opened++) {
        targets[opened] = (Target){.edit = &edits[opened], .file = -1};
        problem = open_target(arena, &targets[opened]);
        if (!problem)
            problem = check_distinct(arena, targets, opened);
    }
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    for (int i = 0; i < count && !problem; i++)
        problem = copy_original(arena, &targets[i]);
    if (!problem)
        problem = change_all(arena, targets, count);
    for (int i = 0; i < opened; i++)
        close_target(&targets[i]);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return problem;
}

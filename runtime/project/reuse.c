/* Preloaded into every process of the user's build. In GCC's compilers proper it keeps the assembly
 * code of each source, and hands that out again in a later build. So a command that compiles all
 * sources at once pays only for those that changed.
 *
 *     WHET_REUSE_FOLDER    where the code is kept
 *     WHET_REUSE_CHANGED   the names of the changed files, one a line. Without it code is only kept
 *
 * Included files are not looked at: whet sets neither variable if one of those has changed. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* FNV-1a. */
static void add_bytes(uint64_t *hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
}

static bool starts_with(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

static bool mentions_any(const char *text, size_t size, const char *names)
{
    for (const char *end; names && (end = strchr(names, '\n')); names = end + 1)
        if (memmem(text, size, names, (size_t)(end - names)))
            return true;
    return false;
}

/* Adds the text of the file that a word may name. Returns false if that is or includes a changed
 * one, which has to be compiled for the sake of its module files. */
static bool add_file(uint64_t *hash, const char *word, const char *changed)
{
    struct stat status;
    if (stat(word, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    const size_t size = (size_t)status.st_size;
    const int file = open(word, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (text == MAP_FAILED)
        return false;
    add_bytes(hash, text, size);
    const bool is_same =
        !mentions_any(word, strlen(word), changed) && !mentions_any(text, size, changed);
    munmap(text, size);
    return is_same;
}

/* With these the compiler reads or writes further files. */
static bool has_side_files(const char *word)
{
    static const char *const prefixes[] = {"-E",     "-M",         "-fprofile", "-fauto-profile",
                                           "-fdump", "-fopt-info", "-ftest-",   "-fstack-usage",
                                           "@",      "-fmodule",   "-fplugin",  "--output-pch"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (starts_with(word, prefixes[i]))
            return true;
    return false;
}

/* Returns the file that the call writes its code to, or NULL if that cannot be kept. */
static const char *describe_call(char **words, const char *changed, uint64_t *hash)
{
    char directory[PATH_MAX];
    const char *output = NULL;
    if (!getcwd(directory, sizeof directory))
        return NULL;
    add_bytes(hash, directory, strlen(directory) + 1);
    for (; *words; words++) {
        if (has_side_files(*words))
            return NULL;
        if (strcmp(*words, "-o") == 0 && words[1]) {
            output = *++words;
            continue;
        }
        add_bytes(hash, *words, starts_with(*words, "-cpp=") ? strlen("-cpp") : strlen(*words) + 1);
        if (!add_file(hash, *words, changed))
            return NULL;
    }
    return output && output[0] != '-' && !starts_with(output, "/dev/") ? output : NULL;
}

static bool copy(const char *from, const char *to)
{
    const int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    const int target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    ssize_t sent = 1;
    while (sent > 0)
        sent = sendfile(target, source, NULL, INT_MAX);
    close(source);
    return target >= 0 && close(target) == 0 && sent == 0;
}

/* Returns in a copy of the process, which goes on to compile. */
static void compile_and_keep(const char *output, const char *kept)
{
    const pid_t compiler = fork();
    if (compiler <= 0)
        return;
    int status = 0;
    while (waitpid(compiler, &status, 0) < 0)
        if (errno != EINTR)
            _exit(1);
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    char part[PATH_MAX + 32];
    snprintf(part, sizeof part, "%s.%d", kept, (int)getpid());
    if (status == 0 && (!copy(output, part) || rename(part, kept) != 0))
        unlink(part);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}

/* glibc gives constructors the arguments of main. */
__attribute__((constructor)) static void reuse(int count, char **words)
{
    const char *folder = getenv("WHET_REUSE_FOLDER"), *changed = getenv("WHET_REUSE_CHANGED");
    const char *name = program_invocation_short_name;
    if (!folder || count < 2 ||
        (strcmp(name, "cc1") != 0 && strcmp(name, "cc1plus") != 0 && strcmp(name, "f951") != 0))
        return;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    add_bytes(&hash, words[0], strlen(words[0]) + 1);
    const char *output = describe_call(words + 1, changed, &hash);
    if (!output)
        return;
    char kept[PATH_MAX];
    snprintf(kept, sizeof kept, "%s/%016" PRIx64 ".s", folder, hash);
    if (changed && copy(kept, output))
        _exit(0);
    compile_and_keep(output, kept);
}

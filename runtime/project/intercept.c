/* Preloaded into every process of the user's build. In a compiler driver it logs the command line
 * and restarts the driver with whet's additions; elsewhere it does nothing.
 *
 * WHET_INTERCEPT_LOG gets the number of words, the directory and the words, each with a NUL. The
 * other variables have one item a line:
 *
 *     WHET_INTERCEPT_DRIVERS   for each family, a pattern of names and then its flag for line
 * tables WHET_INTERCEPT_FLAGS     words to add to every call WHET_INTERCEPT_OBJECTS   words to add
 * to calls that link
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *variable(const char *name)
{
    static char empty[] = "";
    char *value = getenv(name);
    return value ? value : empty;
}

static bool matches(const char *names, const char *program)
{
    regex_t pattern;
    if (regcomp(&pattern, names, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool is_match = regexec(&pattern, program, 0, NULL, 0) == 0;
    regfree(&pattern);
    return is_match;
}

/* The program's flag for line tables, to be freed; NULL unless it is a driver. That goes by the
 * file that runs, not the name that it was called by: a script or a compiler cache that bears a
 * compiler's name goes on to start the real one. */
static char *line_tables_of(const char *program)
{
    char *drivers = strdup(variable("WHET_INTERCEPT_DRIVERS")), *rest = NULL, *found = NULL;
    for (char *names = drivers ? strtok_r(drivers, "\n", &rest) : NULL; names && !found;
         names = strtok_r(NULL, "\n", &rest)) {
        const char *flag = strtok_r(NULL, "\n", &rest);
        found = flag && matches(names, program) ? strdup(flag) : NULL;
    }
    free(drivers);
    return found;
}

static bool has_prefix(char **words, const char *prefix)
{
    for (words++; *words; words++)
        if (strncmp(*words, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static bool has_word(char **words, const char *word)
{
    for (words++; *words; words++)
        if (strcmp(*words, word) == 0)
            return true;
    return false;
}

/* One write, so that parallel compilers do not mix their records. */
static void log_call(const char *path, int count, char **words)
{
    char directory[PATH_MAX], *record = NULL;
    size_t size = 0;
    FILE *stream = getcwd(directory, sizeof directory) ? open_memstream(&record, &size) : NULL;
    if (!stream)
        return;
    fprintf(stream, "%d%c%s%c", count, 0, directory, 0);
    for (int i = 0; i < count; i++)
        fprintf(stream, "%s%c", words[i], 0);
    fclose(stream);
    int log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (log < 0 || write(log, record, size) < 0)
        perror(path);
    close(log);
    free(record);
}

static int add_lines(char **words, int count, char *lines)
{
    for (char *rest, *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        words[count++] = line;
    return count;
}

static bool has_input(char **words)
{
    for (words++; *words; words++)
        if (**words != '-' && strchr(*words, '.') && access(*words, R_OK) == 0)
            return true;
    return false;
}

static void restart(const char *program, int count, char **words, char *line_tables)
{
    bool links = !has_word(words, "-c") && !has_word(words, "-E") && !has_word(words, "-S") &&
                 !has_word(words, "-r") && !has_word(words, "-M") && !has_word(words, "-MM") &&
                 !has_word(words, "-fsyntax-only") && (has_prefix(words, "-o") || has_input(words));
    char *flags = variable("WHET_INTERCEPT_FLAGS"), *objects = variable("WHET_INTERCEPT_OBJECTS");
    char **all = (char **)calloc((size_t)count + strlen(flags) + strlen(objects) + 2, sizeof *all);
    int total = 0;
    for (int i = 0; all && i < count; i++)
        if (strcmp(words[i], "-s") != 0 && strcmp(words[i], "-g0") != 0)
            all[total++] = words[i];
    if (total > 0) {
        if (!has_prefix(all, "-g"))
            all[total++] = line_tables;
        total = add_lines(all, total, flags);
        if (links)
            add_lines(all, total, objects);
        execv(program, all);
    }
    free((void *)all);
}

/* glibc gives constructors the arguments of main. */
__attribute__((constructor)) static void intercept(int count, char **words)
{
    const char *log = getenv("WHET_INTERCEPT_LOG");
    char program[PATH_MAX] = "";
    if (!log || count < 2 || readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return;
    char *line_tables = line_tables_of(program);
    if (!line_tables)
        return;
    log_call(log, count, words);
    unsetenv("WHET_INTERCEPT_LOG");
    restart(program, count, words, line_tables);
    free(line_tables);
}

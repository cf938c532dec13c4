/* Knowing the launchers, and where mpirun will put its ranks. */
#include "project/sandbox/launchers.h"

#include "base/files.h"
#include "base/wordlist.h"

#include <string.h>

bool launcher_escapes(const char *program)
{
    return wordlist_has("srun sbatch salloc qsub qrsh bsub blaunch pbsdsh aprun jsrun ibrun ssh rsh"
                        " pdsh clush docker systemd-run sccache",
                        path_name(program));
}

const char *launcher_describe(Arena *arena, const char *program)
{
    return arena_printf(arena, "`%s` starts processes that whet cannot confine, as on other nodes",
                        path_name(program));
}

static bool is_mpirun(const char *name)
{
    return g_str_has_prefix(name, "mpirun") || g_str_has_prefix(name, "mpiexec");
}

bool launcher_starts_ranks(const char *command)
{
    g_auto(GStrv) words = g_strsplit_set(command, ";&|() \t\n", -1);
    for (char **word = words; *word; word++)
        if (is_mpirun(path_name(*word)) || wordlist_has("srun aprun jsrun ibrun", path_name(*word)))
            return true;
    return false;
}

/* Hosts stand one a line or between commas, each perhaps with a count of slots after it. */
static const char *find_other_host(Arena *arena, const char *hosts)
{
    const char *own = g_get_host_name();
    const size_t own_length = strcspn(own, ".");
    g_auto(GStrv) rows = g_strsplit_set(hosts ? hosts : "", ",\n", -1);
    for (char **row = rows; *row; row++) {
        const char *host = arena_strndup(arena, g_strstrip(*row), strcspn(*row, " \t:#"));
        if (*host && !wordlist_has("localhost 127.0.0.1", host) &&
            (strcspn(host, ".") != own_length || g_ascii_strncasecmp(host, own, own_length) != 0))
            return host;
    }
    return NULL;
}

/* With no hosts of its own, mpirun takes those of the batch job. */
static const char *find_allotted_nodes(Arena *arena)
{
    const char *count = g_getenv("SLURM_JOB_NUM_NODES"), *file = g_getenv("PBS_NODEFILE");
    if (count && g_ascii_strtoll(count, NULL, 10) > 1)
        return arena_printf(arena, "this job's %s nodes", count);
    if (!file)
        file = g_getenv("LSB_DJOB_HOSTFILE");
    return file ? find_other_host(arena, file_read(arena, file, NULL)) : NULL;
}

/* `words` are those after mpirun. */
static const char *find_other_nodes(Arena *arena, char *const *words)
{
    for (; words[0] && words[1]; words++) {
        const char *option = words[0] + strspn(words[0], "-");
        if (option == words[0] && strchr(option, '/'))
            break;
        if (option > words[0] && wordlist_has("H host hosts", option))
            return find_other_host(arena, words[1]);
        if (option > words[0] && wordlist_has("f hostfile machinefile", option))
            return find_other_host(arena, file_read(arena, words[1], NULL));
    }
    return find_allotted_nodes(arena);
}

static const char *examine_simple_command(Arena *arena, const char *text)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, NULL))
        return NULL;
    char **word = words;
    while (*word && (strchr(*word, '=') || wordlist_has("env exec time nice nohup", *word)))
        word++;
    if (!*word || (**word != '/' && strchr(*word, '/')))
        return NULL;
    if (launcher_escapes(*word))
        return launcher_describe(arena, *word);
    const char *name = path_name(*word);
    const char *nodes = is_mpirun(name) ? find_other_nodes(arena, word + 1) : NULL;
    return nodes ? arena_printf(arena, "`%s` starts ranks on %s, where whet cannot confine them",
                                name, nodes)
                 : NULL;
}

const char *launcher_find_escape(Arena *arena, const char *command)
{
    g_auto(GStrv) parts = g_strsplit_set(command, ";&|()\n", -1);
    const char *escape = NULL;
    for (char **part = parts; *part && !escape; part++)
        escape = examine_simple_command(arena, *part);
    return escape;
}

/* Patches, made by diff. */
#include "report/diff.h"

#include "base/files.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>

/* A tab ends a name that has spaces; stranger names are quoted as in C. */
static const char *label(Arena *arena, char side, const char *path)
{
    if (!strpbrk(path, "\t\n\r\"\\"))
        return arena_printf(arena, "%c/%s%s", side, path, strchr(path, ' ') ? "\t" : "");
    g_autofree char *escaped = g_strescape(path, NULL);
    return arena_printf(arena, "\"%c/%s\"", side, escaped);
}

const char *diff_append(Arena *arena, const char *scratch, const char *path, const char *before,
                        const char *after, GString *patch)
{
    const char *old = path_join(arena, scratch, "before"),
               *new = path_join(arena, scratch, "after");
    const char *problem = file_write(arena, old, before ? before : "", -1);
    if (!problem)
        problem = file_write(arena, new, after, -1);
    if (problem)
        return problem;
    Command command = process_command(arena, "diff", "-au", "--label",
                                      before ? label(arena, 'a', path) : "/dev/null", "--label",
                                      label(arena, 'b', path), old, new, NULL);
    VECTOR_PUSH(arena, &command.environment, "LC_ALL=C");
    command.ignores_interrupt = true;
    ProcessResult result = process_run(arena, &command);
    if (result.end != PROCESS_EXITED || result.status > 1)
        return process_describe_failure(arena, &command, &result);
    g_string_append(patch, result.output);
    return NULL;
}

typedef struct {
    DiffRows rows;
    int before, after; /* the next line numbers */
    int unpaired;      /* the first row of this change that has no new line yet */
} Reader;

static void read_line(Arena *arena, Reader *reader, const char *line)
{
    DiffRows *rows = &reader->rows;
    switch (line[0]) {
    case '@':
        reader->before = (int)strtol(strchr(line, '-') + 1, NULL, 10);
        reader->after = (int)strtol(strchr(line, '+') + 1, NULL, 10);
        if (rows->count > 0)
            VECTOR_PUSH(arena, rows, (DiffRow){0});
        reader->unpaired = rows->count;
        break;
    case ' ':
        VECTOR_PUSH(arena, rows,
                    (DiffRow){{reader->before++, line + 1}, {reader->after++, line + 1}, false});
        reader->unpaired = rows->count;
        break;
    case '-':
        VECTOR_PUSH(arena, rows, (DiffRow){{reader->before++, line + 1}, {0}, true});
        break;
    case '+':
        if (reader->unpaired == rows->count)
            VECTOR_PUSH(arena, rows, (DiffRow){.is_changed = true});
        rows->items[reader->unpaired++].after = (DiffLine){reader->after++, line + 1};
        break;
    default:
        break;
    }
}

DiffRows diff_rows(Arena *arena, const char *patch)
{
    Reader reader = {0};
    for (const char *end = strstr(patch, "\n@@ "); end && end[1];) {
        const char *line = end + 1;
        end = strchr(line, '\n');
        read_line(arena, &reader, arena_strndup(arena, line, strcspn(line, "\r\n")));
    }
    return reader.rows;
}

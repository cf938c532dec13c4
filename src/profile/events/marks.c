/* Reading the marks that a program wrote. */
#include "profile/events/marks.h"

#include "base/embedded.h"

#include <stdio.h>
#include <string.h>

static const EmbeddedFile sources[] = {
#include "mark_sources.inc"
};

const char *marks_source(const char *language)
{
    static const char *const suffixes[][2] = {
        {"c", ".h"}, {"c++", ".h"}, {"fortran", ".f90"}, {"octave", ".m"}, {"matlab", ".m"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(sources); j++)
            if (g_ascii_strcasecmp(language, suffixes[i][0]) == 0 &&
                g_str_has_suffix(sources[j].name, suffixes[i][1]))
                return sources[j].text;
    return NULL;
}

/* An end closes the latest open span of its name. Returns false if the line is of no use. */
static bool take_line(Recording *recording, char *line, double start, GArray *open)
{
    bool begins = g_str_has_prefix(line, "begin ");
    if (!begins && !g_str_has_prefix(line, "end "))
        return false;
    char *name = NULL;
    double ms = 1e3 * (g_ascii_strtod(strchr(line, ' '), &name) - start);
    if (!(ms > -1e3 && ms < recording->duration_ms + 1e3))
        return false;
    ms = CLAMP(ms, 0, recording->duration_ms);
    g_strstrip(name);
    if (begins) {
        g_array_append_val(open, recording->marks.count);
        VECTOR_PUSH(recording->arena, &recording->marks,
                    (Mark){arena_strdup(recording->arena, name), ms, recording->duration_ms});
        return true;
    }
    for (guint i = open->len; i-- > 0;) {
        Mark *mark = &recording->marks.items[g_array_index(open, int, i)];
        if (strcmp(mark->name, name) == 0) {
            mark->end_ms = MAX(ms, mark->start_ms);
            g_array_remove_index(open, i);
            return true;
        }
    }
    return false;
}

void marks_read(Recording *recording, const char *path, double start)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(int));
    long ignored = 0;
    char line[512];
    while (fgets(line, sizeof line, stream)) {
        bool is_over = recording->marks.count == MOST_MARKS && g_str_has_prefix(line, "begin ");
        ignored += is_over || !take_line(recording, line, start, open);
    }
    fclose(stream);
    if (ignored > 0)
        VECTOR_PUSH(recording->arena, &recording->warnings,
                    arena_printf(recording->arena,
                                 "%ld marks were ignored: they end no span, are malformed, or come "
                                 "after the first %d spans",
                                 ignored, MOST_MARKS));
}

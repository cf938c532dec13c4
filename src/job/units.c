/* Reads the program's source files into units, each with the summaries of the routines it calls. */
#include "job/units.h"

#include "lang/linker.h"

#include <stdlib.h>
#include <string.h>

static void attach_files(const Project *project, const ProjectFile *file, const Unit *unit)
{
    const ProjectFiles *files = project_files(project);
    CompiledFiles all = {0};
    for (int i = 0; i < files->count; i++)
        if (!files->items[i].options.includer)
            VECTOR_PUSH(unit->arena, &all,
                        (CompiledFile){files->items[i].full_path, &files->items[i].options});
    linker_attach(unit, (CompiledFile){file->full_path, &file->options}, &all);
}

Unit *units_read(Arena *arena, const Project *project, UnitList *units, const ProjectFile *file,
                 Diag *diag)
{
    return units_read_text(arena, project, units, file, NULL, diag);
}

Unit *units_read_text(Arena *arena, const Project *project, UnitList *units,
                      const ProjectFile *file, const char *instead, Diag *diag)
{
    for (int i = 0; i < units->count; i++)
        if (strcmp(units->items[i]->source->path, file->path) == 0)
            return units->items[i];
    char *messages = NULL;
    size_t size = 0;
    Diag own = {.stream = open_memstream(&messages, &size)};
    const ReadOptions *options = arena_copy(arena, &file->options, sizeof file->options);
    Unit *unit = instead
                     ? language_read_source(
                           arena, source_new(arena, file->full_path, instead, (int)strlen(instead)),
                           options, &own)
                     : language_read(arena, file->full_path, options, &own);
    fclose(own.stream);
    g_autoptr(GString) text = g_string_new(messages);
    free(messages);
    g_string_replace(text, file->full_path, file->path, 0);
    if (!unit) {
        diag_warning(diag, NOWHERE, "%s is left alone, as whet cannot read it:\n%s", file->path,
                     g_strchomp(text->str));
        return NULL;
    }
    if (diag->stream)
        fputs(text->str, diag->stream);
    if (unit->language->note_callers)
        unit->language->note_callers(unit);
    attach_files(project, file, unit);
    /* It may have been read from scratch space, whose path means nothing to the user. */
    ((Source *)unit->source)->path = file->path;
    VECTOR_PUSH(arena, units, unit);
    return unit;
}

/* Chooses the routines to count, and makes the version of the program that counts them. */
#include "base/files.h"
#include "base/suggest.h"
#include "lang/c/details.h"
#include "lang/fortran/fortran.h"
#include "probe/probe.h"
#include "profile/hot/hot.h"
#include "profile/paths/obstacles.h"
#include "profile/paths/paths.h"
#include "profile/paths/probes.h"
#include "project/command_lines.h"
#include "project/headers.h"

#include <stdlib.h>
#include <string.h>

static const double HOT_SHARE = 0.01;

typedef struct {
    Arena *arena;
    Project *project;
    PathProfile *profile;
    Diag *diag;
    HotProfile hot;
    StringList names;      /* of all routines that were read */
    GHashTable *includers; /* by a header's path: the ProjectFiles that include it */
} Chooser;

static bool matches(const char *pattern, const char *name, bool ignores_case)
{
    g_autofree char *wanted = ignores_case ? g_ascii_strdown(pattern, -1) : g_strdup(pattern);
    g_autofree char *given = ignores_case ? g_ascii_strdown(name, -1) : g_strdup(name);
    /* Outer scopes may be left out. */
    for (const char *rest = given; rest; rest = strstr(rest, "::") ? strstr(rest, "::") + 2 : NULL)
        if (g_pattern_match_simple(wanted, rest))
            return true;
    return false;
}

static bool is_named(const StringList *patterns, const char *name, bool ignores_case)
{
    for (int i = 0; i < patterns->count; i++)
        if (matches(patterns->items[i], name, ignores_case))
            return true;
    return false;
}

/* The share of the samples whose innermost frame in this file lies in the routine. */
static double share_of(const Chooser *self, const ProjectFile *file, const Routine *routine)
{
    double share = 0;
    for (int i = 0; i < self->hot.stacks.count; i++) {
        const HotStack *stack = &self->hot.stacks.items[i];
        for (int j = 0; j < stack->frames.count; j++) {
            const Frame *frame = &stack->frames.items[j];
            if (!frame->file || strcmp(path_name(frame->file), path_name(file->path)) != 0)
                continue;
            if (frame->line >= span_line(routine->span) &&
                frame->line <= span_last_line(routine->span))
                share += stack->share;
            break;
        }
    }
    return share;
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static IntList merged_lines(Arena *arena, IntList lines, const IntList *more)
{
    lines.capacity = 0;
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, &lines, more->items[i]);
    if (lines.count)
        qsort(lines.items, (size_t)lines.count, sizeof(int), ascending);
    IntList distinct = {0};
    for (int i = 0; i < lines.count; i++)
        if (i == 0 || lines.items[i] != lines.items[i - 1])
            VECTOR_PUSH(arena, &distinct, lines.items[i]);
    return distinct;
}

static void add_graph(Chooser *self, PathRoutine routine, const Cfg *graph)
{
    routine.numbering = numbering_make(self->arena, graph);
    routine.unsplit = merged_lines(self->arena, routine.unsplit, &graph->unsplit);
    if (routine.numbering) {
        routine.forest = forest_new(self->arena, self->profile->options.k);
        paths_add_probes(self->arena, routine.numbering, self->profile->routines.count);
    } else {
        routine.skipped = "one of its expressions has too many paths";
    }
    VECTOR_PUSH(self->arena, &self->profile->routines, routine);
}

static bool has_threads(const ReadOptions *options)
{
    for (int i = 0; i < options->flags.count; i++)
        if (g_regex_match_simple("^-([fq]|fi)openmp(=.*)?$|^-mp$", options->flags.items[i], 0, 0))
            return true;
    return false;
}

static const char *qualified_name(const Unit *unit, const Routine *routine)
{
    return unit->language == &language_fortran
               ? routine->symbol->name
               : ((const RoutineDetails *)routine->details)->qualified_name;
}

static bool is_routine_named(const StringList *patterns, const Unit *unit, const Routine *routine)
{
    return is_named(patterns, routine->symbol->name, unit->rules.ignores_case) ||
           is_named(patterns, qualified_name(unit, routine), unit->rules.ignores_case);
}

static void add_routine(Chooser *self, const ProjectFile *file, Unit *unit, Routine *routine)
{
    Obstacles obstacles = {.has_threads = has_threads(&file->options)};
    const Cfg *graph = unit->language == &language_fortran
                           ? obstacles_fortran_graph(unit, routine, &obstacles)
                           : obstacles_c_graph(unit, routine, &obstacles);
    PathRoutine counted = {.name = routine->symbol->name,
                           .file = file->path,
                           .qualified_name = qualified_name(unit, routine),
                           .line = span_line(routine->span),
                           .skipped = obstacles.reason,
                           .source = unit->source,
                           .unsplit = obstacles.unsplit};
    if (counted.skipped) {
        VECTOR_PUSH(self->arena, &self->profile->routines, counted);
        return;
    }
    add_graph(self, counted, graph);
    counted.unsplit = (IntList){0};
    for (int i = 0; i < graph->parts.count; i++) {
        counted.line = graph->parts.items[i]->line;
        counted.name = arena_printf(self->arena, "%s:%d", routine->symbol->name, counted.line);
        counted.qualified_name =
            arena_printf(self->arena, "%s:%d", qualified_name(unit, routine), counted.line);
        add_graph(self, counted, graph->parts.items[i]);
    }
    Site site = site_of_routine(unit, routine);
    unit_replace(&site, graph->body);
}

static Unit *read_file(const Chooser *self, const ProjectFile *file)
{
    const ProjectFiles *includers = g_hash_table_lookup(self->includers, file->path);
    if (includers)
        return headers_read(self->arena, file->full_path, includers, true, NULL, self->diag);
    ReadOptions *options = arena_copy(self->arena, &file->options, sizeof *options);
    options->is_literal = true;
    return language_read(self->arena, file->full_path, options, self->diag);
}

static void add_file(Chooser *self, const ProjectFile *file)
{
    const PathOptions *options = &self->profile->options;
    Unit *unit = language_of_path(file->path) ? read_file(self, file) : NULL;
    if (!unit) {
        PathRoutine all = {.name = "*",
                           .qualified_name = file->path,
                           .file = file->path,
                           .skipped = "whet cannot read the file"};
        VECTOR_PUSH(self->arena, &self->profile->routines, all);
        return;
    }
    for (int i = 0; i < unit->routines.count; i++) {
        Routine *routine = &unit->routines.items[i];
        bool is_wanted = (!options->routines.count && !options->only_hot) ||
                         is_routine_named(&options->routines, unit, routine) ||
                         share_of(self, file, routine) >= HOT_SHARE;
        VECTOR_PUSH(self->arena, &self->names, routine->symbol->name);
        VECTOR_PUSH(self->arena, &self->names, qualified_name(unit, routine));
        if (is_wanted && !is_routine_named(&options->skipped, unit, routine))
            add_routine(self, file, unit, routine);
    }
    if (unit_is_changed(unit))
        probe_install(self->arena, &self->profile->instrumented, file->path, unit,
                      "#include \"whet_paths.h\"");
}

static void find_headers(Chooser *self, ProjectFile source)
{
    Arena *arena = self->arena;
    StringList words = headers_of(arena, &source);
    for (int i = 0; i < words.count; i++) {
        const char *path = path_absolute(arena, source.options.directory, words.items[i]);
        const ProjectFile *header = file_kind(path) == FILE_HEADER
                                        ? project_find_file(self->project, path, source.full_path)
                                        : NULL;
        if (!header)
            continue;
        if (!g_hash_table_contains(self->includers, header->path))
            g_hash_table_insert(self->includers, (void *)header->path,
                                ARENA_NEW(arena, ProjectFiles));
        ProjectFiles *includers = g_hash_table_lookup(self->includers, header->path);
        VECTOR_PUSH(arena, includers, source);
    }
}

static const char *check_names(const Chooser *self, const StringList *patterns)
{
    for (int i = 0; i < patterns->count; i++) {
        bool is_known = false;
        for (int j = 0; j < self->names.count; j++)
            is_known |= matches(patterns->items[i], self->names.items[j], true);
        if (!is_known)
            return arena_printf(self->arena, "the program has no routine '%s'%s",
                                patterns->items[i],
                                suggest_hint(self->arena, patterns->items[i], &self->names));
    }
    return NULL;
}

const char *paths_instrument(Arena *arena, Project *project, PathProfile *profile, Diag *diag)
{
    Chooser self = {.arena = arena,
                    .project = project,
                    .profile = profile,
                    .diag = diag,
                    .includers = arena_string_table(arena)};
    if (profile->options.only_hot)
        self.hot = hot_profile(arena, project);
    if (self.hot.error)
        return self.hot.error;
    const ProjectFiles *files = project_files(project);
    const StringList *chosen = &profile->options.files;
    for (int i = 0, count = files->count; i < count && !chosen->count; i++)
        find_headers(&self, files->items[i]);
    for (int i = 0; i < files->count; i++)
        if (!chosen->count || is_named(chosen, files->items[i].path, false))
            add_file(&self, &files->items[i]);
    const char *problem = check_names(&self, &profile->options.routines);
    return problem ? problem : check_names(&self, &profile->options.skipped);
}

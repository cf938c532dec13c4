/* What the files of this folder share. */
#ifndef WHET_PROJECT_INTERNAL_H
#define WHET_PROJECT_INTERNAL_H

#include "project/mirror.h"
#include "project/project.h"

typedef struct {
    Build build; /* first, so that the two convert */
    Arena *arena;
    Version version;
    const MirrorState *state; /* of the mirror, when it runs */
} Built;

struct Project {
    Arena *arena;
    ProjectSpec spec;
    const char *home; /* the folder that whet was started in */
    const char *root, *scratch;
    Mirror mirror;
    const MirrorState *pristine; /* before any build */
    ProjectFiles files;
    int compiled_count; /* the files after these are headers */
    StringList notes;
    Built *original;
    int builds;
    Reference *reference;
    const StringList *linked_results; /* what the first run wrote through links; NULL before it */
    bool has_no_more_timers;          /* a search for them explained nothing */

    /* Of a program given as files: */
    VECTOR(int) order; /* in which the files compile, modules first */
    StringList link_flags;
};

/* The two ways to build. With no project->original yet they also fill project->files. Each returns
 * a problem or NULL. `afresh` compiles even what has not changed. */
const char *direct_build(Project *project, Built *built, bool afresh);
const char *watched_build(Project *project, Built *built, bool afresh);

/* Sets the project's root and its files' patch paths. */
void direct_choose_root(Project *project);

/* The way to build .m files. After a run, interpreted_collect adds the final variables to its
 * results, and takes the engine's start out of its time. */
const char *interpreted_build(Project *project, Built *built);
void interpreted_collect(Arena *arena, const Build *build, Outcome *outcome);

/* The original, compiled anew. */
const Build *project_rebuild(Arena *arena, Project *project);

/* A user's shell command, to be run in the mirror. */
Command project_shell(Arena *arena, const Project *project, const char *text);

/* The text that a version has for a file; NULL if it keeps the original. */
const FileText *version_file(const Version *version, const char *path);

/* Whether the version replaces a file that others include. */
bool version_has_header(const Project *project, const Version *version);

void strings_append(Arena *arena, StringList *list, const StringList *more);
bool strings_have_prefix(const StringList *list, const char *prefix);

#endif

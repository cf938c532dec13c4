/* What the files of this folder share. */
#ifndef WHET_PROJECT_INTERNAL_H
#define WHET_PROJECT_INTERNAL_H

#include "project/command_lines.h"
#include "project/project.h"

/* Added to the time limit of a run that is derived from the original's time. */
enum { TIMEOUT_SLACK_SECONDS = 20 };

typedef struct {
    Build build; /* first, so that the two convert */
    Arena *arena;
    Version version;
    CompileCalls calls; /* that the user's own build made */
} Built;

struct Project {
    Arena *arena;
    ProjectSpec spec;
    const char *home; /* the folder that whet was started in */
    const char *root, *scratch;
    Sandbox *sandbox;
    const Snapshot *pristine; /* before any build */
    const char *exposed;      /* put before a path, it shows us the built original's files */
    ProjectFiles files;
    int compiled_count; /* the files after these are headers */
    StringList notes;
    GHashTable *families; /* of the compilers that have been asked */
    Built *original;
    int builds;
    Reference *reference;
    StringList programs; /* the real paths of what the build made and the first run used */
    const char *fault;
    bool has_run, has_noted_block, has_all_headers;
    bool needs_all_compiled; /* its build removes the module files that a compile would remake */
    bool has_no_more_timers; /* a search for them explained nothing */

    /* Of a program given as files: */
    VECTOR(int) order; /* in which the files compile, modules first */
    StringList compile_flags, link_flags;
};

/* A way to build. Each step returns a problem or NULL. */
typedef struct {
    const char *(*prepare)(Project *project);
    /* Leaves its products in the sandbox, and sets the command. `from_scratch` compiles even what
     * has not changed. There is no project->original while that is being built. */
    const char *(*build)(Project *project, Built *built, bool from_scratch);
    /* Once the original is built and exposed. By then project->files is filled. May be NULL. */
    const char *(*learn)(Project *project);
} Builder;

extern const Builder builder_direct, builder_intercept, builder_interpreted;

/* Sets the project's root and its files' patch paths. */
void direct_choose_root(Project *project);

/* After a run of .m files: adds the final variables to its results, and takes the engine's start
 * out of its time. */
void interpreted_collect(Arena *arena, const Build *build, Outcome *outcome);

/* Builds the original and learns its files. Returns a problem or NULL. */
const char *project_build_original(Project *project);

/* Tells each Fortran file of the others, in which its modules may be defined. */
void project_list_other_sources(Project *project);

/* The original, recompiled from scratch. */
const Build *project_rebuild(Arena *arena, Project *project);

/* Enters a snapshot and puts the version's files in it. With `touches_all` the other files count as
 * changed too. Returns a problem or NULL. */
const char *project_put_version(Project *project, const Built *built, const Snapshot *state,
                                bool touches_all);

/* Where a version's text for a file is put: its real path, but for a link in the last place. */
const char *project_place_of(Arena *arena, const Project *project, const ProjectFile *file);

/* From an absolute path as a build, a run or one of our readers spells it, the real one with links
 * followed. It may name what only the build made. NULL if there is no such file. */
const char *project_real_path(Arena *arena, const Project *project, const char *path);

/* The same, but for a copy that the build made of a file in the user's tree, that file. */
const char *project_source_path(Arena *arena, const Project *project, const char *path);

/* Records what the sandbox did to a build or run that has ended. Returns a sentence to add to its
 * failure, or NULL. */
const char *project_take_review(Project *project, const SandboxReview *review, bool has_failed);

/* A user's shell command, confined. */
Command project_shell(Arena *arena, const Project *project, const char *text);

/* The text that a version has for a file; NULL if it keeps the original. */
const FileText *version_file(const Version *version, const char *path);

/* Whether the version replaces a file that others include. */
bool version_has_header(const Project *project, const Version *version);

#endif

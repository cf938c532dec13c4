/* The user's program: its sources, and building and running versions of it in a scratch folder. */
#ifndef WHET_PROJECT_PROJECT_H
#define WHET_PROJECT_PROJECT_H

#include "base/process.h"
#include "lang/language.h"

typedef struct Project Project;
typedef struct Reference Reference; /* project/compare.h */

/* Two numbers match if they differ by at most absolute + relative * |the original's|. All zeroes
 * asks for the same text. */
typedef struct {
    double absolute, relative;
} Tolerance;

/* A source file, and how the user's build compiles it. */
typedef struct {
    const char *path;      /* as messages, recipes and the patch name it */
    const char *full_path; /* where it can be read */
    ReadOptions options;
} ProjectFile;

typedef VECTOR(ProjectFile) ProjectFiles;

typedef struct {
    const char *path; /* a ProjectFile's */
    const char *text;
    size_t size; /* set in an Outcome, whose files may hold NULs; a Version may leave it 0 */
} FileText;

/* A version of the program. All zeroes is the original. */
typedef struct {
    VECTOR(FileText) files;  /* in place of the originals */
    StringList flags;        /* added to every compile and link */
    StringList link_objects; /* added to the link */
    double timeout;          /* seconds; 0: the project's own limit */
} Version;

/* A built version. Several can exist at once. */
typedef struct {
    const char *error; /* why it did not build: the command and the end of its log; else NULL */
    const char *directory;
    Command command; /* runs it as the user would */
} Build;

typedef struct {
    ProcessResult process;
    VECTOR(FileText) files;   /* the result files that the user asked to compare */
    const char *failed_check; /* what the user's --check said, if it failed; else NULL */
} Outcome;

const ProjectFiles *project_files(const Project *project);

/* A folder for anyone's temporary files, removed when the project's arena is freed. */
const char *project_scratch(const Project *project);

const Build *project_build(Arena *arena, Project *project, const Version *version);

/* `environment` may be NULL, and a timeout of 0 is the project's own limit. */
Outcome project_run(Arena *arena, Project *project, const Build *build,
                    const StringList *environment, double timeout);

/* The original, built once. Each project_run of it with no environment teaches the reference. */
const Build *project_original(Project *project);

/* What the original's runs so far have shown; the profiling run is among them. */
Reference *project_reference(Project *project);

/* Compares a run with the original's. Returns the difference, worded for the user, or NULL. It runs
 * or rebuilds the original only where a difference might be a timer or a date. */
const char *project_check(Arena *arena, Project *project, const Outcome *outcome);

Tolerance project_tolerance(const Project *project);

#endif

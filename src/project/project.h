/* The user's program: its sources, and building and running versions of it in a sandbox. */
#ifndef WHET_PROJECT_PROJECT_H
#define WHET_PROJECT_PROJECT_H

#include "base/embedded.h"
#include "base/process.h"
#include "lang/language.h"
#include "matlab/compile/sources.h"
#include "project/sandbox/sandbox.h"

typedef struct Project Project;
typedef struct Reference Reference; /* project/compare.h */

/* Two numbers match if they differ by at most absolute + relative * |the original's|. All zeroes
 * asks for the same text. */
typedef struct {
    double absolute, relative;
} Tolerance;

/* A program as the user gives it, from the current folder: files, or shell commands. */
typedef struct {
    StringList files;
    const char *compiler; /* NULL: each language's usual one */
    StringList flags;     /* without an -O among them, they follow the default flags */
    StringList arguments;
    StringList launcher; /* what starts the program: mpirun -n 2 */

    const char *build, *run;

    const char *input;   /* a file for stdin; may be NULL */
    StringList compared; /* patterns of result files; none means every file that a run writes */
    const char *check;   /* a shell command that judges a run; may be NULL */
    Tolerance tolerance;
    int threads;        /* 0 unless the user asked for threads */
    double timeout;     /* seconds, for a build or a run of the original; 0: none */
    const char *output; /* whet's results folder, which is no part of the program; may be NULL */
    const char
        *options; /* all this as the user would type it, for a patch to remember; may be NULL */
    StringList shared;  /* other scratch folders of whet's, which its runs write to */
    bool is_unconfined; /* it runs in a plain copy, which guards nothing outside the folder */
} ProjectSpec;

/* A source file, and how the user's build compiles it. */
typedef struct {
    const char *path;       /* as messages and recipes name it */
    const char *full_path;  /* where it can be read */
    const char *patch_path; /* below project_root(), with links followed */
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
    NewSources added;        /* of MEX functions, with paths like a ProjectFile's */
    StringList flags;        /* added to every compile and link */
    const char *compiler;    /* in place of the user's, if the program is given as files */
    StringList link_objects; /* added to the link */
    double timeout;          /* seconds; 0: the project's own limit */
    bool spares_others;      /* the flags need not reach the files that it leaves as they are */
    bool is_trial; /* no user gets it, so code that is known may stand in for compiling a file */
} Version;

/* A built version. Several can exist at once, each until its arena is freed. */
typedef struct {
    const char *error; /* why it did not build: the command and the end of its log; else NULL */
    const char *directory;
    double seconds;        /* that building took */
    const Snapshot *state; /* of the sandbox, when it runs */
    Command
        command; /* runs it as the user would, but only through project_run or project_execute */
} Build;

typedef struct {
    ProcessResult process;
    VECTOR(FileText) files;   /* the result files that it wrote, by name */
    const char *failed_check; /* what the user's --check said, if it failed; else NULL */
} Outcome;

/* Builds the original, with line tables. Returns NULL after reporting why it cannot. */
Project *project_open(Arena *arena, const ProjectSpec *spec, Diag *diag);

const ProjectSpec *project_spec(const Project *project);
Tolerance project_tolerance(const Project *project);

/* The compiled sources, and the headers that have been added. */
const ProjectFiles *project_files(const Project *project);

/* The file that a recipe names, or an absolute path from debug information. A header of the user's
 * joins the files; `includer`, which may be NULL, is the absolute path of a source that includes
 * it. Returns NULL for a file that is not the user's to change. */
const ProjectFile *project_find_file(Project *project, const char *path, const char *includer);

/* Adds all of the user's headers that the C and C++ sources include. */
void project_find_headers(Project *project);

/* Of a program that is given as files: their paths, with modules before their users. */
StringList project_sources_in_order(Arena *arena, const Project *project);

/* Whether each compile has a source name of its own, and puts no file but its object by that name.
 */
bool project_has_plain_names(const Project *project);

bool project_uses_cmake(const Project *project);

/* Runs the user's build command on the unbuilt tree with more variables, and keeps nothing. */
ProcessResult project_rehearse_build(Arena *arena, Project *project, const StringList *environment);

/* The user's folder that patch paths start from: "." unless a source lies outside it. */
const char *project_root(const Project *project);

/* Where a version's new file belongs: its folder's real path, and its name. */
const char *project_place_of_added(Arena *arena, const Project *project, const NewSource *added);

/* What the user has to know of how the program was built, a sentence each. */
const StringList *project_notes(const Project *project);

/* A folder for anyone's temporary files, removed when the project's arena is freed. */
const char *project_scratch(const Project *project);

const Build *project_build(Arena *arena, Project *project, const Version *version);
const Build *project_original(Project *project);

/* project_build, for a version that only whet will run, such as one with probes. */
const Build *project_build_probed(Arena *arena, Project *project, const Version *version);

/* Every run starts from the same files. `environment` may be NULL, and a timeout of 0 is the
 * project's own limit. A run of the original with no environment is added to the reference. */
Outcome project_run(Arena *arena, Project *project, const Build *build,
                    const StringList *environment, double timeout);

/* For those who change build->command: runs it on the build's files, and gathers no results. */
ProcessResult project_execute(Arena *arena, Project *project, const Build *build,
                              const Command *command);

/* Where the executables and libraries that a build's run uses can be read, until the next build or
 * run. None if that is not known. */
StringList project_programs(Arena *arena, Project *project, const Build *build);

Sandbox *project_sandbox(const Project *project);

/* Why nothing more can be built or run, such as a full disk; else NULL. A job that has met one has
 * no verdict. */
const char *project_fault(const Project *project);

/* Why the run cannot serve as the original's, worded for the user; NULL if it can. */
const char *project_describe_failure(Arena *arena, const Project *project, const Build *build,
                                     const Outcome *outcome);

/* What the original's runs so far have shown; the profiling run is among them. */
Reference *project_reference(Project *project);

/* Compares a run with the original's. Returns the difference, worded for the user, or NULL. It runs
 * or rebuilds the original only where a difference might be a timer or a date. */
const char *project_check(Arena *arena, Project *project, const Outcome *outcome);

/* Compares two runs with each other, leaving out what varies in the original. */
const char *project_check_pair(Arena *arena, Project *project, const Outcome *expected,
                               const Outcome *actual);

/* Compiles a C file into a shared library, once, and adds to `environment` what preloads it.
 * Returns a problem or NULL. */
const char *project_preload(Arena *arena, Project *project, const EmbeddedFile *source,
                            StringList *environment);

#endif

/* Tries each tool that whet can use. */
#include "job/doctor.h"

#include "base/files.h"
#include "base/process.h"
#include "lang/language.h"
#include "project/sandbox/sandbox.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20 };

typedef struct {
    const char *program, *package, *purpose;
    bool is_required;
} Tool;

static const Tool tools[] = {
    {"cc", "gcc", "C programs, and whet's own runtime", true},
    {"diff", "diffutils", "writing patches", true},
    {"c++", "g++", "C++ programs", false},
    {"gfortran", "gfortran", "Fortran programs", false},
    {"octave-cli", "octave", "MATLAB programs", false},
    {"mpirun", "openmpi-bin", "MPI programs", false},
    {"sbatch", "slurm-client", "--slurm", false},
    {"patch", "patch", "applying changes.patch", false},
};

static const char *first_line(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strcspn(text, "\n"));
}

static Finding examine_tool(Arena *arena, const Tool *tool)
{
    Command command = process_command(arena, tool->program, "--version", NULL);
    command.timeout = PATIENCE_SECONDS;
    ProcessResult result = process_run(arena, &command);
    Finding finding = {tool->program, tool->purpose, tool->is_required, process_succeeded(&result),
                       first_line(arena, result.output)};
    if (result.end == PROCESS_NOT_STARTED)
        finding.detail = arena_printf(arena, "install the package %s", tool->package);
    else if (!finding.is_found)
        finding.detail = arena_printf(arena, "it %s", process_describe_end(arena, &result));
    return finding;
}

/* Compiling a program there and running it also shows a folder that is full or forbids programs. */
static const char *try_scratch(Arena *arena, const char *source)
{
    const char *problem = file_write(arena, source, "#include <stddef.h>\nint main(void) {}\n", -1);
    const char *program = path_join(arena, path_folder(arena, source), "probe");
    Command steps[] = {process_command(arena, "cc", source, "-o", program, NULL),
                       process_command(arena, program, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && !problem; i++) {
        steps[i].timeout = PATIENCE_SECONDS;
        ProcessResult result = process_run(arena, &steps[i]);
        if (!process_succeeded(&result))
            problem = first_line(arena, result.errors);
    }
    return problem;
}

static Finding examine_reader(Arena *arena, const char *source)
{
    char *messages = NULL;
    size_t size = 0;
    Diag diag = {.stream = open_memstream(&messages, &size)};
    bool reads = language_read(arena, source, &(ReadOptions){0}, &diag) != NULL;
    fclose(diag.stream);
    const char *advice =
        arena_printf(arena, "install libclang-19-dev and libclang-common-19-dev (%s)",
                     first_line(arena, messages));
    free(messages);
    return (Finding){"libclang", "reading C and C++", true, reads, reads ? "reads C" : advice};
}

static Finding examine_sandbox(Arena *arena)
{
    const char *problem = "the current folder no longer exists", *home = path_real(arena, ".");
    const Sandbox *sandbox =
        home ? sandbox_open(arena, &(SandboxOrder){.home = home}, &problem) : NULL;
    Finding finding = {"confinement", "keeping your files unchanged", false, sandbox != NULL,
                       problem};
    if (sandbox && sandbox_why_no_overlay(sandbox))
        finding.detail = arena_printf(arena, "a copy of the current folder, under Landlock, as %s",
                                      sandbox_why_no_overlay(sandbox));
    else if (sandbox)
        finding.detail = "copy-on-write overlays in a mount namespace";
    return finding;
}

static Finding examine_counter(const char *name, const char *purpose, unsigned type)
{
    struct perf_event_attr event = {
        .type = type, .size = sizeof event, .exclude_kernel = 1, .exclude_hv = 1};
    int file = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    Finding finding = {name, purpose, false, file >= 0, "available"};
    if (file >= 0)
        close(file);
    else if (errno == EACCES || errno == EPERM)
        finding.detail = "denied; ask for `sysctl kernel.perf_event_paranoid=2`";
    else
        finding.detail = "this kernel or virtual machine offers none";
    return finding;
}

Findings doctor_examine(Arena *arena)
{
    Findings findings = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        VECTOR_PUSH(arena, &findings, examine_tool(arena, &tools[i]));
    const char *problem = NULL, *folder = folder_temporary(arena, &problem);
    if (folder) {
        const char *source = path_join(arena, folder, "probe.c");
        problem = try_scratch(arena, source);
        VECTOR_PUSH(arena, &findings, examine_reader(arena, source));
    }
    VECTOR_PUSH(arena, &findings,
                (Finding){"TMPDIR", "building and running programs", true, !problem,
                          problem ? problem : g_get_tmp_dir()});
    VECTOR_PUSH(arena, &findings, examine_sandbox(arena));
    VECTOR_PUSH(arena, &findings,
                examine_counter("perf", "the kernel's event counts", PERF_TYPE_SOFTWARE));
    VECTOR_PUSH(arena, &findings,
                examine_counter("counters", "hardware event counts", PERF_TYPE_HARDWARE));
    return findings;
}

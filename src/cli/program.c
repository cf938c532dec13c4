/* From options to a ProjectSpec. */
#include "cli/program.h"

#include "base/files.h"
#include "cli/marked/files.h"
#include "cli/project_file.h"
#include "cli/remembered.h"
#include "driver/table.h"
#include "profile/paths/forest.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_PATIENCE_MS = 50 };

const CliOption cli_program_options[] = {
    {"args", 0, OPTION_TEXT, "ARGS", .help = "the program's arguments, as one argument"},
    {"launcher", 0, OPTION_TEXT, "CMD", .help = "what starts the program, such as 'mpirun -n 4'"},
    {"build", 0, OPTION_TEXT, "CMD", .help = "instead of files: your own build command"},
    {"run", 0, OPTION_TEXT, "CMD", .help = "with --build: the command that runs the program"},
    {"stdin", 0, OPTION_TEXT, "FILE", .help = "what the program reads as its standard input"},
    {"compare", 0, OPTION_TEXTS, "FILE",
     .help = "compare only these of the files that a run writes; may be repeated, or a pattern"},
    {"check", 0, OPTION_TEXT, "CMD", .help = "must succeed after each run, whose output it reads"},
    {"tolerance", 0, OPTION_NUMBER, "SHARE", "let printed numbers differ by this share", .most = 1},
    {"absolute-tolerance", 0, OPTION_NUMBER, "SIZE", "let printed numbers differ by this much",
     .most = 1e300},
    {"timeout", 0, OPTION_NUMBER, "SECONDS", "the limit for one build or run", "600", 0.001, 1e7},
    CLI_UNCONFINED_OPTION,
    {"project", 0, OPTION_TEXT, "FILE",
     .help = "take options from this file; " PROJECT_FILE " is read if no program is given"},
    {"save", 0, OPTION_FLAG, .help = "write these options to the project file"},
    {0},
};

const CliOption cli_path_options[] = {
    {"paths-k", 0, OPTION_INTEGER, "K",
     "plan by sequences of K paths, or 0 for none; else 12, where loops look promising", NULL, 0,
     FOREST_LONGEST},
    {"paths", 0, OPTION_TEXT, "FILE", .help = "plan by this profile, from 'whet paths -o'"},
    {0},
};

static Status check_form(Cli *cli)
{
    static const char *const for_files[] = {"cc", "flags", "args", "launcher"};
    bool builds = cli_is_given(cli, "build");
    if (builds != cli_is_given(cli, "run"))
        return cli_usage_error(cli, "--build and --run go together");
    if (builds && cli->operands.count > 0)
        return cli_usage_error(cli, "give files or --build, not both");
    if (!builds && cli->operands.count == 0)
        return cli_usage_error(cli, "give the program's files, or --build and --run");
    for (size_t i = 0; builds && i < G_N_ELEMENTS(for_files); i++)
        if (cli_is_given(cli, for_files[i]))
            return cli_usage_error(cli, "--%s is for files; put it in the --build or --run command",
                                   for_files[i]);
    return STATUS_OK;
}

/* A file that the shell gave us is meant for the program, unless something has read from it
 * already, as a loop around whet does. A pipe cannot be read again for each run. */
static void adopt_own_input(Cli *cli)
{
    struct stat status;
    int waiting = 0;
    if (fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode) ||
        lseek(STDIN_FILENO, 0, SEEK_CUR) > 0)
        return;
    const char *path = S_ISREG(status.st_mode) ? path_real(cli->arena, "/proc/self/fd/0") : NULL;
    const char *home = path_real(cli->arena, ".");
    const char *inside = path && home ? path_inside(home, path) : NULL;
    if (path) {
        cli_supply(cli, "stdin", inside ? inside : path);
        return;
    }
    poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, PIPE_PATIENCE_MS);
    if (ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0)
        diag_warning(&cli->diag, NOWHERE,
                     "the program runs many times, so it does not get what is piped into whet; "
                     "put that in a file and give --stdin FILE");
}

Status cli_read_program(Cli *cli, ProjectSpec *spec)
{
    Status status = project_file_load(cli);
    if (status == STATUS_OK)
        status = check_form(cli);
    if (status != STATUS_OK)
        return status;
    if (!cli_is_given(cli, "stdin"))
        adopt_own_input(cli);
    *spec = (ProjectSpec){
        .files = cli->operands,
        .compiler = cli_text(cli, "cc"),
        .build = cli_text(cli, "build"),
        .run = cli_text(cli, "run"),
        .input = cli_text(cli, "stdin"),
        .compared = cli_texts(cli, "compare"),
        .check = cli_text(cli, "check"),
        .tolerance = cli_tolerance(cli),
        .threads = cli_option(cli, "threads") ? (int)cli_integer(cli, "threads") : 0,
        .timeout = cli_number(cli, "timeout"),
        .options = remembered_options(cli, &cli->operands),
        .is_unconfined = cli_is_given(cli, "unconfined"),
    };
    if (!cli_words(cli, "flags", &spec->flags) || !cli_words(cli, "args", &spec->arguments) ||
        !cli_words(cli, "launcher", &spec->launcher))
        return STATUS_USAGE_ERROR;
    process_catch_interrupts();
    return cli_is_given(cli, "save") ? project_file_save(cli) : STATUS_OK;
}

Status cli_program(Cli *cli, ProjectSpec *spec)
{
    const Status status = cli_read_program(cli, spec);
    if (status == STATUS_OK)
        marked_warn(cli, &spec->files);
    return status;
}

Status cli_open_job(Cli *cli, const ProjectSpec *spec, Job *job)
{
    *job = (Job){.arena = cli->arena,
                 .diag = &cli->diag,
                 .context = cli_option(cli, "threads") ? cli_pass_context(cli)
                                                       : pass_context_new(cli->arena)};
    if (cli_option(cli, "paths-k")) {
        const int k = (int)cli_integer(cli, "paths-k");
        job->paths =
            (PathRequest){k == 0 && cli_is_given(cli, "paths-k"), k, cli_text(cli, "paths")};
    }
    return job_open(job, spec) ? STATUS_OK : STATUS_FAILED;
}

Project *cli_open_and_run(Cli *cli, const ProjectSpec *spec, double *seconds)
{
    Project *project = project_open(cli->arena, spec, &cli->diag);
    if (!project)
        return NULL;
    const Build *build = project_original(project);
    Outcome outcome = project_run(cli->arena, project, build, NULL, 0);
    const char *problem = project_describe_failure(cli->arena, project, build, &outcome);
    if (problem)
        cli_fail(cli, "%s", problem);
    *seconds = outcome.process.seconds;
    return problem ? NULL : project;
}

/* Feedback as the last step of another job. */
#include "cli/fdo.h"

#include "base/files.h"
#include "project/command_lines.h"

FdoOptions cli_fdo_options(Arena *arena, const char *output)
{
    return (FdoOptions){
        .collection = {.rate = FDO_RATE, .warm = FDO_WARM, .frequency = FDO_FREQUENCY},
        .repairs = ALL_REPAIRS,
        .budget = FDO_BUDGET,
        .folder = path_join(arena, output, "fdo")};
}

/* The rewrites stand whatever becomes of this step. */
const FdoResult *cli_fdo_after(Cli *cli, const Job *job, const char *output)
{
    FdoOptions options = cli_fdo_options(cli->arena, output);
    options.budget = CLAMP(cli_number(cli, "budget") / 2, 1, FDO_BUDGET);
    Feedback feedback = {.arena = cli->arena,
                         .project = job->project,
                         .base = job->result.version,
                         .settings = job->settings.flags};
    strings_append(cli->arena, &feedback.environment, &job->result.build.environment);
    strings_append(cli->arena, &feedback.environment, &job->settings.environment);
    FdoResult *result = ARENA_NEW(cli->arena, FdoResult);
    const char *problem = job->result.was_interrupted
                              ? "interrupted"
                              : fdo_run(&feedback, &options, &cli->diag, result);
    if (problem) {
        diag_warning(&cli->diag, NOWHERE, "no feedback for the compiler: %s", problem);
        return NULL;
    }
    result->checks = (StringList){0};
    VECTOR_PUSH(cli->arena, &result->checks, "the same results as without the profile");
    if (feedback.base.files.count > 0)
        VECTOR_PUSH(cli->arena, &result->notes,
                    "the profile fits the rewritten files, so apply the patch first");
    return result;
}

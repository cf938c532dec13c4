/* Checks the result of `whet apply` by running it and comparing its output with the original's. */
#include "cli/apply/apply.h"

#include <string.h>

static bool read_program(const Rewrite *rewrite, ProjectSpec *spec)
{
    Cli *cli = rewrite->cli;
    *spec = (ProjectSpec){.build = cli_text(cli, "build"),
                          .run = cli_text(cli, "run"),
                          .tolerance = cli_tolerance(cli),
                          .threads = rewrite->context.threads,
                          .is_unconfined = cli_is_given(cli, "unconfined")};
    if (!spec->build) {
        spec->files = cli_texts(cli, "with");
        const char *path = cli->operands.items[0];
        if (!g_str_has_prefix(strrchr(path, '.'), ".h"))
            VECTOR_PUSH(cli->arena, &spec->files, path);
        spec->compiler = rewrite->options.compiler;
        spec->flags = rewrite->options.flags;
        spec->flags.capacity = 0;
        for (int i = 0; i < rewrite->run.build.flags.count; i++)
            VECTOR_PUSH(cli->arena, &spec->flags, rewrite->run.build.flags.items[i]);
        for (int i = 0; i < rewrite->run.build.libraries.count; i++)
            VECTOR_PUSH(cli->arena, &spec->flags, rewrite->run.build.libraries.items[i]);
    }
    process_catch_interrupts();
    return cli_words(cli, "args", &spec->arguments);
}

static Status bisect(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    ProjectSpec spec;
    if (!read_program(rewrite, &spec))
        return STATUS_USAGE_ERROR;
    rewrite->bisection =
        bisect_texts(cli->arena, &spec, cli->operands.items[0], &rewrite->texts, &cli->diag);
    if (rewrite->bisection.error)
        return cli_fail(cli, "cannot bisect: %s", rewrite->bisection.error);
    if (!rewrite->bisection.is_informative)
        diag_warning(&cli->diag, NOWHERE,
                     "the program prints no numbers that stay the same from run to run, so a wrong "
                     "result could go unnoticed");
    return STATUS_OK;
}

static bool is_unproven(const Rewrite *rewrite)
{
    bool is = false;
    for (int i = 0; i < rewrite->run.nests.count; i++)
        is |= rewrite->run.nests.items[i].is_unproven;
    for (int i = 0; i < rewrite->log.events.count; i++)
        is |=
            !rewrite->log.events.items[i].refusal && !pass_find(rewrite->log.events.items[i].pass);
    return is;
}

/* Nothing has proven a pass that a recipe wrote, so its result is run and compared with the
 * original. */
Status apply_check_by_running(Rewrite *rewrite)
{
    Cli *cli = rewrite->cli;
    ProjectSpec spec;
    if (cli_is_given(cli, "bisect"))
        return bisect(rewrite);
    if (!is_unproven(rewrite))
        return STATUS_OK;
    if (!read_program(rewrite, &spec))
        return STATUS_USAGE_ERROR;
    const char *text = apply_current_text(rewrite);
    Bisection found = bisect_texts(cli->arena, &spec, cli->operands.items[0],
                                   &(StringList){&text, 1, 0}, &(Diag){0});
    if (process_is_interrupted())
        return cli_fail(cli, "interrupted");
    if (found.difference)
        return cli_fail(cli, "an unproven pass changed what the program does: %s",
                        found.difference);
    if (found.error || !found.is_informative)
        diag_warning(&cli->diag, NOWHERE,
                     "the unproven passes are not checked, because %s; say how to run the program "
                     "with --with and --args, or use 'whet tune'",
                     found.error
                         ? found.error
                         : "the program prints no numbers that stay the same from run to run");
    else
        diag_remark(&cli->diag, NOWHERE, "ran the program: the unproven passes keep its output");
    return STATUS_OK;
}

/* whet revert: takes whet's changes out of the user's files. */
#include "patch/revert.h"
#include "base/in_place.h"
#include "base/suggest.h"
#include "cli/marked/files.h"

static bool *choose(Cli *cli, const PatchMarks *marks)
{
    const StringList only = cli_texts(cli, "only");
    bool *chosen = ARENA_ARRAY(cli->arena, bool, marks->hunks.count);
    for (int i = 0; i < marks->hunks.count; i++) {
        chosen[i] = only.count == 0;
        for (int k = 0; k < only.count; k++)
            chosen[i] |= g_str_equal(only.items[k], marks->hunks.items[i].name);
    }
    return chosen;
}

static Status check_names(Cli *cli, const MarkedFiles *files)
{
    const StringList only = cli_texts(cli, "only");
    for (int i = 0; i < only.count; i++) {
        StringList names = {0};
        bool is_known = false;
        for (int k = 0; k < files->count; k++) {
            is_known |= marks_find(&files->items[k], only.items[i]) != NULL;
            for (int h = 0; h < files->items[k].hunks.count; h++)
                VECTOR_PUSH(cli->arena, &names, files->items[k].hunks.items[h].name);
        }
        if (!is_known)
            return cli_fail(cli, "no tuned region is called '%s'%s", only.items[i],
                            suggest_or_list(cli->arena, only.items[i], &names));
    }
    return STATUS_OK;
}

static void tell(Cli *cli, const PatchMarks *marks, const Hunk *hunk)
{
    const char *path = marks->tokens.source->path;
    const bool stays = !cli_is_given(cli, "force") && revert_would_lose(cli->arena, marks, hunk);
    if (stays)
        diag_warning(
            &cli->diag, hunk->comment,
            "this rewritten code was edited, so it stays as it is, without whet's comments");
    else
        marked_remove_added(cli, marks, hunk);
    printf("%s: %s %s\n", path, stays ? "unmarked" : "reverted", hunk->name);
}

static Status run(Cli *cli)
{
    Arena *arena = cli->arena;
    MarkedFiles files = {0};
    if (marked_find(cli, &files) != STATUS_OK || marked_require_sound(cli, &files) != STATUS_OK ||
        check_names(cli, &files) != STATUS_OK)
        return STATUS_FAILED;
    const bool is_forced = cli_is_given(cli, "force");
    VECTOR(FileEdit) edits = {0};
    for (int i = 0; i < files.count; i++) {
        const PatchMarks *marks = &files.items[i];
        const Source *source = marks->tokens.source;
        const bool *chosen = choose(cli, marks);
        const Source *plain = revert_hunks(arena, marks, chosen, is_forced).source;
        const char *problem = revert_obstacle(arena, marks, chosen, plain, is_forced);
        if (problem)
            return cli_fail(cli, "%s: %s", source->path, problem);
        if (!g_str_equal(plain->text, source->text))
            VECTOR_PUSH(arena, &edits, (FileEdit){source->path, source->text, plain->text});
    }
    const char *problem = in_place_edit(arena, edits.items, edits.count);
    if (problem)
        return cli_fail(cli, "no file was changed: %s", problem);
    for (int i = 0; i < files.count; i++) {
        const bool *chosen = choose(cli, &files.items[i]);
        for (int k = 0; k < files.items[i].hunks.count; k++)
            if (chosen[k])
                tell(cli, &files.items[i], &files.items[i].hunks.items[k]);
    }
    if (edits.count == 0)
        puts("There is no tuned code that whet has marked.");
    return STATUS_OK;
}

static const CliOption options[] = {
    {"only", 0, OPTION_TEXTS, "NAME", .help = "just this region; may be repeated"},
    {"force", 0, OPTION_FLAG, .help = "also where that loses your edits to whet's code"},
    {0},
};

const CliCommand command_revert = {
    .name = "revert",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "remove all that whet added, in place",
    .description = "The files become what they were, byte for byte, with the edits that you have\n"
                   "made since. A folder stands for the sources below it; the default is the\n"
                   "current one.",
    .example = "whet revert\nwhet revert solver.c --only sweep_tuned",
    .options = {options},
    .run = run,
};

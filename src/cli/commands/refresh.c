/* whet refresh: makes tuned code again from the code as it is now. */
#include "job/refresh.h"
#include "base/files.h"
#include "base/in_place.h"
#include "cli/marked/files.h"
#include "cli/remembered.h"
#include "cli/tuning.h"
#include "patch/check.h"

#include <unistd.h>

typedef VECTOR(FileEdit) FileEdits;

static const HunkRecord *record_of(const PatchMarks *marks)
{
    static const HunkRecord none = {0};
    for (int i = 0; i < marks->hunks.count; i++)
        if (marks->hunks.items[i].record.options)
            return &marks->hunks.items[i].record;
    return &none;
}

static const char *root_of(Arena *arena, const PatchMarks *marks)
{
    return marked_path(arena, marks, record_of(marks)->root ? record_of(marks)->root : ".");
}

static bool is_same_program(Arena *arena, const PatchMarks *a, const PatchMarks *b)
{
    return g_strcmp0(record_of(a)->options, record_of(b)->options) == 0 &&
           g_str_equal(root_of(arena, a), root_of(arena, b));
}

static bool is_due(Cli *cli, Library *library, const PatchMarks *marks)
{
    bool is = cli_is_given(cli, "all") || cli_is_given(cli, "cc") || cli_is_given(cli, "flags");
    for (int i = 0; i < marks->hunks.count; i++)
        is |= check_hunk(cli->arena, library, marks, &marks->hunks.items[i]) != NULL;
    return is;
}

/* The remembered options hold from their own folder. A program of one file may have moved. */
static Status recall_program(Cli *cli, const RefreshFiles *files)
{
    Arena *arena = cli->arena;
    ASSERT(files->count > 0);
    const PatchMarks *first = files->items[0].marks;
    const char *options = record_of(first)->options, *root = root_of(arena, first);
    const StringList named = remembered_files(cli, options);
    cli->operands = cli_texts(cli, "with");
    cli->operands.capacity = 0;
    if (cli_is_given(cli, "build") || cli_is_given(cli, "project"))
        return STATUS_OK;
    const bool has_moved =
        named.count == 1 &&
        !path_is_same_file(path_absolute(arena, root, named.items[0]), files->items[0].path) &&
        !g_regex_match_simple("\\.h\\w*$", files->items[0].path, G_REGEX_RAW, 0);
    if (cli->operands.count || has_moved || (!options && !path_exists("whet.ini"))) {
        for (int i = 0; i < files->count; i++)
            VECTOR_PUSH(arena, &cli->operands, files->items[i].path);
    } else if (options) {
        if (chdir(root) != 0)
            return cli_fail(
                cli,
                "the program was built in %s, which is gone; give --build and --run, or --with",
                root);
        cli->operands = named;
    }
    return remembered_supply(cli, options) ? STATUS_OK : STATUS_USAGE_ERROR;
}

static FileEdits edits_of(Arena *arena, const RefreshFiles *files, bool is_plain)
{
    FileEdits edits = {0};
    for (int i = 0; i < files->count; i++) {
        const RefreshFile *file = &files->items[i];
        const char *before = file->marks->tokens.source->text;
        const char *after = is_plain ? file->plain.source->text : file->text;
        if (!g_str_equal(before, after))
            VECTOR_PUSH(arena, &edits, (FileEdit){file->path, before, after});
    }
    return edits;
}

/* Stale code may no longer compile. The files then hold their plain code while the program is
 * built, and get their text back at once. */
static Project *open_project(Cli *cli, const ProjectSpec *spec, const RefreshFiles *files,
                             FileEdits *undo)
{
    Project *project = project_open(cli->arena, spec, &(Diag){0});
    if (project || process_is_interrupted())
        return project;
    const FileEdits edits = edits_of(cli->arena, files, true);
    const char *problem = in_place_edit(cli->arena, edits.items, edits.count);
    if (problem) {
        cli_fail(cli, "%s", problem);
        return NULL;
    }
    for (int i = 0; i < edits.count; i++)
        VECTOR_PUSH(cli->arena, undo,
                    (FileEdit){edits.items[i].path, edits.items[i].after, edits.items[i].before});
    return project_open(cli->arena, spec, &cli->diag);
}

static Status deliver(Cli *cli, const RefreshFiles *files, const NewSources *added)
{
    Arena *arena = cli->arena;
    const FileEdits edits = edits_of(arena, files, false);
    const char *problem = in_place_edit(arena, edits.items, edits.count);
    if (problem)
        return cli_fail(cli, "no file was changed: %s", problem);
    for (int i = 0; i < files->count; i++) {
        const RefreshFile *file = &files->items[i];
        for (int k = 0; k < file->marks->hunks.count; k++) {
            const Hunk *hunk = &file->marks->hunks.items[k];
            if (!revert_would_lose(arena, file->marks, hunk))
                marked_remove_added(cli, file->marks, hunk);
            printf("%s: %s: %s\n", file->shown, hunk->name, file->outcomes[k]);
        }
    }
    for (int i = 0; i < added->count && !problem; i++)
        problem = sources_write(arena, &added->items[i]);
    const StringList commands = sources_commands(arena, added);
    for (int i = 0; i < commands.count && !problem; i++)
        printf("Build it with: %s\n", commands.items[i]);
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}

static Status refresh_program(Cli *cli, RefreshFiles *files)
{
    ProjectSpec spec = {0};
    Status status = recall_program(cli, files);
    if (status == STATUS_OK)
        status = cli_read_program(cli, &spec);
    if (status == STATUS_OK)
        status = cli_add_kernel(cli, &(TuneOptions){0}, &spec);
    if (status != STATUS_OK)
        return status;
    FileEdits undo = {0};
    Project *project = open_project(cli, &spec, files, &undo);
    const PassContext context = cli_pass_context(cli);
    NewSources added = {0};
    const char *problem =
        project ? refresh_run(cli->arena, project, &context, files, &added, &cli->diag)
                : "the program does not build";
    const char *not_undone = in_place_edit(cli->arena, undo.items, undo.count);
    if (not_undone)
        return cli_fail(cli, "the files were left with their plain code only: %s", not_undone);
    return problem ? cli_fail(cli, "no file was changed: %s", problem)
                   : deliver(cli, files, &added);
}

static void copy_option(void *name, void *values, void *given)
{
    g_hash_table_insert(given, name, values);
}

/* Takes the files of one program out of `due`. Each program starts from the command line. */
static Status refresh_first(Cli *cli, RefreshFiles *due)
{
    Arena *arena = cli->arena;
    const PatchMarks *first = due->items[0].marks;
    RefreshFiles own = {0}, rest = {0};
    for (int i = 0; i < due->count; i++) {
        RefreshFiles *list = is_same_program(arena, first, due->items[i].marks) ? &own : &rest;
        VECTOR_PUSH(arena, list, due->items[i]);
    }
    *due = rest;
    Cli fresh = *cli;
    fresh.given = arena_string_table(arena);
    g_hash_table_foreach(cli->given, copy_option, fresh.given);
    const char *here = path_absolute(arena, NULL, ".");
    const Status status = refresh_program(&fresh, &own);
    return chdir(here) == 0 ? status : cli_fail(cli, "%s is gone", here);
}

static Status run(Cli *cli)
{
    Arena *arena = cli->arena;
    MarkedFiles files = {0};
    if (marked_find(cli, &files) != STATUS_OK || marked_require_sound(cli, &files) != STATUS_OK)
        return STATUS_FAILED;
    Library *library = digest_library(arena);
    RefreshFiles due = {0};
    for (int i = 0; i < files.count; i++) {
        PatchMarks *marks = &files.items[i];
        Source *source = (Source *)marks->tokens.source;
        if (!is_due(cli, library, marks))
            continue;
        RefreshFile file = {path_real(arena, source->path), source->path, marks,
                            .plain = revert_hunks(arena, marks, NULL, false)};
        const char *problem = refresh_obstacle(arena, library, &file, cli_is_given(cli, "force"));
        if (problem)
            return cli_fail(cli, "%s: %s", source->path, problem);
        source->path = file.path; /* the work is done from the program's own folder */
        VECTOR_PUSH(arena, &due, file);
    }
    if (due.count == 0)
        puts(files.count ? "All tuned code is up to date."
                         : "There is no tuned code that whet has marked.");
    Status status = STATUS_OK;
    while (due.count > 0 && status == STATUS_OK)
        status = refresh_first(cli, &due);
    return status;
}

static const CliOption options[] = {
    {"all", 0, OPTION_FLAG, .help = "also files that are up to date; --cc and --flags imply it"},
    {"force", 0, OPTION_FLAG, .help = "also where that loses your edits to a tuned routine"},
    {"with", 0, OPTION_TEXTS, "FILE",
     .help = "another source of the program, if they have changed"},
    {"kernel", 0, OPTION_TEXT, "CALL", .help = "as for optimize"},
    {0},
};

const CliCommand command_refresh = {
    .name = "refresh",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "make the tuned code again from the edited code, in place",
    .description = "Repeats the passes that each region's comment lists, without a search. Then\n"
                   "builds and runs the program with and without them, and compares the results.\n"
                   "The files remember how; options override that. A folder stands for the\n"
                   "sources below it; the default is the current one.",
    .example = "whet refresh\nwhet refresh solver.c --cc clang",
    .options = {options, cli_compile_options, cli_program_options, cli_pass_options},
    .run = run,
};

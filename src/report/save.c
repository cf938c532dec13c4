/* The results folder, and changing the user's files in place. */
#include "report/hunks.h"
#include "report/report.h"

#include "base/files.h"
#include "base/in_place.h"
#include "base/ledger.h"
#include "report/diff.h"
#include "report/page.h"

#include <string.h>

static const char *const results[] = {"result.json", "report.html", "changes.patch",
                                      "previous.patch", "recipe.lua"};

/* The first release kept no ledger, but its page quotes its recipe. */
static bool has_quoted_recipe(Arena *arena, const char *folder)
{
    const char *recipe = file_read(arena, path_join(arena, folder, "recipe.lua"), NULL);
    const char *page = file_read(arena, path_join(arena, folder, "report.html"), NULL);
    if (!recipe || !page)
        return recipe != NULL; /* that cannot be known, and it is kept */
    GString *quoted = arena_string(arena);
    page_printf(quoted, "<pre>%s</pre>", recipe);
    return strstr(page, quoted->str) != NULL;
}

/* What the folder's result.json accounts for; nothing unless that is whet's. */
static StringList list_results(Arena *arena, const char *folder)
{
    StringList names = {0};
    json_auto_t *old = json_load_file(path_join(arena, folder, "result.json"), 0, NULL);
    if (!json_object_get(old, "version") || !json_object_get(old, "nests"))
        return names;
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        if (!g_str_equal(results[i], "recipe.lua") || has_quoted_recipe(arena, folder))
            VECTOR_PUSH(arena, &names, results[i]);
    const json_t *files = json_object_get(old, "files");
    for (size_t i = 0; json_is_string(json_array_get(files, i)); i++)
        VECTOR_PUSH(arena, &names,
                    arena_printf(arena, "src/%s", json_string_value(json_array_get(files, i))));
    return names;
}

static Delivery new_delivery(Arena *arena, const char *folder)
{
    Delivery delivery = {.folder = folder, .inherited = list_results(arena, folder)};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        VECTOR_PUSH(arena, &delivery.claimed, results[i]);
    return delivery;
}

/* The copies must not be mixed with the user's sources, and a source is the user's even if whet
 * once wrote it. */
static const char *check_copies(Arena *arena, const Delivery *delivery, const StringList *sources)
{
    const char *copies = path_real(arena, path_join(arena, delivery->folder, "src"));
    if (copies && delivery->inherited.count == 0 && !ledger_exists(arena, delivery->folder) &&
        folder_list(arena, copies).count > 0)
        return arena_printf(arena, "%s has a folder src that whet did not write", delivery->folder);
    for (int i = 0; copies && i < sources->count; i++) {
        const char *source = path_real(arena, sources->items[i]);
        if (source && path_inside(copies, source))
            return arena_printf(arena, "the results would overwrite %s", sources->items[i]);
    }
    return NULL;
}

const char *report_claim_folder(Arena *arena, const char *folder, const StringList *sources)
{
    Delivery delivery = new_delivery(arena, folder);
    const char *problem = check_copies(arena, &delivery, sources);
    if (problem)
        return arena_printf(arena, "%s; choose another place for the results with -o", problem);
    for (int i = 0; i < sources->count; i++)
        if (path_stays_inside(sources->items[i]))
            VECTOR_PUSH(arena, &delivery.claimed,
                        arena_printf(arena, "src%s", path_absolute(arena, "/", sources->items[i])));
    return delivery_claim(arena, &delivery);
}

/* An earlier job may have left such a file. */
static const char *add_new_files(Report *report)
{
    Arena *arena = report->arena;
    const Project *project = report->job->project;
    const NewSources *added = &report->job->result.version.added;
    const char *root = path_real(arena, project_root(project)), *problem = NULL;
    NewSources in_tree = {0};
    for (int i = 0; i < added->count && !problem; i++) {
        NewSource source = added->items[i];
        const char *place = project_place_of_added(arena, project, &source);
        const char *before = file_read(arena, place, NULL);
        ProjectFile file = {source.path, place, .patch_path = path_inside(root, place)};
        if (!file.patch_path)
            return arena_printf(arena, "%s would lie outside %s; run whet from the folder above",
                                place, root);
        source.path = file.patch_path;
        VECTOR_PUSH(arena, &in_tree, source);
        GString *patch = arena_string(arena);
        problem =
            diff_append(arena, project_scratch(project), source.path, before, source.text, patch);
        if (patch->len > 0)
            VECTOR_PUSH(arena, &report->changes,
                        (Change){arena_copy(arena, &file, sizeof file), before, source.text,
                                 patch->str, !source.is_function});
    }
    report->commands = sources_commands(arena, &in_tree);
    return problem;
}

const char *report_open(Report *report, const Job *job, const char *folder)
{
    Arena *arena = job->arena;
    *report = (Report){.arena = arena, .job = job, .folder = folder};
    const char *problem = NULL;
    for (int i = 0; i < job->result.version.files.count && !problem; i++) {
        const FileText *text = &job->result.version.files.items[i];
        const ProjectFile *file = project_find_file(job->project, text->path, NULL);
        const char *before = job_source(job, text->path)->text;
        GString *patch = arena_string(arena);
        problem = diff_append(arena, project_scratch(job->project), file->patch_path, before,
                              text->text, patch);
        if (patch->len > 0)
            VECTOR_PUSH(arena, &report->changes,
                        (Change){file, before, text->text, patch->str, false});
    }
    problem = problem ? problem : report_find_hunks(report);
    return problem ? problem : add_new_files(report);
}

const char *report_write_in_place(Report *report)
{
    Arena *arena = report->arena;
    const char *root = project_root(report->job->project);
    FileEdit *edits = ARENA_ARRAY(arena, FileEdit, report->changes.count);
    StringList made = {0};
    const char *problem = NULL;
    int count = 0;
    for (int i = 0; i < report->changes.count && !problem; i++) {
        const Change *change = &report->changes.items[i];
        const char *path = change->file->patch_path;
        path = g_str_equal(root, ".") ? path : path_join(arena, root, path);
        if (change->before) {
            edits[count++] = (FileEdit){path, change->before, change->after};
            continue;
        }
        if (!path_exists(path))
            VECTOR_PUSH(arena, &made, path);
        problem = sources_write(arena, &(NewSource){path, .text = change->after});
    }
    problem = problem ? problem : in_place_edit(arena, edits, count);
    for (int i = 0; problem && i < made.count; i++)
        folder_remove(made.items[i]);
    report->is_in_place = !problem && report->changes.count > 0;
    return problem;
}

static const char *json_text(const Report *report)
{
    json_t *value = report_json(report);
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(value);
    ASSERT(text);
    return arena_printf(report->arena, "%s\n", (char *)arena_defer(report->arena, text, free));
}

/* If the earlier patch has been applied, it is the only way back. */
static void add_previous_patch(Arena *arena, Delivery *delivery, const char *patch)
{
    const char *earlier =
        file_read(arena, path_join(arena, delivery->folder, "changes.patch"), NULL);
    if (!earlier || !*earlier || g_str_equal(earlier, patch))
        earlier = file_read(arena, path_join(arena, delivery->folder, "previous.patch"), NULL);
    if (earlier)
        delivery_add(arena, delivery, "previous.patch", earlier);
}

static Delivery gather(const Report *report)
{
    Arena *arena = report->arena;
    Delivery delivery = new_delivery(arena, report->folder);
    GString *patch = arena_string(arena);
    for (int i = 0; i < report->changes.count; i++) {
        const Change *change = &report->changes.items[i];
        g_string_append(patch, change->patch);
        delivery_add(arena, &delivery, path_join(arena, "src", change->file->patch_path),
                     change->after);
    }
    for (int i = 0; i < report->hunks.count; i++)
        delivery_add(arena, &delivery, report_hunk_path(arena, report, &report->hunks.items[i]),
                     report->hunks.items[i].patch);
    add_previous_patch(arena, &delivery, patch->str);
    delivery_add(arena, &delivery, "changes.patch", patch->str);
    delivery_add(arena, &delivery, "recipe.lua", report->job->recipe_text);
    delivery_add(arena, &delivery, "report.html", report_html(report));
    delivery_add(arena, &delivery, "result.json", json_text(report));
    return delivery;
}

static const char *find_obstacle(const Report *report, const Delivery *delivery)
{
    const ProjectFiles *files = project_files(report->job->project);
    StringList sources = {0};
    for (int i = 0; i < files->count; i++)
        VECTOR_PUSH(report->arena, &sources, files->items[i].path);
    const char *obstacle = check_copies(report->arena, delivery, &sources);
    return obstacle ? obstacle : ledger_obstacle(report->arena, delivery);
}

const char *report_save(Report *report)
{
    Arena *arena = report->arena;
    Delivery delivery = gather(report);
    const char *obstacle = find_obstacle(report, &delivery);
    if (obstacle) {
        report->obstacle = obstacle;
        report->folder = path_unused(arena, path_join(arena, report->folder, "whet-out"));
        delivery = gather(report);
    }
    const char *problem = ledger_write(arena, &delivery);
    return problem ? problem : folder_make(arena, path_join(arena, report->folder, "src"));
}

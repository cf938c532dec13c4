/* The results folder, and changing the user's files in place. */
#include "report/report.h"

#include "base/files.h"
#include "report/diff.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool is_own_folder(Arena *arena, const char *folder)
{
    json_t *old = json_load_file(path_join(arena, folder, "result.json"), 0, NULL);
    const bool is_own = json_object_get(old, "version") && json_object_get(old, "nests");
    json_decref(old);
    return is_own;
}

static bool folder_has(Arena *arena, const char *folder, const char *name)
{
    return g_file_test(path_join(arena, folder, name), G_FILE_TEST_EXISTS);
}

/* What the results would replace that may be the user's, as "file NAME"; else NULL. Beside a store,
 * the files are those of an earlier job. */
static const char *find_foreign(Arena *arena, const char *folder)
{
    static const char *const results[] = {"result.json", "report.html", "changes.patch"};
    if (is_own_folder(arena, folder))
        return NULL;
    if (folder_has(arena, folder, "src"))
        return "folder src";
    if (folder_has(arena, folder, "trials.db"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        if (folder_has(arena, folder, results[i]))
            return arena_printf(arena, "file %s", results[i]);
    const char *recipe = file_read(arena, path_join(arena, folder, "recipe.lua"), NULL);
    const bool is_planned = recipe && strstr(recipe, "whet.version(");
    return !is_planned && folder_has(arena, folder, "recipe.lua") ? "file recipe.lua" : NULL;
}

const char *report_claim_folder(Arena *arena, const char *folder, const StringList *sources)
{
    const char *foreign = find_foreign(arena, folder);
    if (foreign)
        return arena_printf(
            arena,
            "%s has a %s that whet did not write; choose another place for the results with -o",
            folder, foreign);
    const char *copies = path_real(arena, path_join(arena, folder, "src"));
    for (int i = 0; copies && i < sources->count; i++) {
        const char *source = path_real(arena, sources->items[i]);
        if (source && path_inside(copies, source))
            return arena_printf(arena,
                                "the results would overwrite %s; choose another place for them "
                                "with -o",
                                sources->items[i]);
    }
    const char *existing = path_absolute(arena, NULL, folder);
    while (!g_file_test(existing, G_FILE_TEST_EXISTS))
        existing = path_folder(arena, existing);
    errno = ENOTDIR;
    if (!g_file_test(existing, G_FILE_TEST_IS_DIR) || access(existing, W_OK) != 0)
        return arena_printf(arena, "cannot write the results to %s: %s", folder, g_strerror(errno));
    return NULL;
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
            VECTOR_PUSH(arena, &report->changes, (Change){file, before, text->text, patch->str});
    }
    return problem;
}

/* Through any link, so that the link stays one. */
static const char *own_path(const Report *report, const Change *change)
{
    const char *path =
        path_join(report->arena, project_root(report->job->project), change->file->patch_path);
    const char *real = path_real(report->arena, path);
    return real ? real : path;
}

const char *report_write_in_place(Report *report)
{
    Arena *arena = report->arena;
    const Change *changes = report->changes.items;
    for (int i = 0; i < report->changes.count; i++) {
        const char *path = own_path(report, &changes[i]);
        if (g_strcmp0(file_read(arena, path, NULL), changes[i].before) != 0)
            return arena_printf(arena, "%s was edited while whet ran", changes[i].file->path);
        if (access(path, W_OK) != 0)
            return arena_printf(arena, "%s is read-only", changes[i].file->path);
    }
    for (int i = 0; i < report->changes.count; i++) {
        const char *problem = file_replace(arena, own_path(report, &changes[i]), changes[i].after);
        for (int j = 0; problem && j < i; j++)
            file_replace(arena, own_path(report, &changes[j]), changes[j].before);
        if (problem)
            return problem;
    }
    report->is_in_place = report->changes.count > 0;
    return NULL;
}

/* Only what an earlier result lists is removed, as the user may keep other things here. */
static void remove_old_copies(Arena *arena, const char *folder)
{
    json_t *old = json_load_file(path_join(arena, folder, "result.json"), 0, NULL);
    const json_t *files = json_object_get(old, "files");
    const char *copies = path_absolute(arena, NULL, path_join(arena, folder, "src"));
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        const char *path = name ? path_absolute(arena, copies, name) : "/";
        while (path_inside(copies, path) && remove(path) == 0)
            path = path_folder(arena, path);
    }
    json_decref(old);
}

static const char *save_text(const Report *report, const char *name, const char *text)
{
    return file_write(report->arena, path_join(report->arena, report->folder, name), text, -1);
}

static const char *json_text(const Report *report)
{
    json_t *value = report_json(report);
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(value);
    ASSERT(text);
    return arena_printf(report->arena, "%s\n", (char *)arena_defer(report->arena, text, free));
}

/* If it has been applied, it is the only way back. */
static const char *keep_earlier_patch(const Report *report, const char *patch)
{
    Arena *arena = report->arena;
    const char *earlier = file_read(arena, path_join(arena, report->folder, "changes.patch"), NULL);
    return earlier && *earlier && !g_str_equal(earlier, patch)
               ? save_text(report, "previous.patch", earlier)
               : NULL;
}

const char *report_save(const Report *report)
{
    Arena *arena = report->arena;
    remove_old_copies(arena, report->folder);
    const char *problem = save_text(report, "result.json", json_text(report));
    GString *patch = arena_string(arena);
    if (!problem)
        problem = folder_make(arena, path_join(arena, report->folder, "src"));
    for (int i = 0; i < report->changes.count && !problem; i++) {
        const Change *change = &report->changes.items[i];
        g_string_append(patch, change->patch);
        problem =
            save_text(report, path_join(arena, "src", change->file->patch_path), change->after);
    }
    if (!problem)
        problem = keep_earlier_patch(report, patch->str);
    if (!problem)
        problem = save_text(report, "changes.patch", patch->str);
    if (!problem)
        problem = save_text(report, "recipe.lua", report->job->recipe_text);
    return problem ? problem : save_text(report, "report.html", report_html(report));
}

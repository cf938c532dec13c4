/* Writing and checking profile.json; docs/fdo.md has its format. */
#include "profile/fdo/manifest.h"

#include "base/files.h"
#include "base/formats.h"
#include "base/json.h"
#include "project/command_lines.h"

#include <string.h>

static const char FORMAT[] = "whet-fdo";

enum { VERSION = FEEDBACK_VERSION };

static const char *checksum_of(Arena *arena, const char *bytes, size_t size)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    return arena_strdup(arena, sum);
}

/* A byte-order mark and CRLF move no line. */
static const char *source_checksum(Arena *arena, const char *text)
{
    g_autoptr(GString) clean = g_string_new(text + source_mark_size(text));
    g_string_replace(clean, "\r\n", "\n", 0);
    return checksum_of(arena, clean->str, clean->len);
}

/* NULL if it cannot be read. */
static const char *file_checksum(Arena *arena, const char *path, bool is_source)
{
    size_t size = 0;
    const char *bytes = file_read(arena, path, &size);
    if (!bytes)
        return NULL;
    return is_source ? source_checksum(arena, bytes) : checksum_of(arena, bytes, size);
}

/* Under -H a compiler names each header that it reads, after a dot for each level. */
static void find_headers(Arena *arena, Project *project, ProjectFile file)
{
    Command command =
        process_command(arena, file.options.compiler, "-M", "-H", file.full_path, NULL);
    command.directory = file.options.directory;
    sandbox_guard(arena, project_sandbox(project), &command);
    for (int i = 0; i < file.options.flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, file.options.flags.items[i]);
    g_auto(GStrv) lines = g_strsplit(process_run(arena, &command).errors, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *end = *line + strspn(*line, ".");
        if (end > *line && *end == ' ')
            project_find_file(project, path_absolute(arena, command.directory, end + 1),
                              file.full_path);
    }
}

/* Paths are percent-encoded where they are not UTF-8. */
static void add_entry(json_t *entries, const char *path, const char *checksum)
{
    g_autofree char *key =
        g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " #", TRUE);
    if (checksum)
        json_object_set_new(entries, key, json_string(checksum));
}

static json_t *sources_json(const Feedback *feedback)
{
    Arena *arena = feedback->arena;
    const ProjectFiles *files = project_files(feedback->project);
    for (int i = 0; i < files->count; i++) {
        FileKind kind = file_kind(files->items[i].path);
        if (kind == FILE_C || kind == FILE_CXX)
            find_headers(arena, feedback->project, files->items[i]);
    }
    json_t *sources = json_object();
    const char *root = project_root(feedback->project);
    for (int i = 0; i < files->count; i++) {
        const ProjectFile *file = &files->items[i];
        const char *path =
            g_str_equal(root, ".") ? file->patch_path : path_join(arena, root, file->patch_path);
        const char *checksum = file_checksum(arena, path, true);
        for (int j = 0; j < feedback->base.files.count; j++)
            if (g_str_equal(feedback->base.files.items[j].path, file->path))
                checksum = source_checksum(arena, feedback->base.files.items[j].text);
        add_entry(sources, path, checksum);
    }
    return sources;
}

const char *manifest_text(const Feedback *feedback, const StringList *flags)
{
    Arena *arena = feedback->arena;
    json_t *words = json_array(), *files = json_object();
    for (int i = 0; i < flags->count; i++)
        json_array_append_new(words, json_text(flags->items[i]));
    for (int i = 0; i < feedback->written.count; i++) {
        const LedgerFile *file = &feedback->written.items[i];
        add_entry(files, file->name, checksum_of(arena, file->bytes, file->size));
    }
    json_auto_t *manifest = json_pack("{ss si ss so so so}", "format", FORMAT, "version", VERSION,
                                      "compiler", feedback->route->name, "flags", words, "files",
                                      files, "sources", sources_json(feedback));
    g_autofree char *text = json_dumps(manifest, JSON_INDENT(2));
    return arena_printf(arena, "%s\n", text);
}

static const char *entry_path(Arena *arena, const char *key)
{
    const char *path = arena_defer(arena, g_uri_unescape_string(key, NULL), g_free);
    return path ? path : arena_strdup(arena, key);
}

StringList manifest_files(Arena *arena, const char *folder)
{
    StringList names = {0};
    json_auto_t *manifest = json_load_file(path_join(arena, folder, MANIFEST_NAME), 0, NULL);
    if (g_strcmp0(json_string_value(json_object_get(manifest, "format")), FORMAT) != 0)
        return names;
    VECTOR_PUSH(arena, &names, MANIFEST_NAME);
    const char *key;
    json_t *checksum;
    json_object_foreach(json_object_get(manifest, "files"), key, checksum)
    {
        VECTOR_PUSH(arena, &names, entry_path(arena, key));
    }
    return names;
}

/* The first entry that differs from its file, and how; NULL if none does. Sources have no folder.
 */
static const char *find_change(Arena *arena, json_t *entries, const char *folder)
{
    const char *key;
    json_t *wanted;
    json_object_foreach(entries, key, wanted)
    {
        const char *path = entry_path(arena, key);
        path = folder ? path_join(arena, folder, path) : path;
        const char *checksum = file_checksum(arena, path, !folder);
        if (!checksum)
            return arena_printf(arena, "%s cannot be read", path);
        if (g_strcmp0(checksum, json_string_value(wanted)) != 0)
            return arena_printf(arena, "%s has changed", path);
    }
    return NULL;
}

const char *manifest_verify(Arena *arena, const char *folder, StringList *flags)
{
    const char *path = path_join(arena, folder, MANIFEST_NAME), *format = NULL;
    json_error_t error;
    json_auto_t *manifest = json_load_file(path, 0, &error);
    if (!manifest)
        return arena_printf(arena, "cannot read %s: %s", path, error.text);
    int version = 0;
    if (json_unpack(manifest, "{ss si}", "format", &format, "version", &version) != 0 ||
        !g_str_equal(format, FORMAT))
        return arena_printf(arena, "%s was not written by whet fdo", path);
    if (version != VERSION)
        return arena_printf(arena, "%s has version %d, and this whet reads version %d", path,
                            version, VERSION);
    json_t *words = json_object_get(manifest, "flags"), *files = json_object_get(manifest, "files"),
           *sources = json_object_get(manifest, "sources");
    bool is_whole = json_array_size(words) && json_object_size(files) && json_object_size(sources);
    for (size_t i = 0; i < json_array_size(words) && is_whole; i++) {
        const char *word = json_string_value(json_array_get(words, i));
        is_whole = word != NULL;
        if (word)
            VECTOR_PUSH(arena, flags, arena_strdup(arena, word));
    }
    if (!is_whole)
        return arena_printf(arena, "%s is damaged", path);
    const char *change = find_change(arena, files, folder);
    if (change)
        return arena_printf(arena, "the profile in %s is damaged: %s", folder, change);
    change = find_change(arena, sources, NULL);
    return change ? arena_printf(arena, "the profile in %s is stale: %s", folder, change) : NULL;
}

/* Writing and checking profile.json; docs/fdo.md has its format. */
#include "profile/fdo/manifest.h"

#include "base/files.h"
#include "base/formats.h"
#include "base/json.h"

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

/* Paths are percent-encoded where they are not UTF-8. */
static char *encoded(const char *path)
{
    return g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " #", TRUE);
}

static void add_entry(json_t *entries, const char *path, const char *checksum)
{
    g_autofree char *key = encoded(path);
    if (checksum)
        json_object_set_new(entries, key, json_string(checksum));
}

static void add_path(json_t *manifest, const char *key, const char *path)
{
    g_autofree char *value = encoded(path);
    json_object_set_new(manifest, key, json_string(value));
}

static json_t *sources_json(const Feedback *feedback)
{
    Arena *arena = feedback->arena;
    const ProjectFiles *files = project_files(feedback->project);
    project_find_headers(feedback->project);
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

const char *manifest_text(const Feedback *feedback, const char *folder, const StringList *flags)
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
    add_path(manifest, "home", path_real(arena, "."));
    add_path(manifest, "folder", path_absolute(arena, NULL, folder));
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

/* Where the profile and the checkout were when it was written; NULL where that is not known. */
typedef struct {
    const char *folder, *home;
} Origin;

/* The absolute path that a flag is, or has after its = sign; else NULL. */
static const char *path_in_flag(const char *flag)
{
    const char *sign = flag[0] == '-' ? strchr(flag, '=') : NULL, *path = sign ? sign + 1 : flag;
    return path[0] == '/' ? path : NULL;
}

/* The first release stored neither, but its flags name the folder. */
static Origin find_origin(Arena *arena, const json_t *manifest, const char *folder,
                          const StringList *flags)
{
    const char *home = json_string_value(json_object_get(manifest, "home")),
               *stored = json_string_value(json_object_get(manifest, "folder"));
    if (home && stored)
        return (Origin){entry_path(arena, stored), entry_path(arena, home)};
    Origin origin = {0};
    for (int i = 0; i < flags->count; i++) {
        const char *path = path_in_flag(flags->items[i]);
        if (path && g_str_has_suffix(path, SAMPLES_NAME))
            path = path_folder(arena, path);
        origin.folder = path ? path_absolute(arena, NULL, path) : origin.folder;
    }
    const char *inside = path_inside(path_real(arena, "."), path_real(arena, folder));
    if (origin.folder && inside && g_str_has_suffix(origin.folder, path_join(arena, "/", inside)))
        origin.home =
            arena_strndup(arena, origin.folder, strlen(origin.folder) - strlen(inside) - 1);
    return origin;
}

/* A file of gcc's that is named after the whole path of its object, in the checkout's old place. */
static bool names_old_home(Arena *arena, json_t *files, const char *home)
{
    const char *mangled = g_strdelimit(arena_printf(arena, "%s/", home), "/", '#'), *key;
    json_t *checksum;
    json_object_foreach(files, key, checksum)
    {
        const char *name = entry_path(arena, key);
        if (g_str_has_prefix(name, mangled) || path_inside(home, path_join(arena, "/", name)))
            return true;
    }
    return false;
}

/* Makes the flags fit the present places. The sources are known to be the same, so gcc's warning
 * that their paths have changed is turned off. Returns a problem. */
static const char *follow_move(Arena *arena, json_t *manifest, const char *folder,
                               StringList *flags)
{
    const Origin origin = find_origin(arena, manifest, folder, flags);
    const char *home = path_real(arena, "."), *place = path_absolute(arena, NULL, folder);
    const bool has_moved = origin.home && !path_is_same_file(origin.home, home);
    if (has_moved && names_old_home(arena, json_object_get(manifest, "files"), origin.home))
        return arena_printf(arena,
                            "the profile in %s fits only a build in %s, since its files are named "
                            "after whole paths; make it again here",
                            folder, origin.home);
    for (int i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i], *path = path_in_flag(flag);
        const bool is_prefix = g_str_has_prefix(flag, "-fprofile-prefix-path=");
        const char *from = is_prefix ? origin.home : origin.folder;
        if (path && from && g_str_has_prefix(path, from))
            flags->items[i] = arena_printf(arena, "%.*s%s%s", (int)(path - flag), flag,
                                           is_prefix ? home : place, path + strlen(from));
        else if (has_moved && g_str_equal(flag, MOVABLE_SOURCES))
            flags->items[i] = "-Wno-coverage-mismatch";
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
    return change ? arena_printf(arena, "the profile in %s is stale: %s", folder, change)
                  : follow_move(arena, manifest, folder, flags);
}

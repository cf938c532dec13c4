/* Recognizing a file of a newer version. */
#include "base/formats.h"

#include "base/json.h"
#include "base/source.h"

#include <string.h>

enum { HEAD_BYTES = 1 << 16 };

/* Each pattern captures the version. */
static const struct {
    const char *pattern;
    int known;
} texts[] = {
    {"\\Awhet events recording, version (\\d+)", RECORDING_VERSION},
    {"\\Awhet files, version (\\d+)", LEDGER_VERSION},
    {"(?m)^[ \\t]*whet\\.version\\(\\s*(\\d+)", RECIPE_VERSION},
    {"(?ms)^\\[whet\\].*?^version\\s*=\\s*(\\d+)", PROJECT_VERSION},
};

/* A JSON format is known by a key, or by that key's value. */
static const struct {
    const char *key, *value;
    int known;
} objects[] = {
    {"format", "whet path profile", PATHS_VERSION},
    {"format", "whet-fdo", FEEDBACK_VERSION},
    {"combinable", NULL, MODEL_VERSION},
    {"nests", NULL, RESULT_VERSION},
};

const char *format_refuse_newer(Arena *arena, const char *path, gint64 version, int known)
{
    if (version <= known)
        return NULL;
    return arena_printf(arena,
                        "%s has version %" G_GINT64_FORMAT
                        ", from a newer whet; this one writes version %d, and will not replace it",
                        path, version, known);
}

static const char *check_object(Arena *arena, const char *path, const char *bytes, size_t size)
{
    json_auto_t *root = json_loadb(bytes, size, 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        const json_t *value = json_object_get(root, objects[i].key);
        if (value && g_strcmp0(json_string_value(value), objects[i].value) == 0)
            return format_refuse_newer(arena, path,
                                       json_integer_value(json_object_get(root, "version")),
                                       objects[i].known);
    }
    return NULL;
}

const char *format_check_older(Arena *arena, const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size == 0)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    g_autofree char *head = g_strndup(bytes, MIN(size, HEAD_BYTES));
    const size_t start = (size_t)source_mark_size(head);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GRegex) regex = g_regex_new(texts[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, head + start, 0, &match))
            continue;
        g_autofree char *number = g_match_info_fetch(match, 1);
        return format_refuse_newer(arena, path, g_ascii_strtoll(number, NULL, 10), texts[i].known);
    }
    return check_object(arena, path, bytes + start, size - start);
}

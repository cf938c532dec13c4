/* Bundles. A package of:
 *
 *     bundle.json   the format's version, how to build and run the program, and its hot files
 *     recipe.lua
 *     tree/         the program's files
 *     captured/     the saved calls of the recipe's nests */
#include "tune/bundle/bundle.h"

#include "base/files.h"
#include "base/formats.h"
#include "tune/bundle/package.h"

#include <jansson.h>
#include <string.h>
#include <sys/utsname.h>

typedef struct {
    const char *key;
    size_t offset;
} Field;

static const Field text_fields[] = {{"cc", offsetof(ProjectSpec, compiler)},
                                    {"build", offsetof(ProjectSpec, build)},
                                    {"run", offsetof(ProjectSpec, run)},
                                    {"stdin", offsetof(ProjectSpec, input)},
                                    {"check", offsetof(ProjectSpec, check)}};

static const Field list_fields[] = {{"files", offsetof(ProjectSpec, files)},
                                    {"flags", offsetof(ProjectSpec, flags)},
                                    {"args", offsetof(ProjectSpec, arguments)},
                                    {"launcher", offsetof(ProjectSpec, launcher)},
                                    {"compare", offsetof(ProjectSpec, compared)}};

static void *field_of(ProjectSpec *spec, const Field *field)
{
    return (char *)spec + field->offset;
}

/* Captured data is in the machine's own layout. */
static const char *architecture(Arena *arena)
{
    struct utsname system;
    return uname(&system) == 0 ? arena_strdup(arena, system.machine) : "";
}

/* Paths into the current folder become relative. Bytes outside ASCII are escaped, since a name need
 * not be UTF-8. */
static json_t *portable(Arena *arena, const char *word)
{
    const char *home = path_real(arena, ".");
    GString *text = arena_string(arena);
    g_string_append(text, word);
    if (strlen(home) > 1)
        g_string_replace(text, arena_printf(arena, "%s/", home), "./", 0);
    g_autofree char *escaped = g_strescape(text->str, "\"");
    return json_string(escaped);
}

static const char *write_manifest(Arena *arena, const Bundle *bundle)
{
    ProjectSpec spec = bundle->spec;
    json_t *manifest = json_pack("{si ss si sb sf sf}", "version", BUNDLE_VERSION, "architecture",
                                 architecture(arena), "threads", spec.threads, "reassociate",
                                 bundle->may_reassociate, "tolerance", spec.tolerance.relative,
                                 "absolute-tolerance", spec.tolerance.absolute);
    if (bundle->has_fast_math)
        json_object_set_new(manifest, "fast-math", json_true());
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        const char *text = *(const char **)field_of(&spec, &text_fields[i]);
        if (text)
            json_object_set_new(manifest, text_fields[i].key, portable(arena, text));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(list_fields); i++) {
        const StringList *words = field_of(&spec, &list_fields[i]);
        json_t *list = json_array();
        for (int k = 0; k < words->count; k++)
            json_array_append_new(list, portable(arena, words->items[k]));
        json_object_set_new(manifest, list_fields[i].key, list);
    }
    json_t *hot = json_array();
    for (int i = 0; i < bundle->hot.count; i++) {
        const BundleFile *file = &bundle->hot.items[i];
        json_array_append_new(hot,
                              json_pack("{so so*}", "file", portable(arena, file->path), "includer",
                                        file->includer ? portable(arena, file->includer) : NULL));
    }
    json_object_set_new(manifest, "hot", hot);
    char *text = arena_defer(arena, json_dumps(manifest, JSON_INDENT(2)), free);
    json_decref(manifest);
    return text;
}

const char *bundle_check_older(Arena *arena, const char *path)
{
    const char *text =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? package_peek(arena, path, "bundle.json") : NULL;
    json_auto_t *manifest = text ? json_loads(text, 0, NULL) : NULL;
    return format_refuse_newer(
        arena, path, json_integer_value(json_object_get(manifest, "version")), BUNDLE_VERSION);
}

const char *bundle_write(Arena *arena, const Bundle *bundle, const StringList *files,
                         const char *path)
{
    PackageEntries entries = {0};
    VECTOR_PUSH(arena, &entries,
                (PackageEntry){"bundle.json", .text = write_manifest(arena, bundle)});
    VECTOR_PUSH(arena, &entries, (PackageEntry){"recipe.lua", .text = bundle->recipe->text});
    for (int i = 0; i < files->count; i++)
        VECTOR_PUSH(
            arena, &entries,
            (PackageEntry){path_join(arena, "tree", files->items[i]), .path = files->items[i]});
    StringList calls = bundle->captured ? folder_list(arena, bundle->captured) : (StringList){0};
    for (int i = 0; i < calls.count; i++)
        VECTOR_PUSH(arena, &entries,
                    (PackageEntry){path_join(arena, "captured", calls.items[i]),
                                   .path = path_join(arena, bundle->captured, calls.items[i])});
    return package_write(arena, path, &entries);
}

static const char *read_word(Arena *arena, const json_t *value)
{
    const char *escaped = json_string_value(value);
    return escaped ? arena_defer(arena, g_strcompress(escaped), g_free) : NULL;
}

static void read_manifest(Arena *arena, const json_t *manifest, Bundle *bundle)
{
    ProjectSpec *spec = &bundle->spec;
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++)
        *(const char **)field_of(spec, &text_fields[i]) =
            read_word(arena, json_object_get(manifest, text_fields[i].key));
    for (size_t i = 0; i < G_N_ELEMENTS(list_fields); i++) {
        const json_t *list = json_object_get(manifest, list_fields[i].key);
        StringList *words = field_of(spec, &list_fields[i]);
        for (size_t k = 0; json_is_string(json_array_get(list, k)); k++)
            VECTOR_PUSH(arena, words, read_word(arena, json_array_get(list, k)));
    }
    const json_t *hot = json_object_get(manifest, "hot");
    for (size_t i = 0; i < json_array_size(hot); i++)
        VECTOR_PUSH(
            arena, &bundle->hot,
            (BundleFile){read_word(arena, json_object_get(json_array_get(hot, i), "file")),
                         read_word(arena, json_object_get(json_array_get(hot, i), "includer"))});
    spec->threads = (int)json_integer_value(json_object_get(manifest, "threads"));
    spec->tolerance.relative = json_number_value(json_object_get(manifest, "tolerance"));
    spec->tolerance.absolute = json_number_value(json_object_get(manifest, "absolute-tolerance"));
    bundle->may_reassociate = json_is_true(json_object_get(manifest, "reassociate"));
    bundle->has_fast_math = json_is_true(json_object_get(manifest, "fast-math"));
    if (g_strcmp0(json_string_value(json_object_get(manifest, "architecture")),
                  architecture(arena)) != 0)
        bundle->captured = NULL;
}

static const char *check_path(Arena *arena, const Bundle *bundle, const char *path)
{
    if (!path || path_inside(bundle->tree, path_absolute(arena, bundle->tree, path)))
        return NULL;
    return arena_printf(arena, "the path '%s' leaves its folder", path);
}

/* Version 1 stored the IL of each hot C and C++ file, of which only the file's name is used. The
 * unit's first cell numbers its source, from 1, in the first table; a source starts with its path.
 */
static void find_hot_in_version_1(Arena *arena, const char *folder, Bundle *bundle)
{
    StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        json_t *saved = json_load_file(path_join(arena, folder, names.items[i]), 0, NULL);
        json_int_t number = json_integer_value(json_array_get(json_object_get(saved, "unit"), 0));
        const json_t *sources = json_array_get(json_object_get(saved, "nodes"), 0);
        const json_t *path = json_array_get(json_array_get(sources, (size_t)number - 1), 0);
        VECTOR_PUSH(arena, &bundle->hot, (BundleFile){.path = read_word(arena, path)});
        json_decref(saved);
    }
}

static const char *read_bundle(Arena *arena, const char *folder, Bundle *bundle)
{
    *bundle = (Bundle){.tree = path_join(arena, folder, "tree"),
                       .captured = path_join(arena, folder, "captured")};
    json_t *manifest = json_load_file(path_join(arena, folder, "bundle.json"), 0, NULL);
    json_int_t version = json_integer_value(json_object_get(manifest, "version"));
    bool is_known = version >= 1 && version <= BUNDLE_VERSION;
    if (is_known)
        read_manifest(arena, manifest, bundle);
    json_decref(manifest);
    if (!is_known)
        return arena_printf(arena, "it has version %d, and this whet reads versions 1 to %d",
                            (int)version, BUNDLE_VERSION);
    const char *recipe = file_read(arena, path_join(arena, folder, "recipe.lua"), NULL);
    if (!recipe || !bundle->spec.build != !bundle->spec.run)
        return "it lacks its recipe or its commands";
    bundle->recipe = source_new(arena, "recipe.lua", recipe, (int)strlen(recipe));
    if (bundle->captured && !g_file_test(bundle->captured, G_FILE_TEST_IS_DIR))
        bundle->captured = NULL;
    if (version == 1)
        find_hot_in_version_1(arena, path_join(arena, folder, "units"), bundle);
    const char *problem = check_path(arena, bundle, bundle->spec.input);
    for (int i = 0; i < bundle->spec.files.count && !problem; i++)
        problem = check_path(arena, bundle, bundle->spec.files.items[i]);
    for (int i = 0; i < bundle->hot.count && !problem; i++)
        problem = bundle->hot.items[i].path ? check_path(arena, bundle, bundle->hot.items[i].path)
                                            : "it is damaged (a hot file has no name)";
    return problem;
}

const char *bundle_open(Arena *arena, const char *path, Bundle *bundle)
{
    const char *problem = NULL;
    const char *folder = folder_temporary(arena, &problem);
    if (folder)
        problem = package_unpack(arena, path, folder);
    if (!problem)
        problem = read_bundle(arena, folder, bundle);
    return problem ? arena_printf(arena, "cannot use the bundle %s: %s", path, problem) : NULL;
}

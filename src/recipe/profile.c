/* Reading the profile that a recipe may ask about. */
#include "base/json.h"
#include "recipe/session.h"

enum { NEWEST_VERSION = 1 };

static void release(void *document)
{
    json_decref(document);
}

const char *recipe_load_profile(Arena *arena, Recipe *recipe, const char *path)
{
    static const char not_a_profile[] = "it is not what 'whet profile --json' writes";
    const char *problem = NULL;
    const Source *source = source_load(arena, path, &problem);
    if (!source)
        return problem;
    json_t *document = arena_defer(arena, json_loads(source->text, 0, NULL), release);
    json_t *nests = json_object_get(document, "nests");
    if (!json_is_array(nests))
        return not_a_profile;
    if (json_integer_value(json_object_get(document, "version")) > NEWEST_VERSION)
        return "it is of a newer version than this whet reads";
    RecipeProfile *profile = ARENA_NEW(arena, RecipeProfile);
    for (size_t i = 0; i < json_array_size(nests); i++) {
        RecipeHotSpot spot = {0};
        if (json_unpack(json_array_get(nests, i), "{s:s, s:i, s:i, s:F}", "file", &spot.file,
                        "line", &spot.line, "last_line", &spot.last_line, "share", &spot.share))
            return not_a_profile;
        VECTOR_PUSH(arena, profile, spot);
    }
    recipe->profile = profile;
    return NULL;
}

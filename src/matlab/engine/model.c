/* Reading and writing models. */
#include "matlab/engine/model.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/formats.h"
#include "base/source.h"

static const EmbeddedFile shipped[] = {
#include "engine_models.inc"
};

const char *engine_slice_name(SliceKind kind)
{
    static const char *const names[SLICE_KINDS] = {"contiguous", "strided", "reversed", "indexed",
                                                   "interior"};
    return names[kind];
}

static bool read_names(Arena *arena, const json_t *list, StringList *names)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!name)
            return false;
        VECTOR_PUSH(arena, names, arena_strdup(arena, name));
    }
    return json_is_array(list);
}

static const char *read_model(Arena *arena, json_t *root, EngineModel *model)
{
    json_t *combinable = NULL, *copied = NULL;
    const char *name = NULL, *source = "";
    StringList kinds = {0};
    json_error_t error;
    if (json_integer_value(json_object_get(root, "version")) != MODEL_VERSION)
        return arena_printf(arena, "its \"version\" is not %d", MODEL_VERSION);
    if (json_unpack_ex(root, &error, 0, "{s:s, s?s, s:o, s:o}", "name", &name, "source", &source,
                       "combinable", &combinable, "copied_slices", &copied) != 0)
        return arena_strdup(arena, error.text);
    *model =
        (EngineModel){.name = arena_strdup(arena, name), .source = arena_strdup(arena, source)};
    if (!read_names(arena, combinable, &model->combinable) || !read_names(arena, copied, &kinds))
        return "\"combinable\" and \"copied_slices\" must be lists of names";
    for (int i = 0; i < kinds.count; i++) {
        SliceKind kind = 0;
        while (kind < SLICE_KINDS && !g_str_equal(kinds.items[i], engine_slice_name(kind)))
            kind++;
        if (kind == SLICE_KINDS)
            return arena_printf(arena, "'%s' is no kind of slice", kinds.items[i]);
        model->copies[kind] = true;
    }
    return NULL;
}

const char *engine_model_load(Arena *arena, const char *name, EngineModel *model)
{
    const char *text = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(shipped); i++)
        if (g_str_equal(shipped[i].name, arena_printf(arena, "%s.json", name)))
            text = shipped[i].text;
    if (!text && !(text = file_read(arena, name, NULL)))
        return arena_printf(arena, "there is no model '%s'; give matlab-r2018b, octave or a file",
                            name);
    json_error_t error;
    json_t *root = json_loads(text + source_mark_size(text), 0, &error);
    const char *problem = root ? read_model(arena, root, model) : error.text;
    json_decref(root);
    return problem ? arena_printf(arena, "%s is no model: %s", name, problem) : NULL;
}

json_t *engine_model_json(const EngineModel *model)
{
    json_t *combinable = json_array(), *copied = json_array();
    for (int i = 0; i < model->combinable.count; i++)
        json_array_append_new(combinable, json_text(model->combinable.items[i]));
    for (SliceKind kind = 0; kind < SLICE_KINDS; kind++)
        if (model->copies[kind])
            json_array_append_new(copied, json_string(engine_slice_name(kind)));
    return json_pack("{s:i, s:o, s:o, s:o, s:o}", "version", MODEL_VERSION, "name",
                     json_text(model->name), "source", json_text(model->source), "combinable",
                     combinable, "copied_slices", copied);
}

bool engine_combines(const EngineModel *model, const char *instruction)
{
    for (int i = 0; i < model->combinable.count; i++)
        if (g_str_equal(model->combinable.items[i], instruction))
            return true;
    return false;
}

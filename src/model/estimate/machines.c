/* Reads machine models from a key file. */
#include "model/estimate/machines.h"

#include "base/embedded.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MOST = 1000000000 };

static const EmbeddedFile built_in[] = {
#include "machine_models.inc"
};

static const MachineModel scalar = {
    .processors = {1},
    .counts = 1,
    .fork = 100,
    .vector_length = 1,
    .vector_cost = 1,
    .add = 1,
    .multiply = 1,
    .divide = 8,
    .call = 20,
    .loop = 1,
    .memory = 1,
    .strided_memory = 1,
};

#define NUMBER(name, least) {#name, offsetof(MachineModel, name), least}
static const struct {
    const char *name;
    size_t offset;
    int least;
} numbers[] = {
    NUMBER(fork, 0), NUMBER(vector_length, 1), NUMBER(vector_cost, 1),    NUMBER(vector_startup, 0),
    NUMBER(add, 0),  NUMBER(multiply, 0),      NUMBER(divide, 0),         NUMBER(call, 0),
    NUMBER(loop, 0), NUMBER(memory, 0),        NUMBER(strided_memory, 0),
};

const char *machine_model_set_processors(Arena *arena, MachineModel *model, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    if (!words[0] || g_strv_length(words) > MODEL_MAX_COUNTS)
        return arena_printf(arena, "give from 1 to %d counts of processors", MODEL_MAX_COUNTS);
    for (model->counts = 0; words[model->counts]; model->counts++) {
        const char *word = g_strstrip(words[model->counts]);
        guint64 count = 0;
        if (g_ascii_strcasecmp(word, "unlimited") != 0 &&
            !g_ascii_string_to_unsigned(word, 10, 1, MOST, &count, NULL))
            return arena_printf(arena,
                                "a count of processors is from 1 to %d, or 'unlimited', not '%s'",
                                MOST, word);
        model->processors[model->counts] = count > 0 ? (double)count : INFINITY;
    }
    return NULL;
}

static const char *set_key(Arena *arena, MachineModel *model, const char *key, char *value)
{
    value[strcspn(value, "#")] = '\0';
    g_strstrip(value);
    if (g_ascii_strcasecmp(key, "processors") == 0)
        return machine_model_set_processors(arena, model, value);
    StringList known = {0};
    VECTOR_PUSH(arena, &known, "processors");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        VECTOR_PUSH(arena, &known, numbers[i].name);
        if (g_ascii_strcasecmp(key, numbers[i].name) != 0)
            continue;
        char *end = NULL;
        double number = g_ascii_strtod(value, &end);
        if (end == value || *end || !(number >= numbers[i].least && number <= MOST))
            return arena_printf(arena, "%s takes a number from %d to %d, not '%s'", key,
                                numbers[i].least, MOST, value);
        memcpy((char *)model + numbers[i].offset, &number, sizeof number);
        return NULL;
    }
    return arena_printf(arena, "there is no key '%s'%s", key, suggest_or_list(arena, key, &known));
}

static const char *read_model(Arena *arena, GKeyFile *keys, const char *group, MachineModel *model)
{
    *model = scalar;
    model->name = arena_defer(arena, g_utf8_make_valid(group, -1), g_free);
    model->strided_memory = NAN;
    g_auto(GStrv) names = g_key_file_get_keys(keys, group, NULL, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *value = g_key_file_get_value(keys, group, *name, NULL);
        const char *problem = set_key(arena, model, *name, value);
        if (problem)
            return arena_printf(arena, "in [%s], %s", group, problem);
    }
    if (isnan(model->strided_memory))
        model->strided_memory = model->memory;
    return NULL;
}

static const char *read_models(Arena *arena, const char *text, MachineModels *models)
{
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_autoptr(GError) error = NULL;
    text += source_mark_size(text);
    if (!g_key_file_load_from_data(keys, text, strlen(text), G_KEY_FILE_NONE, &error))
        return arena_strdup(arena, error->message);
    if (g_key_file_get_integer(keys, "format", "version", NULL) != FORMAT_VERSION)
        return arena_printf(arena, "this whet reads files that have [format] with version = %d",
                            FORMAT_VERSION);
    g_auto(GStrv) groups = g_key_file_get_groups(keys, NULL);
    if (g_strv_length(groups) == 1)
        return "it describes no machine; start one with a line such as [mine]";
    for (char **group = groups; *group; group++) {
        if (strcmp(*group, "format") == 0)
            continue;
        MachineModel model;
        const char *problem = read_model(arena, keys, *group, &model);
        if (problem)
            return problem;
        VECTOR_PUSH(arena, models, model);
    }
    return NULL;
}

bool machine_models_read(Arena *arena, const Source *file, MachineModels *models, Diag *diag)
{
    const char *problem = read_models(arena, file->text, models);
    if (problem)
        diag_error(diag, NOWHERE, "%s: %s", file->path, problem);
    return !problem;
}

MachineModels machine_models_standard(Arena *arena, int vector_bytes)
{
    MachineModels models = {0};
    const char *problem = read_models(arena, built_in[0].text, &models);
    ASSERT(!problem);

    /* The counts are this machine's; the costs are typical of a processor with caches. */
    MachineModel host = scalar;
    host.name = "host";
    host.processors[0] = g_get_num_processors();
    host.vector_length = MAX(1, vector_bytes / (double)sizeof(double));
    host.vector_startup = 5;
    host.fork = 3000;
    host.strided_memory = 4;
    VECTOR_PUSH(arena, &models, host);
    return models;
}

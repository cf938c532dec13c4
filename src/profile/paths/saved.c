/* Profiles as files. A forest is a flat list of numbers, three for each sequence: the index of its
 * parent, its last path, and its tally. The empty sequence has index 0 and is not listed. */
#include "base/files.h"
#include "base/formats.h"
#include "base/json.h"
#include "profile/paths/paths.h"

#include <stdlib.h>

enum { VERSION = PATHS_VERSION, NUMBERS = 3 };

static const char FORMAT[] = "whet path profile";

/* Of the file's text and of the graph, which macros and flags may change. */
static const char *fingerprint(Arena *arena, const PathRoutine *routine)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)routine->source->text, routine->source->size);
    const Cfg *graph = routine->numbering->graph;
    for (int i = 0; i < graph->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[i];
        g_autofree char *text = g_strdup_printf("%d %d %d;", edge->from, edge->to, edge->line);
        g_checksum_update(sum, (const guchar *)text, -1);
    }
    return arena_printf(arena, "%d:%s", routine->line, g_checksum_get_string(sum));
}

static json_t *routine_json(Arena *arena, const PathRoutine *routine)
{
    const SequenceList *sequences = &routine->forest->sequences;
    json_t *forest = json_array();
    for (int i = 1; i < sequences->count; i++) {
        json_array_append_new(forest, json_integer(sequences->items[i]->parent->index));
        json_array_append_new(forest, json_integer(sequences->items[i]->path));
        json_array_append_new(forest, json_integer(sequences->items[i]->tally));
    }
    return json_pack("{so ss sI sI so}", "name", json_text(routine->name), "source",
                     fingerprint(arena, routine), "calls", (json_int_t)sequences->items[0]->tally,
                     "lost", (json_int_t)routine->lost, "forest", forest);
}

const char *paths_save(Arena *arena, const PathProfile *profile, const char *path)
{
    json_t *routines = json_array();
    for (int i = 0; i < profile->routines.count; i++)
        if (!profile->routines.items[i].skipped)
            json_array_append_new(routines, routine_json(arena, &profile->routines.items[i]));
    json_auto_t *saved = json_pack("{ss si si si so}", "format", FORMAT, "version", VERSION, "k",
                                   profile->options.k, "runs", profile->runs, "routines", routines);
    const char *text = arena_defer(arena, json_dumps(saved, JSON_COMPACT), free);
    return file_replace(arena, path, text, -1);
}

static bool add_count(int64_t *sum, const json_t *count)
{
    const int64_t most = G_MAXINT64 >> 8;
    json_int_t value = json_integer_value(count);
    if (!json_is_integer(count) || value < 0 || value > most - *sum)
        return false;
    *sum += value;
    return true;
}

static bool merge_routine(Arena *arena, PathRoutine *routine, const json_t *saved)
{
    const json_t *numbers = json_object_get(saved, "forest");
    SequenceList sequences = {0};
    VECTOR_PUSH(arena, &sequences, routine->forest->sequences.items[0]);
    int64_t total = 0;
    for (size_t i = 0; i < json_array_size(numbers); i += NUMBERS) {
        int64_t parent = 0, path = 0;
        if (!add_count(&parent, json_array_get(numbers, i)) || parent >= sequences.count ||
            !add_count(&path, json_array_get(numbers, i + 1)) || path >= routine->numbering->paths)
            return false;
        Sequence *sequence = forest_extend(routine->forest, sequences.items[parent], path);
        VECTOR_PUSH(arena, &sequences, sequence);
        const json_t *tally = json_array_get(numbers, i + 2);
        if (!add_count(&total, tally) || !add_count(&sequence->tally, tally))
            return false;
    }
    bool is_sound = json_is_array(numbers) &&
                    add_count(&sequences.items[0]->tally, json_object_get(saved, "calls")) &&
                    add_count(&routine->lost, json_object_get(saved, "lost"));
    forest_settle(routine->forest);
    return is_sound;
}

/* Takes the routine out of the list, as two may look alike. The caller owns it. */
static json_t *take_routine(Arena *arena, json_t *routines, const PathRoutine *routine)
{
    json_auto_t *source = json_string(fingerprint(arena, routine));
    json_auto_t *name = json_text(routine->name);
    for (size_t i = 0; i < json_array_size(routines); i++) {
        json_t *saved = json_array_get(routines, i);
        if (json_equal(json_object_get(saved, "name"), name) &&
            json_equal(json_object_get(saved, "source"), source)) {
            json_incref(saved);
            json_array_remove(routines, i);
            return saved;
        }
    }
    return NULL;
}

static bool has_name(const json_t *routines, const PathRoutine *routine)
{
    json_auto_t *name = json_text(routine->name);
    for (size_t i = 0; i < json_array_size(routines); i++)
        if (json_equal(json_object_get(json_array_get(routines, i), "name"), name))
            return true;
    return false;
}

int paths_saved_k(const char *path)
{
    json_auto_t *saved = json_load_file(path, 0, NULL);
    json_int_t k = json_integer_value(json_object_get(saved, "k"));
    return (int)CLAMP(k, 1, FOREST_LONGEST);
}

const char *paths_merge(Arena *arena, PathProfile *profile, const char *path)
{
    json_error_t error;
    json_auto_t *saved = json_load_file(path, 0, &error);
    if (!saved)
        return arena_printf(arena, "cannot read the path profile %s: %s", path, error.text);
    const char *format = NULL;
    int version = 0, k = 0, runs = 0;
    json_t *routines = NULL;
    if (json_unpack(saved, "{ss si}", "format", &format, "version", &version) != 0 ||
        !g_str_equal(format, FORMAT))
        return arena_printf(arena, "%s is not a path profile; -o writes one", path);
    if (version != VERSION)
        return arena_printf(arena, "%s has version %d, and this whet reads version %d", path,
                            version, VERSION);
    if (json_unpack(saved, "{si si so}", "k", &k, "runs", &runs, "routines", &routines) != 0 ||
        runs < 0 || runs > G_MAXINT - 1 - profile->runs)
        return arena_printf(arena, "%s is damaged", path);
    if (k < profile->options.k)
        return arena_printf(arena, "%s was made with -k %d, so it lacks longer sequences", path, k);
    for (int i = 0; i < profile->routines.count; i++) {
        PathRoutine *routine = &profile->routines.items[i];
        if (!routine->skipped && profile->options.is_quick && !has_name(routines, routine))
            routine->skipped = arena_printf(arena, "%s has no counts of it", path);
        if (routine->skipped)
            continue;
        json_auto_t *counts = take_routine(arena, routines, routine);
        if (!counts)
            return arena_printf(arena, "%s was made from other source, or without the routine '%s'",
                                path, routine->name);
        if (!merge_routine(arena, routine, counts))
            return arena_printf(arena, "%s is damaged", path);
    }
    profile->runs += runs;
    return NULL;
}

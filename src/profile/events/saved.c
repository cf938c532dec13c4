/* A saved recording is a line with the version, a line with the checksum of the rest, and a
 * serialized GVariant. */
#include "profile/events/saved.h"

#include "base/files.h"
#include "base/formats.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define MAGIC "whet events recording, version "
#define VERSION G_STRINGIFY(RECORDING_VERSION) "\n"

/* Command; bin width and duration; period, samples, lost and throttles; whether the kernel was
 * seen; events; marks; symbols; warnings; bins. */
#define LAYOUT "(ayddttttba(aydbi)a(aydd)aayaayay)"

enum { CHECKSUM_BYTES = 32, HEAD_BYTES = sizeof(MAGIC VERSION) + CHECKSUM_BYTES };

static GVariant *pack(const Recording *recording)
{
    g_autoptr(GVariantBuilder) events = g_variant_builder_new(G_VARIANT_TYPE("a(aydbi)"));
    for (int i = 0; i < recording->events.count; i++) {
        const EventTotal *event = &recording->events.items[i];
        g_variant_builder_add(events, "(^aydbi)", event->name, event->total, event->is_time,
                              event->run);
    }
    g_autoptr(GVariantBuilder) marks = g_variant_builder_new(G_VARIANT_TYPE("a(aydd)"));
    for (int i = 0; i < recording->marks.count; i++) {
        const Mark *mark = &recording->marks.items[i];
        g_variant_builder_add(marks, "(^aydd)", mark->name, mark->start_ms, mark->end_ms);
    }
    return g_variant_ref_sink(g_variant_new(
        "(^ayddttttba(aydbi)a(aydd)@aay@aay@ay)", recording->command, recording->bin_ms,
        recording->duration_ms, recording->period, recording->samples, recording->lost,
        recording->throttles, recording->sees_kernel, events, marks,
        g_variant_new_bytestring_array(recording->symbols.items, recording->symbols.count),
        g_variant_new_bytestring_array(recording->warnings.items, recording->warnings.count),
        g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, recording->bins->data,
                                recording->bins->len * sizeof(Bin), TRUE, NULL, NULL)));
}

const char *recording_save(Arena *arena, const Recording *recording, const char *path)
{
    g_autoptr(GVariant) packed = pack(recording);
    size_t size = g_variant_get_size(packed);
    g_autofree char *bytes = g_malloc(HEAD_BYTES + size + 1);
    const void *data = g_variant_get_data(packed);
    g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_MD5, data, size);
    snprintf(bytes, HEAD_BYTES + 1, MAGIC VERSION "%s\n", checksum);
    memcpy(bytes + HEAD_BYTES, data, size);
    return file_replace(arena, path, bytes, (gssize)(HEAD_BYTES + size));
}

static StringList unpack_strings(Arena *arena, GVariantIter *items)
{
    StringList list = {0};
    const char *text = NULL;
    while (g_variant_iter_next(items, "^&ay", &text))
        VECTOR_PUSH(arena, &list, arena_strdup(arena, text));
    return list;
}

/* The bins of version 1 lack the series `control`. */
static void unpack_bins(GVariant *packed, bool is_version_1, GArray *bins)
{
    const size_t head = offsetof(Bin, sums) + (SERIES_CONTROL * sizeof(float));
    const size_t lacking = is_version_1 ? sizeof(float) : 0, size = sizeof(Bin) - lacking;
    const char *bytes = g_variant_get_data(packed);
    for (size_t at = 0; at + size <= g_variant_get_size(packed); at += size) {
        Bin bin = {0};
        memcpy(&bin, bytes + at, head);
        memcpy((char *)&bin + head + lacking, bytes + at + head, size - head);
        g_array_append_val(bins, bin);
    }
}

static Recording *unpack(Arena *arena, GVariant *packed, bool is_version_1)
{
    Recording *recording = recording_new(arena, 0);
    g_autoptr(GVariantIter) events = NULL;
    g_autoptr(GVariantIter) marks = NULL;
    g_autoptr(GVariantIter) symbols = NULL;
    g_autoptr(GVariantIter) warnings = NULL;
    g_autoptr(GVariant) bins = NULL;
    const char *name = NULL;
    gboolean flag = FALSE;
    g_variant_get(packed, "(^&ayddttttba(aydbi)a(aydd)aayaay@ay)", &name, &recording->bin_ms,
                  &recording->duration_ms, &recording->period, &recording->samples,
                  &recording->lost, &recording->throttles, &flag, &events, &marks, &symbols,
                  &warnings, &bins);
    recording->command = arena_strdup(arena, name);
    recording->sees_kernel = flag;
    double total = 0;
    int run = 0;
    while (g_variant_iter_next(events, "(^&aydbi)", &name, &total, &flag, &run))
        VECTOR_PUSH(arena, &recording->events,
                    (EventTotal){arena_strdup(arena, name), total, flag, run});
    double start = 0;
    double end = 0;
    while (g_variant_iter_next(marks, "(^&aydd)", &name, &start, &end))
        VECTOR_PUSH(arena, &recording->marks, (Mark){arena_strdup(arena, name), start, end});
    recording->symbols = unpack_strings(arena, symbols);
    recording->warnings = unpack_strings(arena, warnings);
    unpack_bins(bins, is_version_1, recording->bins);
    return recording;
}

static bool is_sound(const Recording *recording)
{
    int count = recording_bin_count(recording);
    for (int i = 0; i < count; i++)
        for (int slot = 0; slot < BIN_SYMBOLS; slot++)
            if (recording_bin(recording, i)->top[slot].symbol >= (uint32_t)recording->symbols.count)
                return false;
    return count > 0 && count <= MOST_BINS && recording->events.count >= 2 &&
           recording->events.count <= MOST_EVENTS && isnormal(recording->bin_ms) &&
           recording->bin_ms > 0 && recording->duration_ms >= 0 &&
           recording->duration_ms <= (count + 1) * recording->bin_ms;
}

static bool has_version(const char *bytes, const char *version)
{
    return memcmp(bytes + strlen(MAGIC), version, strlen(version)) == 0;
}

static Recording *load_body(Arena *arena, const char *bytes, size_t size)
{
    if (size <= HEAD_BYTES)
        return NULL;
    g_autoptr(GBytes) body = g_bytes_new(bytes + HEAD_BYTES, size - HEAD_BYTES);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, body);
    if (memcmp(checksum, bytes + strlen(MAGIC VERSION), CHECKSUM_BYTES) != 0)
        return NULL;
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(LAYOUT), body, FALSE));
    Recording *recording = unpack(arena, packed, has_version(bytes, "1\n"));
    return is_sound(recording) ? recording : NULL;
}

Recording *recording_load(Arena *arena, const char *path, const char **problem)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &error);
    if (!file) {
        *problem = arena_printf(arena, "cannot read %s: %s", path, error->message);
        return NULL;
    }
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    Recording *recording = NULL;
    if (size < strlen(MAGIC VERSION) || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
        *problem = arena_printf(arena, "%s was not written by 'whet events --save'", path);
    else if (!has_version(bytes, VERSION) && !has_version(bytes, "1\n"))
        *problem = arena_printf(arena, "%s is a recording of another version of whet", path);
    else if (!(recording = load_body(arena, bytes, size)))
        *problem = arena_printf(arena, "%s is damaged or cut short", path);
    return recording;
}

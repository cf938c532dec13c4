/* Code that a file backs is read from the file, which outlives the process. Other code is read from
 * the process's memory, and again now and then, because a JIT compiler reuses addresses. */
#include "profile/events/code/spaces.h"

#include "base/files.h"
#include "profile/elf/binary.h"
#include "profile/events/code/instruction.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IMAGES = 4096, MOST_OPEN = 256, MOST_PLACES = 1 << 17, FRESH_NS = 10 * 1000 * 1000 };

typedef struct {
    const char *path;
    Binary *binary;
    bool was_tried;
} Image;

typedef struct {
    uint64_t start, size, offset;
    Image *image; /* NULL if no file backs it */
} Mapping;

typedef struct {
    uint32_t pid;
    int threads;
    GArray *mappings; /* the newest last */
} Space;

typedef struct {
    const Binary *binary; /* and an offset in it; or NULL, a process and an address */
    uint32_t pid;
    uint64_t offset;
    bool in_kernel;
    Place place; /* from here on, no part of the key */
    uint64_t read_at;
} Known;

struct Spaces {
    Arena *arena;
    Recording *recording;
    Decoder *decoder;
    GHashTable *spaces, *images, *known;
    int open_count;
};

static guint hash_known(const void *key)
{
    const Known *known = key;
    return g_int64_hash(&known->offset) ^ g_direct_hash(known->binary) ^ known->pid;
}

static gboolean is_same_known(const void *left, const void *right)
{
    const Known *a = left;
    const Known *b = right;
    return a->binary == b->binary && a->pid == b->pid && a->offset == b->offset &&
           a->in_kernel == b->in_kernel;
}

static void free_space(void *object)
{
    Space *space = object;
    g_array_unref(space->mappings);
    g_free(space);
}

static void close_spaces(void *object)
{
    Spaces *spaces = object;
    g_hash_table_unref(spaces->spaces);
    g_hash_table_unref(spaces->known);
}

Spaces *spaces_new(Arena *arena, Recording *recording)
{
    Spaces *spaces = ARENA_NEW(arena, Spaces);
    *spaces = (Spaces){.arena = arena,
                       .recording = recording,
                       .decoder = mix_decoder(arena, mix_host()),
                       .spaces = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, free_space),
                       .images = arena_string_table(arena),
                       .known = g_hash_table_new_full(hash_known, is_same_known, g_free, NULL)};
    return arena_defer(arena, spaces, close_spaces);
}

static Space *space_of(Spaces *spaces, uint32_t pid)
{
    Space *space = g_hash_table_lookup(spaces->spaces, &pid);
    if (!space) {
        space = g_new(Space, 1);
        *space = (Space){pid, 0, g_array_new(FALSE, FALSE, sizeof(Mapping))};
        g_hash_table_insert(spaces->spaces, &space->pid, space);
    }
    return space;
}

static Image *image_of(Spaces *spaces, const MapRecord *map)
{
    if (map->inode == 0)
        return NULL;
    g_autofree char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %s", map->inode, map->path);
    Image *image = g_hash_table_lookup(spaces->images, key);
    if (image || g_hash_table_size(spaces->images) == MOST_IMAGES)
        return image;
    image = ARENA_NEW(spaces->arena, Image);
    image->path = arena_strdup(spaces->arena, map->path);
    g_hash_table_insert(spaces->images, arena_strdup(spaces->arena, key), image);
    return image;
}

static void add_mapping(Spaces *spaces, GArray *mappings, const MapRecord *map)
{
    for (guint i = mappings->len; i-- > 0;) {
        const Mapping *old = &g_array_index(mappings, Mapping, i);
        if (old->start >= map->start && old->start + old->size <= map->start + map->size)
            g_array_remove_index(mappings, i);
    }
    Mapping mapping = {map->start, map->size, map->offset, image_of(spaces, map)};
    g_array_append_val(mappings, mapping);
}

void spaces_update(Spaces *spaces, const RingRecord *record)
{
    if (record->kind == RECORD_MAP) {
        add_mapping(spaces, space_of(spaces, record->pid)->mappings, &record->map);
    } else if (record->kind == RECORD_EXEC) {
        g_array_set_size(space_of(spaces, record->pid)->mappings, 0);
    } else if (record->kind == RECORD_EXIT) {
        if (--space_of(spaces, record->pid)->threads <= 0)
            g_hash_table_remove(spaces->spaces, &record->pid);
    } else if (record->kind == RECORD_FORK) {
        Space *space = space_of(spaces, record->pid);
        const Space *parent = g_hash_table_lookup(spaces->spaces, &record->parent);
        space->threads++;
        if (parent && parent != space)
            g_array_append_vals(space->mappings, parent->mappings->data, parent->mappings->len);
    }
}

static Mapping mapping_at(Spaces *spaces, const RingRecord *sample)
{
    const Space *space = g_hash_table_lookup(spaces->spaces, &sample->pid);
    for (guint i = space ? space->mappings->len : 0; i-- > 0;) {
        const Mapping *mapping = &g_array_index(space->mappings, Mapping, i);
        if (sample->sample.address - mapping->start < mapping->size)
            return *mapping;
    }
    return (Mapping){.start = sample->sample.address & ~(uint64_t)4095};
}

static const Binary *binary_of(Spaces *spaces, Image *image)
{
    if (image && !image->was_tried && spaces->open_count < MOST_OPEN) {
        image->was_tried = true;
        image->binary = binary_open(spaces->arena, image->path);
        spaces->open_count += image->binary != NULL;
    }
    return image ? image->binary : NULL;
}

static size_t read_memory(uint32_t pid, uint64_t address, uint8_t *bytes, size_t size)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/mem", pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t count = pread(file, bytes, size, (off_t)address);
    close(file);
    return count > 0 ? (size_t)count : 0;
}

/* Short calls to the C library spend their time outside its loops. */
static Activity activity_by_name(const char *function, Activity decoded)
{
    function += strspn(function, "_");
    if (instruction_is_among(function, "memcpy memmove mempcpy"))
        return ACTIVITY_COPY;
    if (instruction_is_among(function, "memset"))
        return ACTIVITY_STORE;
    static const char *const allocators[] = {
        "malloc", "calloc", "realloc", "free", "int_free", "int_malloc", "malloc_consolidate",
        NULL};
    return g_strv_contains(allocators, function) ? ACTIVITY_ALLOCATE : decoded;
}

/* Mathematical functions spend much of their time on branches and on the bits of their arguments.
 */
static Activity activity_by_library(const char *path, Activity decoded)
{
    if (instruction_is_among(path_name(path), "libm.so libm-"))
        return ACTIVITY_SCALAR;
    return instruction_is_among(path_name(path), "libmvec") ? ACTIVITY_VECTOR : decoded;
}

static void name_place(Spaces *spaces, const Mapping *mapping, Known *known)
{
    const Binary *binary = known->binary;
    const BinarySymbol *symbol =
        binary ? binary_symbol(binary, binary_address(binary, known->offset)) : NULL;
    g_autofree char *name = symbol && symbol->is_code ? binary_routine_name(symbol) : NULL;
    if (mapping->image)
        known->place.mix.activity =
            activity_by_library(mapping->image->path, known->place.mix.activity);
    if (name)
        known->place.mix.activity = activity_by_name(name, known->place.mix.activity);
    else if (mapping->image)
        name = g_strdup_printf("[%s]", path_name(mapping->image->path));
    else
        name = g_strdup(mapping->size ? "[generated code]" : "[unknown]");
    g_autofree char *whole = g_strconcat(name, known->in_kernel ? " (kernel)" : NULL, NULL);
    known->place.symbol = recording_symbol(spaces->recording, whole);
}

/* If the process is gone, what was read before stands. */
static void read_place(Spaces *spaces, const RingRecord *sample, const Mapping *mapping,
                       Known *known)
{
    uint8_t bytes[2 * MIX_REACH];
    size_t before = MIN(sample->sample.address - mapping->start, MIX_REACH);
    uint64_t from = known->offset - before;
    size_t size = known->binary ? binary_read(known->binary, from, bytes, sizeof bytes)
                                : read_memory(sample->pid, from, bytes, sizeof bytes);
    if (size > before)
        known->place.mix = mix_around(spaces->decoder, bytes, size, before);
    known->read_at = sample->time;
    name_place(spaces, mapping, known);
}

Place spaces_find(Spaces *spaces, const RingRecord *sample)
{
    Mapping mapping = mapping_at(spaces, sample);
    Known key = {.binary = binary_of(spaces, mapping.image),
                 .offset = sample->sample.address,
                 .in_kernel = sample->sample.in_kernel};
    if (key.binary)
        key.offset += mapping.offset - mapping.start;
    else
        key.pid = sample->pid;
    Known *known = g_hash_table_lookup(spaces->known, &key);
    if (known && (key.binary || sample->time - known->read_at < FRESH_NS))
        return known->place;
    if (!known) {
        if (g_hash_table_size(spaces->known) == MOST_PLACES)
            g_hash_table_remove_all(spaces->known);
        known = g_memdup2(&key, sizeof key);
        g_hash_table_add(spaces->known, known);
    }
    read_place(spaces, sample, &mapping, known);
    return known->place;
}

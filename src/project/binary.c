/* Compares binary outputs around their time stamps.
 *
 * Two stamps share some bytes, the high ones nearly always. So each run of bytes that was seen to
 * vary is masked with all that a number of eight bytes around it could cover. */
#include "project/binary.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_KEPT = 64 << 20, KEPT_END = 1 << 20, BLOCK = 4096, SUM_BYTES = 8 };
enum { STAMP_BYTES = 8, LEAST_MARGIN = 2, MOST_PLACES = 1 << 16 };

/* A condensed file begins so, and goes on with a checksum for each block between its ends. */
typedef struct {
    char magic[16];
    int64_t size;
    char head[KEPT_END], tail[KEPT_END];
} Condensed;

static const char condensed_magic[16] = "\0whet condensed";

/* Offsets in the kept text. */
typedef struct {
    int64_t begin, end;
} Stretch;

typedef VECTOR(Stretch) Stretches;

struct BinaryMask {
    Arena *arena;
    Stretches varying, masked; /* each in order, and none touches the next */
};

FileText binary_keep(Arena *arena, const char *path, const char *bytes, size_t size)
{
    if (size <= LARGEST_KEPT)
        return (FileText){path, memcpy(arena_alloc(arena, size + 1), bytes, size), size};
    size_t middle = size - (2 * (size_t)KEPT_END), blocks = (middle + BLOCK - 1) / BLOCK;
    size_t kept = sizeof(Condensed) + (blocks * SUM_BYTES);
    Condensed *condensed = arena_alloc(arena, kept + 1);
    memcpy(condensed->magic, condensed_magic, sizeof condensed_magic);
    condensed->size = (int64_t)size;
    memcpy(condensed->head, bytes, KEPT_END);
    memcpy(condensed->tail, bytes + size - KEPT_END, KEPT_END);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t i = 0; i < blocks; i++) {
        guint8 sum[16];
        g_checksum_reset(checksum);
        g_checksum_update(checksum, (const guchar *)bytes + KEPT_END + (i * BLOCK),
                          (gssize)MIN(BLOCK, middle - (i * BLOCK)));
        g_checksum_get_digest(checksum, sum, &(gsize){sizeof sum});
        memcpy((char *)(condensed + 1) + (i * SUM_BYTES), sum, SUM_BYTES);
    }
    return (FileText){path, (const char *)condensed, kept};
}

static bool is_condensed(const FileText *output)
{
    return output->size > sizeof(Condensed) &&
           memcmp(output->text, condensed_magic, sizeof condensed_magic) == 0;
}

int64_t binary_size(const FileText *output)
{
    int64_t size = (int64_t)output->size;
    if (is_condensed(output))
        memcpy(&size, output->text + offsetof(Condensed, size), sizeof size);
    return size;
}

/* Where the checksums begin; at the end if there are none. */
static int64_t sums_start(const FileText *output)
{
    return (int64_t)(is_condensed(output) ? sizeof(Condensed) : output->size);
}

/* The place in the file of a kept byte; for a checksum, that of its block. */
static int64_t file_offset(const FileText *output, int64_t at)
{
    if (!is_condensed(output))
        return at;
    if (at >= sums_start(output))
        return KEPT_END + ((at - sums_start(output)) / SUM_BYTES * BLOCK);
    if (at >= (int64_t)offsetof(Condensed, tail))
        return binary_size(output) - (sums_start(output) - at);
    return at - (int64_t)offsetof(Condensed, head);
}

BinaryMask *binary_mask_new(Arena *arena)
{
    return arena_copy(arena, &(BinaryMask){.arena = arena}, sizeof(BinaryMask));
}

/* Appends a stretch, joined with those before it that it touches. */
static void add_stretch(Arena *arena, Stretches *list, Stretch stretch)
{
    for (; list->count > 0 && list->items[list->count - 1].end >= stretch.begin; list->count--) {
        Stretch last = list->items[list->count - 1];
        stretch = (Stretch){MIN(last.begin, stretch.begin), MAX(last.end, stretch.end)};
    }
    VECTOR_PUSH(arena, list, stretch);
}

static Stretch widen(const FileText *output, Stretch seen)
{
    int64_t margin = MAX(STAMP_BYTES - (seen.end - seen.begin), LEAST_MARGIN);
    int64_t sums = sums_start(output);
    return (Stretch){seen.begin >= sums ? seen.begin / SUM_BYTES * SUM_BYTES
                                        : MAX(seen.begin - margin, 0),
                     seen.end > sums ? (seen.end + SUM_BYTES - 1) / SUM_BYTES * SUM_BYTES
                                     : MIN(seen.end + margin, sums)};
}

int64_t binary_count_masked(const BinaryMask *mask, const FileText *output)
{
    int64_t count = 0;
    for (int i = 0; i < mask->masked.count; i++) {
        Stretch stretch = mask->masked.items[i];
        int64_t in_sums = MAX(0, stretch.end - MAX(stretch.begin, sums_start(output)));
        count += stretch.end - stretch.begin - in_sums + (in_sums / SUM_BYTES * BLOCK);
    }
    return count;
}

static bool has_same_size(const FileText *a, const FileText *b)
{
    return a->size == b->size && binary_size(a) == binary_size(b);
}

bool binary_learn(BinaryMask *mask, const FileText *first, const FileText *other)
{
    if (!has_same_size(first, other))
        return false;
    Stretches known = mask->varying;
    mask->varying = mask->masked = (Stretches){0};
    int next = 0;
    for (int64_t at = 0; at < (int64_t)first->size; at++) {
        if (next < known.count && known.items[next].begin == at)
            add_stretch(mask->arena, &mask->varying, known.items[next++]);
        if (first->text[at] != other->text[at])
            add_stretch(mask->arena, &mask->varying, (Stretch){at, at + 1});
        if (mask->varying.count > MOST_PLACES)
            return false;
    }
    for (int i = 0; i < mask->varying.count; i++)
        add_stretch(mask->arena, &mask->masked, widen(first, mask->varying.items[i]));
    return binary_count_masked(mask, first) <= binary_size(first) / 2;
}

const char *binary_compare(Arena *arena, const BinaryMask *mask, const FileText *first,
                           const FileText *other)
{
    if (!has_same_size(first, other))
        return arena_printf(arena, "%s has %" PRId64 " bytes, and the original's has %" PRId64,
                            first->path, binary_size(other), binary_size(first));
    int next = 0;
    for (int64_t at = 0; at < (int64_t)first->size; at++) {
        if (next < mask->masked.count && mask->masked.items[next].begin == at)
            at = mask->masked.items[next++].end - 1;
        else if (first->text[at] != other->text[at])
            return arena_printf(arena, "%s, which is binary, differs %s offset %" PRId64,
                                first->path, at < sums_start(first) ? "at" : "in the block at",
                                file_offset(first, at));
    }
    return NULL;
}

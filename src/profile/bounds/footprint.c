/* One instruction may serve arrays that lie far apart, so a gap between neighbouring addresses that
 * is many times the usual one is not counted. */
#include "profile/bounds/footprint.h"

#include <stdlib.h>

enum { FEWEST_ADDRESSES = 4, WIDEST_GAP = 32, PAGE = 4096 };

static int ascending(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

double footprint_add(Arena *arena, Addresses *addresses, Extents *extents)
{
    const int count = addresses->count;
    if (count < FEWEST_ADDRESSES)
        return -1;
    const uint64_t *at = addresses->items;
    qsort(addresses->items, (size_t)count, sizeof *at, ascending);
    g_autofree uint64_t *gaps = g_new(uint64_t, (size_t)count - 1);
    for (int i = 1; i < count; i++)
        gaps[i - 1] = at[i] - at[i - 1];
    qsort(gaps, (size_t)count - 1, sizeof *gaps, ascending);
    const uint64_t usual = gaps[(count - 2) / 2];
    const double widest = MAX(WIDEST_GAP * (double)usual, PAGE);
    double bytes = 0;
    for (int first = 0, i = 1; i <= count; i++) {
        if (i < count && (double)(at[i] - at[i - 1]) <= widest)
            continue;
        VECTOR_PUSH(arena, extents, (Extent){at[first], at[i - 1]});
        bytes += (double)(at[i - 1] - at[first]);
        first = i;
    }
    return bytes;
}

double footprint_bytes(Extents *extents)
{
    if (extents->count > 0)
        qsort(extents->items, (size_t)extents->count, sizeof(Extent), ascending);
    double bytes = 0;
    uint64_t reached = 0;
    for (int i = 0; i < extents->count; i++) {
        const Extent extent = extents->items[i];
        if (extent.last > reached)
            bytes += (double)(extent.last - MAX(extent.first, reached));
        reached = MAX(reached, extent.last);
    }
    return bytes;
}

MemoryLevel footprint_level(const Caches *caches, double bytes)
{
    if (bytes <= (double)caches->first_cache)
        return LEVEL_L1;
    if (bytes <= (double)caches->second_cache)
        return LEVEL_L2;
    return bytes <= (double)caches->third_cache ? LEVEL_L3 : LEVEL_MAIN;
}

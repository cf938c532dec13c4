/* Ball and Larus's own scheme, in place of whet_paths.h: single paths, counted inline in one open
 * hash table that is large enough for collisions to be rare. It is for one thread. */
#include <stdio.h>

enum { HASHED_BITS = 14, HASHED_SLOTS = 1 << HASHED_BITS };

static struct {
    unsigned long key, count;
} hashed[HASHED_SLOTS];

static inline __attribute__((always_inline)) void hashed_count(unsigned long key)
{
    unsigned long slot = key * 0x9e3779b97f4a7c15UL >> (64 - HASHED_BITS);
    while (__builtin_expect(hashed[slot].key != key, 0))
        if (hashed[slot].key)
            slot = (slot + 1) % HASHED_SLOTS;
        else
            hashed[slot].key = key;
    hashed[slot].count++;
}

static __attribute__((destructor)) void hashed_report(void)
{
    unsigned long total = 0;
    for (int i = 0; i < HASHED_SLOTS; i++)
        total += hashed[i].count;
    fprintf(stderr, "%lu paths\n", total);
}

static inline void hashed_add(long *sum, long amount)
{
    *sum += amount;
}

#define whet_add(sum, amount) hashed_add(&(sum), amount)
#define whet_enter(cursor, routine) ((cursor) = ((routine) + 1L) << 32)
#define whet_path(cursor, path) hashed_count((cursor) + (path))

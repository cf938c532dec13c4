/* Memory that is released all at once. */
#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

enum { BLOCK_SIZE = 32 * 1024 };

typedef struct Deferred {
    struct Deferred *older;
    void *object;
    void (*release)(void *);
} Deferred;

struct Arena {
    GPtrArray *blocks;
    char *next;
    size_t room;
    Deferred *newest;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    for (Deferred *item = arena->newest; item; item = item->older)
        item->release(item->object);
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static char *add_block(Arena *arena, size_t size)
{
    char *block = g_malloc0(size);
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *arena_alloc(Arena *arena, size_t size)
{
    const size_t unit = alignof(max_align_t);
    size = (MAX(size, 1) + unit - 1) / unit * unit;
    if (size > BLOCK_SIZE / 4)
        return add_block(arena, size);
    if (size > arena->room) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->room = BLOCK_SIZE;
    }
    char *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *arena_defer(Arena *arena, void *object, void (*release)(void *))
{
    Deferred *item = ARENA_NEW(arena, Deferred);
    *item = (Deferred){arena->newest, object, release};
    arena->newest = item;
    return object;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    char *text = g_strdup_vprintf(format, arguments);
    char *copy = arena_strdup(arena, text);
    g_free(text);
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void release_table(void *table)
{
    g_hash_table_unref(table);
}

GHashTable *arena_pointer_table(Arena *arena)
{
    return arena_defer(arena, g_hash_table_new(NULL, NULL), release_table);
}

GHashTable *arena_string_table(Arena *arena)
{
    return arena_defer(arena, g_hash_table_new(g_str_hash, g_str_equal), release_table);
}

static void release_string(void *string)
{
    g_string_free(string, TRUE);
}

GString *arena_string(Arena *arena)
{
    return arena_defer(arena, g_string_new(NULL), release_string);
}

void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = MAX(4, 2 * count);
    void *larger = arena_alloc(arena, (size_t)*capacity * item_size);
    return count ? memcpy(larger, items, (size_t)count * item_size) : larger;
}

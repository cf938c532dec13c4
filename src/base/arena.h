/* Memory that is released all at once, and growable arrays that live in it. */
#ifndef WHET_BASE_ARENA_H
#define WHET_BASE_ARENA_H

#include <glib.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);

/* Runs the deferred releases, newest first, then frees every allocation. */
void arena_free(Arena *arena);

/* Zeroed memory, aligned for any type. Never NULL. */
void *arena_alloc(Arena *arena, size_t size) G_GNUC_MALLOC;
void *arena_copy(Arena *arena, const void *bytes, size_t size);

/* Has arena_free call release(object). Returns object. */
void *arena_defer(Arena *arena, void *object, void (*release)(void *));

char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/* GLib containers that the arena releases. They own neither keys nor values. */
GHashTable *arena_pointer_table(Arena *arena);
GHashTable *arena_string_table(Arena *arena);
GString *arena_string(Arena *arena);

#define ARENA_NEW(arena, T) ((T *)arena_alloc((arena), sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc((arena), sizeof(T) * (size_t)(count)))

/* A growable array; all zeroes is an empty one. Copies of a vector share their items, so push to
 * one copy only, unless its capacity has been set to 0. */
#define VECTOR(T)                                                                                  \
    struct {                                                                                       \
        T *items;                                                                                  \
        int count, capacity;                                                                       \
    }

/* Appends a value, which must not itself push to this vector. */
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    do {                                                                                           \
        (vector)->items = arena_grow((arena), (void *)(vector)->items, (vector)->count,            \
                                     &(vector)->capacity, sizeof((vector)->items[0]));             \
        (vector)->items[(vector)->count] = (__VA_ARGS__);                                          \
        (vector)->count++;                                                                         \
    } while (0)

/* VECTOR_PUSH's helper: returns storage that has room for one more item. */
void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t item_size);

typedef VECTOR(const char *) StringList;

#endif

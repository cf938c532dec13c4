/* The allocator, for bits.c. The two versions of a nest may allocate differently, which would show
 * as a difference in the heap. So once side_heap_open is called, new blocks come from an area that
 * is not compared, and the program's own heap keeps its blocks as they are. Until then every call
 * goes on to the program's allocator. */
#ifndef WHET_RUNTIME_SIDE_HEAP_H
#define WHET_RUNTIME_SIDE_HEAP_H

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SIDE_HEAP_ORDER = 36, SIDE_LEAST_ORDER = 5 };

/* It stands just before the bytes that are handed out. A block has 2 to the `order` bytes. */
typedef struct {
    char *block;
    size_t order;
} SideHeader;

static struct {
    bool is_on, is_resolving;
    atomic_flag lock;
    char *begin, *rest;
    char *freed[SIDE_HEAP_ORDER]; /* each holds the next */
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
} side_heap;

static bool side_heap_open(void)
{
    side_heap.begin = side_heap.rest =
        mmap(NULL, (size_t)1 << SIDE_HEAP_ORDER, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    side_heap.is_on = side_heap.begin != MAP_FAILED;
    return side_heap.is_on;
}

static bool side_heap_holds(uintptr_t address)
{
    return side_heap.is_on && (address - (uintptr_t)side_heap.begin) >> SIDE_HEAP_ORDER == 0;
}

static void side_heap_lock(void)
{
    while (atomic_flag_test_and_set(&side_heap.lock))
        continue;
}

static void *side_allocate(size_t size, size_t alignment)
{
    alignment = alignment < sizeof(SideHeader) ? sizeof(SideHeader) : alignment;
    if ((size | alignment) >> (SIDE_HEAP_ORDER - 2))
        return NULL;
    size_t order = SIDE_LEAST_ORDER;
    while ((size_t)1 << order < size + alignment)
        order++;
    side_heap_lock();
    char *block = side_heap.freed[order];
    if (block) {
        memcpy((void *)&side_heap.freed[order], block, sizeof block);
    } else if (side_heap_holds((uintptr_t)side_heap.rest + ((size_t)1 << order))) {
        block = side_heap.rest;
        side_heap.rest += (size_t)1 << order;
    }
    atomic_flag_clear(&side_heap.lock);
    if (!block)
        return NULL;
    char *bytes = block + alignment - ((uintptr_t)block % alignment);
    ((SideHeader *)(void *)bytes)[-1] = (SideHeader){block, order};
    return bytes;
}

static void side_release(void *bytes)
{
    if (!side_heap_holds((uintptr_t)bytes))
        return;
    const SideHeader header = ((SideHeader *)bytes)[-1];
    side_heap_lock();
    memcpy(header.block, (const void *)&side_heap.freed[header.order], sizeof header.block);
    side_heap.freed[header.order] = header.block;
    atomic_flag_clear(&side_heap.lock);
}

static void *side_resize(void *bytes, size_t size)
{
    void *moved = side_allocate(size, 0);
    if (!moved || !bytes)
        return moved;
    const SideHeader *header = (SideHeader *)bytes - 1;
    const size_t held = side_heap_holds((uintptr_t)bytes)
                            ? (size_t)(header->block + ((size_t)1 << header->order) - (char *)bytes)
                            : malloc_usable_size(bytes);
    memcpy(moved, bytes, held < size ? held : size);
    side_release(bytes);
    return moved;
}

/* dlsym may allocate, and copes if that fails. */
static bool side_heap_resolve(void)
{
    if (side_heap.free || side_heap.is_resolving)
        return side_heap.free != NULL;
    side_heap.is_resolving = true;
    *(void **)&side_heap.malloc = dlsym(RTLD_NEXT, "malloc");
    *(void **)&side_heap.calloc = dlsym(RTLD_NEXT, "calloc");
    *(void **)&side_heap.realloc = dlsym(RTLD_NEXT, "realloc");
    *(void **)&side_heap.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    *(void **)&side_heap.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    *(void **)&side_heap.free = dlsym(RTLD_NEXT, "free");
    return side_heap.free != NULL;
}

/* They are weak, since a program may have an allocator of its own. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
__attribute__((weak)) void *malloc(size_t size)
{
    if (side_heap.is_on)
        return side_allocate(size, 0);
    return side_heap_resolve() ? side_heap.malloc(size) : NULL;
}

__attribute__((weak)) void *calloc(size_t count, size_t size)
{
    if (!side_heap.is_on)
        return side_heap_resolve() ? side_heap.calloc(count, size) : NULL;
    void *bytes = __builtin_mul_overflow(count, size, &size) ? NULL : side_allocate(size, 0);
    return bytes ? memset(bytes, 0, size) : NULL;
}

__attribute__((weak)) void *realloc(void *bytes, size_t size)
{
    if (side_heap.is_on)
        return side_resize(bytes, size);
    return side_heap_resolve() ? side_heap.realloc(bytes, size) : NULL;
}

__attribute__((weak)) void *aligned_alloc(size_t alignment, size_t size)
{
    if (side_heap.is_on)
        return side_allocate(size, alignment);
    return side_heap_resolve() ? side_heap.aligned_alloc(alignment, size) : NULL;
}

__attribute__((weak)) int posix_memalign(void **bytes, size_t alignment, size_t size)
{
    if (!side_heap.is_on)
        return side_heap_resolve() ? side_heap.posix_memalign(bytes, alignment, size) : ENOMEM;
    *bytes = side_allocate(size, alignment);
    return *bytes ? 0 : ENOMEM;
}

__attribute__((weak)) void free(void *bytes)
{
    if (side_heap.is_on)
        side_release(bytes);
    else if (side_heap_resolve())
        side_heap.free(bytes);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif

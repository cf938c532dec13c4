/* What an instrumented file includes, in any dialect of C or C++. It includes nothing itself, as it
 * stands above the file's feature macros.
 *
 * An activation's cursor is a node that stands for its last few paths. The end of a path moves it
 * to a successor, which the node usually remembers, and counts there. */
#ifndef WHET_PATHS_H
#define WHET_PATHS_H

/* A prime, as the numbers of paths tend to differ by powers of two. It makes a node 128 bytes. */
#define WHET_SUCCESSORS 11

/* Indices are into the thread's file of nodes, where 0 is none. */
typedef struct WhetNode {
    unsigned long count; /* of a root: activations */
    unsigned path;
    unsigned depth; /* 0 for a routine's root */
    struct WhetNode *successors[WHET_SUCCESSORS];
    unsigned routine;
    unsigned parent;   /* without the last path */
    unsigned shorter;  /* without the first path, or the first slab */
    unsigned children; /* the top of a digital search tree */
    unsigned sides[2]; /* in the parent's tree */
} WhetNode;

#ifndef WHET_PATHS_FORMAT_ONLY
#ifdef __cplusplus
extern "C" {
#endif
#define WHET_PRIVATE __attribute__((visibility("hidden")))
extern WHET_PRIVATE __thread WhetNode *whet_roots[];
WHET_PRIVATE WhetNode *whet_find_root(unsigned routine);
WHET_PRIVATE WhetNode *whet_find_successor(WhetNode *node, unsigned path);
#ifdef __cplusplus
}
#endif

#define WHET_INLINE static __inline__ __attribute__((always_inline, unused))

WHET_INLINE WhetNode *whet_start(unsigned routine)
{
    WhetNode *root = whet_roots[routine];
    if (__builtin_expect(!root, 0))
        return whet_find_root(routine);
    root->count++;
    return root;
}

WHET_INLINE WhetNode *whet_step(WhetNode *node, unsigned path)
{
    WhetNode *next = node->successors[path % WHET_SUCCESSORS];
    if (__builtin_expect(next->path != path, 0))
        return whet_find_successor(node, path);
    next->count++;
    return next;
}

/* Unlike +=, two of these in one expression are well defined. */
WHET_INLINE void whet_add_to(long *sum, long amount)
{
    *sum += amount;
}

#define whet_add(sum, amount) whet_add_to(&(sum), amount)
#define whet_enter(cursor, routine) ((cursor) = (long)whet_start(routine))
#define whet_path(cursor, path) ((cursor) = (long)whet_step((WhetNode *)(cursor), (unsigned)(path)))
#endif

#endif

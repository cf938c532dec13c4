/* Counts sequences of paths in an instrumented program.
 *
 * Each thread keeps its nodes in a mapped file of its own in WHET_FOLDER, so no lock is taken and
 * nothing is left to do at the end, however the process ends. A node counts how often an
 * activation's latest paths were those from its root down to it. There are two ways to choose the
 * nodes:
 *
 * - the automaton keeps the last WHET_K paths;
 * - the k-slab forest of D'Elia and Demetrescu cuts the stream into slabs of WHET_K - 1 paths, and
 *   keeps the slab at hand and the one before. A node is their lower cursor, and `shorter`
 *   the upper.
 *
 * Either way each sequence of up to WHET_K paths is a suffix of the node that counted it. */
#define _GNU_SOURCE
#include "whet_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef WHET_K
#define WHET_K 4
#endif
#ifndef WHET_SLABS
#define WHET_SLABS 0
#endif
#ifndef WHET_ROUTINES
#define WHET_ROUTINES 4096
#endif
#ifndef WHET_NODES /* in all threads and processes */
#define WHET_NODES (1L << 21)
#endif
#ifndef WHET_FOLDER
#define WHET_FOLDER "."
#endif

#define FILE_BYTES ((WHET_NODES + 1) * sizeof(WhetNode))

/* The file "totals", which all processes share. */
typedef struct {
    unsigned long nodes;
    unsigned long lost[WHET_ROUTINES]; /* paths and activations for which there was no room */
} Totals;

__thread WhetNode *whet_roots[WHET_ROUTINES];

static Totals *totals;
static __thread WhetNode *nodes; /* the first one's count is how many follow it */
static __thread WhetNode *inheritance;

/* What a node's unknown successors point to, and the cursor of an activation that is not counted.
 */
static WhetNode nowhere = {.path = ~0U};

static void give_up(void)
{
    perror("whet: cannot keep path counts in " WHET_FOLDER);
    if (totals)
        for (unsigned i = 0; i < WHET_ROUTINES; i++)
            __atomic_fetch_add(&totals->lost[i], 1, __ATOMIC_RELAXED);
    abort();
}

static void *map_file(int file, size_t size)
{
    if (file < 0 || ftruncate(file, (off_t)size) != 0)
        give_up();
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        give_up();
    close(file);
    madvise(memory, size, MADV_RANDOM); /* reading ahead would only fill pages with zeroes */
    return memory;
}

static WhetNode *map_nodes(void)
{
    char name[] = WHET_FOLDER "/nodes-XXXXXX";
    return map_file(mkostemp(name, O_CLOEXEC), FILE_BYTES);
}

/* A child's cursors point into its parent's file, so it gets a copy without counts in that place.
 */
static void before_fork(void)
{
    if (!nodes)
        return;
    inheritance = map_nodes();
    memcpy(inheritance, nodes, (nodes->count + 1) * sizeof(WhetNode));
    for (unsigned long i = 1; i <= nodes->count; i++)
        inheritance[i].count = 0;
    __atomic_fetch_add(&totals->nodes, nodes->count, __ATOMIC_RELAXED);
}

static void in_parent(void)
{
    if (nodes)
        munmap(inheritance, FILE_BYTES);
}

static void in_child(void)
{
    if (nodes && mremap(inheritance, FILE_BYTES, FILE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED,
                        nodes) == MAP_FAILED)
        give_up();
}

static void set_up(void)
{
    for (int i = 0; i < WHET_SUCCESSORS; i++)
        nowhere.successors[i] = &nowhere;
    totals =
        map_file(open(WHET_FOLDER "/totals", O_RDWR | O_CREAT | O_CLOEXEC, 0600), sizeof(Totals));
    pthread_atfork(before_fork, in_parent, in_child);
}

static unsigned index_of(const WhetNode *node)
{
    return node ? (unsigned)(node - nodes) : 0;
}

/* NULL at the cap. The last eighth is kept for single paths and pairs, so that one irregular loop
 * does not leave all later code without counts. */
static WhetNode *new_node(unsigned routine, unsigned depth)
{
    unsigned long most = depth > 2 ? WHET_NODES - WHET_NODES / 8 : WHET_NODES;
    if (__atomic_load_n(&totals->nodes, __ATOMIC_RELAXED) >= most ||
        __atomic_fetch_add(&totals->nodes, 1, __ATOMIC_RELAXED) >= most)
        return NULL;
    if (!nodes)
        nodes = map_nodes();
    WhetNode *node = &nodes[__atomic_add_fetch(&nodes->count, 1, __ATOMIC_RELAXED)];
    memcpy(node->successors, nowhere.successors, sizeof node->successors);
    node->routine = routine;
    return node;
}

WhetNode *whet_find_root(unsigned routine)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int error = errno;
    pthread_once(&once, set_up);
    WhetNode *root = whet_roots[routine] = new_node(routine, 0);
    errno = error;
    if (!root) {
        __atomic_fetch_add(&totals->lost[routine], 1, __ATOMIC_RELAXED);
        return &nowhere;
    }
    root->count++;
    return root;
}

/* The node for one path more, which is made if need be. NULL at the cap. */
static WhetNode *child(WhetNode *parent, unsigned path)
{
    unsigned *place = &parent->children;
    for (unsigned bits = path * 0x9e3779b1U; *place; bits <<= 1) {
        if (nodes[*place].path == path)
            return &nodes[*place];
        place = &nodes[*place].sides[bits >> 31];
    }
    WhetNode *shorter = &nodes[parent->shorter];
    unsigned kept = WHET_SLABS && WHET_K > 1 ? WHET_K - 1 : 1;
    /* A node with no more than is dropped from it shortens to the root. */
    if (parent->depth == 0)
        shorter = parent;
    else if (parent->depth >= kept)
        shorter = child(shorter, path);
    WhetNode *node = shorter ? new_node(parent->routine, parent->depth + 1) : NULL;
    if (node) {
        node->path = path;
        node->parent = index_of(parent);
        node->shorter = index_of(shorter);
        node->depth = parent->depth + 1;
        *place = index_of(node);
    }
    return node;
}

/* At the cap: counts the path with the one before it, if there is room for that. */
static WhetNode *restart(WhetNode *node, unsigned path)
{
    WhetNode *root = whet_roots[node->routine];
    __atomic_fetch_add(&totals->lost[node->routine], 1, __ATOMIC_RELAXED);
    WhetNode *last = node->depth && WHET_K > 1 ? child(root, node->path) : NULL;
    WhetNode *next = last ? child(last, path) : NULL;
    if (!next)
        return root;
    next->count++;
    return next;
}

WhetNode *whet_find_successor(WhetNode *node, unsigned path)
{
    if (node == &nowhere)
        return node;
    unsigned deepest = WHET_SLABS && WHET_K > 1 ? 2 * (WHET_K - 1) : WHET_K;
    WhetNode *next = child(node->depth == deepest ? &nodes[node->shorter] : node, path);
    if (!next)
        return restart(node, path);
    node->successors[path % WHET_SUCCESSORS] = next;
    next->count++;
    return next;
}

/* For Fortran, which passes addresses, under each way that compilers have of naming routines. */
#define FORTRAN_PROBES(enter, step)                                                                \
    WHET_PRIVATE void(enter)(WhetNode * *cursor, const int *routine)                               \
    {                                                                                              \
        *cursor = whet_start((unsigned)*routine);                                                  \
    }                                                                                              \
    WHET_PRIVATE void(step)(WhetNode * *cursor, const long *path)                                  \
    {                                                                                              \
        *cursor = whet_step(*cursor, (unsigned)*path);                                             \
    }

FORTRAN_PROBES(whet_enter, whet_path)
FORTRAN_PROBES(whet_enter_, whet_path_) /* NOLINT(readability-identifier-naming) */

/* Sums the call paths. */
#include "profile/hot/tree.h"

#include <stdlib.h>
#include <string.h>

static CallNode *node_named(Arena *arena, CallNodes *nodes, const char *name)
{
    for (int i = 0; i < nodes->count; i++)
        if (strcmp(nodes->items[i]->name, name) == 0)
            return nodes->items[i];
    CallNode *node = ARENA_NEW(arena, CallNode);
    node->name = name;
    VECTOR_PUSH(arena, nodes, node);
    return node;
}

static int by_inclusive(const void *left, const void *right)
{
    const CallNode *a = *(CallNode *const *)left, *b = *(CallNode *const *)right;
    return a->inclusive != b->inclusive ? (a->inclusive < b->inclusive ? 1 : -1)
                                        : strcmp(a->name, b->name);
}

static int by_own(const void *left, const void *right)
{
    const CallNode *a = *(CallNode *const *)left, *b = *(CallNode *const *)right;
    return a->own != b->own ? (a->own < b->own ? 1 : -1) : by_inclusive(left, right);
}

static void sort(CallNodes *nodes, int (*compare)(const void *, const void *))
{
    if (nodes->count > 1)
        qsort((void *)nodes->items, (size_t)nodes->count, sizeof(CallNode *), compare);
    for (int i = 0; i < nodes->count; i++)
        sort(&nodes->items[i]->callees, compare);
}

const CallNode *call_tree(Arena *arena, const CallPaths *paths)
{
    CallNode *root = ARENA_NEW(arena, CallNode);
    for (int i = 0; i < paths->count; i++) {
        const CallPath *path = &paths->items[i];
        CallNode *node = root;
        root->inclusive += path->share;
        for (int k = 0; k < path->routines.count; k++) {
            if (g_strcmp0(node->name, path->routines.items[k]) == 0)
                continue;
            node = node_named(arena, &node->callees, path->routines.items[k]);
            node->inclusive += path->share;
        }
        node->own += path->share;
    }
    sort(&root->callees, by_inclusive);
    return root;
}

CallNodes call_routines(Arena *arena, const CallPaths *paths)
{
    CallNodes routines = {0};
    for (int i = 0; i < paths->count; i++) {
        const CallPath *path = &paths->items[i];
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (int k = 0; k < path->routines.count; k++) {
            CallNode *node = node_named(arena, &routines, path->routines.items[k]);
            node->inclusive += g_hash_table_add(seen, node) ? path->share : 0;
            node->own += k == path->routines.count - 1 ? path->share : 0;
        }
    }
    sort(&routines, by_own);
    return routines;
}

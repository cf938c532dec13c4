/* A trie with suffix links, along which counts are passed down to shorter sequences. */
#include "profile/paths/forest.h"

#include <stdlib.h>

static guint hash_sequence(const void *key)
{
    const Sequence *sequence = key;
    return (guint)sequence->parent->index * 0x9e3779b1U + sequence->path;
}

static gboolean is_same_sequence(const void *a, const void *b)
{
    const Sequence *left = a, *right = b;
    return left->parent == right->parent && left->path == right->path;
}

static void release_table(void *table)
{
    g_hash_table_unref(table);
}

Forest *forest_new(Arena *arena, int k)
{
    Forest *forest = ARENA_NEW(arena, Forest);
    forest->arena = arena;
    forest->k = k;
    forest->children =
        arena_defer(arena, g_hash_table_new(hash_sequence, is_same_sequence), release_table);
    VECTOR_PUSH(arena, &forest->sequences, ARENA_NEW(arena, Sequence));
    return forest;
}

Sequence *forest_extend(Forest *forest, Sequence *sequence, uint32_t path)
{
    Sequence *parent = sequence->length == forest->k ? sequence->shorter : sequence;
    Sequence key = {.parent = parent, .path = path, .length = parent->length + 1};
    Sequence *child = g_hash_table_lookup(forest->children, &key);
    if (child)
        return child;
    key.shorter = parent->length ? forest_extend(forest, parent->shorter, path) : parent;
    key.index = forest->sequences.count;
    child = arena_copy(forest->arena, &key, sizeof key);
    VECTOR_PUSH(forest->arena, &forest->sequences, child);
    g_hash_table_add(forest->children, child);
    return child;
}

void forest_settle(Forest *forest)
{
    Sequence **sequences = forest->sequences.items;
    for (int i = 0; i < forest->sequences.count; i++)
        sequences[i]->count = sequences[i]->tally;
    for (int i = forest->sequences.count - 1; i > 0; i--)
        if (sequences[i]->length > 1)
            sequences[i]->shorter->count += sequences[i]->count;
}

static int by_rank(const void *a, const void *b)
{
    const Sequence *left = *(Sequence *const *)a, *right = *(Sequence *const *)b;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    if (left->length != right->length)
        return right->length - left->length;
    while (left->parent != right->parent) {
        left = left->parent;
        right = right->parent;
    }
    return (left->path > right->path) - (left->path < right->path);
}

/* Only in a damaged profile does a sequence have a count that its start lacks. */
static bool has_occurred(const Sequence *sequence)
{
    for (; sequence->length; sequence = sequence->parent)
        if (!sequence->count)
            return false;
    return true;
}

SequenceList forest_ranked(Arena *arena, const Forest *forest)
{
    SequenceList ranked = {0};
    for (int i = 1; i < forest->sequences.count; i++)
        if (has_occurred(forest->sequences.items[i]))
            VECTOR_PUSH(arena, &ranked, forest->sequences.items[i]);
    if (ranked.count)
        qsort((void *)ranked.items, (size_t)ranked.count, sizeof(Sequence *), by_rank);
    return ranked;
}

void sequence_paths(const Sequence *sequence, uint32_t paths[FOREST_LONGEST])
{
    for (; sequence->length; sequence = sequence->parent)
        paths[sequence->length - 1] = sequence->path;
}

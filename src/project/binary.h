/* A binary output, compared byte by byte outside the places that vary in the original. */
#ifndef WHET_PROJECT_BINARY_H
#define WHET_PROJECT_BINARY_H

#include "project/project.h"

typedef struct BinaryMask BinaryMask;

/* A copy of a result file. A large one is condensed to its two ends and a checksum for each block
 * between them; it then counts as binary, and the functions below see through it. */
FileText binary_keep(Arena *arena, const char *path, const char *bytes, size_t size);

BinaryMask *binary_mask_new(Arena *arena);

/* Masks where two outputs of the original differ. Returns false if that leaves too little. */
bool binary_learn(BinaryMask *mask, const FileText *first, const FileText *other);

/* The first difference outside the mask, or NULL. */
const char *binary_compare(Arena *arena, const BinaryMask *mask, const FileText *first,
                           const FileText *other);

/* The size of the output, and how many of its bytes are masked. */
int64_t binary_size(const FileText *output);
int64_t binary_count_masked(const BinaryMask *mask, const FileText *output);

#endif

/* One of the original's outputs, with the places in it that are known to vary from run to run. */
#ifndef WHET_PROJECT_STREAM_H
#define WHET_PROJECT_STREAM_H

#include "project/project.h"

typedef struct Stream Stream;

/* Copies the output, whose path is what messages call it. `is_unordered` says that its lines may
 * come in any order; if not, that can still be learnt. */
Stream *stream_new(Arena *arena, const FileText *first, bool is_unordered);

/* The same, sharing what another stream has learnt. */
Stream *stream_like(Arena *arena, const Stream *model, const FileText *first);

/* Learns from the same output of another run of the original; NULL if that run had none. */
void stream_learn(Stream *stream, const FileText *other);

/* The most that numbers were seen to move: in size, and relative to an original that is not 0. */
typedef struct {
    double absolute, relative;
} Deviation;

/* The first difference, or NULL. Raises `moved` by the numbers that the tolerance lets pass. */
const char *stream_compare(Arena *arena, const Stream *stream, const FileText *other,
                           Tolerance tolerance, Deviation *moved);

const char *stream_name(const Stream *stream);
bool stream_is_empty(const Stream *stream);
bool stream_is_compared(const Stream *stream);

/* What is compared of outputs, and what is not. */
typedef struct {
    int64_t numbers, bytes; /* in text, and of binary outputs */
    int64_t masked_numbers, masked_bytes;
} Coverage;

void stream_add_coverage(const Stream *stream, Coverage *coverage);

/* Appends a sentence for each thing that is not compared in full. */
void stream_describe_masks(Arena *arena, const Stream *stream, StringList *sentences);

#endif

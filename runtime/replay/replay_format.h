/* The files that pass between an instrumented program, whet and the replay driver. They hold the
 * machine's own integers, so they travel only between machines of one byte order and word size. */
#ifndef WHET_RUNTIME_REPLAY_FORMAT_H
#define WHET_RUNTIME_REPLAY_FORMAT_H

#include <stdint.h>

#define CAPTURE_FOLDER_VARIABLE "WHET_CAPTURE_FOLDER" /* where the files below go */
#define CAPTURE_STOP_VARIABLE "WHET_CAPTURE_STOP"     /* end the program after this many calls */
/* For each nest with a switch, "NEST,CALLS,LETTERS;": how many calls to time, or 0 for all, and the
 * variant for each of CAPTURE_MAX_CLASSES lots, from 'a' for the original. The program ends when
 * all have had their calls. */
#define CAPTURE_TURNS_VARIABLE "WHET_CAPTURE_TURNS"
#define BITS_THREADS_VARIABLE "WHET_BITS_THREADS" /* how many a side of a comparison may start */
#define BITS_SECONDS_VARIABLE "WHET_BITS_SECONDS" /* after which it counts as hung */
#define SAMPLE_MAGIC "whetdata"

enum {
    REPLAY_FORMAT_VERSION = 1,
    CAPTURE_MAX_NESTS = 256,
    CAPTURE_MAX_SLOTS = 128,
    CAPTURE_MAX_CLASSES = 32,
    CAPTURE_MAX_CALL_MIB = 1024,
    CAPTURE_MAX_RUN_MIB = 4096,
    SLOT_BYTES = 32,
};

/* What a slot or a range holds. */
enum {
    DATA_WRITTEN = 1,
    DATA_POINTER = 2,    /* addresses, which move with the memory that they point at */
    DATA_REAL = 4,       /* floating point */
    DATA_COMPLEX = 8,    /* pairs of them */
    DATA_OBJECT = 16,    /* the slot holds its variable's address, not its value */
    DATA_CONSTANT = 32,  /* the compiler knew the value when it built the program */
    DATA_CONTAINER = 64, /* with DATA_POINTER: each is followed by an end pointer, or by a count */
    DATA_QUAD = 128,     /* 16-byte reals are IEEE's, even where long double is x87's */
};

typedef enum { SAVE_NONE, SAVE_DONE, SAVE_TOO_LARGE, SAVE_UNREADABLE, SAVE_NO_SPACE } SaveState;

/* The calls of a nest that have about the same sizes or, with a switch, one lot of them. */
typedef struct {
    uint64_t key; /* of a lot: how many calls have begun */
    int64_t calls;
    double seconds;
    int64_t state;         /* a SaveState; of a lot, how many calls fell back on the original */
    double sample_seconds; /* of the call that was saved */
} CallClass;

/* NEST.tally: where a nest's time went. */
typedef struct {
    int64_t version;
    int64_t class_count;
    CallClass classes[CAPTURE_MAX_CLASSES];
} Tally;

/* How a call compared. With BITS_SAME_RESULTS only its known results could be. */
typedef enum {
    BITS_SAME,
    BITS_SAME_RESULTS,
    BITS_DIFFERENT,
    BITS_VARYING, /* the original differs from itself */
    BITS_FAILED,  /* a side crashed or hung */
    BITS_VERDICTS
} BitsVerdict;

/* NEST.bits: sums over the calls that bits.c took, in all threads and processes. */
typedef struct {
    _Atomic uint64_t begun, verdicts[BITS_VERDICTS];
    _Atomic uint64_t elements;       /* of known results */
    _Atomic uint64_t changing_calls; /* those that changed the heap or static memory */
    _Atomic uint64_t bytes;          /* of the pages that were compared */
} BitsDigest;

/* A variable that the nest names. */
typedef struct {
    int64_t flags, size;
    unsigned char value[SLOT_BYTES];
} Slot;

typedef struct {
    uint64_t address, size;
    int64_t flags, element_size;
} Range;

/* NEST.CLASS.in: this header, the slots, the ranges, the regions (the ranges merged, by address),
 * and the regions' bytes. NEST.CLASS.out: the bytes of the written ranges, then those of the
 * written slots, after the call. */
typedef struct {
    char magic[8];
    int64_t version;
    int64_t slot_count, range_count, region_count;
} SampleHeader;

#endif

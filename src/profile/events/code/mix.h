/* What the code around an address does. */
#ifndef WHET_PROFILE_EVENTS_CODE_MIX_H
#define WHET_PROFILE_EVENTS_CODE_MIX_H

#include "base/arena.h"
#include "profile/events/code/instruction.h"

#include <stdint.h>

typedef enum { MACHINE_X86, MACHINE_ARM, MACHINE_UNKNOWN } MachineCode;

typedef enum {
    ACTIVITY_OTHER,
    ACTIVITY_COPY,
    ACTIVITY_STORE,
    ACTIVITY_SCALAR,
    ACTIVITY_VECTOR,
    ACTIVITY_CONTROL,
    ACTIVITY_ALLOCATE,
} Activity;

/* What a thread that is in the kernel came for, to judge by the instruction before its address. */
typedef enum { ENTRY_FAULT, ENTRY_SYSTEM_CALL, ENTRY_MEMORY_CALL } KernelEntry;

typedef struct {
    Activity activity;
    KernelEntry entry;
    float loads, stores, scalar, vector; /* shares of the instructions */
} Mix;

/* How many bytes before and after an address are worth reading. */
enum { MIX_REACH = 2048 };

typedef struct Decoder Decoder;

MachineCode mix_host(void);
Decoder *mix_decoder(Arena *arena, MachineCode machine);

/* The instruction at bytes[at], with offsets for addresses. Returns false if there is none. */
bool mix_decode(Decoder *decoder, const uint8_t *bytes, size_t size, size_t at, Instruction *step);

/* The mix of the innermost loop around bytes[at], or else of the instructions from there on. */
Mix mix_around(Decoder *decoder, const uint8_t *bytes, size_t size, size_t at);

#endif

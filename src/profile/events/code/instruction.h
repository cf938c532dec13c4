/* Machine instructions, reduced to what tells copying from computing. */
#ifndef WHET_PROFILE_EVENTS_CODE_INSTRUCTION_H
#define WHET_PROFILE_EVENTS_CODE_INSTRUCTION_H

#include <capstone.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ROLE_NONE, /* compares integers, prefetches, or does nothing */
    ROLE_MOVE, /* also shuffles */
    ROLE_CONVERT,
    ROLE_INTEGER,
    ROLE_SCALAR, /* floating-point arithmetic */
    ROLE_VECTOR,
    ROLE_VECTOR_LOGIC, /* scalar code uses it too, for signs */
    ROLE_BLOCK_COPY,
    ROLE_BLOCK_FILL,
    ROLE_BRANCH,
    ROLE_JUMP,
    ROLE_CALL,
    ROLE_LEAVE, /* returns, or jumps to a computed address */
} Role;

/* Registers are numbered from 1, whatever width is used. */
enum { NO_REGISTER, FIRST_VECTOR_REGISTER = 33, REGISTER_COUNT = 65 };

typedef struct {
    Role role;
    int size;
    uint64_t target;    /* of a branch or a jump */
    bool loads, stores; /* memory other than the stack and single variables */
    int written[2], read;
} Instruction;

/* Each decodes one instruction into `scratch`, and returns false if it cannot. */
bool instruction_decode_x86(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                            uint64_t address, Instruction *instruction);
bool instruction_decode_arm(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                            uint64_t address, Instruction *instruction);

/* Whether the name starts with one of the prefixes, which are separated by spaces. */
bool instruction_is_among(const char *name, const char *prefixes);

#endif

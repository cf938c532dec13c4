/* Machine instructions, reduced to what tells copying from computing, and what waits for what. */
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

/* base + index * scale + offset. One that is relative to the instruction has its target as offset.
 */
typedef struct {
    int base, index, scale;
    int64_t offset;
    int bytes;
    bool is_read, is_written; /* neither, if there is no such operand */
} MemoryOperand;

typedef struct {
    Role role;
    int size;
    uint64_t target;    /* of a branch or a jump */
    bool loads, stores; /* memory other than the stack and single variables */
    int written[2], read;
    uint64_t inputs; /* the registers that it takes values from, as register_bit gives them */
    MemoryOperand memory;
    bool multiplies, divides; /* a square root divides */
    bool is_integer;          /* of a vector instruction */
    bool is_step;             /* it only adds to its register: `step`, or if that is 0 a register */
    int64_t step;
} Instruction;

static inline uint64_t register_bit(int number)
{
    return number == NO_REGISTER ? 0 : UINT64_C(1) << (number - 1);
}

/* Each decodes one instruction into `scratch`, and returns false if it cannot. */
bool instruction_decode_x86(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                            uint64_t address, Instruction *instruction);
bool instruction_decode_arm(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                            uint64_t address, Instruction *instruction);

/* Whether the name starts with one of the prefixes, which are separated by spaces. */
bool instruction_is_among(const char *name, const char *prefixes);

#endif

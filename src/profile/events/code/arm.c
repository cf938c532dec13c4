/* AArch64 instructions. */
#include "profile/events/code/instruction.h"

#include <glib.h>
#include <string.h>

static int register_number(csh capstone, arm64_reg reg)
{
    const char *name = cs_reg_name(capstone, reg);
    if (!name || !g_ascii_isdigit(name[1]))
        return NO_REGISTER;
    int first = name[0] == 'w' || name[0] == 'x' ? 1 : FIRST_VECTOR_REGISTER;
    return first + (int)g_ascii_strtoll(name + 1, NULL, 10);
}

static Role role_of(const cs_insn *decoded)
{
    const char *name = decoded->mnemonic;
    if (decoded->id == ARM64_INS_RET || decoded->id == ARM64_INS_BR)
        return ROLE_LEAVE;
    if (instruction_is_among(name, "bl svc"))
        return ROLE_CALL;
    if (strcmp(name, "b") == 0)
        return ROLE_JUMP;
    if (instruction_is_among(name, "b. cbz cbnz tbz tbnz"))
        return ROLE_BRANCH;
    if (instruction_is_among(name, "ld st mov fmov umov dup ins ext zip uzp trn tbl csel fcsel"))
        return ROLE_MOVE;
    if (strcmp(name, "dc") == 0 && g_str_has_prefix(decoded->op_str, "zva"))
        return ROLE_BLOCK_FILL;
    if (strstr(name, "cvt"))
        return ROLE_CONVERT;
    if (decoded->op_str[0] == 'v')
        return instruction_is_among(name, "and orr eor bi bsl") ? ROLE_VECTOR_LOGIC : ROLE_VECTOR;
    if (name[0] == 'f')
        return ROLE_SCALAR;
    return instruction_is_among(name, "cmp cmn ccm tst nop prf hint") ? ROLE_NONE : ROLE_INTEGER;
}

static int register_bytes(char letter)
{
    return letter == 'w' || letter == 's' ? 4 : letter == 'x' || letter == 'd' ? 8 : 16;
}

static void describe_arithmetic(csh capstone, const cs_insn *decoded, Instruction *instruction)
{
    const char *name = decoded->mnemonic;
    const cs_arm64_op *operands = decoded->detail->arm64.operands;
    instruction->divides = instruction_is_among(name, "fdiv fsqrt sdiv udiv");
    instruction->multiplies = strstr(name, "mul") || instruction_is_among(name, "madd msub");
    instruction->is_integer = name[0] != 'f';
    instruction->is_step =
        instruction->role == ROLE_INTEGER && instruction_is_among(name, "add sub") &&
        register_number(capstone, operands[0].reg) == register_number(capstone, operands[1].reg);
    if (instruction->is_step && operands[2].type == ARM64_OP_IMM)
        instruction->step = name[0] == 's' ? -operands[2].imm : operands[2].imm;
}

bool instruction_decode_arm(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                            uint64_t address, Instruction *instruction)
{
    *instruction = (Instruction){.size = 4};
    if (!cs_disasm_iter(capstone, &bytes, &size, &address, scratch))
        return size >= 4; /* an extension that Capstone lacks, such as SVE */
    instruction->role = role_of(scratch);
    const cs_arm64 *arm = &scratch->detail->arm64;
    bool is_store = instruction_is_among(scratch->mnemonic, "st");
    bool is_load = instruction_is_among(scratch->mnemonic, "ld");
    int results = is_load ? 2 : !is_store && instruction->role != ROLE_NONE;
    const bool accumulates = instruction_is_among(scratch->mnemonic, "fmla fmls mla mls movk");
    describe_arithmetic(capstone, scratch, instruction);
    for (int i = 0; i < arm->op_count; i++) {
        const cs_arm64_op *operand = &arm->operands[i];
        if (operand->type == ARM64_OP_IMM) {
            instruction->target = (uint64_t)operand->imm;
        } else if (operand->type == ARM64_OP_REG) {
            int number = register_number(capstone, operand->reg);
            *(i < results ? &instruction->written[i] : &instruction->read) = number;
            instruction->inputs |= i >= results || accumulates ? register_bit(number) : 0;
        } else if (operand->type == ARM64_OP_MEM) {
            bool is_variable =
                operand->mem.base == ARM64_REG_SP || operand->mem.base == ARM64_REG_X29;
            instruction->loads = is_load && !is_variable;
            instruction->stores = is_store && !is_variable;
            instruction->memory =
                (MemoryOperand){.base = register_number(capstone, operand->mem.base),
                                .index = register_number(capstone, operand->mem.index),
                                .scale = 1 << operand->shift.value,
                                .offset = operand->mem.disp,
                                .bytes = i * register_bytes(scratch->op_str[0]),
                                .is_read = is_load,
                                .is_written = is_store};
            break;
        }
    }
    return true;
}

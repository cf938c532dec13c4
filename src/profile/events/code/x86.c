/* x86-64 instructions. */
#include "profile/events/code/instruction.h"

#include <glib.h>
#include <string.h>

enum { EVEX = 0x62, VEX3 = 0xc4, VEX2 = 0xc5, LONGEST = 15 };

static int register_number(csh capstone, x86_reg reg)
{
    static const char *const first_eight[] = {"sp", "bp", "si", "di", "a", "b", "c", "d"};
    const char *name = cs_reg_name(capstone, reg);
    if (!name)
        return NO_REGISTER;
    if (instruction_is_among(name, "xmm ymm zmm"))
        return FIRST_VECTOR_REGISTER + (int)g_ascii_strtoll(name + 3, NULL, 10);
    if (name[0] == 'r' && g_ascii_isdigit(name[1]))
        return 1 + (int)g_ascii_strtoll(name + 1, NULL, 10);
    for (int i = 0; i < (int)G_N_ELEMENTS(first_eight); i++)
        if (strstr(name, first_eight[i]))
            return 1 + i;
    return NO_REGISTER;
}

static bool is_variable(const x86_op_mem *memory)
{
    return memory->index == X86_REG_INVALID &&
           (memory->base == X86_REG_RSP || memory->base == X86_REG_RIP ||
            memory->base == X86_REG_INVALID || (memory->base == X86_REG_RBP && memory->disp < 0));
}

/* The name lacks the v of AVX. */
static Role vector_role(const char *name, const cs_x86 *x86)
{
    if (instruction_is_among(name, "mov lddqu maskmov pmaskmov pmov broadcast pbroadcast unpck "
                                   "punpck shuf pshuf perm insert extract pinsr pextr blend pblend "
                                   "align palignr pack gather pgather scatter pscatter"))
        return ROLE_MOVE;
    if (g_str_has_prefix(name, "cvt"))
        return ROLE_CONVERT;
    if (instruction_is_among(name, "and or xor pand por pxor ptern ptest")) {
        const cs_x86_op *last = &x86->operands[x86->op_count - 1];
        bool clears = x86->op_count > 1 && last->type == X86_OP_REG &&
                      last[-1].type == X86_OP_REG && last->reg == last[-1].reg;
        return clears ? ROLE_CONVERT : ROLE_VECTOR_LOGIC;
    }
    bool is_single = g_str_has_suffix(name, "ss") || g_str_has_suffix(name, "sd");
    return is_single && name[0] != 'p' ? ROLE_SCALAR : ROLE_VECTOR;
}

static Role plain_role(const char *name, const cs_x86 *x86)
{
    if (instruction_is_among(name, "rep")) {
        if (strstr(name, " movs"))
            return ROLE_BLOCK_COPY;
        if (strstr(name, " stos"))
            return ROLE_BLOCK_FILL;
        return strstr(name, " ret") ? ROLE_LEAVE : ROLE_NONE;
    }
    const char *space = strrchr(name, ' '); /* after a prefix such as bnd or lock */
    name = space ? space + 1 : name;
    if (name[0] == 'j' && x86->operands[0].type != X86_OP_IMM)
        return ROLE_LEAVE;
    if (name[0] == 'j')
        return strcmp(name, "jmp") == 0 ? ROLE_JUMP : ROLE_BRANCH;
    if (instruction_is_among(name, "ret ud2 hlt int3"))
        return ROLE_LEAVE;
    if (instruction_is_among(name, "call syscall"))
        return ROLE_CALL;
    if (instruction_is_among(name, "mov cmov xchg fld fst fxch"))
        return ROLE_MOVE;
    if (instruction_is_among(name, "fadd fsub fmul fdiv fsqrt fsin fcos fprem fyl2x f2xm1"))
        return ROLE_SCALAR;
    if (instruction_is_among(name, "add adc sub sbb inc dec neg not and or xor sh sa ro lea mul "
                                   "imul div idiv popcnt lzcnt tzcnt bs crc32"))
        return ROLE_INTEGER;
    return ROLE_NONE;
}

/* Without AVX the first operand is a source too, unless the instruction only moves or converts. */
static bool reads_first(const char *name, const cs_x86 *x86)
{
    if (name[0] == 'v')
        return instruction_is_among(name, "vfm vfnm");
    return !instruction_is_among(name, "mov lea cvt sqrt pop set lzcnt tzcnt bs pmov pshufd") &&
           x86->op_count < 3;
}

static void describe_memory(csh capstone, const cs_insn *decoded, const cs_x86_op *operand,
                            Instruction *instruction)
{
    const x86_op_mem *memory = &operand->mem;
    const uint64_t origin = memory->base == X86_REG_RIP ? decoded->address + decoded->size : 0;
    instruction->memory = (MemoryOperand){.base = register_number(capstone, memory->base),
                                          .index = register_number(capstone, memory->index),
                                          .scale = memory->scale,
                                          .offset = memory->disp + (int64_t)origin,
                                          .bytes = operand->size};
}

static void describe_arithmetic(const char *name, const cs_x86 *x86, Instruction *instruction)
{
    enum { RAX = 5, RDX = 8 };
    const cs_x86_op *last = &x86->operands[MAX(x86->op_count, 1) - 1];
    instruction->divides = strstr(name, "div") || (strstr(name, "sqrt") && !strstr(name, "rsqrt"));
    instruction->multiplies = strstr(name, "mul") != NULL;
    instruction->is_integer = name[name[0] == 'v'] == 'p';
    if (x86->op_count > 1 && last->type == X86_OP_REG && last[-1].type == X86_OP_REG &&
        last->reg == last[-1].reg && strstr(name, "xor"))
        instruction->inputs = 0;
    if (instruction->role != ROLE_INTEGER)
        return;
    if (x86->op_count == 1 && (instruction->divides || instruction->multiplies)) {
        instruction->inputs |= register_bit(RAX);
        instruction->written[0] = RAX;
        instruction->written[1] = RDX;
        instruction->stores = instruction->memory.is_written = false;
    } else if (instruction_is_among(name, "add sub inc dec") && !instruction->memory.is_read) {
        const int64_t amount = x86->op_count == 1 ? 1 : last->type == X86_OP_IMM ? last->imm : 0;
        instruction->is_step = true;
        instruction->step = instruction_is_among(name, "sub dec") ? -amount : amount;
    }
}

static void describe(csh capstone, const cs_insn *decoded, Instruction *instruction)
{
    const cs_x86 *x86 = &decoded->detail->x86;
    const char *name = decoded->mnemonic;
    bool touches_memory = !instruction_is_among(name, "lea nop prefetch");
    bool writes_first =
        !instruction_is_among(name, "cmp test push call j fld fadd fsub fmul fdiv") &&
        !strstr(name, "comis");
    bool has_vectors = false;
    *instruction = (Instruction){.size = decoded->size};
    for (int i = 0; i < x86->op_count; i++) {
        const cs_x86_op *operand = &x86->operands[i];
        bool is_written = i == 0 && writes_first;
        const bool is_read = !is_written || reads_first(name, x86);
        if (operand->type == X86_OP_IMM) {
            instruction->target = (uint64_t)operand->imm;
        } else if (operand->type == X86_OP_REG) {
            int number = register_number(capstone, operand->reg);
            has_vectors |= number >= FIRST_VECTOR_REGISTER;
            *(is_written ? &instruction->written[0] : &instruction->read) = number;
            instruction->inputs |= is_read ? register_bit(number) : 0;
        } else if (touches_memory) {
            describe_memory(capstone, decoded, operand, instruction);
            instruction->memory.is_read = is_read;
            instruction->memory.is_written = is_written;
            *(is_written ? &instruction->stores : &instruction->loads) =
                !is_variable(&operand->mem);
        } else {
            instruction->inputs |= register_bit(register_number(capstone, operand->mem.base)) |
                                   register_bit(register_number(capstone, operand->mem.index));
        }
    }
    instruction->role =
        has_vectors ? vector_role(name + (name[0] == 'v'), x86) : plain_role(name, x86);
    describe_arithmetic(name, x86, instruction);
}

static bool decode(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                   uint64_t address)
{
    return cs_disasm_iter(capstone, &bytes, &size, &address, scratch);
}

/* Capstone 4 lacks much of AVX-512. Most of it has an AVX equivalent with the same opcode and
 * operand bytes, which is decoded instead. For the rest, a shuffle of the same length stands in. */
static bool decode_twin(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                        Instruction *instruction)
{
    size_t prefix = bytes[0] == EVEX ? 4 : 2 + (bytes[0] == VEX3);
    if (size <= prefix)
        return false;
    uint8_t map = bytes[0] == VEX2 ? 1 : bytes[1] & 7;
    uint8_t registers = bytes[0] == VEX2 ? 0xe0 : bytes[1] & 0xe0;
    uint8_t form = bytes[bytes[0] == VEX2 ? 1 : 2] & 0x7b; /* a source, and the implied prefix */
    uint8_t twin[LONGEST] = {VEX3, registers | map, form};
    memcpy(twin + 3, bytes + prefix, MIN(size - prefix, sizeof twin - 3));
    bool is_decoded = decode(capstone, scratch, twin, sizeof twin, 0);
    if (!is_decoded) {
        twin[2] |= 4; /* the instruction may exist only for 256 bits */
        is_decoded = decode(capstone, scratch, twin, sizeof twin, 0);
    }
    if (!is_decoded && map == 1 && (twin[3] == 0x6f || twin[3] == 0x7f)) {
        twin[2] = 0x7a; /* a move of bytes or words, as vmovdqu */
        is_decoded = decode(capstone, scratch, twin, sizeof twin, 0);
    }
    if (!is_decoded) {
        bool has_immediate = map == 3 || (map == 1 && (twin[3] >> 2 == 0x1c || twin[3] == 0xc2));
        twin[1] = registers | (has_immediate ? 3 : 2);
        twin[2] = 0x79;
        twin[3] = has_immediate ? 0x0f : 0x00;
        if (!decode(capstone, scratch, twin, sizeof twin, 0))
            return false;
    }
    describe(capstone, scratch, instruction);
    instruction->size += (int)prefix - 3;
    /* A whole vector is as long as bits 5 and 6 of the prefix's last byte say. */
    if (bytes[0] == EVEX && instruction->memory.bytes >= 16)
        instruction->memory.bytes = 16 << (bytes[3] >> 5 & 3);
    return true;
}

bool instruction_decode_x86(csh capstone, cs_insn *scratch, const uint8_t *bytes, size_t size,
                            uint64_t address, Instruction *instruction)
{
    if (bytes[0] == EVEX)
        return decode_twin(capstone, scratch, bytes, size, instruction);
    if (decode(capstone, scratch, bytes, size, address)) {
        describe(capstone, scratch, instruction);
        return true;
    }
    return (bytes[0] == VEX2 || bytes[0] == VEX3) &&
           decode_twin(capstone, scratch, bytes, size, instruction);
}

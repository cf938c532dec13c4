/* Segments and symbols, with libelf. */
#include "profile/fdo/binary.h"

#include "base/files.h"

#include <gelf.h>
#include <stdlib.h>

static void close_elf(void *elf)
{
    elf_end(elf);
}

static int by_start(const void *left, const void *right)
{
    uint64_t a = ((const BinarySymbol *)left)->start, b = ((const BinarySymbol *)right)->start;
    return (a > b) - (a < b);
}

static void read_symbols(Arena *arena, Binary *binary, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(binary->elf, names, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        if (name && symbol.st_size > 0 && symbol.st_shndx != SHN_UNDEF && type != STT_TLS)
            VECTOR_PUSH(arena, &binary->symbols,
                        (BinarySymbol){name, symbol.st_value, symbol.st_size, type == STT_FUNC});
    }
}

Binary *binary_open(Arena *arena, const char *path)
{
    size_t size = 0;
    const char *image = file_read(arena, path, &size);
    elf_version(EV_CURRENT);
    Elf *elf = image ? arena_defer(arena, elf_memory((char *)image, size), close_elf) : NULL;
    if (elf_kind(elf) != ELF_K_ELF)
        return NULL;
    Binary *binary = ARENA_NEW(arena, Binary);
    binary->elf = elf;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            read_symbols(arena, binary, section, header.sh_link);
    if (binary->symbols.count > 0)
        qsort(binary->symbols.items, (size_t)binary->symbols.count, sizeof(BinarySymbol), by_start);
    return binary;
}

uint64_t binary_address(const Binary *binary, uint64_t offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return offset - segment.p_offset + segment.p_vaddr;
    return 0;
}

const uint8_t *binary_bytes(const Binary *binary, uint64_t address, uint64_t size)
{
    size_t total = 0;
    const uint8_t *image = (const uint8_t *)elf_rawfile(binary->elf, &total);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
        uint64_t inside = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && inside < segment.p_filesz &&
            size <= segment.p_filesz - inside && segment.p_offset + inside + size <= total)
            return image + segment.p_offset + inside;
    }
    return NULL;
}

static int against_symbol(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const BinarySymbol *symbol = item;
    return address < symbol->start ? -1 : address - symbol->start >= symbol->size;
}

const BinarySymbol *binary_symbol(const Binary *binary, uint64_t address)
{
    if (binary->symbols.count == 0)
        return NULL;
    return bsearch(&address, binary->symbols.items, (size_t)binary->symbols.count,
                   sizeof(BinarySymbol), against_symbol);
}

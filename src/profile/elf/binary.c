/* Segments through libelf, and symbols through libdw, which also finds those installed apart. */
#include "profile/elf/binary.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char *demangle(const char *name, char *buffer, size_t *size,
                      int *status) __asm__("__cxa_demangle");

struct Binary {
    int file;
    Elf *elf;
    Dwarf *dwarf;                 /* NULL until it is asked for */
    VECTOR(BinarySymbol) symbols; /* by their start */
};

static void close_binary(void *object)
{
    Binary *binary = object;
    dwarf_end(binary->dwarf);
    elf_end(binary->elf);
    if (binary->file >= 0)
        close(binary->file);
}

/* Of the symbols that start together, the one that a search should find comes last. */
static int by_start(const void *left, const void *right)
{
    const BinarySymbol *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->is_code != b->is_code)
        return a->is_code ? 1 : -1;
    return (int)strlen(b->name) - (int)strlen(a->name);
}

/* Debug files are sought by build ID alone, since libdw's standard search also asks servers. */
static void read_symbols(Arena *arena, Binary *binary, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(session, path, path, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    int count = MAX(dwfl_module_getsymtab(module), 0);
    binary->symbols.items = ARENA_ARRAY(arena, BinarySymbol, count + 1);
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start = 0;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
        if (name && symbol.st_size > 0 && symbol.st_shndx != SHN_UNDEF &&
            GELF_ST_TYPE(symbol.st_info) != STT_TLS)
            binary->symbols.items[binary->symbols.count++] =
                (BinarySymbol){arena_strdup(arena, name), start, symbol.st_size,
                               GELF_ST_TYPE(symbol.st_info) == STT_FUNC};
    }
    dwfl_end(session);
    qsort(binary->symbols.items, (size_t)binary->symbols.count, sizeof(BinarySymbol), by_start);
}

Binary *binary_open(Arena *arena, const char *path)
{
    int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Binary *binary = ARENA_NEW(arena, Binary);
    *binary = (Binary){.file = file, .elf = elf_begin(file, ELF_C_READ, NULL)};
    read_symbols(arena, binary, path);
    return arena_defer(arena, binary, close_binary);
}

Binary *binary_load(Arena *arena, const char *path)
{
    Binary *binary = binary_open(arena, path);
    if (!binary || elf_cntl(binary->elf, ELF_C_FDREAD) != 0)
        return NULL;
    close(binary->file);
    binary->file = -1;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            return binary;
    return NULL;
}

size_t binary_read(const Binary *binary, uint64_t offset, uint8_t *bytes, size_t size)
{
    ssize_t count = pread(binary->file, bytes, size, (off_t)offset);
    return count > 0 ? (size_t)count : 0;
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

uint64_t binary_address(const Binary *binary, uint64_t offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return offset - segment.p_offset + segment.p_vaddr;
    return 0;
}

const BinarySymbol *binary_symbol(const Binary *binary, uint64_t address)
{
    int low = 0, high = binary->symbols.count;
    while (low < high) {
        int middle = low + ((high - low) / 2);
        if (binary->symbols.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const BinarySymbol *symbol = low > 0 ? &binary->symbols.items[low - 1] : NULL;
    return symbol && address - symbol->start < symbol->size ? symbol : NULL;
}

char *binary_routine_name(const BinarySymbol *symbol)
{
    char *name =
        g_str_has_prefix(symbol->name, "_Z") ? demangle(symbol->name, NULL, NULL, NULL) : NULL;
    if (!name)
        return g_strdup(symbol->name);
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            break;
        }
    }
    return name;
}

Dwarf *binary_dwarf(Binary *binary)
{
    if (!binary->dwarf && binary->elf)
        binary->dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
    return binary->dwarf;
}

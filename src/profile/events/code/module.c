/* Symbol tables, through libdw, which also finds those that are installed apart. */
#include "profile/events/code/module.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char *demangle(const char *name, char *buffer, size_t *size,
                      int *status) __asm__("__cxa_demangle");

typedef struct {
    uint64_t offset, size;
    const char *name;
} Function;

struct Module {
    int file;
    VECTOR(Function) functions;
};

typedef VECTOR(GElf_Phdr) Segments;

static void close_module(void *object)
{
    Module *module = object;
    close(module->file);
}

/* Of several names for one function, the shortest comes last, and is found. */
static int compare_functions(const void *left, const void *right)
{
    const Function *a = left;
    const Function *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (int)strlen(b->name) - (int)strlen(a->name);
}

static Segments code_segments(Arena *arena, Elf *elf)
{
    Segments segments = {0};
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            VECTOR_PUSH(arena, &segments, segment);
    return segments;
}

static void read_functions(Arena *arena, Module *module, Dwfl_Module *image)
{
    GElf_Addr bias = 0;
    Segments segments = code_segments(arena, dwfl_module_getelf(image, &bias));
    int count = dwfl_module_getsymtab(image);
    module->functions.items = ARENA_ARRAY(arena, Function, MAX(count, 1));
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name = dwfl_module_getsym_info(image, i, &symbol, &address, NULL, NULL, NULL);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0)
            continue;
        for (int j = 0; j < segments.count; j++) {
            uint64_t inside = address - bias - segments.items[j].p_vaddr;
            if (inside < segments.items[j].p_filesz) {
                module->functions.items[module->functions.count++] = (Function){
                    segments.items[j].p_offset + inside, symbol.st_size, arena_strdup(arena, name)};
                break;
            }
        }
    }
    qsort(module->functions.items, (size_t)module->functions.count, sizeof(Function),
          compare_functions);
}

Module *module_open(Arena *arena, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    Module *module = ARENA_NEW(arena, Module);
    module->file = file;
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *image = dwfl_report_elf(session, path, path, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    if (image)
        read_functions(arena, module, image);
    dwfl_end(session);
    return arena_defer(arena, module, close_module);
}

size_t module_read(const Module *module, uint64_t offset, uint8_t *bytes, size_t size)
{
    ssize_t count = pread(module->file, bytes, size, (off_t)offset);
    return count > 0 ? (size_t)count : 0;
}

static void drop_parameters(char *name)
{
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

char *module_function(const Module *module, uint64_t offset)
{
    int low = 0;
    int high = module->functions.count;
    while (low < high) {
        int middle = low + ((high - low) / 2);
        if (module->functions.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const Function *function = low > 0 ? &module->functions.items[low - 1] : NULL;
    if (!function || offset - function->offset >= function->size)
        return NULL;
    char *name =
        g_str_has_prefix(function->name, "_Z") ? demangle(function->name, NULL, NULL, NULL) : NULL;
    if (!name)
        return g_strdup(function->name);
    drop_parameters(name);
    return name;
}

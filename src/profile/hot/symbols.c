/* Addresses to source lines, with libdw. */
#include "profile/hot/symbols.h"

#include "base/files.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>

struct Symbols {
    Arena *arena, *results;
    Dwfl *process;
    GHashTable *found; /* by address */
};

/* Only the user's code needs lines, and it carries its own; libdw's search would also ask servers.
 */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base;
    (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

static void close_process(void *process)
{
    dwfl_end(process);
}

Symbols *symbols_open(Arena *arena, Arena *results, const char *maps)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = find_no_debug_file};
    Symbols *symbols = ARENA_NEW(arena, Symbols);
    *symbols = (Symbols){arena, results, arena_defer(arena, dwfl_begin(&callbacks), close_process),
                         arena_pointer_table(arena)};
    FILE *stream = fopen(maps, "re");
    if (stream) {
        dwfl_linux_proc_maps_report(symbols->process, stream);
        fclose(stream);
    }
    dwfl_report_end(symbols->process, NULL, NULL);
    return symbols;
}

/* Clang writes no index of addresses, which libdw's own lookup needs. */
static Dwarf_Die *find_unit(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) == 1)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) == 1)
            return unit;
    return NULL;
}

static const char *full_path(Arena *arena, Dwarf_Die *unit, const char *path)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return path ? arena_strdup(arena, path_join(arena, folder ? folder : "/", path)) : NULL;
}

static void add_call_site(Arena *arena, Dwarf_Die *unit, Dwarf_Die *call, Frames *frames)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    const char *name = dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &attribute));
    frames->items[frames->count - 1].inlined = name ? arena_strdup(arena, name) : NULL;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return;
    Frame frame = frames->items[0];
    frame.file = full_path(arena, unit, dwarf_filesrc(files, file, NULL, NULL));
    frame.line = (int)line;
    frame.inlined = NULL;
    VECTOR_PUSH(arena, frames, frame);
}

/* Appends the inlined calls below `scope` that hold the address, and tells whether any scope there
 * does. Modules, and routines with others inside, hold code that is outside their own range. */
static bool add_inlined(Arena *arena, Dwarf_Die *unit, Dwarf_Die *scope, Dwarf_Addr address,
                        Frames *frames)
{
    Dwarf_Die child;
    for (int status = dwarf_child(scope, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        bool is_call = tag == DW_TAG_inlined_subroutine;
        if (!is_call && tag != DW_TAG_subprogram && tag != DW_TAG_lexical_block &&
            tag != DW_TAG_module && tag != DW_TAG_namespace && tag != DW_TAG_structure_type &&
            tag != DW_TAG_class_type)
            continue;
        bool holds = dwarf_haspc(&child, address) == 1;
        if (is_call && !holds)
            continue;
        holds |= add_inlined(arena, unit, &child, address, frames);
        if (is_call)
            add_call_site(arena, unit, &child, frames);
        if (holds)
            return true;
    }
    return false;
}

static void describe(Arena *arena, Dwfl_Module *module, Dwarf_Addr address, Frames *frames)
{
    const char *routine = dwfl_module_addrname(module, address);
    const char *path = dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    Frame *frame = &frames->items[0];
    frame->routine = routine ? arena_strdup(arena, routine) : NULL;
    frame->module = arena_strdup(arena, path_name(path));
    Dwarf_Addr bias;
    Dwarf_Die *unit = find_unit(module, address, &bias);
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (!line)
        return;
    frame->file = full_path(arena, unit, dwarf_linesrc(line, NULL, NULL));
    frame->unit = full_path(arena, unit, dwarf_diename(unit));
    dwarf_lineno(line, &frame->line);
    add_inlined(arena, unit, unit, address - bias, frames);
}

const Frames *symbols_find(Symbols *symbols, uint64_t address)
{
    Frames *frames = g_hash_table_lookup(symbols->found, GSIZE_TO_POINTER(address));
    if (frames)
        return frames;
    frames = ARENA_NEW(symbols->arena, Frames);
    VECTOR_PUSH(symbols->results, frames, (Frame){0});
    Dwfl_Module *module = dwfl_addrmodule(symbols->process, address);
    if (module)
        describe(symbols->results, module, address, frames);
    g_hash_table_insert(symbols->found, GSIZE_TO_POINTER(address), frames);
    return frames;
}

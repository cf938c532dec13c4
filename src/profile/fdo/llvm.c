/* Carries counts from machine code back to lines, by the debug information. The format is
 *
 *     routine:total:entries
 *      offset.discriminator: count callee:count
 *      offset.discriminator: inlined_routine:total
 *       offset: count
 *
 * where an offset is a line less the routine's first, and a discriminator tells the blocks of one
 * line apart. */
#include "profile/fdo/llvm.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

typedef struct Body Body;

/* A routine, or a call that was inlined. The trees' keys are the starts of the profile's lines. */
struct Body {
    Body *caller;
    int line;
    int64_t total, entries;
    GTree *places, *inlined;
};

typedef struct {
    int64_t count;
    const char *callee;
} Place;

typedef struct {
    Arena *arena;
    bool is_raw;
    GHashTable *routines; /* of the current binary, by their start */
    GTree *bodies;
    Dwarf_Die *unit;
    const MachineRoutine *routine;
    Body **owners; /* by step */
} Writer;

/* What one sample is written as in a raw profile, so that clang can divide it. */
enum { RAW_SCALE = 1000, OFFSET_MASK = 0xffff };

/* DW_AT_GNU_discriminator, which elfutils does not name. */
enum { CALL_DISCRIMINATOR = 0x2136 };

static int by_text(const void *left, const void *right)
{
    return strverscmp(left, right);
}

static void free_tree(void *tree)
{
    g_tree_unref(tree);
}

static GTree *new_tree(Arena *arena)
{
    return arena_defer(arena, g_tree_new(by_text), free_tree);
}

/* A discriminator packs numbers of 1, 7 or 14 bits: the block's, and then how many times the block
 * was copied by unrolling or vectorizing. Takes the first off. */
static unsigned take_component(unsigned *packed)
{
    unsigned bits = *packed >> 1;
    if (*packed & 1) {
        *packed = bits;
        return 0;
    }
    *packed >>= bits & 0x20 ? 14 : 7;
    return bits & 0x20 ? ((bits >> 1) & 0xfe0) | (bits & 0x1f) : bits & 0x1f;
}

static const char *place_name(Arena *arena, const Body *body, int line, unsigned block)
{
    unsigned offset = (unsigned)(line - body->line) & OFFSET_MASK;
    return block ? arena_printf(arena, "%u.%u:", offset, block)
                 : arena_printf(arena, "%u:", offset);
}

static unsigned number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
    return (unsigned)number;
}

static const char *name_of(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    name = name ? name : dwarf_diename(die);
    return name ? name : "?";
}

static Body *body_for(Writer *writer, Dwarf_Die *die, Body *caller)
{
    Arena *arena = writer->arena;
    const char *key = arena_strdup(arena, name_of(die));
    if (caller) {
        unsigned packed = number_of(die, CALL_DISCRIMINATOR);
        int line = (int)number_of(die, DW_AT_call_line);
        key = arena_printf(arena, "%s %s", place_name(arena, caller, line, take_component(&packed)),
                           key);
    }
    GTree *siblings = caller ? caller->inlined : writer->bodies;
    Body *body = g_tree_lookup(siblings, key);
    if (body)
        return body;
    body = ARENA_NEW(arena, Body);
    *body = (Body){.caller = caller,
                   .line = (int)number_of(die, DW_AT_decl_line),
                   .places = new_tree(arena),
                   .inlined = new_tree(arena)};
    g_tree_insert(siblings, (void *)key, body);
    return body;
}

/* Gives each step to the innermost call that holds it. */
static void find_owners(Writer *writer, Dwarf_Die *die, Body *body)
{
    int tag = dwarf_tag(die);
    if (tag == DW_TAG_inlined_subroutine || !body) {
        body = body_for(writer, die, body);
        Dwarf_Addr base, start, end;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
            for (int i = machine_step_from(writer->routine, start),
                     stop = machine_step_from(writer->routine, end);
                 i < stop; i++)
                writer->owners[i] = body;
    } else if (tag != DW_TAG_lexical_block) {
        return;
    }
    Dwarf_Die child;
    for (int status = dwarf_child(die, &child); status == 0;
         status = dwarf_siblingof(&child, &child))
        find_owners(writer, &child, body);
}

static int64_t count_of(const Writer *writer, int step)
{
    return writer->is_raw ? (int64_t)writer->routine->steps.items[step].samples * RAW_SCALE
                          : machine_count(writer->routine, step);
}

/* A place gets the count of its most frequent instruction, as clang does with blocks in turn. */
static void add_step(Writer *writer, int number)
{
    const MachineStep *step = &writer->routine->steps.items[number];
    Body *body = writer->owners[number];
    Dwarf_Line *row = dwarf_getsrc_die(writer->unit, step->address);
    int line = 0;
    unsigned packed = 0;
    if (!body || step->is_padding || dwarf_lineno(row, &line) != 0 || line == 0)
        return;
    dwarf_linediscriminator(row, &packed);
    const char *key = place_name(writer->arena, body, line, take_component(&packed));
    unsigned copies = take_component(&packed);
    int64_t count = count_of(writer, number) * MAX(copies, 1);
    Place *place = g_tree_lookup(body->places, key);
    if (!place)
        g_tree_insert(body->places, (void *)key, place = ARENA_NEW(writer->arena, Place));
    place->count = MAX(place->count, count);
    const BinarySymbol *callee = binary_symbol(writer->routine->binary, step->target);
    if ((step->role == ROLE_CALL || step->role == ROLE_JUMP) && callee && callee->is_code &&
        callee->start == step->target)
        place->callee = callee->name;
    for (; body; body = body->caller)
        body->total += count;
}

static void add_routines(Writer *writer, Dwarf_Die *scope)
{
    Dwarf_Die die;
    for (int status = dwarf_child(scope, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
        Dwarf_Addr start = 0;
        if (dwarf_tag(&die) != DW_TAG_subprogram || dwarf_lowpc(&die, &start) != 0) {
            add_routines(writer, &die);
            continue;
        }
        /* Each file that has a copy of an inline routine describes the one that was kept. */
        writer->routine = g_hash_table_lookup(writer->routines, GSIZE_TO_POINTER(start));
        if (!g_hash_table_remove(writer->routines, GSIZE_TO_POINTER(start)))
            continue;
        writer->owners = ARENA_ARRAY(writer->arena, Body *, writer->routine->steps.count);
        find_owners(writer, &die, NULL);
        body_for(writer, &die, NULL)->entries += count_of(writer, 0);
        for (int i = 0; i < writer->routine->steps.count; i++)
            add_step(writer, i);
    }
}

static void add_binary(Writer *writer, Binary *binary)
{
    Dwarf *dwarf = binary_dwarf(binary);
    Dwarf_Die unit;
    writer->unit = &unit;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
        add_routines(writer, &unit);
    writer->unit = NULL;
    g_hash_table_remove_all(writer->routines);
}

static void print_bodies(GString *text, GTree *bodies, int depth)
{
    for (GTreeNode *node = g_tree_node_first(bodies); node; node = g_tree_node_next(node)) {
        const Body *body = g_tree_node_value(node);
        if (body->total == 0)
            continue;
        g_string_append_printf(text, "%*s%s:%" PRId64, depth, "", (char *)g_tree_node_key(node),
                               body->total);
        if (depth == 0)
            g_string_append_printf(text, ":%" PRId64, body->entries);
        for (GTreeNode *at = g_tree_node_first(body->places); at; at = g_tree_node_next(at)) {
            const Place *place = g_tree_node_value(at);
            g_string_append_printf(text, "\n%*s%s %" PRId64, depth + 1, "",
                                   (char *)g_tree_node_key(at), place->count);
            if (place->callee && place->count > 0)
                g_string_append_printf(text, " %s:%" PRId64, place->callee, place->count);
        }
        g_string_append_c(text, '\n');
        print_bodies(text, body->inlined, depth + 1);
    }
}

GString *llvm_profile(Arena *arena, const MachineRoutines *routines, bool is_raw)
{
    Arena *work = arena_new();
    Writer writer = {.arena = work,
                     .is_raw = is_raw,
                     .routines = arena_pointer_table(work),
                     .bodies = new_tree(work)};
    for (int i = 0; i < routines->count; i++) {
        MachineRoutine *routine = routines->items[i];
        g_hash_table_insert(writer.routines, GSIZE_TO_POINTER(routine->symbol->start), routine);
        if (i + 1 == routines->count || routines->items[i + 1]->binary != routine->binary)
            add_binary(&writer, routine->binary);
    }
    GString *text = arena_string(arena);
    print_bodies(text, writer.bodies, 0);
    arena_free(work);
    return text;
}

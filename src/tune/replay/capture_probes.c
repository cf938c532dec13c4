/* Putting the calls of runtime/replay/capture.c around a nest. */
#include "tune/replay/capture_probes.h"

#include "il/build.h"
#include "lang/c/details.h"
#include "probe/probe.h"

/* After a call that may write anything, a compiler has to load a loop's bounds again, and may then
 * fail to vectorize it: the timer would slow what it times. So the timers are declared pure, and a
 * volatile keeps each call in its place. */
const char capture_probes_declarations[] = PROBE_C_LINKAGE(
    "#ifndef whet_timer\n"
    "void whet_enter(void), whet_size(long), whet_select(long), whet_slot(long, long, long),\n"
    "    whet_range(long, long, long, long), whet_rows(long, long, long, long, long, long, long),\n"
    "    whet_result(long, long, long), whet_leave(long), whet_compare(long, long),\n"
    "    whet_join(void), whet_fall_back(long);\n"
    "long whet_fork(long) __attribute__((__nothrow__));\n"
    "long whet_start(long) __attribute__((__pure__, __nothrow__));\n"
    "long whet_stop(long) __attribute__((__pure__, __nothrow__));\n"
    "long whet_turn(long) __attribute__((__pure__, __nothrow__));\n"
    "#define whet_turn(n) __extension__({ volatile long whet_n = n; whet_n = whet_turn(whet_n); "
    "whet_n + 0; })\n"
    "#define whet_timer(f, n) __extension__({ volatile long whet_n = n; whet_n = f(whet_n); "
    "(void)0; })\n"
    "#define whet_start(n) whet_timer(whet_start, n)\n"
    "#define whet_stop(n) whet_timer(whet_stop, n)\n"
    "#endif");

typedef struct {
    Arena *arena;
    const Unit *unit;
    const Expr *number;
} Writer;

static const Stmt *nest_probe(const Writer *writer, const char *name)
{
    return probe_statement(writer->unit, name, (ProbeArguments){{writer->number}});
}

static const Expr *integer(const Writer *writer, int64_t value)
{
    return build_integer(writer->arena, value);
}

/* A probe whose argument at `position` is the address of the variable's value. C gets a copy,
 * since taking a scalar's address would change how the nest is compiled. */
static const Stmt *value_probe(const Writer *writer, const Variable *variable, const char *name,
                               ProbeArguments arguments, int position)
{
    Arena *arena = writer->arena;
    const Expr *value = variable->value;
    bool is_in_place = !writer->unit->rules.has_pointers &&
                       (value->kind == EXPR_VARIABLE || value->kind == EXPR_MEMBER);
    if (is_in_place || (variable->flags & DATA_OBJECT)) {
        arguments.items[position] = probe_address(writer->unit, value);
        return probe_statement(writer->unit, name, arguments);
    }
    const Type *type = type_mutable(arena, variable->symbol->type);
    if (variable->flags & DATA_POINTER) {
        type = &type_long;
        value = build_expr(arena, EXPR_CONVERT, type, &value, 1);
    }
    const Symbol *copy = symbol_fresh(arena, "whet_copy", type);
    arguments.items[position] = probe_address(writer->unit, build_variable(arena, copy));
    const Stmt *items[] = {build_declare(arena, copy, value),
                           probe_statement(writer->unit, name, arguments)};
    return build_scope(arena, items, 2);
}

static const Stmt *slot_probe(const Writer *writer, const Variable *variable)
{
    Arena *arena = writer->arena;
    const Symbol *symbol = variable->symbol;
    bool is_address = variable->flags & (DATA_OBJECT | DATA_POINTER);
    const Expr *size = integer(writer, is_address ? (int)sizeof(void *) : symbol->type->size);
    const Expr *flags = integer(writer, variable->flags);
    const Expr *known = probe_is_constant(writer->unit, variable->value);
    if (known && !is_address && symbol->type->kind == TYPE_INTEGER)
        flags =
            build_sum(arena, flags, build_product(arena, integer(writer, DATA_CONSTANT), known));
    return value_probe(writer, variable, "whet_slot", (ProbeArguments){{NULL, size, flags}}, 0);
}

/* The size of a C++ container is no variable, but follows from its first two words. */
static bool is_container_size(const Expr *place)
{
    place = expr_strip(place);
    return place->kind == EXPR_MEMBER && g_str_has_suffix(place->as.member.name, CONTAINER_SIZE);
}

static const Stmt *piece_probe(const Writer *writer, const Piece *piece)
{
    const Type *element = interface_element(piece);
    const Expr *first = probe_address(writer->unit, piece->first);
    const Expr *last = probe_address(writer->unit, piece->last);
    const Expr *size = integer(writer, element->size);
    const Expr *flags = integer(writer, interface_type_flags(writer->unit, element) |
                                            (piece->is_written ? DATA_WRITTEN : 0));
    if (is_container_size(piece->first)) {
        size = integer(writer, 2 * sizeof(void *));
        flags = integer(writer, DATA_POINTER | DATA_CONTAINER);
    }
    if (!piece->is_table)
        return probe_statement(writer->unit, "whet_range",
                               (ProbeArguments){{first, last, size, flags}});
    return probe_statement(writer->unit, "whet_rows",
                           (ProbeArguments){{first, last, integer(writer, piece->first->type->size),
                                             piece->row_first, piece->row_last, size, flags}});
}

static const Stmt *if_described(Arena *arena, const Footprint *footprint, const StmtList *items)
{
    const Stmt *described = build_scope(arena, items->items, items->count);
    for (int i = footprint->conditions.count - 1; i >= 0; i--)
        described = build_if(arena, footprint->conditions.items[i], described, NULL);
    return described;
}

/* Tells the runtime of the call's sizes, variables and memory. */
static const Stmt *describe_call(const Writer *writer, const Interface *interface)
{
    Arena *arena = writer->arena;
    const Footprint *footprint = &interface->footprint;
    StmtList items = {0};
    VECTOR_PUSH(arena, &items,
                probe_statement(writer->unit, "whet_enter", (ProbeArguments){{NULL}}));
    for (int i = 0; i < footprint->sizes.count; i++)
        VECTOR_PUSH(arena, &items,
                    probe_statement(writer->unit, "whet_size",
                                    (ProbeArguments){{footprint->sizes.items[i]}}));
    VECTOR_PUSH(arena, &items, nest_probe(writer, "whet_select"));
    for (int i = 0; i < interface->variables.count; i++)
        VECTOR_PUSH(arena, &items, slot_probe(writer, &interface->variables.items[i]));
    for (int i = 0; i < footprint->pieces.count; i++)
        if (!interface_holds(interface, &footprint->pieces.items[i]))
            VECTOR_PUSH(arena, &items, piece_probe(writer, &footprint->pieces.items[i]));
    return if_described(arena, footprint, &items);
}

static const Stmt *describe_results(const Writer *writer, const Interface *interface)
{
    StmtList items = {0};
    for (int i = 0; i < interface->variables.count; i++)
        if (interface->variables.items[i].flags & DATA_WRITTEN)
            VECTOR_PUSH(writer->arena, &items,
                        value_probe(writer, &interface->variables.items[i], "whet_result",
                                    (ProbeArguments){{writer->number, integer(writer, i)}}, 2));
    VECTOR_PUSH(writer->arena, &items, nest_probe(writer, "whet_leave"));
    return build_sequence(writer->arena, items.items, items.count);
}

void capture_probes_insert(const Site *site, int number, const Interface *interface)
{
    Arena *arena = site->unit->arena;
    Writer writer = {arena, site->unit, build_integer(arena, number)};
    const Stmt *items[] = {interface ? describe_call(&writer, interface) : NULL,
                           nest_probe(&writer, "whet_start"), site->stmt,
                           nest_probe(&writer, "whet_stop"),
                           interface ? describe_results(&writer, interface) : NULL};
    unit_replace(site, build_sequence(arena, items, G_N_ELEMENTS(items)));
}

void capture_probes_replace_by_turns(const Site *site, int number, const Symbol *choice,
                                     const Stmt *variants)
{
    Arena *arena = site->unit->arena;
    Writer writer = {arena, site->unit, build_integer(arena, number)};
    const Stmt *items[] = {probe_fetch(site->unit, "whet_turn", writer.number, choice),
                           nest_probe(&writer, "whet_start"), variants,
                           nest_probe(&writer, "whet_stop")};
    unit_replace(site, build_scope(arena, items, G_N_ELEMENTS(items)));
}

const Stmt *capture_probes_fall_back(const Unit *unit, int number, const Symbol *choice)
{
    Arena *arena = unit->arena;
    const Writer writer = {arena, unit, build_integer(arena, number)};
    const Stmt *items[] = {nest_probe(&writer, "whet_fall_back"),
                           build_assign(arena, build_variable(arena, choice), integer(&writer, 0))};
    return build_sequence(arena, items, G_N_ELEMENTS(items));
}

void capture_probes_replace_by_fork(const Site *site, int number, const Written *written,
                                    const Symbol *choice, const Stmt *versions)
{
    const Unit *unit = site->unit;
    Arena *arena = unit->arena;
    Writer writer = {arena, unit, build_integer(arena, number)};
    StmtList ranges = {0}, scalars = {0}, scratch = {0};
    for (int i = 0; i < written->footprint.pieces.count; i++) {
        const Piece *piece = &written->footprint.pieces.items[i];
        const Type *type = interface_element(piece);
        const Symbol *scalar = expr_variable(piece->first);
        if (!piece->is_written)
            continue;
        if (!scalar)
            VECTOR_PUSH(arena, &ranges, piece_probe(&writer, piece));
        else
            VECTOR_PUSH(arena, &scalars,
                        slot_probe(&writer, &(Variable){scalar, piece->first, type,
                                                        interface_type_flags(unit, type)}));
    }
    for (int i = 0; i < written->scratch.count; i++)
        VECTOR_PUSH(arena, &scratch, piece_probe(&writer, &written->scratch.items[i]));
    const ProbeArguments opening = {{writer.number, integer(&writer, written->has_own_statics)}};
    const Stmt *items[] = {probe_statement(unit, "whet_compare", opening),
                           if_described(arena, &written->footprint, &ranges),
                           build_sequence(arena, scratch.items, scratch.count),
                           probe_fetch(unit, "whet_fork", writer.number, choice),
                           versions,
                           build_sequence(arena, scalars.items, scalars.count),
                           probe_statement(unit, "whet_join", (ProbeArguments){{NULL}})};
    unit_replace(site, build_scope(arena, items, G_N_ELEMENTS(items)));
}

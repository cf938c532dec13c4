/* Putting the calls of runtime/replay/capture.c around a nest. */
#include "tune/replay/hooks.h"

#include "effects/effects.h"
#include "il/build.h"
#include "lang/c/details.h"
#include "tune/replay/dialect.h"

enum { HOOK_MAX_ARGUMENTS = 7 };

typedef struct {
    Arena *arena;
    const Dialect *dialect;
    const Expr *number;
    const Unit *unit;
} Writer;

/* The arguments end at the first NULL. */
typedef struct {
    const Expr *items[HOOK_MAX_ARGUMENTS];
} Arguments;

const char *hooks_problem(const Site *site)
{
    if (!dialect_of(site->unit))
        return "its language is timed by whole runs";

    if (site->stmt->is_directed && !dialect_of(site->unit)->wraps_directives)
        return "a directive is bound to it";
    Effects effects = effects_of_stmt(site->unit, site->stmt);
    return effects.jump ? "a jump leaves it" : NULL;
}

static const Stmt *hook(const Writer *writer, const char *name, Arguments arguments)
{
    int count = 0;
    for (; count < HOOK_MAX_ARGUMENTS && arguments.items[count]; count++)
        arguments.items[count] = writer->dialect->argument(writer->arena, arguments.items[count]);
    Stmt *call = build_stmt(writer->arena, STMT_EVALUATE);
    call->as.evaluate = dialect_call(writer->arena, name, &type_void, arguments.items, count);
    return call;
}

static const Stmt *nest_hook(const Writer *writer, const char *name)
{
    return hook(writer, name, (Arguments){{writer->number}});
}

static const Expr *integer(const Writer *writer, int64_t value)
{
    return build_integer(writer->arena, value);
}

/* A hook whose argument at `position` is the address of the variable's value. */
static const Stmt *value_hook(const Writer *writer, const Variable *variable, const char *name,
                              Arguments arguments, int position)
{
    Arena *arena = writer->arena;
    const Expr *value = variable->value;
    bool is_in_place = !writer->dialect->copies_scalars &&
                       (value->kind == EXPR_VARIABLE || value->kind == EXPR_MEMBER);
    if (is_in_place || (variable->flags & DATA_OBJECT)) {
        arguments.items[position] = writer->dialect->address(arena, value);
        return hook(writer, name, arguments);
    }
    const Type *type = type_mutable(arena, variable->symbol->type);
    if (variable->flags & DATA_POINTER) {
        type = &type_long;
        value = build_expr(arena, EXPR_CONVERT, type, &value, 1);
    }
    const Symbol *copy = symbol_fresh(arena, "whet_copy", type);
    arguments.items[position] = writer->dialect->address(arena, build_variable(arena, copy));
    const Stmt *items[] = {build_declare(arena, copy, value), hook(writer, name, arguments)};
    return build_scope(arena, items, 2);
}

static const Stmt *slot_hook(const Writer *writer, const Variable *variable)
{
    Arena *arena = writer->arena;
    const Symbol *symbol = variable->symbol;
    bool is_address = variable->flags & (DATA_OBJECT | DATA_POINTER);
    const Expr *size = integer(writer, is_address ? (int)sizeof(void *) : symbol->type->size);
    const Expr *flags = integer(writer, variable->flags);
    if (writer->dialect->is_constant && !is_address && symbol->type->kind == TYPE_INTEGER) {
        const Expr *known = writer->dialect->is_constant(arena, variable->value);
        flags =
            build_sum(arena, flags, build_product(arena, integer(writer, DATA_CONSTANT), known));
    }
    return value_hook(writer, variable, "whet_slot", (Arguments){{NULL, size, flags}}, 0);
}

/* The size of a C++ container is no variable, but follows from its first two words. */
static bool is_container_size(const Expr *place)
{
    place = expr_strip(place);
    return place->kind == EXPR_MEMBER && g_str_has_suffix(place->as.member.name, CONTAINER_SIZE);
}

static const Stmt *piece_hook(const Writer *writer, const Piece *piece)
{
    const Type *element = interface_element(piece);
    const Expr *first = writer->dialect->address(writer->arena, piece->first);
    const Expr *last = writer->dialect->address(writer->arena, piece->last);
    const Expr *size = integer(writer, element->size);
    const Expr *flags = integer(writer, interface_type_flags(writer->unit, element) |
                                            (piece->is_written ? DATA_WRITTEN : 0));
    if (is_container_size(piece->first)) {
        size = integer(writer, 2 * sizeof(void *));
        flags = integer(writer, DATA_POINTER | DATA_CONTAINER);
    }
    if (!piece->is_table)
        return hook(writer, "whet_range", (Arguments){{first, last, size, flags}});
    return hook(writer, "whet_rows",
                (Arguments){{first, last, integer(writer, piece->first->type->size),
                             piece->row_first, piece->row_last, size, flags}});
}

/* Tells the runtime of the call's sizes, variables and memory. */
static const Stmt *describe_call(const Writer *writer, const Interface *interface)
{
    Arena *arena = writer->arena;
    const Footprint *footprint = &interface->footprint;
    StmtList items = {0};
    VECTOR_PUSH(arena, &items, hook(writer, "whet_enter", (Arguments){{NULL}}));
    for (int i = 0; i < footprint->sizes.count; i++)
        VECTOR_PUSH(arena, &items,
                    hook(writer, "whet_size", (Arguments){{footprint->sizes.items[i]}}));
    VECTOR_PUSH(arena, &items, nest_hook(writer, "whet_select"));
    for (int i = 0; i < interface->variables.count; i++)
        VECTOR_PUSH(arena, &items, slot_hook(writer, &interface->variables.items[i]));
    for (int i = 0; i < footprint->pieces.count; i++)
        if (!interface_holds(interface, &footprint->pieces.items[i]))
            VECTOR_PUSH(arena, &items, piece_hook(writer, &footprint->pieces.items[i]));
    const Stmt *described = build_scope(arena, items.items, items.count);
    for (int i = footprint->conditions.count - 1; i >= 0; i--)
        described = build_if(arena, footprint->conditions.items[i], described, NULL);
    return described;
}

static const Stmt *describe_results(const Writer *writer, const Interface *interface)
{
    StmtList items = {0};
    for (int i = 0; i < interface->variables.count; i++)
        if (interface->variables.items[i].flags & DATA_WRITTEN)
            VECTOR_PUSH(writer->arena, &items,
                        value_hook(writer, &interface->variables.items[i], "whet_result",
                                   (Arguments){{writer->number, integer(writer, i)}}, 2));
    VECTOR_PUSH(writer->arena, &items, nest_hook(writer, "whet_leave"));
    return build_sequence(writer->arena, items.items, items.count);
}

void hooks_insert(const Site *site, int number, const Interface *interface)
{
    Arena *arena = site->unit->arena;
    Writer writer = {arena, dialect_of(site->unit), build_integer(arena, number), site->unit};
    const Stmt *items[] = {interface ? describe_call(&writer, interface) : NULL,
                           nest_hook(&writer, "whet_start"), site->stmt,
                           nest_hook(&writer, "whet_stop"),
                           interface ? describe_results(&writer, interface) : NULL};
    unit_replace(site, build_sequence(arena, items, G_N_ELEMENTS(items)));
}

/* The instrumenter. */
#include "probe/probe.h"

#include "effects/effects.h"
#include "il/build.h"
#include "lang/fortran/fortran.h"

const Expr *probe_call(Arena *arena, const char *name, const Type *result, ProbeArguments arguments)
{
    Symbol *routine = ARENA_NEW(arena, Symbol);
    *routine = (Symbol){.name = name, .kind = SYMBOL_ROUTINE, .type = result};
    const Expr *operands[1 + PROBE_MAX_ARGUMENTS] = {build_variable(arena, routine)};
    int count = 0;
    for (; count < PROBE_MAX_ARGUMENTS && arguments.items[count]; count++)
        operands[1 + count] = arguments.items[count];
    return build_expr(arena, EXPR_CALL, result, operands, 1 + count);
}

static const Expr *by_value(Arena *arena, const Expr *integer)
{
    const Expr *wide = build_convert(arena, &type_long, integer);
    return probe_call(arena, "%val", &type_long, (ProbeArguments){{wide}});
}

static const Stmt *call_statement(Arena *arena, const char *name, ProbeArguments arguments)
{
    Stmt *call = build_stmt(arena, STMT_EVALUATE);
    call->as.evaluate = probe_call(arena, name, &type_void, arguments);
    return call;
}

const Stmt *probe_statement(const Unit *unit, const char *name, ProbeArguments arguments)
{
    Arena *arena = unit->arena;
    bool needs_value = unit->language == &language_fortran;
    for (int i = 0; needs_value && i < PROBE_MAX_ARGUMENTS && arguments.items[i]; i++)
        arguments.items[i] = by_value(arena, arguments.items[i]);
    return call_statement(arena, name, arguments);
}

const Stmt *probe_fetch(const Unit *unit, const char *name, const Expr *argument,
                        const Symbol *result)
{
    Arena *arena = unit->arena;
    if (unit->language != &language_fortran)
        return build_declare(arena, result,
                             probe_call(arena, name, &type_long, (ProbeArguments){{argument}}));
    const ProbeArguments arguments = {{by_value(arena, argument), build_variable(arena, result)}};
    const Stmt *items[] = {build_declare(arena, result, NULL),
                           call_statement(arena, arena_printf(arena, "%s_into", name), arguments)};
    return build_sequence(arena, items, G_N_ELEMENTS(items));
}

bool probe_can_link(const Unit *unit)
{
    return unit->rules.has_pointers || unit->language == &language_fortran;
}

/* Only C's printer puts a new statement ahead of the directives of the next. */
const char *probe_obstacle(const Site *site)
{
    if (!probe_can_link(site->unit))
        return "code in its language can only be timed by whole runs";
    if (site->stmt->is_directed && site->unit->language == &language_fortran)
        return "a directive applies to it, so no probe can be put before it";
    return effects_of_stmt(site->unit, site->stmt).jump ? "a jump leaves it" : NULL;
}

Site probe_surround(const Site *site, const Stmt *before, const Stmt *after)
{
    const Stmt *items[] = {before, site->stmt, after};
    return unit_replace(site, build_sequence(site->unit->arena, items, G_N_ELEMENTS(items)));
}

void probe_install(Arena *arena, Version *version, const char *path, const Unit *unit,
                   const char *declarations)
{
    FileText file = {.path = path, .text = language_print(arena, unit)->str};
    if (unit->rules.has_pointers)
        file.text = arena_printf(arena, "%s\n#line 1\n%s", declarations,
                                 file.text + source_mark_size(file.text));
    for (int i = 0; i < version->files.count; i++)
        if (g_str_equal(version->files.items[i].path, path)) {
            version->files.items[i] = file;
            return;
        }
    VECTOR_PUSH(arena, &version->files, file);
}

static const Expr *ask(const Unit *unit, const char *name, const Type *result, const Expr *operand)
{
    return probe_call(unit->arena, name, result, (ProbeArguments){{operand}});
}

const Expr *probe_address(const Unit *unit, const Expr *place)
{
    if (!unit->rules.has_pointers)
        return ask(unit, "loc", &type_long, place);
    return build_convert(unit->arena, &type_long, build_unary(unit->arena, OP_ADDRESS, place));
}

static const Expr *c_extent(const Unit *unit, const Expr *array, int dimension)
{
    Arena *arena = unit->arena;
    for (int i = 0; i < dimension; i++)
        array = build_unary(arena, OP_DEREFERENCE, array);
    const Expr *size = ask(unit, "sizeof", &type_long, build_unary(arena, OP_DEREFERENCE, array));
    return build_binary(arena, OP_DIVIDE, ask(unit, "sizeof", &type_long, array),
                        build_conditional(arena, size, size, build_integer(arena, 1)));
}

const Expr *probe_bound(const Unit *unit, const Expr *array, const Type *type, int dimension,
                        bool is_lower)
{
    Arena *arena = unit->arena;
    const Dimension *own = &type->dimensions[dimension];
    bool is_variable = array->kind == EXPR_VARIABLE;
    /* A C array of unknown length at the top is complete enough for a pointer to it. */
    if (unit->rules.has_pointers)
        return is_lower || own->extent || (dimension == 0 && is_variable)
                   ? NULL
                   : c_extent(unit, array, dimension);
    if (((is_lower ? own->lower : own->extent) && is_variable) ||
        (!is_lower && dimension == type->rank - 1 && language_is_assumed_size(unit, array)))
        return NULL;
    return build_convert(arena, &type_long,
                         build_intrinsic(arena, is_lower ? INTRINSIC_LOWER_BOUND : INTRINSIC_EXTENT,
                                         array, build_integer(arena, dimension)));
}

const Expr *probe_is_constant(const Unit *unit, const Expr *variable)
{
    return unit->rules.has_pointers ? ask(unit, "__builtin_constant_p", &type_int, variable) : NULL;
}

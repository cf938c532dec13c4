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

const Stmt *probe_statement(const Unit *unit, const char *name, ProbeArguments arguments)
{
    Arena *arena = unit->arena;
    bool needs_value = unit->language == &language_fortran;
    for (int i = 0; needs_value && i < PROBE_MAX_ARGUMENTS && arguments.items[i]; i++) {
        const Expr *wide = build_convert(arena, &type_long, arguments.items[i]);
        arguments.items[i] = probe_call(arena, "%val", &type_long, (ProbeArguments){{wide}});
    }
    Stmt *call = build_stmt(arena, STMT_EVALUATE);
    call->as.evaluate = probe_call(arena, name, &type_void, arguments);
    return call;
}

bool probe_can_link(const Unit *unit)
{
    return unit->rules.has_pointers || unit->language == &language_fortran;
}

/* Only C's printer puts a new statement ahead of the directives of the next. */
const char *probe_obstacle(const Site *site)
{
    if (!probe_can_link(site->unit))
        return "its language is timed by whole runs";
    if (site->stmt->is_directed && site->unit->language == &language_fortran)
        return "a directive is bound to it";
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

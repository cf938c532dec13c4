/* The call graph, filled in as it is asked for. */
#include "il/program.h"

void program_add(Program *program, Unit *unit)
{
    if (!program) {
        program = ARENA_NEW(unit->arena, Program);
        program->arena = unit->arena;
        program->bodies = arena_pointer_table(unit->arena);
    }
    unit->program = program;
    Unit *as_read = unit_fork(program->arena, unit);
    unit->as_read = as_read->as_read = as_read;
}

static BodyList find_bodies(const Unit *caller, const Symbol *callee)
{
    const Program *program = caller->program;
    BodyList bodies = {0};
    for (int i = 0; i < caller->routines.count; i++)
        if (caller->routines.items[i].symbol == callee)
            VECTOR_PUSH(program->arena, &bodies, (Body){caller, &caller->routines.items[i]});
    return bodies.count || !callee->link_name || !program->link
               ? bodies
               : program->link(program->link_context, caller, callee);
}

BodyList program_bodies(const Unit *caller, const Symbol *callee)
{
    const Program *program = caller->program;
    if (!program || callee->kind != SYMBOL_ROUTINE || callee->is_replaceable || callee->is_library)
        return (BodyList){0};
    const BodyList *known = g_hash_table_lookup(program->bodies, callee);
    if (known)
        return *known;
    const BodyList bodies = find_bodies(caller->as_read, callee);
    /* Any other symbol may be one that a pass has made, and that dies with its fork. */
    if (bodies.count || callee->link_name)
        g_hash_table_insert(program->bodies, (void *)callee,
                            arena_copy(program->arena, &bodies, sizeof bodies));
    return bodies;
}

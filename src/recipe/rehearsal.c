/* Trying pieces of recipe on drafts of a nest. */
#include "recipe/rehearsal.h"

#include "driver/driver.h"
#include "recipe/session.h"

#include <string.h>

struct Rehearsal {
    Session session;
    RecipeRun run;
    UnitList units; /* one, which takes the state of each draft in turn */
    const Draft *start;
    int applications;
};

/* What one call of a pass made of a draft. */
typedef struct {
    const Draft *draft;
    int fired;
    const Refusal *why_not;
    PassLog log;
} Step;

static const Draft *freeze(const Session *session)
{
    const Handle *nest = &session->handles.items[0];
    const Draft draft = {unit_fork(session->arena, nest->unit), nest->mark,
                         arena_string_table(session->arena)};
    return arena_copy(session->arena, &draft, sizeof draft);
}

static void release(void *session)
{
    session_close(session);
}

Rehearsal *rehearsal_new(Arena *arena, const PassContext *context, const Unit *unit, int handle)
{
    Rehearsal *rehearsal = ARENA_NEW(arena, Rehearsal);
    Unit *fork = unit_fork(arena, unit);
    VECTOR_PUSH(arena, &rehearsal->units, fork);
    rehearsal->run.passes = pass_list_new(arena);
    VECTOR_PUSH(arena, &rehearsal->run.nests, (RecipeNest){.name = "nest", .unit = fork});
    Recipe *blank = ARENA_NEW(arena, Recipe);
    blank->source = source_new(arena, "plan.lua", "", 0);
    Session *session = &rehearsal->session;
    *session = (Session){
        arena, blank, context, &rehearsal->units, .run = &rehearsal->run, .rehearsal = rehearsal};
    session_open(session);
    arena_defer(arena, session, release);
    const Site site = unit_find_handle(fork, handle);
    handles_add(session, &site, 0);
    rehearsal->start = freeze(session);
    /* Without a recipe, what runs a piece is left on the stack. */
    lua_pushcfunction(session->lua, recipe_start);
    lua_pushnil(session->lua);
    const char *error = session_call(session, 1, 1, &(bool){false});
    ASSERT(!error);
    return rehearsal;
}

const Draft *rehearsal_start(const Rehearsal *rehearsal)
{
    return rehearsal->start;
}

int rehearsal_apply(Session *session, const PassCall *call, const char *key, const Site *site,
                    const Refusal **why_not)
{
    Arena *arena = session->arena;
    const Draft *from = session->draft;
    Step *step = from ? g_hash_table_lookup(from->steps, key) : NULL;
    if (step) {
        unit_restore(site->unit, step->draft->unit);
    } else {
        step = ARENA_NEW(arena, Step);
        step->fired = pass_apply(session->context, call, site, &step->log, &step->why_not);
        step->draft = from && step->fired ? freeze(session) : from;
        session->rehearsal->applications++;
        if (from)
            g_hash_table_insert(from->steps, (void *)key, step);
    }
    PassLog *log = &session->run->nests.items[0].log;
    for (int i = 0; i < step->log.events.count; i++)
        VECTOR_PUSH(arena, &log->events, step->log.events.items[i]);
    log->fault = step->log.fault;
    session->draft = step->draft;
    *why_not = step->why_not;
    return step->fired;
}

static void rewind_to(Rehearsal *rehearsal, const Draft *draft)
{
    Session *session = &rehearsal->session;
    Handle *nest = &session->handles.items[0];
    unit_restore(nest->unit, draft->unit);
    nest->mark = draft->handle;
    nest->taken = NULL;
    nest->stmt = handles_find(nest).stmt;
    session->handles.count = 1;
    session->draft = draft;
    session->instructions = 0;
    rehearsal->run.parameters.count = 0;
    rehearsal->run.nests.items[0].log = (PassLog){0};
    rehearsal->applications = 0;
}

Rehearsed rehearsal_run(Rehearsal *rehearsal, const Draft *from, const char *steps)
{
    Session *session = &rehearsal->session;
    const char *text = arena_printf(session->arena, "local nest = ... %s", steps);
    Recipe *piece = ARENA_NEW(session->arena, Recipe);
    piece->source = source_new(session->arena, "plan.lua", text, (int)strlen(text));
    session->recipe = piece;
    rewind_to(rehearsal, from);
    bool is_refusal = false;
    lua_pushvalue(session->lua, 1);
    const char *error = session_compile(session);
    if (!error)
        error = session_call(session, 1, 0, &is_refusal);
    lua_settop(session->lua, 1);
    Rehearsed result = {.fault = is_refusal ? NULL : error,
                        .log = rehearsal->run.nests.items[0].log,
                        .applications = rehearsal->applications};
    if (!error && !session->handles.items[0].taken)
        result.draft = session->draft ? session->draft : freeze(session);
    return result;
}

/* Loading and running a recipe. */
#include "base/embedded.h"
#include "base/suggest.h"
#include "driver/output_check.h"
#include "recipe/session.h"

#include <string.h>

static const EmbeddedFile modules[] = {
#include "recipe_modules.inc"
};

static const EmbeddedFile shipped[] = {
#include "shipped_recipes.inc"
};

static const EmbeddedFile *find_file(const EmbeddedFile *files, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (g_str_has_prefix(files[i].name, name) &&
            strcmp(files[i].name + strlen(name), ".lua") == 0)
            return &files[i];
    return NULL;
}

const Source *recipe_shipped(Arena *arena, const char *name)
{
    const EmbeddedFile *file = find_file(shipped, G_N_ELEMENTS(shipped), name);
    return file ? source_new(arena, file->name, file->text, (int)strlen(file->text)) : NULL;
}

StringList recipe_shipped_names(Arena *arena)
{
    StringList names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(shipped); i++)
        VECTOR_PUSH(arena, &names,
                    arena_strndup(arena, shipped[i].name, strcspn(shipped[i].name, ".")));
    return names;
}

Recipe *recipe_load(Arena *arena, const Source *source, Diag *diag)
{
    Recipe *recipe = ARENA_NEW(arena, Recipe);
    recipe->source = source;
    Session session = {.arena = arena, .recipe = recipe};
    session_open(&session);
    const char *error = session_compile(&session);
    session_close(&session);
    if (error)
        diag_error(diag, NOWHERE, "%s", error);
    return error ? NULL : recipe;
}

const Source *recipe_source(const Recipe *recipe)
{
    return recipe->source;
}

void recipe_trust(Recipe *recipe)
{
    recipe->is_trusted = true;
}

static int compile_file(lua_State *lua, const EmbeddedFile *file)
{
    const char *name = lua_pushfstring(lua, "=%s", file->name);
    if (luaL_loadbufferx(lua, file->text, strlen(file->text), name, "t") != LUA_OK)
        lua_error(lua);
    return 1;
}

/* core.module(name): lua/NAME.lua, compiled. */
static int load_module(lua_State *lua)
{
    const EmbeddedFile *file = find_file(modules, G_N_ELEMENTS(modules), luaL_checkstring(lua, 1));
    ASSERT(file);
    return compile_file(lua, file);
}

/* core.shipped(name): recipes/NAME.lua, compiled. */
static int load_shipped(lua_State *lua)
{
    Arena *arena = session_of(lua)->arena;
    const char *name = luaL_checkstring(lua, 1);
    const EmbeddedFile *file = find_file(shipped, G_N_ELEMENTS(shipped), name);
    if (file)
        return compile_file(lua, file);
    StringList names = recipe_shipped_names(arena);
    session_fail(lua, "whet ships no recipe '%s'%s", name, suggest_or_list(arena, name, &names));
}

static const luaL_Reg loading_functions[] = {
    {"module", load_module}, {"shipped", load_shipped}, {"line", session_line}, {NULL, NULL}};

int recipe_start(lua_State *lua)
{
    const Session *session = session_of(lua);
    lua_pushcfunction(lua, load_module);
    lua_pushliteral(lua, "start");
    lua_call(lua, 1, 1);
    lua_newtable(lua);
    const luaL_Reg *parts[] = {loading_functions, settings_functions, handles_functions,
                               nests_functions,   nodes_functions,    make_functions,
                               query_functions,   lua_pass_functions};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        luaL_setfuncs(lua, parts[i], 0);
    session_put_boolean(lua, "is_trusted", session->recipe->is_trusted);
    session_put_boolean(lua, "may_reassociate", session->context->may_reassociate);
    session_put_boolean(lua, "has_fast_math", session->context->has_fast_math);
    session_put_integer(lua, "threads", session->context->threads);
    lua_pushvalue(lua, 1);
    lua_call(lua, 2, 1);
    return 1;
}

static void finish_nest(Arena *arena, RecipeNest *nest, Handle *handle)
{
    for (int i = 0; i < nest->log.events.count; i++) {
        const PassEvent *event = &nest->log.events.items[i];
        /* That small calls cannot be spared a rewrite is not in the rewrite's way. */
        if (event->refusal && !g_str_equal(event->pass, "guard"))
            VECTOR_PUSH(arena, &nest->refusals, event->refusal);
        if (!event->refusal)
            VECTOR_PUSH(arena, &nest->steps, event->message);
        nest->is_unproven |= !event->refusal && !pass_find(event->pass);
    }
    nest->is_changed = nest->steps.count > 0;
    Site site = nest->is_changed ? handles_find(handle) : (Site){0};
    if (site.stmt)
        pass_log_annotate(&nest->log, &site);
}

static void list_assumptions(const Session *session)
{
    for (int i = 0; i < session->stated.count; i++) {
        const Fact *fact = session->stated.items[i].fact;
        RecipeNest *nest = &session->run->nests.items[session->stated.items[i].nest];
        if (fact->is_relied_on)
            VECTOR_PUSH(session->arena, &nest->assumptions,
                        arena_printf(session->arena, "the recipe states %s for %s:%d", fact->text,
                                     nest->span.source->path, span_line(fact->span)));
    }
}

static void release(void *session)
{
    session_close(session);
}

RecipeRun recipe_run(Arena *arena, const Recipe *recipe, const PassContext *context,
                     const UnitList *units, const Settings *settings, const StringList *only)
{
    RecipeRun *run = ARENA_NEW(arena, RecipeRun);
    Session *session = ARENA_NEW(arena, Session);
    *session = (Session){arena, recipe, context, units, settings, only, .run = run};
    run->passes = pass_list_new(arena);
    int built_in = run->passes.count;
    session_open(session);
    lua_pushcfunction(session->lua, recipe_start);
    run->error = session_compile(session);
    if (!run->error)
        run->error = session_call(session, 1, 0, &run->is_rejected);
    /* The passes that it defined can be called for as long as the arena lives. */
    if (run->passes.count > built_in)
        arena_defer(arena, session, release);
    else
        session_close(session);
    for (int i = 0; i < run->nests.count; i++)
        finish_nest(arena, &run->nests.items[i], &session->handles.items[session->roots.items[i]]);
    list_assumptions(session);
    return *run;
}

static bool run_once(void *state)
{
    const Session *call = state;
    *call->run = recipe_run(call->arena, call->recipe, call->context, call->units, call->settings,
                            call->only);
    return !call->run->error;
}

RecipeRun recipe_run_checked(Arena *arena, const Recipe *recipe, const PassContext *context,
                             const UnitList *units, const Settings *settings,
                             const StringList *only)
{
    RecipeRun run = {0};
    Session call = {arena, recipe, context, units, settings, only, .run = &run};
    const char *problem = output_check_run(context, units->items, units->count, run_once, &call);
    if (problem) {
        run.error = problem;
        run.is_rejected = true;
    }
    return run;
}

PatchRegions recipe_regions(Arena *arena, const RecipeRun *run, const Unit *unit)
{
    PatchRegions regions = {0};
    for (int i = 0; i < run->nests.count; i++) {
        const RecipeNest *nest = &run->nests.items[i];
        if (nest->is_changed && nest->span.source == unit->source)
            VECTOR_PUSH(arena, &regions, (PatchRegion){nest->span, .log = &nest->log});
    }
    return regions;
}

void recipe_print_messages(const RecipeRun *run, Diag *diag)
{
    for (int i = 0; i < run->messages.count; i++) {
        const RecipeMessage *message = &run->messages.items[i];
        if (message->is_warning)
            diag_warning(diag, message->span, "%s", message->message);
        else
            diag_remark(diag, message->span, "%s", message->message);
    }
}

const char *recipe_describe_build(Arena *arena, const RecipeBuild *build)
{
    GString *words = arena_string(arena);
    const StringList compiler = {(const char *[]){build->compiler}, build->compiler != NULL, 0};
    const StringList *lists[] = {&build->environment, &compiler, &build->flags, &build->libraries};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (int k = 0; k < lists[i]->count; k++)
            g_string_append_printf(words, "%s%s", words->len ? " " : "", lists[i]->items[k]);
    return words->len ? words->str : NULL;
}

const char *recipe_unused_setting(Arena *arena, const RecipeRun *run, const Settings *settings)
{
    StringList names = {0};
    for (int i = 0; i < run->parameters.count; i++)
        VECTOR_PUSH(arena, &names, run->parameters.items[i].name);
    for (int i = 0; i < settings->count; i++) {
        const char *name = settings->items[i].name;
        bool is_used = false;
        for (int k = 0; k < run->used_settings.count; k++)
            is_used |= strcmp(run->used_settings.items[k], name) == 0;
        if (!is_used)
            return arena_printf(arena, "with these settings the recipe has no parameter '%s'%s",
                                name, suggest_or_list(arena, name, &names));
    }
    return NULL;
}

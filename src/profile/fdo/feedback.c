/* What feedback for gcc and for clang shares: building versions, and training runs. */
#include "profile/fdo/feedback.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "project/command_lines.h"
#include "project/compilers.h"
#include "project/interpreted.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const EmbeddedFile switcher[] = {
#include "fdo_switch.inc"
};

enum { FEWEST_SAMPLES = 50 };

const char *const collector_names[] = {"usual", "bursty", "uniform", "timer", "exact", NULL};

static const Route *route_for(const Project *project, const char *compiler)
{
    const CompilerFamily *family = compiler_family(project, compiler);
    if (!family->takes_feedback)
        return NULL;
    return g_str_equal(family->name, route_gcc.name) ? &route_gcc : &route_clang;
}

static const char *choose_route(Feedback *feedback)
{
    Arena *arena = feedback->arena;
    const ProjectFiles *files = project_files(feedback->project);
    for (int i = 0; i < files->count; i++) {
        const char *compiler =
            feedback->base.compiler ? feedback->base.compiler : files->items[i].options.compiler;
        const Route *route = route_for(feedback->project, compiler);
        if (!route)
            return arena_printf(arena, "whet writes profiles for gcc and clang, and %s is neither",
                                compiler);
        if (feedback->route && route != feedback->route)
            return "the program is built by both gcc and clang; a profile is for one of them";
        feedback->route = route;
    }
    return NULL;
}

const char *feedback_open(Feedback *feedback)
{
    if (interpreted_is(project_spec(feedback->project)))
        return "feedback is for compilers: C, C++ and Fortran only";
    const char *problem = choose_route(feedback);
    if (problem)
        return problem;
    Collection *collection = &feedback->collection;
    if (collection->collector == COLLECT_USUAL)
        collection->collector = collection->event ? COLLECT_TIMER : feedback->route->usual;
    if (collection->trainings.count == 0)
        VECTOR_PUSH(feedback->arena, &collection->trainings, (Training){.weight = 1});
    if (feedback->route == &route_clang && collection->collector != COLLECT_TIMER)
        return "the arc counters are gcc's, and this program is built by clang, which is given "
               "timer samples";
    return NULL;
}

static void append(Arena *arena, StringList *list, const StringList *more)
{
    list->capacity = 0;
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

const Build *feedback_build(Arena *arena, const Feedback *feedback, const StringList *flags)
{
    Version version = feedback->base;
    append(arena, &version.flags, &feedback->settings);
    append(arena, &version.flags, flags);
    return project_build(arena, feedback->project, &version);
}

static void remove_folder(void *folder)
{
    folder_remove(folder);
}

const char *feedback_folder(Arena *arena, const Feedback *feedback)
{
    char *folder = arena_printf(arena, "%s/fdo-XXXXXX", project_scratch(feedback->project));
    return g_mkdtemp(folder) ? arena_defer(arena, folder, remove_folder) : folder;
}

const Build *feedback_apply(Arena *arena, Feedback *feedback, const char **problem)
{
    StringList flags = {0};
    const char *folder = feedback_folder(arena, feedback);
    *problem = feedback->route->write(feedback, folder, false, &flags);
    for (int i = 0; i < feedback->written.count && !*problem; i++) {
        const LedgerFile *file = &feedback->written.items[i];
        *problem = file_write(arena, path_join(arena, folder, file->name), file->bytes,
                              (gssize)file->size);
    }
    feedback->applied = flags;
    const Build *build = *problem ? NULL : feedback_build(arena, feedback, &flags);
    if (build && build->error)
        *problem = arena_printf(feedback->arena, "the program does not build with its profile: %s",
                                build->error);
    return *problem ? NULL : build;
}

/* Puts a training's text in place of the program's arguments, or of its command. */
static const char *retarget(Arena *arena, const Feedback *feedback, const char *text,
                            Command *command)
{
    const ProjectSpec *spec = project_spec(feedback->project);
    command->arguments.capacity = 0;
    command->arguments.count -= spec->run ? 1 : spec->arguments.count;
    if (spec->run) {
        VECTOR_PUSH(arena, &command->arguments,
                    sandbox_relocate(arena, project_sandbox(feedback->project), text));
        return NULL;
    }
    StringList words;
    if (!wordlist_split(arena, text, &words))
        return arena_printf(arena, "--train has an unclosed quote: %s", text);
    for (int i = 0; i < words.count; i++)
        VECTOR_PUSH(arena, &command->arguments,
                    sandbox_relocate(arena, project_sandbox(feedback->project), words.items[i]));
    return NULL;
}

static const char *add_switches(Arena *arena, const Feedback *feedback, StringList *environment)
{
    const Collection *collection = &feedback->collection;
    if (feedback->route != &route_gcc || collection->collector == COLLECT_EXACT)
        return NULL;
    double rate = collection->collector == COLLECT_TIMER ? 0 : collection->rate;
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_FDO_RATE=%g", rate));
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "WHET_FDO_WARM=%" PRId64, collection->warm));
    if (collection->collector == COLLECT_UNIFORM)
        VECTOR_PUSH(arena, environment, "WHET_FDO_UNIFORM=1");
    return project_preload(arena, feedback->project, switcher, environment);
}

/* Each project_preload sets LD_PRELOAD as if it were the only one. */
static void join_preloads(Arena *arena, StringList *environment)
{
    static const char key[] = "LD_PRELOAD=";
    const char *all = "";
    for (int i = 0; i < environment->count; i++)
        if (g_str_has_prefix(environment->items[i], key))
            all = arena_printf(arena, "%s %s", all, environment->items[i] + strlen(key));
    if (*all)
        VECTOR_PUSH(arena, environment, arena_printf(arena, "%s%s", key, all));
}

static const char *run_command(Arena *arena, Feedback *feedback, const Build *build,
                               Command *command, bool is_timed, int weight, double *seconds)
{
    const Collection *collection = &feedback->collection;
    const char *problem = NULL;
    Sampler *sampler = is_timed
                           ? sampler_start(arena, feedback->project, collection->event,
                                           collection->frequency, &command->environment, &problem)
                           : NULL;
    if (problem)
        return problem;
    join_preloads(arena, &command->environment);
    ProcessResult result = project_execute(arena, feedback->project, build, command);
    if (sampler && weight > 0)
        sampler_stop(feedback->arena, sampler, weight, &feedback->samples);
    else if (sampler)
        sampler_stop(arena, sampler, 0, &(Samples){0});
    if (seconds)
        *seconds = result.seconds;
    if (result.end == PROCESS_INTERRUPTED)
        return "interrupted";
    Command shown = {.arguments = command->arguments};
    return process_succeeded(&result)
               ? NULL
               : arena_printf(arena, "a run failed: %s",
                              process_describe_failure(arena, &shown, &result));
}

const char *feedback_run(Feedback *feedback, const Build *build, Training training, double *seconds)
{
    if (build->error)
        return arena_printf(feedback->arena, "the program does not build for profiling: %s",
                            build->error);
    Arena *arena = arena_new();
    Command command = build->command;
    bool collects = build == feedback->collecting;
    append(arena, &command.environment, &feedback->environment);
    /* The user's own setting would send gcc's counts elsewhere. */
    VECTOR_PUSH(arena, &command.environment, "GCOV_PREFIX=");
    VECTOR_PUSH(arena, &command.environment, "GCOV_PREFIX_STRIP=0");
    const char *problem = training.text ? retarget(arena, feedback, training.text, &command) : NULL;
    if (!problem && collects)
        problem = add_switches(arena, feedback, &command.environment);
    if (!problem)
        problem = run_command(arena, feedback, build, &command,
                              collects && feedback->collection.collector == COLLECT_TIMER,
                              training.weight, seconds);
    problem = problem ? arena_strdup(feedback->arena, problem) : NULL;
    arena_free(arena);
    return problem;
}

const char *feedback_train(Feedback *feedback, const Build *build)
{
    const char *problem = NULL;
    for (int i = 0; i < feedback->collection.trainings.count && !problem; i++)
        problem = feedback_run(feedback, build, feedback->collection.trainings.items[i], NULL);
    return problem;
}

const char *feedback_decode(Feedback *feedback)
{
    Arena *arena = feedback->arena;
    if (feedback->samples.count < FEWEST_SAMPLES)
        return arena_printf(arena,
                            "too few samples: %d fell in the program's own code, and a profile "
                            "needs %d; train on a longer run",
                            feedback->samples.count, FEWEST_SAMPLES);
    const char *problem =
        sandbox_enter(arena, project_sandbox(feedback->project), feedback->collecting->state);
    feedback->routines = machine_routines(arena, &feedback->samples);
    if (!problem && feedback->routines.count == 0)
        return "no sample is in a routine that whet can decode: it needs x86-64 or AArch64 code "
               "that is not stripped";
    return problem;
}

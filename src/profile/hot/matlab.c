/* Times the nests of a MATLAB program. */
#include "profile/hot/matlab.h"

#include "il/build.h"
#include "model/nest.h"
#include "probe/probe.h"
#include "project/interpreted.h"

static const double samples_a_second = 1e4;

typedef struct {
    const Stmt *stop;
    Arena *arena;
} Timer;

static const Stmt *probe(const Unit *unit, int number)
{
    return probe_statement(unit, "whet_run",
                           (ProbeArguments){{build_integer(unit->arena, number)}});
}

static const Stmt *stop_before_return(const Stmt *stmt, void *context)
{
    const Timer *timer = context;
    if (stmt->kind != STMT_JUMP || stmt->as.jump.kind != JUMP_RETURN)
        return NULL;
    Stmt *both = build_sequence(timer->arena, (const Stmt *[]){timer->stop, stmt}, 2);
    both->covers = stmt->span;
    return both;
}

const Stmt *hot_stop_before_returns(Arena *arena, const Stmt *stmt, const Stmt *stop)
{
    return stmt_map(arena, stmt, stop_before_return, &(Timer){stop, arena});
}

/* Adds a frame for each nest. */
static void add_timers(Arena *arena, Unit *unit, const ProjectFile *file, Frames *frames)
{
    for (int i = 0; i < unit->routines.count; i++) {
        NestList nests = nest_find_by_syntax(unit, &unit->routines.items[i]);
        for (int k = 0; k < nests.count; k++) {
            Site site = unit_find_handle(unit, nests.items[k].handle);
            VECTOR_PUSH(arena, frames,
                        (Frame){.file = file->full_path, .line = span_line(site.stmt->span)});
            const Stmt *stop = probe(unit, -frames->count);
            const Stmt *items[] = {probe(unit, frames->count),
                                   hot_stop_before_returns(arena, site.stmt, stop), stop};
            unit_replace(&site, build_sequence(arena, items, G_N_ELEMENTS(items)));
        }
    }
}

static Version timed_version(Arena *arena, const Project *project, Frames *frames)
{
    const ProjectFiles *files = project_files(project);
    Version version = {0};
    for (int i = 0; i < files->count; i++) {
        const ProjectFile *file = &files->items[i];
        Unit *unit = language_read(arena, file->full_path, &file->options, &(Diag){0});
        if (!unit)
            continue;
        add_timers(arena, unit, file, frames);
        probe_install(arena, &version, file->path, unit, "");
    }
    return version;
}

/* A failure is described from the original, whose lines are the user's. */
static const char *explain_failure(Arena *arena, Project *project, const Build *timed,
                                   const Outcome *outcome)
{
    const Build *original = project_original(project);
    Outcome plain = project_run(arena, project, original, NULL, 0);
    const char *problem = project_describe_failure(arena, project, original, &plain);
    return problem
               ? problem
               : arena_printf(arena, "the program cannot be timed: %s",
                              process_describe_failure(arena, &timed->command, &outcome->process));
}

TimerTree hot_timer_tree(Arena *arena, const Build *timed)
{
    const Seconds all = interpreted_seconds(arena, timed);
    TimerTree tree = {0};
    /* After the total come each node's time, timer, parent, counted from 1, and starts. */
    for (int i = 1; i + 4 <= all.count; i += 4) {
        const double *node = &all.items[i];
        VECTOR_PUSH(arena, &tree, (TimerNode){node[0], node[3], (int)node[1], (int)node[2] - 1});
    }
    return tree;
}

HotProfile hot_profile_matlab(Arena *arena, Project *project)
{
    Frames frames = {0};
    Version version = timed_version(arena, project, &frames);
    const Build *timed = project_build(arena, project, &version);
    Outcome outcome = project_run(arena, project, timed, NULL, 0);
    const TimerTree tree = hot_timer_tree(arena, timed);
    if (project_describe_failure(arena, project, timed, &outcome) || tree.count == 0)
        return (HotProfile){.error = explain_failure(arena, project, timed, &outcome)};
    HotProfile profile = {0};
    for (int i = 0; i < tree.count; i++)
        profile.seconds += tree.items[i].seconds;
    profile.samples = (int)MIN(profile.seconds * samples_a_second, G_MAXINT);
    for (int i = 0; i < tree.count; i++) {
        HotStack stack = {.share = tree.items[i].seconds / profile.seconds};
        if (i == 0)
            VECTOR_PUSH(arena, &stack.frames, (Frame){.module = "code outside loops"});
        for (int node = i; node > 0; node = tree.items[node].parent)
            VECTOR_PUSH(arena, &stack.frames, frames.items[tree.items[node].timer - 1]);
        VECTOR_PUSH(arena, &profile.stacks, stack);
    }
    return profile;
}
